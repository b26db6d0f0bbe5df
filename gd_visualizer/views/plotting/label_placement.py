"""Places labels beside their anchors, inside the plot and clear of each other. All in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting.geometry import connect_points

_DIRECTIONS = {
    "above": (0, -1),
    "below": (0, 1),
    "left": (-1, 0),
    "right": (1, 0),
    "above right": (1, -1),
    "below right": (1, 1),
    "above left": (-1, -1),
    "below left": (-1, 1),
    "center": (0, 0),
}
ALL_SIDES = tuple(side for side in _DIRECTIONS if side != "center")


@dataclass
class LabelPlacer:
    """Later labels avoid `obstacles`, which are marks, and `labels`, which were placed earlier."""

    bounds: QRectF
    font_size: float
    obstacles: list[QRectF] = field(default_factory=list)
    labels: list[QRectF] = field(default_factory=list)

    def copy(self) -> LabelPlacer:
        return LabelPlacer(self.bounds, self.font_size, [*self.obstacles], [*self.labels])

    def reserve_points(self, points: Array, radius: float) -> None:
        self.obstacles += (
            QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
            for x, y in points.reshape(-1, 2).tolist()
        )

    def reserve_polyline(self, points: Array) -> None:
        """Reserve each segment's bounding box, so `points` should be about one em apart."""
        self.obstacles += (
            QRectF(x0, y0, x1 - x0, y1 - y0).normalized().adjusted(-2, -2, 2, 2)
            for x0, y0, x1, y1 in connect_points(points).tolist()
        )

    def reserve_label_box(
        self,
        anchors: Array,
        size: QSizeF,
        sides: Sequence[str] = ALL_SIDES,
        is_optional: bool = False,
    ) -> QRectF | None:
        """Return and reserve a box of `size` on one of `sides` of one of `anchors`.

        It is the first free candidate, else the least obstructed one, or None if `is_optional`.
        """
        width, height = size.width(), size.height()
        best_box, best_penalty = None, 1e-9 if is_optional else np.inf
        for x, y in anchors.reshape(-1, 2).clip(-1e5, 1e5).tolist():
            for dx, dy in map(_DIRECTIONS.__getitem__, sides):
                gap = self.font_size * (0.45 if dx and dy else 0.75)
                box = QRectF(x - width / 2, y - height / 2, width, height)
                box.translate(dx * (width / 2 + gap), dy * (height / 2 + gap))
                penalty = self._move_inside(box) + self.compute_overlap(box)
                if penalty < best_penalty:
                    best_box, best_penalty = box, penalty
                if not penalty:
                    self.labels.append(box)
                    return box
        if best_box is not None:
            self.labels.append(best_box)
        return best_box

    def is_free(self, box: QRectF) -> bool:
        return not any(map(box.intersects, (*self.obstacles, *self.labels)))

    def compute_overlap(self, box: QRectF) -> float:
        """Return the covered area. A label counts more than a mark, since both become illegible."""
        return sum(
            weight * overlap.width() * overlap.height()
            for weight, boxes in ((1, self.obstacles), (5, self.labels))
            for overlap in map(box.intersected, filter(box.intersects, boxes))
        )

    def _move_inside(self, box: QRectF) -> float:
        """Translate `box` into `bounds`, and return the distance moved."""
        dx = max(self.bounds.left() - box.left(), min(0, self.bounds.right() - box.right()))
        dy = max(self.bounds.top() - box.top(), min(0, self.bounds.bottom() - box.bottom()))
        box.translate(dx, dy)
        return abs(dx) + abs(dy)
