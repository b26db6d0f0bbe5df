"""Drag handles of the scatter plot: move a point, the prediction or the line, or add a point."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Qt

from gd_visualizer.documents import edits
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.loss_specs import create_loss
from gd_visualizer.problems.registry import get_problem_spec
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.descent.scatter import MAX_DOTS
from gd_visualizer.views.plotting import geometry
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.view_transform import ViewTransform

_Cursor = Qt.CursorShape
_MIN_LINE_PIXELS = 8  # the horizontal distance between two points that define a line


@dataclass(frozen=True)
class FitHandles:
    session: Session
    transform: ViewTransform
    model: RegressionModel

    def find_handle(
        self, pixel: Array, max_distance: float, line: Array | None
    ) -> DragHandle | None:
        """`line` holds the data points of the current line, or None if it is hidden."""
        scene, transform = self.session.scene, self.transform
        data, view = scene.data, scene.view
        # The likelihood tab's line shares the descent tab's data, which is edited only there.
        is_editable = (
            len(data.features) == 1
            and data.row_count <= MAX_DOTS
            and get_problem_spec(self.model).is_data_editable
        )
        if is_editable:
            pixels = transform.to_pixels(data.to_matrix())
            row_index = geometry.find_nearest_point(pixels, pixel, 0.8 * max_distance)
            if row_index is not None:
                return self._create_point_handle(row_index)
        if view.prediction_input:
            x = transform.to_pixels(np.array([view.prediction_input[view.feature_index], 0]))[0]
            if abs(x - pixel[0]) <= 0.8 * max_distance:
                return DragHandle(_Cursor.SplitHCursor, self._move_prediction)
        handle = None
        if (
            len(data.features) == self.model.degree == 1
            and data.row_count
            and not self._is_classifier
        ):
            if line is not None:
                line_pixels = transform.to_pixels(line)
                if (
                    geometry.compute_distance(geometry.connect_points(line_pixels), pixel)
                    <= max_distance
                ):
                    return self._create_line_handle(pixel, line_pixels)
            handle = DragHandle(_Cursor.CrossCursor, lambda end: self._set_line(pixel, end))
        if not is_editable:
            return handle
        return replace(handle or DragHandle(_Cursor.CrossCursor), on_click=self._add_point)

    @property
    def _is_classifier(self) -> bool:
        return create_loss(self.model).is_classification

    def _create_point_handle(self, row_index: int) -> DragHandle:
        def move_point(pixel: Array) -> None:
            matrix = self.session.scene.data.to_matrix()
            matrix[row_index] = self._convert_to_row(pixel)
            self._set_rows(matrix)

        def remove_point() -> None:
            self._set_rows(np.delete(self.session.scene.data.to_matrix(), row_index, 0))

        return DragHandle(_Cursor.SizeAllCursor, move_point, on_remove=remove_point)

    def _create_line_handle(self, press_pixel: Array, line_pixels: Array) -> DragHandle:
        """Dragging the middle translates the line, and dragging an end rotates it."""
        rect = self.transform.rect
        fraction = (press_pixel[0] - rect.left()) / rect.width()
        x = np.array(
            [press_pixel[0], rect.left() + rect.width() * (0.15 if fraction > 0.5 else 0.85)]
        )
        grabbed, pivot = geometry.stack_points(x, np.interp(x, *line_pixels.T))
        is_translation = 0.35 < fraction < 0.65 and self.model.intercept

        def move_line(pixel: Array) -> None:
            offset = np.array([0, pixel[1] - press_pixel[1]])
            self._set_line(pivot + offset * is_translation, grabbed + offset)

        return DragHandle(_Cursor.SizeVerCursor, move_line)

    def _set_line(self, first_pixel: Array, second_pixel: Array) -> None:
        if abs(first_pixel[0] - second_pixel[0]) > _MIN_LINE_PIXELS:
            x, y = self.transform.to_data(np.array([first_pixel, second_pixel])).T
            scene = edits.with_line_through(self.session.scene, x, y)
            self.session.update_scene(scene.with_view(show_line=True), rewinds=True)

    def _add_point(self, pixel: Array) -> None:
        self._set_rows(
            np.vstack([self.session.scene.data.to_matrix(), self._convert_to_row(pixel)])
        )

    def _set_rows(self, matrix: Array) -> None:
        self.session.update_scene(edits.with_rows(self.session.scene, matrix))

    def _move_prediction(self, pixel: Array) -> None:
        scene = self.session.scene
        x = list(scene.view.prediction_input or ())
        x[scene.view.feature_index] = self.transform.to_rounded_data(pixel, 5)[0]
        self.session.update_scene(scene.with_view(prediction_input=tuple(x)))

    def _convert_to_row(self, pixel: Array) -> list[float]:
        row = self.transform.to_rounded_data(pixel)
        for index, column in enumerate(self.session.scene.data.columns):
            if column.kind == "binary" or (index and self._is_classifier):
                row[index] = float(row[index] > 0.5)
        return row
