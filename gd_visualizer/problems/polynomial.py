"""A fitted polynomial in a centered variable, whose rounded coefficients reproduce the fit."""

from dataclasses import dataclass
from math import floor, log10

import numpy as np
from numpy.polynomial import Polynomial

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.regression import Regression


@dataclass(frozen=True)
class CenteredPolynomial:
    """Σ cₖuᵏ with u = (x − center)/scale. `center` and `scale` are round, so they print exactly."""

    objective: Regression
    center: float
    scale: float

    @classmethod
    def from_objective(cls, objective: Regression) -> CenteredPolynomial:
        basis = objective.standard_basis
        center, deviation = float(basis.center[0]), float(basis.deviation[0])
        decimals = -floor(log10(deviation))
        return cls(objective, round(center, decimals), round(deviation, decimals))

    def compute_coefficients(self, theta: Array) -> Array:
        """Return c (degree + 1,) for the objective's `theta` (n,), with the constant first."""
        basis = self.objective.standard_basis
        with np.errstate(all="ignore"):
            standard_theta = self.objective.convert_to_standard_units(theta)
            weights = standard_theta[: basis.degree] / basis.scale
            constant = (standard_theta[-1] if basis.intercept else 0.0) - weights @ basis.shift
            z = Polynomial([self.center - basis.center[0], self.scale]) / basis.deviation[0]
            coefficients = Polynomial(np.append(constant, weights))(z).coef
        return np.nan_to_num(np.pad(coefficients, (0, basis.degree + 1 - len(coefficients))))

    def compute_max_powers(self) -> Array:
        """Return the largest |uᵏ| (degree + 1,) over the training rows."""
        largest = np.abs(self.objective.x - self.center).max(initial=self.scale) / self.scale
        return np.asarray(largest ** np.arange(self.objective.basis.degree + 1))
