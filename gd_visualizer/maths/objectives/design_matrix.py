"""The design matrix X, such that z = Xθ: one column for each weight, then one for the bias."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices


@dataclass(frozen=True, eq=False)
class Basis:
    """The columns (term − shift)/scale, where each term is a product of powers of u.

    u = (x − center)/deviation, and `list_exponents` gives the terms. `center` and `deviation` have
    shape (d,), and `shift` and `scale` have one entry for each term.
    """

    degree: int
    intercept: bool
    center: Array
    deviation: Array
    shift: Array
    scale: Array

    @classmethod
    def create_raw(cls, feature_count: int, degree: int, intercept: bool) -> Basis:
        """Return the basis whose columns are the unscaled powers of x."""
        weight_count = len(list_exponents(feature_count, degree))
        zeros, ones = np.zeros(weight_count), np.ones(weight_count)
        return cls(degree, intercept, zeros[:feature_count], ones[:feature_count], zeros, ones)

    @classmethod
    def create_standardized(cls, x: Array, degree: int, intercept: bool) -> Basis:
        """Return the basis whose columns have mean 0 and standard deviation 1 on `x` (m, d).

        Without `intercept` there is no bias to absorb the mean, so the columns are only scaled.
        """
        center, deviation = _compute_center_and_deviation(x, intercept)
        shift, scale = np.zeros_like(center), np.ones_like(deviation)
        if degree > 1:
            powers = compute_terms((x - center) / deviation, degree)
            shift, scale = _compute_center_and_deviation(powers, intercept)
        return cls(degree, intercept, center, deviation, shift, scale)

    @property
    def column_count(self) -> int:
        return len(self.scale) + self.intercept

    def build_design_matrix(self, x: Array) -> Array:
        """Return X (m, n) for the features `x` (m, d)."""
        design_matrix = np.ones((len(x), self.column_count), order="F")
        weight_columns = design_matrix[:, : len(self.scale)]
        if self.degree == 1:
            np.subtract(x, self.center, out=weight_columns)
            weight_columns /= self.deviation
        else:
            powers = compute_terms((x - self.center) / self.deviation, self.degree)
            weight_columns[:] = (powers - self.shift) / self.scale
        return design_matrix

    @cached_property
    def to_data_units(self) -> Array:
        """The matrix (n, n) that maps θ to the same hypothesis in data units."""
        expansion = _build_substitution_matrix(
            self.center, self.deviation, self.degree, self.intercept
        )
        return np.asarray(
            expansion @ _build_substitution_matrix(self.shift, self.scale, 1, self.intercept)
        )

    @cached_property
    def from_data_units(self) -> Array:
        """The inverse of `to_data_units`, built directly because that can be ill-conditioned."""
        scaling = _build_substitution_matrix(
            -self.shift / self.scale, 1 / self.scale, 1, self.intercept
        )
        centering = _build_substitution_matrix(
            -self.center / self.deviation, 1 / self.deviation, self.degree, self.intercept
        )
        return np.asarray(scaling @ centering)


@cache
def list_exponents(feature_count: int, degree: int) -> Indices:
    """Return the exponents (k, d) of each term, in the order x₁, x₂, x₁², x₁x₂, x₂², …"""
    return np.array(
        [
            np.bincount(factors, minlength=feature_count)
            for total in range(1, degree + 1)
            for factors in combinations_with_replacement(range(feature_count), total)
        ]
    )


def compute_terms(x: Array, degree: int) -> Array:
    """Return the terms (m, k) of `list_exponents` for the features `x` (m, d)."""
    exponents = list_exponents(x.shape[1], degree)
    terms = np.ones((len(exponents), len(x)), dtype=x.dtype)
    for column, column_exponents in zip(x.T, exponents.T, strict=True):
        terms *= np.vander(column, degree + 1, increasing=True).T[column_exponents]
    return terms.T


def _compute_center_and_deviation(columns: Array, is_centered: bool) -> tuple[Array, Array]:
    """Return the center (k,) of `columns` (m, k) and the root-mean-square deviation (k,) from it.

    The center is the mean if `is_centered`, and otherwise 0. A deviation of 0 is replaced by 1.
    """
    center, deviation = np.zeros(columns.shape[1]), np.ones(columns.shape[1])
    for index, column in enumerate(columns.T if len(columns) else ()):
        low, high = column.min(), column.max()
        if is_centered:
            center[index] = low if low == high else column.mean()
        max_offset = max(abs(high - center[index]), abs(low - center[index]))
        if max_offset > 0:
            normalized = (column - center[index]) / max_offset  # avoids underflow when squared
            deviation[index] = max_offset * np.sqrt(normalized @ normalized / len(normalized))
    return center, deviation


def _build_substitution_matrix(
    center: Array, deviation: Array, degree: int, intercept: bool
) -> Array:
    """Return the matrix (n, n) that expands a polynomial in (x − center)/deviation in powers of x.

    Its entries follow from the binomial theorem.
    """
    offsets, slopes = -center / deviation, 1 / deviation
    if degree == 1:
        matrix = np.diag(np.append(slopes, 1.0))
        matrix[-1, :-1] = offsets
    else:
        exponents = np.vstack([list_exponents(len(center), degree), np.zeros(len(center), np.intp)])
        matrix = np.ones((len(exponents), len(exponents)))
        for offset, slope, powers in zip(offsets, slopes, exponents.T, strict=True):
            # The coefficient of xⁱ in (slope·x + offset)ᵏ.
            coefficients = np.zeros((degree + 1, degree + 1))
            for k in range(degree + 1):
                for i in range(k + 1):
                    coefficients[i, k] = comb(k, i) * slope**i * offset ** (k - i)
            matrix *= coefficients[np.ix_(powers, powers)]
    return matrix if intercept else matrix[:-1, :-1]
