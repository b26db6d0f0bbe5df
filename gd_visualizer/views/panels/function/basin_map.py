"""The colors of the starts by the minimum that they reach, computed in the background."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtGui import QColor

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.critical_points import CriticalPoint
from gd_visualizer.maths.objectives.function import FunctionObjective
from gd_visualizer.maths.objectives.objective import Indices
from gd_visualizer.runs.basins import can_compute_basins, compute_basins
from gd_visualizer.state.tasks.background_task import BackgroundTask, ProgressCallback
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.plot import Plot

_CELL_COUNTS = {1: (600,), 2: (240, 150)}
_OPACITY = 105
_COLORS = ("#009E73", "#E69F00", "#CC79A7", "#F0E442", "#6A3FC8", "#56B4E9", "#7A4A21")


class BasinMap:
    """One computation runs at a time; when it ends, the plot asks again for what it now needs."""

    def __init__(self, plot: Plot) -> None:
        self._plot, self._is_busy = plot, False
        self._key: Hashable = None
        self._basins: Indices = np.empty(0, np.intp)
        self._limits: Hashable = None

    def draw(self, layer: Layer, critical_points: list[CriticalPoint]) -> None:
        """Cover the view with the map, or say why it is missing."""
        plot, config = self._plot, self._plot.run.config
        objective = config.objective
        assert isinstance(objective, FunctionObjective)
        if not can_compute_basins(config):
            _draw_status(layer, _("Basins are not computed with exact line search."))
            return
        limits = tuple(a.limits for a in layer.transform.view_range[: objective.parameter_count])
        view_key = plot.run.problem, limits
        key = (
            view_key,
            plot.run.optimizer_name,
            config.learning_rate,
            config.beta,
            config.half_life,
            config.schedule,
            config.line_search,
            config.epochs * config.schedule.needs_epoch_count,
        )
        shape = _CELL_COUNTS[len(limits)]

        def compute_map(progress: ProgressCallback) -> Indices:
            axes = (
                np.linspace(*ends, 2 * count + 1)[1::2]
                for ends, count in zip(limits, shape, strict=True)
            )
            starts = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(limits))
            minima = np.array([p.point for p in critical_points if p.kind == "minimum"][:60])
            return compute_basins(config, objective, starts, minima, progress).reshape(-1, shape[0])

        def store_map(basins: Indices) -> None:
            self._key, self._limits, self._basins, self._is_busy = key, view_key, basins, False

        def show_map(basins: Indices) -> None:
            store_map(basins)
            plot.refresh()

        is_settled = plot.result.progress == 1 and not plot.session.is_dragging
        if key != self._key and plot.style_provider.is_figure:
            store_map(compute_map(lambda fraction: None))
        elif key != self._key and is_settled and not self._is_busy:
            self._is_busy = True
            BackgroundTask(plot, compute_map, show_map, lambda message: show_map(np.array([[-1]])))
        if self._limits == view_key:
            palette = np.zeros((len(_COLORS) + 1, 4), np.uint8)
            palette[:-1] = np.array([QColor(color).getRgb() for color in _COLORS])
            palette[:-1, 3] = _OPACITY if len(limits) > 1 else _OPACITY // 2
            layer.draw_image(palette[np.where(self._basins < 0, -1, self._basins % len(_COLORS))])
        if key != self._key:
            _draw_status(layer, _("Computing the basins…"))


def _draw_status(layer: Layer, text: str) -> None:
    layer.draw_note(text, layer.metrics.theme.text_color, "bottom left", 0.8)
