"""The spec of each distribution of counts."""

from dataclasses import replace

from gd_visualizer.common.i18n import N_
from gd_visualizer.maths.objectives import distributions
from gd_visualizer.problems import prior_specs
from gd_visualizer.problems.distribution_spec import DistributionSpec, ReparameterizationSpec

BERNOULLI_SPEC = DistributionSpec(
    distribution_type=distributions.Bernoulli,
    name=N_("Bernoulli"),
    symbols=("φ",),
    tex_symbols=(r"\varphi",),
    parameter_descriptions=(N_("chance of heads"),),
    example="coin-flips",
    prior=prior_specs.BERNOULLI_PRIOR,
    default_true_parameters=(0.65,),
    density_tex=r"p(x)=\varphi^x(1-\varphi)^{1-x}",
    log_likelihood_tex=r"k\log\varphi+(m-k)\log(1-\varphi)",
    estimates_tex=(r"\frac{k}{m}",),
    log_density_code="np.log(np.where(x == 1, phi, 1 - phi))",
    score_code=("{x}.sum() / phi - (1 - {x}).sum() / (1 - phi)",),
    curvature_code=("x.sum() / phi**2 + (1 - x).sum() / (1 - phi)**2",),
    reparameterization=ReparameterizationSpec(
        note=N_("Steps are taken in θ, where φ = sin²θ, so φ stays between 0 and 1."),
        parameters_code=("np.clip(np.sin(theta[0])**2, 1e-300, 1 - 1e-16)",),
        jacobian_code=("np.sin(2 * theta[0])",),
        curvature_code=("max(4, 2 * (x.sum() / phi + (1 - x).sum() / (1 - phi)) / m)",),
    ),
    apply_drag=lambda p, x_offset, height_ratio: (p[0] + x_offset,),
    invalid_start_message=N_("The starting φ must lie strictly between 0 and 1."),
    unsupported_value_message=N_(
        "A flip must be 0 or 1 (or T or H), but one of the values is {value}."
    ),
)

BINOMIAL_SPEC = replace(
    BERNOULLI_SPEC,
    distribution_type=distributions.Binomial,
    name=N_("Binomial"),
    parameter_descriptions=(N_("chance of success"),),
    example="",
    prior=prior_specs.BINOMIAL_PRIOR,
    default_trials=10,
    density_tex=r"p(x)=\binom{n}{x}\varphi^x(1-\varphi)^{n-x}",
    log_likelihood_tex=r"\sum\log\binom{n}{x_i}\varphi^{x_i}(1-\varphi)^{n-x_i}",
    estimates_tex=(r"\frac{\sum x_i}{mn}",),
    log_constant_code="+ gammaln(n + 1) - gammaln(x + 1) - gammaln(n - x + 1)",
    log_density_code=(
        "np.where(x > 0, x * np.log(phi), 0) + np.where(x < n, (n - x) * np.log(1 - phi), 0)"
    ),
    score_code=("{x}.sum() / phi - (n - {x}).sum() / (1 - phi)",),
    curvature_code=("x.sum() / phi**2 + (n - x).sum() / (1 - phi)**2",),
    reparameterization=replace(
        BERNOULLI_SPEC.reparameterization,
        curvature_code=("max(4 * n, 2 * (x.sum() / phi + (n - x).sum() / (1 - phi)) / m)",),
    ),
    unsupported_value_message=N_(
        "A count must be a whole number from 0 to the number of trials, {trials}, "
        "but one of the values is {value}."
    ),
)

POISSON_SPEC = DistributionSpec(
    distribution_type=distributions.Poisson,
    name=N_("Poisson"),
    symbols=("λ",),
    tex_symbols=(r"\lambda",),
    parameter_descriptions=(N_("rate"),),
    example="goals",
    prior=prior_specs.POISSON_PRIOR,
    default_true_parameters=(3.0,),
    density_tex=r"p(x)=\frac{\lambda^x e^{-\lambda}}{x!}",
    log_likelihood_tex=r"\sum (x_i\log\lambda-\lambda-\log x_i!)",
    estimates_tex=(r"\frac{1}{m}\sum x_i",),
    log_density_code="np.where(x > 0, x * np.log(rate), 0) - rate",
    log_constant_code="- gammaln(x + 1)",
    score_code=("{x}.sum() / rate - len({x})",),
    curvature_code=("x.sum() / rate**2 or m",),
    reparameterization=ReparameterizationSpec(
        note=N_("Steps are taken in √λ, so λ is never negative."),
        parameters_code=("max(theta[0]**2, 1e-300)",),
        jacobian_code=("2 * theta[0]",),
        curvature_code=("max(4, 2 + 2 * x.sum() / m / rate)",),
    ),
    apply_drag=lambda p, x_offset, height_ratio: (p[0] + x_offset,),
    invalid_start_message=N_("The starting λ must be greater than 0."),
    unsupported_value_message=N_(
        "A count must be a whole number up to 10¹² and cannot be negative, "
        "but one of the values is {value}."
    ),
)
