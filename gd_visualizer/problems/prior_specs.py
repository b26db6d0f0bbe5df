"""The name, formulas and script code of each prior."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from gd_visualizer.common.i18n import N_
from gd_visualizer.maths.objectives import posteriors
from gd_visualizer.maths.objectives.distributions import Distribution


@dataclass(frozen=True)
class PriorSpec:
    """A prior on a distribution's first parameter, with J = ℓ + log prior.

    Its two numbers are A and B in TeX, and `a` and `b` in code. See also `DistributionSpec`.

    Attributes:
        name: The family's name in formulas, which is not translated.
        parameter_labels: The meanings of A and B.
        choose_parameters: Returns an (A, B) that visibly affects the estimate for this sample.
        map_tex: The right-hand side of each MAP estimate, in which the hats are MAP estimates.
        log_density_code: The log-density, up to a constant.
        log_constant_code: That constant, with its sign.
        score_code: Its derivative.
        curvature_code: The values of `Posterior.compute_curvatures`.
        unconstrained_curvature_code: The values of `Posterior.compute_unconstrained_curvatures`.
        invalid_message: The error for numbers outside `Prior.limits`.
        no_maximum_message: The error if `Posterior.has_maximum` is false.
    """

    posterior_type: type[posteriors.Posterior]
    name: str
    parameter_labels: tuple[str, str]
    choose_parameters: Callable[[Distribution], tuple[float, float]]
    map_tex: tuple[str, ...]
    log_density_code: str
    log_constant_code: str
    score_code: str
    curvature_code: tuple[str, ...]
    unconstrained_curvature_code: tuple[str, ...]
    invalid_message: str
    no_maximum_message: str = N_(
        "With a prior number below 1 and these values, "
        "the posterior grows without bound at the edge, so it has no maximum."
    )


def _round_number(value: float) -> float:
    return float(f"{value:.1g}")


def _choose_normal_parameters(distribution: Distribution) -> tuple[float, float]:
    """Return a prior about one deviation below the mean, with round numbers."""
    deviation = _round_number(distribution.compute_fitted_deviation())
    return float(f"{(round(distribution.mean / deviation) - 1) * deviation:.12g}"), deviation


BINOMIAL_PRIOR = PriorSpec(
    posterior_type=posteriors.BinomialPosterior,
    name="Beta",
    parameter_labels=(N_("imagined successes + 1"), N_("imagined failures + 1")),
    choose_parameters=lambda distribution: (1.0 + distribution.max_value,) * 2,
    map_tex=(r"\frac{\sum x_i+A-1}{mn+A+B-2}",),
    log_density_code="(a - 1) * np.log(phi) + (b - 1) * np.log(1 - phi)",
    log_constant_code="+ gammaln(a + b) - gammaln(a) - gammaln(b)",
    score_code="(a - 1) / phi - (b - 1) / (1 - phi)",
    curvature_code=("(x.sum() + a - 1) / phi**2 + ((n - x).sum() + b - 1) / (1 - phi)**2",),
    unconstrained_curvature_code=(
        "max(4 * (m * n + a + b - 2),"
        " 2 * (x.sum() + a - 1) / phi + 2 * ((n - x).sum() + b - 1) / (1 - phi)) / m",
    ),
    invalid_message=N_("A Beta prior needs two numbers from 0.001 to 1,000,000."),
)
BERNOULLI_PRIOR = replace(
    BINOMIAL_PRIOR,
    parameter_labels=(N_("imagined heads + 1"), N_("imagined tails + 1")),
    map_tex=(r"\frac{k+A-1}{m+A+B-2}",),
)
POISSON_PRIOR = PriorSpec(
    posterior_type=posteriors.PoissonPosterior,
    name="Gamma",
    parameter_labels=(N_("shape"), N_("rate")),
    choose_parameters=lambda distribution: (3.0, _round_number(4 / (distribution.mean or 4))),
    map_tex=(r"\frac{\sum x_i+A-1}{m+B}",),
    log_density_code="(a - 1) * np.log(rate) - b * rate",
    log_constant_code="+ a * np.log(b) - gammaln(a)",
    score_code="(a - 1) / rate - b",
    curvature_code=("(x.sum() + a - 1) / rate**2 or m + b",),
    unconstrained_curvature_code=("2 * (m + b + max(m + b, (x.sum() + a - 1) / rate)) / m",),
    invalid_message=N_(
        "A Gamma prior needs a shape from 0.001 to 1,000,000, and a rate from 10⁻³⁰ to 10³⁰."
    ),
)
EXPONENTIAL_PRIOR = replace(
    POISSON_PRIOR,
    posterior_type=posteriors.ExponentialPosterior,
    choose_parameters=lambda distribution: (3.0, _round_number(4 * distribution.mean)),
    map_tex=(r"\frac{m+A-1}{\sum x_i+B}",),
    curvature_code=("(m + a - 1) / rate**2",),
    unconstrained_curvature_code=("max(m + a - 1, rate * (x.sum() + b)) / m",),
)
GAUSSIAN_PRIOR = PriorSpec(
    posterior_type=posteriors.GaussianPosterior,
    name="Normal",
    parameter_labels=(N_("mean"), N_("standard deviation")),
    choose_parameters=_choose_normal_parameters,
    map_tex=(
        r"\frac{B^2\sum x_i+\hat{\sigma}^2A}{B^2m+\hat{\sigma}^2}",
        r"\sqrt{\frac{1}{m}\sum (x_i-\hat{\mu})^2}",
    ),
    log_density_code="-((mu - a) / b)**2 / 2",
    log_constant_code="- np.log(b * np.sqrt(2 * np.pi))",
    score_code="(a - mu) / b**2",
    curvature_code=(
        "m / sigma**2 + 1 / b**2",
        "max(2 * m, 3 * ((x - mu)**2).sum() / sigma**2 - m) / sigma**2",
    ),
    unconstrained_curvature_code=(
        "unit**2 / sigma**2 + unit**2 / b**2 / m",
        "2 * max(1, ((x - mu)**2).sum() / m / sigma**2)",
    ),
    invalid_message=N_(
        "A Normal prior needs a mean within ±10³⁰, and a deviation from 10⁻³⁰ to 10³⁰."
    ),
    no_maximum_message=N_(
        "The prior is too narrow or too far from the values for its maximum to be computed."
    ),
)


@dataclass(frozen=True)
class WeightPriorSpec:
    """The prior p(W) ∝ exp(−|W/width|^q / q), whose negative logarithm is a penalty λ|W|^q.

    Attributes:
        name: The prior's name, marked with N_.
        exponent: q.
        term_tex: |W/width|^q / q, with $w for the weight.
        strength_tex: The equation for λ, with the cost's factor c and the noise's deviation σ.
    """

    name: str
    exponent: int
    width_symbol: str
    width_tex: str
    term_tex: str
    strength_tex: str


# The key is that of the equivalent penalty in PENALTY_SPECS.
WEIGHT_PRIOR_SPECS = {
    "l2": WeightPriorSpec(
        N_("Gaussian prior"),
        2,
        "τ",
        r"\tau",
        r"\frac{{$w}^2}{2\tau^2}",
        r"\lambda_2=\frac{c\,\sigma^2}{\tau^2}",
    ),
    "l1": WeightPriorSpec(
        N_("Laplace prior"), 1, "s", "s", r"\frac{|$w|}{s}", r"\lambda_1=\frac{2c\,\sigma^2}{s}"
    ),
}
