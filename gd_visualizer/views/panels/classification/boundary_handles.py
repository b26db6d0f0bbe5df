"""Drag handles of the decision plane: add, move, relabel or remove a row; move the prediction."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from gd_visualizer.documents import edits
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.descent.scatter import MAX_DOTS
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.geometry import find_nearest_point
from gd_visualizer.views.plotting.view_transform import ViewTransform


@dataclass(frozen=True)
class BoundaryHandles:
    session: Session
    transform: ViewTransform

    def find_handle(self, pixel: Array, max_distance: float) -> DragHandle | None:
        scene = self.session.scene
        if x := scene.view.prediction_input:
            prediction_pixels = self.transform.to_pixels(np.array([x]))
            if find_nearest_point(prediction_pixels, pixel, max_distance) is not None:
                return DragHandle(Qt.CursorShape.SizeAllCursor, self._move_prediction)
        if scene.data.row_count > MAX_DOTS:
            return None
        if (row_index := self._find_row(pixel, max_distance)) is not None:
            return self._create_row_handle(row_index)
        return DragHandle(Qt.CursorShape.CrossCursor, on_click=self._add_row)

    def _find_row(self, pixel: Array, max_distance: float) -> int | None:
        points = self._get_rows()[:, :2]
        if not len(points):
            return None
        return find_nearest_point(self.transform.to_pixels(points), pixel, max_distance)

    def _create_row_handle(self, row_index: int) -> DragHandle:
        def move_row(pixel: Array) -> None:
            matrix = self._get_rows()
            matrix[row_index, :2] = self._convert_to_features(pixel)
            self._set_rows(matrix)

        def relabel_row(_pixel: Array) -> None:
            matrix = self._get_rows()
            matrix[row_index, 2] = 1 - matrix[row_index, 2]
            self._set_rows(matrix)

        def remove_row() -> None:
            self._set_rows(np.delete(self._get_rows(), row_index, 0))

        return DragHandle(Qt.CursorShape.SizeAllCursor, move_row, relabel_row, remove_row)

    def _add_row(self, pixel: Array) -> None:
        """The row takes its nearest neighbor's class, so a cluster takes one click per row."""
        matrix, nearest_index = self._get_rows(), self._find_row(pixel, np.inf)
        label = 0.0 if nearest_index is None else matrix[nearest_index, 2]
        self._set_rows(np.vstack([matrix, [*self._convert_to_features(pixel), label]]))

    def _move_prediction(self, pixel: Array) -> None:
        x = tuple(self.transform.to_rounded_data(pixel))
        self.session.update_scene(self.session.scene.with_view(prediction_input=x))

    def _convert_to_features(self, pixel: Array) -> list[float]:
        pairs = zip(
            self.session.scene.data.features, self.transform.to_rounded_data(pixel), strict=True
        )
        return [float(value > 0.5) if column.kind == "binary" else value for column, value in pairs]

    def _get_rows(self) -> Array:
        return self.session.scene.data.to_matrix()

    def _set_rows(self, matrix: Array) -> None:
        self.session.update_scene(edits.with_rows(self.session.scene, matrix))
