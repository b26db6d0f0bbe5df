"""What the mouse does at one position of a plot."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt

from gd_visualizer.maths.objectives.objective import Array


@dataclass(frozen=True)
class DragHandle:
    """Callbacks receive the cursor's pixel (2,).

    With `drags_on_press`, `on_drag` is called at once. Otherwise it waits until the cursor has
    moved a few pixels, and a release before then calls `on_click`.
    """

    cursor: Qt.CursorShape
    on_drag: Callable[[Array], object] | None = None
    on_click: Callable[[Array], object] | None = None
    on_remove: Callable[[], object] | None = None
    drags_on_press: bool = False
