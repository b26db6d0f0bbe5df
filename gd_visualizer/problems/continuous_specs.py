"""The spec of each continuous distribution."""

from collections.abc import Callable

from gd_visualizer.common.i18n import N_, _
from gd_visualizer.maths.objectives import distributions
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.formula import FormulaPage, make_numbers, make_tex, make_text
from gd_visualizer.problems import prior_specs
from gd_visualizer.problems.distribution_spec import DistributionSpec, ReparameterizationSpec

_LOG_GAMMA_CODE = """\
def log_gamma(a):
    from math import lgamma
    return lgamma(a) if 0 < a < 1e300 else np.inf
"""
_DIGAMMA_CODE = """\
def digamma(a):  # the derivative of log Gamma
    z = 1 / (a + 20)
    series = -np.log(z) - z / 2 - z**2 / 12 + z**4 / 120 - z**6 / 252 + z**8 / 240
    return series - (1 / (a + np.arange(20))).sum()
"""
_TRIGAMMA_CODE = """\
def trigamma(a):  # the derivative of digamma
    z = 1 / (a + 20)
    series = z + z**2 / 2 + z**3 / 6 - z**5 / 30 + z**7 / 42 - z**9 / 30
    return series + (1 / (a + np.arange(20))**2).sum()
"""


def _build_gaussian_remarks(x: Array, format_parameter: Callable[[int, float], str]) -> FormulaPage:
    deviation = format_parameter(1, float(x.std(ddof=1)))
    explanation = _(
        "σ̂ runs small because μ̂ was fitted to the same values; m − 1 makes s² unbiased."
    )
    return [
        [[make_text(_("With m − 1 for m:")), make_tex("s="), make_numbers(deviation)]],
        [[make_text(explanation)]],
    ]


def _drag_gamma(p: Array, x_offset: float, height_ratio: float) -> tuple[float, float]:
    mean = max(p[0] / p[1] + x_offset, 0.05 * p[0] / p[1])
    variance = p[0] / (p[1] * height_ratio) ** 2
    return mean**2 / variance, mean / variance


GAUSSIAN_SPEC = DistributionSpec(
    distribution_type=distributions.Gaussian,
    name=N_("Gaussian"),
    symbols=("μ", "σ"),
    tex_symbols=(r"\mu", r"\sigma"),
    parameter_descriptions=(N_("mean"), N_("standard deviation")),
    example="exam-scores",
    prior=prior_specs.GAUSSIAN_PRIOR,
    build_remarks=_build_gaussian_remarks,
    default_true_parameters=(70.0, 10.0),
    density_tex=r"p(x)=\frac{1}{\sigma\sqrt{2\pi}}\,e^{-(x-\mu)^2/2\sigma^2}",
    log_likelihood_tex=r"-\frac{m}{2}\log(2\pi\sigma^2)-\frac{1}{2\sigma^2}\sum (x_i-\mu)^2",
    estimates_tex=(r"\frac{1}{m}\sum x_i", r"\sqrt{\frac{1}{m}\sum (x_i-\hat{\mu})^2}"),
    log_density_code="-((x - mu) / sigma)**2 / 2 - np.log(sigma)",
    log_constant_code="- np.log(2 * np.pi) / 2",
    score_code=(
        "({x} - mu).sum() / sigma**2",
        "(({x} - mu)**2).sum() / sigma**3 - len({x}) / sigma",
    ),
    curvature_code=(
        "m / sigma**2",
        "max(2 * m, 3 * ((x - mu)**2).sum() / sigma**2 - m) / sigma**2",
    ),
    reparameterization=ReparameterizationSpec(
        note=N_("Steps are taken in log σ, so σ stays positive."),
        parameters_code=("x[0] + unit * theta[0]", "np.exp(theta[1])"),
        jacobian_code=("unit", "sigma"),
        curvature_code=("unit**2 / sigma**2", "2 * max(1, ((x - mu)**2).sum() / m / sigma**2)"),
    ),
    apply_drag=lambda p, x_offset, height_ratio: (p[0] + x_offset, p[1] / height_ratio),
    invalid_start_message=N_(
        "σ must be greater than 0, and not so small that the data are impossible."
    ),
    no_maximum_message=N_(
        "All the values are identical ({value}), so there is no maximum: "
        "the likelihood grows without bound as σ shrinks to 0."
    ),
    single_value_message=N_(
        "A single value has no spread, so there is no maximum: "
        "the likelihood grows without bound as σ shrinks to 0."
    ),
)

EXPONENTIAL_SPEC = DistributionSpec(
    distribution_type=distributions.Exponential,
    name=N_("Exponential"),
    symbols=("λ",),
    tex_symbols=(r"\lambda",),
    parameter_descriptions=(N_("rate"),),
    example="bus-waits",
    prior=prior_specs.EXPONENTIAL_PRIOR,
    default_true_parameters=(0.2,),
    density_tex=r"p(x)=\lambda e^{-\lambda x}",
    log_likelihood_tex=r"m\log\lambda-\lambda\sum x_i",
    estimates_tex=(r"\frac{m}{\sum x_i}",),
    log_density_code="np.log(rate) - rate * x",
    score_code=("len({x}) / rate - {x}.sum()",),
    curvature_code=("m / rate**2",),
    reparameterization=ReparameterizationSpec(
        note=N_("Steps are taken in log λ, so λ stays positive."),
        parameters_code=("np.exp(theta[0])",),
        jacobian_code=("rate",),
        curvature_code=("max(1, rate * x.sum() / m)",),
    ),
    apply_drag=lambda p, x_offset, height_ratio: (p[0] * height_ratio,),
    invalid_start_message=N_("The starting λ must be greater than 0."),
    unsupported_value_message=N_(
        "A waiting time cannot be negative, but one of the values is {value}."
    ),
    no_maximum_message=N_(
        "Every waiting time is 0, so there is no maximum: the likelihood grows with the rate."
    ),
)

UNIFORM_SPEC = DistributionSpec(
    distribution_type=distributions.Uniform,
    name=N_("Uniform"),
    symbols=("b",),
    tex_symbols=("b",),
    parameter_descriptions=(N_("upper limit"),),
    default_true_parameters=(10.0,),
    density_tex=r"p(x)=\frac{1}{b},\quad 0\le x\le b",
    log_likelihood_tex=r"-m\log b",
    condition_tex=(r"\frac{d\ell}{db}=-\frac{m}{b}\ne 0",),
    condition_note=N_("The slope is never 0: ℓ rises as b falls, until a value no longer fits."),
    estimates_tex=(r"\max x_i",),
    log_density_code="np.where(x <= upper, -np.log(upper), -np.inf)",
    score_code=("-len({x}) / upper",),
    curvature_code=("m / upper**2",),
    reparameterization=ReparameterizationSpec(
        note=N_("Steps are taken in θ, where b = max(x)·(1 + θ²), so every value fits."),
        parameters_code=("x.max() * (1 + theta[0] * theta[0])",),
        jacobian_code=("2 * x.max() * theta[0]",),
        curvature_code=("2.0",),
    ),
    apply_drag=lambda p, x_offset, height_ratio: (p[0] + x_offset,),
    invalid_start_message=N_("The starting b must be greater than the largest value."),
    unsupported_value_message=N_(
        "A uniform value lies between 0 and b, but one of the values is {value}."
    ),
    no_maximum_message=N_(
        "Every value is 0, so there is no maximum: the likelihood grows as b shrinks to 0."
    ),
)

GAMMA_SPEC = DistributionSpec(
    distribution_type=distributions.Gamma,
    name=N_("Gamma"),
    symbols=("k", "λ"),
    tex_symbols=("k", r"\lambda"),
    parameter_descriptions=(N_("shape"), N_("rate")),
    default_true_parameters=(3.0, 1.0),
    density_tex=r"p(x)=\frac{\lambda^k}{\Gamma(k)}\,x^{k-1}e^{-\lambda x}",
    log_likelihood_tex=r"m\log\frac{\lambda^k}{\Gamma(k)}+(k-1)\sum\log x_i-\lambda\sum x_i",
    condition_tex=(
        r"\log k-\frac{\Gamma'(k)}{\Gamma(k)}=\log\bar{x}-\frac{1}{m}\sum\log x_i",
        r"\lambda=k/\bar{x}",
    ),
    condition_note=N_("There is no closed form for k, which is why one climbs."),
    estimates_tex=(),
    function_code=(_LOG_GAMMA_CODE, _DIGAMMA_CODE, _TRIGAMMA_CODE),
    log_density_code="shape * np.log(rate * x) - rate * x - log_gamma(shape)",
    log_constant_code="- np.log(x)",
    score_code=(
        "len({x}) * (np.log(rate) - digamma(shape)) + np.log({x}).sum()",
        "len({x}) * shape / rate - {x}.sum()",
    ),
    curvature_code=(("m * trigamma(shape)", "-m / rate"), ("-m / rate", "m * shape / rate**2")),
    reparameterization=ReparameterizationSpec(
        note=N_("Steps are taken in log k and log(k/λ), so k and λ stay positive."),
        parameters_code=("np.exp(theta[0])", "np.exp(theta[0] - unit * theta[1])"),
        jacobian_code=(("shape", "0"), ("rate", "-unit * rate")),
        curvature_code=(
            "shape**2 * trigamma(shape) - shape"
            " + max(0, (rate * x + shape * (digamma(shape) - 1 - np.log(rate * x))).sum() / m)",
            "unit**2 * max(shape, rate * x.sum() / m)",
        ),
    ),
    apply_drag=_drag_gamma,
    invalid_start_message=N_("The starting k and λ must be greater than 0."),
    unsupported_value_message=N_(
        "A gamma value must be greater than 0, but one of the values is {value}."
    ),
    no_maximum_message=N_(
        "Every value equals {value} or nearly so, "
        "and the likelihood keeps growing with the shape k."
    ),
)
