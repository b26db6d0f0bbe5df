"""The registry of distributions."""

from gd_visualizer.maths.objectives.distributions import Distribution
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.models import SampleModel
from gd_visualizer.problems import continuous_specs, discrete_specs
from gd_visualizer.problems.distribution_spec import DistributionSpec

# The key is the value of --family and of the lesson file's `family`.
DISTRIBUTION_SPECS: dict[str, DistributionSpec] = {
    "gaussian": continuous_specs.GAUSSIAN_SPEC,
    "bernoulli": discrete_specs.BERNOULLI_SPEC,
    "binomial": discrete_specs.BINOMIAL_SPEC,
    "poisson": discrete_specs.POISSON_SPEC,
    "exponential": continuous_specs.EXPONENTIAL_SPEC,
    "uniform": continuous_specs.UNIFORM_SPEC,
    "gamma": continuous_specs.GAMMA_SPEC,
}

# The models for a single column when no distribution has been selected.
DEFAULT_SAMPLE_MODEL, DEFAULT_BINARY_MODEL = SampleModel("gaussian"), SampleModel("bernoulli")


def create_distribution(model: SampleModel, x: Array) -> Distribution:
    """Return the distribution of `model`, whose `trials` must be valid, on the sample `x` (m,)."""
    settings = () if model.trials is None else (model.trials,)
    return DISTRIBUTION_SPECS[model.distribution].distribution_type(x, *settings)
