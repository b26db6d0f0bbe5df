"""The loss ℓ(z, y) of one row, where z = θᵀx is the linear predictor and y is the target."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_visualizer.maths.objectives.objective import Array

# With a Python number as an operand, an operation on a small array takes twice as long.
_ONE: Array = np.array(1.0)
_TWO: Array = np.array(2.0)


class Loss(ABC):
    """A loss. The methods are elementwise: `z` is (..., m), `y` is (m,), results are like `z`."""

    max_curvature: float  # an upper bound on ∂²ℓ/∂z²
    is_quadratic = False  # ℓ = (z − y)², which enables the closed form and the fast paths
    is_strictly_convex = True
    is_classification = False  # y is 0 or 1, and the prediction is σ(z)

    @abstractmethod
    def compute_value(self, z: Array, y: Array) -> Array:
        """Return ℓ(z, y)."""

    @abstractmethod
    def compute_derivative(self, z: Array, y: Array) -> Array:
        """Return ∂ℓ/∂z."""

    @abstractmethod
    def compute_second_derivative(self, z: Array, y: Array) -> Array:
        """Return ∂²ℓ/∂z²."""

    def compute_newton_weight(self, z: Array, y: Array) -> Array:
        """Return each row's weight in the Hessian that Newton's method uses."""
        return self.compute_second_derivative(z, y)

    def predict_output(self, z: Array) -> Array:
        """Return the prediction ŷ."""
        return z


class Squared(Loss):
    """ℓ = (z − y)²"""

    max_curvature = 2.0
    is_quadratic = True

    def compute_value(self, z: Array, y: Array) -> Array:
        return (z - y) ** 2

    def compute_derivative(self, z: Array, y: Array) -> Array:
        return _TWO * (z - y)

    def compute_second_derivative(self, z: Array, y: Array) -> Array:
        return np.full_like(z, 2.0)


@dataclass(frozen=True)
class Huber(Loss):
    """With r = z − y: ℓ = r²/2 if |r| ≤ δ, and δ(|r| − δ/2) otherwise."""

    delta: float = 1.0
    max_curvature = 1.0
    is_strictly_convex = False

    def compute_value(self, z: Array, y: Array) -> Array:
        abs_residual = np.abs(z - y)
        clipped = np.minimum(abs_residual, self.delta)
        return clipped * (abs_residual - clipped / 2)

    def compute_derivative(self, z: Array, y: Array) -> Array:
        low, high = self._derivative_bounds
        return np.minimum(np.maximum(z - y, low), high)  # faster than np.clip

    def compute_second_derivative(self, z: Array, y: Array) -> Array:
        return (np.abs(z - y) <= self.delta).astype(np.float64)

    def compute_newton_weight(self, z: Array, y: Array) -> Array:
        # ∂²ℓ/∂z² is 0 for |r| > δ, so use the weights of iteratively reweighted least squares.
        return self.delta / np.maximum(np.abs(z - y), self.delta)

    @cached_property
    def _derivative_bounds(self) -> tuple[Array, Array]:
        return np.array(-self.delta), np.array(self.delta)


class Logistic(Loss):
    """With p = σ(z): ℓ = −[y log p + (1 − y) log(1 − p)], the Bernoulli negative log-likelihood."""

    max_curvature = 0.25
    is_classification = True

    def compute_value(self, z: Array, y: Array) -> Array:
        return np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))

    def compute_derivative(self, z: Array, y: Array) -> Array:
        return self.predict_output(z) - y

    def compute_second_derivative(self, z: Array, y: Array) -> Array:
        odds = np.exp(-np.abs(z))
        return np.asarray(odds / (1 + odds) ** 2)

    def predict_output(self, z: Array) -> Array:
        """Return the sigmoid σ(z) = (1 + tanh(z/2))/2, a form that cannot overflow."""
        return np.asarray((_ONE + np.tanh(z / _TWO)) / _TWO)
