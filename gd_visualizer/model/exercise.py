"""What a scene asks of its audience. A quantity is a key of `reports.quantities`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Goal:
    """Reached while `quantity`, at the displayed step, is below or above `value`."""

    quantity: str
    relation: Literal["below", "above"]
    value: float


@dataclass(frozen=True)
class Question:
    """Its answer is `quantity` at `epoch` of the scene's run; None is the last epoch."""

    prompt: str
    quantity: str
    epoch: float | None = None
    tolerance: float = 0.01  # relative to the answer
