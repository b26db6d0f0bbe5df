"""What a correct loop prints for `six-points` at a learning rate of 0.01."""

SAMPLE_LOG = """\
iter 0 | J=136.500000 | w=0.000000 | b=0.000000
iter 1 | J=63.221317 | w=0.910000 | b=0.210000
iter 2 | J=29.305415 | w=1.529267 | b=0.352100
iter 3 | J=13.607793 | w=1.950742 | b=0.448009
iter 4 | J=6.342139 | w=2.237656 | b=0.512497
iter 5 | J=2.979056 | w=2.433026 | b=0.555611
iter 6 | J=1.422201 | w=2.566115 | b=0.584187
"""
