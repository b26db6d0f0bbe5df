"""The description of one distribution: its name, formulas, script code and error messages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gd_visualizer.maths.objectives import distributions
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.formula import FormulaPage
from gd_visualizer.problems.prior_specs import PriorSpec

type MatrixCode = tuple[str, ...] | tuple[tuple[str, ...], ...]  # a diagonal, or every row


@dataclass(frozen=True)
class ReparameterizationSpec:
    """The description and script code of a distribution's unconstrained coordinates `theta`.

    In the code, `unit` is `Distribution.step_unit`.

    Attributes:
        note: A sentence that says in which coordinates the steps are taken.
        parameters_code: Each parameter as a function of `theta`.
        jacobian_code: ∂p/∂θ, as in `Distribution.apply_chain_rule`.
        curvature_code: The values of `Distribution.compute_unconstrained_curvatures`.
    """

    note: str
    parameters_code: tuple[str, ...]
    jacobian_code: MatrixCode
    curvature_code: tuple[str, ...]


@dataclass(frozen=True)
class DistributionSpec:
    """A distribution with its name, formulas and code. To add one, list it in DISTRIBUTION_SPECS.

    Each tuple has one entry for each parameter, in the order of `Distribution.parameter_names`.
    Mark names, descriptions, notes and messages with N_. The `_code` fields are numpy expressions
    for the generated script, with the sample `x`, its length `m` and the trials `n`.

    Attributes:
        distribution_type: The Distribution subclass that implements the mathematics.
        name: The display name.
        symbols: The parameters' symbols in plain text, such as "μ".
        tex_symbols: The same symbols in TeX.
        parameter_descriptions: The parameters' meanings, such as "mean", for axis titles.
        default_true_parameters: The initial parameters from which a sample is simulated.
        density_tex: The whole equation "p(x)=…".
        log_likelihood_tex: The right-hand side of "ℓ=…", for m observations.
        estimates_tex: The right-hand side of each closed-form estimate; () if there is none.
        log_density_code: log p(x) for each observation, up to a constant, for a line search.
        score_code: ∂ℓ/∂p, in terms of the names in `parameter_names`. `{x}` is replaced by the
            current batch, or by the whole sample.
        curvature_code: `Distribution.compute_curvature_matrix`, for Newton's method.
        reparameterization: The unconstrained coordinates.
        apply_drag: Takes (p, x_offset, height_ratio) and returns the parameters after the user
            drags the density by `x_offset`, in data units, and scales its height by `height_ratio`.
        invalid_start_message: The error for a start that is out of bounds or has likelihood 0.
        unsupported_value_message: The error for an observation `{value}` outside the support.
            It may name `{trials}`. Required if `find_unsupported_values` is overridden.
        no_maximum_message: The error if `has_maximum` is false. `{value}` is the first observation.
        single_value_message: If not empty, replaces `no_maximum_message` for one observation.
        example: The name of the built-in example to load when this distribution is selected and
            the current built-in data is invalid for it. If empty, a sample is simulated instead.
        build_remarks: Takes the sample (m,) and a function that formats (parameter index, value),
            and returns the rows to show after the estimates.
        default_trials: If not None, the model needs `trials`, which `distribution_type` takes.
        prior: The prior on the first parameter; None if none is offered.
        condition_tex: Equations that locate the maximum, shown before the estimates.
        condition_note: A sentence that is shown with them, even while the answer is hidden.
        function_code: Definitions of the functions that the `_code` fields call.
        log_constant_code: The terms that `log_density_code` omits, each with its sign, for the
            notebook, which defines `gammaln`.
    """

    distribution_type: type[distributions.Distribution]
    name: str
    symbols: tuple[str, ...]
    tex_symbols: tuple[str, ...]
    parameter_descriptions: tuple[str, ...]
    default_true_parameters: tuple[float, ...]
    density_tex: str
    log_likelihood_tex: str
    estimates_tex: tuple[str, ...]
    log_density_code: str
    score_code: tuple[str, ...]
    curvature_code: MatrixCode
    reparameterization: ReparameterizationSpec
    apply_drag: Callable[[Array, float, float], Sequence[float]]
    invalid_start_message: str
    unsupported_value_message: str = ""
    no_maximum_message: str = ""
    single_value_message: str = ""
    example: str = ""
    build_remarks: Callable[[Array, Callable[[int, float], str]], FormulaPage] = (
        lambda x, format_parameter: []
    )
    default_trials: int | None = None
    prior: PriorSpec | None = None
    condition_tex: tuple[str, ...] = ()
    condition_note: str = ""
    function_code: tuple[str, ...] = ()
    log_constant_code: str = ""
