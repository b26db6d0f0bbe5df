"""The description of one page of the dashboard."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gd_visualizer.model.scene import Scene

type SweptSetting = Literal["strength", "degree"]


@dataclass(frozen=True)
class PageSpec:
    """A page of the card with index `card`.

    `name` is its key in lesson files. If `needs_sweep`, selecting it starts a learning-rate sweep.
    With `swept_setting`, it starts a fit for each value of that setting.
    If `is_preferred`, it is listed first, and so is the card's default where it applies.
    """

    name: str
    card: int
    label: str
    applies_to: Callable[[Scene], bool] = lambda scene: True
    needs_sweep: bool = False
    is_preferred: bool = False
    swept_setting: SweptSetting | None = None
