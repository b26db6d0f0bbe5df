"""The description and formulas of each mistake in `student_loops`."""

from dataclasses import dataclass

from gd_visualizer.common.i18n import N_


@dataclass(frozen=True)
class MistakeSpec:
    """`description` completes "The loop has a mistake: …". The tuples are TeX, line by line."""

    description: str
    wrong_tex: tuple[str, ...]
    right_tex: tuple[str, ...]


_SLOPE_W, _SLOPE_B = r"g_W=\frac{2}{m}\sum x_i r_i", r"g_b=\frac{2}{m}\sum r_i"
_UPDATE_W, _UPDATE_B = r"W\leftarrow W-\alpha\,g_W", r"b\leftarrow b-\alpha\,g_b"

MISTAKE_SPECS = {
    "sequential-update": MistakeSpec(
        N_("one parameter is updated before the other's derivative is computed"),
        (r"g_b(W_{\mathrm{new}},b)", r"g_W(W,b_{\mathrm{new}})"),
        ("g_b(W,b)", "g_W(W,b)"),
    ),
    "x-outside-sum": MistakeSpec(
        N_("x is outside the sum in the derivative for W"),
        (r"g_W=\frac{2}{m}\,x\sum r_i",),
        (_SLOPE_W,),
    ),
    "same-partial": MistakeSpec(
        N_("both parameters are updated with the same derivative"),
        (r"W\leftarrow W-\alpha\,g", r"b\leftarrow b-\alpha\,g"),
        (_UPDATE_W, _UPDATE_B),
    ),
    "wrong-sign": MistakeSpec(
        N_("it steps uphill, by adding the gradient or by taking y − ŷ for the residual"),
        (r"W\leftarrow W+\alpha\,g_W", r"r_i=y_i-\hat{y}_i"),
        (_UPDATE_W, r"r_i=\hat{y}_i-y_i"),
    ),
    "bias-not-updated": MistakeSpec(N_("b is never updated"), (r"b\leftarrow b",), (_UPDATE_B,)),
    "unequal-factors": MistakeSpec(
        N_("the 2 or the 1/m is in only one of the two derivatives"),
        (r"g_W=c_1\sum x_i r_i", r"g_b=c_2\sum r_i,\;c_1\neq c_2"),
        (_SLOPE_W, _SLOPE_B),
    ),
    "gradient-not-reset": MistakeSpec(
        N_("each gradient is added to the earlier ones, as in PyTorch without zero_grad()"),
        (r"g\leftarrow g+\nabla\mathrm{cost}",),
        (r"g\leftarrow\nabla\mathrm{cost}",),
    ),
    "broadcast": MistakeSpec(
        N_("shapes (m, 1) and (m,) are subtracted, so each prediction meets every y"),
        (r"r_{ij}=\hat{y}_i-y_j",),
        (r"r_i=\hat{y}_i-y_i",),
    ),
}
