"""A graphics item for a rendered surface: a smoothly scaled image inside a sharp silhouette."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsPathItem

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.plotting.items import create_polygon_path


class SurfaceItem(QGraphicsPathItem):
    def __init__(self) -> None:
        super().__init__()
        self._image, self._image_rect = QImage(), QRectF()

    def set_surface(self, rgba: np.ndarray, corners: Array, outline: Array) -> None:
        """`corners` (2, 2) of the image and its `outline` (n, 2) are in item coordinates."""
        height, width = rgba.shape[:2]
        image = QImage(rgba.data, width, height, QImage.Format.Format_RGBA8888)
        self._image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self._image_rect = QRectF(*corners[0], *(corners[1] - corners[0]))
        self.setPath(create_polygon_path([outline]))
        self.update()

    def boundingRect(self) -> QRectF:
        margin_x, margin_y = 0.02 * self._image_rect.width(), 0.02 * self._image_rect.height()
        return self._image_rect.adjusted(-margin_x, -margin_y, margin_x, margin_y)

    def paint(self, painter: QPainter, *_arguments: Any) -> None:
        outer_clip = painter.clipPath()
        painter.setClipPath(
            self.path().intersected(outer_clip) if painter.hasClipping() else self.path()
        )
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self._image_rect, self._image)
        painter.setClipPath(
            outer_clip,
            Qt.ClipOperation.NoClip if outer_clip.isEmpty() else Qt.ClipOperation.ReplaceClip,
        )
        painter.strokePath(self.path(), self.pen())  # covers the aliased edge of the clip
