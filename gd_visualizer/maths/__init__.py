"""The mathematics, in numpy only.

Array shapes use m for the number of rows, d for the number of features and n for the number of
parameters.
"""
