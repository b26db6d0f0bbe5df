"""Parametric distributions, with the derivatives that maximum likelihood estimation needs.

An ascent steps either in the parameters p or, if it is reparameterized, in unconstrained
coordinates θ. Those keep p within its bounds and make the curvature at the maximum independent of
the data.
"""

from gd_visualizer.maths.objectives.distributions.base import Distribution
from gd_visualizer.maths.objectives.distributions.continuous import Exponential, Gaussian, Uniform
from gd_visualizer.maths.objectives.distributions.discrete import Bernoulli, Binomial, Poisson
from gd_visualizer.maths.objectives.distributions.gamma import Gamma

__all__ = [
    "Bernoulli",
    "Binomial",
    "Distribution",
    "Exponential",
    "Gamma",
    "Gaussian",
    "Poisson",
    "Uniform",
]
