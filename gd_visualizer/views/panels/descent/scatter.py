"""Data points: as dots while they are distinguishable, and beyond that as a density image."""

import numpy as np
from PySide6.QtGui import QColor

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.run import Run
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.theme.metrics import StyleMetrics

MAX_DOTS = 2_000
_MAX_HIGHLIGHTED_ROWS = 300
_CELL_PIXELS = 3
_BLOCK_CELLS = 6  # the side of the neighborhood in which an isolated cell counts as an outlier
_CHUNK_ROWS = 65_536


def get_dot_radius(metrics: StyleMetrics, dot_count: int) -> float:
    return metrics.font_size * (0.37 if dot_count <= 60 else 0.26 if dot_count <= 600 else 0.18)


def sample_row_indices(row_count: int, max_count: int) -> Indices:
    return np.arange(0, row_count, -(-row_count // max_count) or 1)


def draw_sampling_note(layer: Layer, drawn_count: int, row_count: int) -> None:
    text = _("{shown} of {rows} rows are drawn.").format(
        shown=format_count(drawn_count), rows=format_count(row_count)
    )
    layer.draw_note(text, layer.metrics.theme.muted_color, "bottom right", 0.8)


def list_batch_rows(run: Run, problem: RegressionProblem, step: int) -> Indices:
    """Return the dataset indices of the rows to highlight as the batch of `step`."""
    if not run.config.batch_size:
        return np.empty(0, np.intp)
    return problem.map_to_dataset_rows(run.config.get_batches(step, 1)[0][:_MAX_HIGHLIGHTED_ROWS])


class DensityImage:
    """Counts every row in a grid over the view. Isolated rows are dots, so that outliers show."""

    def __init__(self, layer: Layer, x: Array, y: Array) -> None:
        transform = self.transform = layer.transform
        column_count, row_count = (
            int(side / _CELL_PIXELS / _BLOCK_CELLS + 1) * _BLOCK_CELLS
            for side in (transform.rect.width(), transform.rect.height())
        )
        (x_low, x_high), (y_low, y_high) = (axis.limits for axis in transform.view_range)
        cell_width, cell_height = (x_high - x_low) / column_count, (y_high - y_low) / row_count
        # The grid has a border of one cell, which collects the rows that are out of view.
        counts = np.zeros((row_count + 2) * (column_count + 2))
        for start in range(0, len(x), _CHUNK_ROWS):
            chunk = slice(start, start + _CHUNK_ROWS)
            columns = ((x[chunk] - x_low) / cell_width + 1).clip(0, column_count + 1)
            rows = ((y[chunk] - y_low) / cell_height + 1).clip(0, row_count + 1)
            cells = rows.astype(np.intp) * (column_count + 2) + columns.astype(np.intp)
            counts += np.bincount(cells, minlength=len(counts))
        grid = counts.reshape(row_count + 2, -1)[1:-1, 1:-1]
        self._opacities = np.where(
            grid > 0, 60 + 195 * np.log1p(grid) / np.log1p(grid.max() or 1), 0
        )

        blocks = grid.reshape(row_count // _BLOCK_CELLS, _BLOCK_CELLS, -1, _BLOCK_CELLS)
        is_isolated = (blocks > 0) & (np.count_nonzero(blocks, axis=(1, 3), keepdims=True) <= 2)
        y_indices, x_indices = np.nonzero(is_isolated.reshape(grid.shape))
        self._outliers = stack_points(
            x_low + (x_indices + 0.5) * cell_width, y_low + (y_indices + 0.5) * cell_height
        )[:MAX_DOTS]

    def draw(self, layer: Layer) -> None:
        color = layer.metrics.theme.data_color
        rgba = np.empty((*self._opacities.shape, 4), dtype=np.uint8)
        rgba[:], rgba[..., 3] = np.array(QColor(color).getRgb()), self._opacities
        layer.draw_image(rgba)
        layer.draw_points(self._outliers, color, 0.16 * layer.metrics.font_size)
