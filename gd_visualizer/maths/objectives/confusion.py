"""A classifier's decisions at a threshold, and how they compare with the true classes."""

from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.maths.objectives.objective import Array

type Ratio = tuple[int, int]  # numerator and denominator; undefined if the denominator is 0


def compute_logit(probability: float) -> float:
    """Return the z at which σ(z) = `probability`, which is strictly between 0 and 1."""
    return log(probability / (1 - probability))


def classify_logits(z: Array, threshold: float) -> NDArray[np.bool_]:
    """Return whether σ(`z`) > `threshold`. Comparing z avoids the rounding of σ near 0 and 1."""
    return z > compute_logit(threshold)


@dataclass(frozen=True)
class Confusion:
    """Row counts by true and predicted class. Class 1 is the positive one."""

    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int

    @classmethod
    def from_logits(cls, z: Array, y: Array, threshold: float) -> Confusion:
        """Count the rows with logits `z` (m,) and classes `y` (m,)."""
        is_predicted, is_positive = classify_logits(z, threshold), y == 1
        true_positives = int(np.count_nonzero(is_predicted & is_positive))
        false_positives = int(np.count_nonzero(is_predicted)) - true_positives
        false_negatives = int(np.count_nonzero(is_positive)) - true_positives
        true_negatives = len(y) - true_positives - false_positives - false_negatives
        return cls(true_negatives, false_positives, false_negatives, true_positives)

    @property
    def accuracy(self) -> Ratio:
        """The correct predictions, out of all rows."""
        correct_count = self.true_positives + self.true_negatives
        return correct_count, correct_count + self.false_positives + self.false_negatives

    @property
    def precision(self) -> Ratio:
        """The true positives, out of the rows that are predicted positive."""
        return self.true_positives, self.true_positives + self.false_positives

    @property
    def recall(self) -> Ratio:
        """The true positives, out of the rows that are positive."""
        return self.true_positives, self.true_positives + self.false_negatives
