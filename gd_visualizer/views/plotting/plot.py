"""The base of every plot: it chooses a steady range, and redraws each layer only when needed."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent

from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Zoom
from gd_visualizer.runs.run import Run
from gd_visualizer.state.session import Session
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.panel import Panel
from gd_visualizer.views.plotting.plot_view import PlotView
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.plotting.trajectory import Trajectory
from gd_visualizer.views.plotting.view_transform import ViewTransform
from gd_visualizer.views.theme.metrics import StyleProvider

_REDRAW_EVENT = QEvent.Type(QEvent.registerEventType())


class Plot(Panel):
    """Subclasses implement `compute_default_range`, `draw_static` and `draw_moving`."""

    is_animated = True
    has_axes = True
    zoom_name: str  # the plot's key in lesson files
    max_range_ratio = 1.0  # the previous range is kept if it is at most this much too large
    min_left_margin = 0.0  # in ems; aligns plots that are stacked

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.plot_view = PlotView(self, style_provider)
        self.plot_view.setVisible(not style_provider.is_figure)  # a figure uses `paint` instead
        self.trajectories: list[Trajectory] = []  # the current run's first
        self.default_range: ViewRange = AxisRange(0, 1), AxisRange(0, 1)
        # In order of how often they change.
        self._underlay_layer = Layer(self.plot_view, True, Depth.UNDERLAY)
        self._static_layer = Layer(self.plot_view, True, Depth.BACKGROUND, self._underlay_layer)
        self._body_layer = Layer(self.plot_view, True, Depth.DENSE_PATHS)
        self._readout_layer = Layer(self.plot_view, True, Depth.LANDMARKS, self._static_layer)
        self._tail_layer = Layer(self.plot_view, True, Depth.PATHS)
        self._moving_layer = Layer(self.plot_view, False, Depth.MOVING, self._readout_layer)
        self._layer_keys: dict[Layer, object] = {}
        self._is_stale = self._follows_run = False
        self._range_key: Hashable = None

    def compute_default_range(self) -> ViewRange:
        raise NotImplementedError

    def describe_axes(self) -> str:
        """Return an untranslated key for what the axes measure. A zoom applies only to its key."""
        return ""

    def get_range_subject(self) -> Hashable:
        """Return a key whose change discards the previous range, even during a drag."""
        data, model = self.run.problem.data, self.run.problem.model
        if isinstance(model, RegressionModel):  # the frame holds still while λ is dragged
            model = replace(
                model, penalties=tuple((name, 1.0) for name, _strength in model.penalties)
            )
        return data.title, model, self.describe_axes()

    def fit_range(self, view_range: ViewRange, rect: QRectF) -> ViewRange:
        """Return `view_range` adjusted to the aspect ratio of `rect` (pixels)."""
        return view_range

    def fit_zoomed_range(self, view_range: ViewRange, rect: QRectF) -> ViewRange:
        """Return a saved `view_range` adjusted to `rect`, which may have another aspect ratio."""
        return view_range

    def follow_run(self, view_range: ViewRange) -> ViewRange:
        """Return `view_range`, expanded if the current step must stay in view."""
        return view_range

    def get_underlay_key(self) -> Hashable:
        """Return a key that changes whenever `draw_underlay` would draw something else."""
        return None

    def draw_underlay(self, layer: Layer) -> None:
        """Draw what is slow to compute, and is shared by many runs."""

    def create_trajectories(self, layer: Layer) -> list[Trajectory]:
        return []

    def draw_static(self, layer: Layer) -> None:
        """Draw what does not depend on the playback position."""

    def draw_readouts(self, layer: Layer) -> None:
        """Draw text that stays in place, and depends only on `session.step`."""

    def has_visibly_moved(self) -> bool:
        """Return False if `draw_moving` would change too little since it was last called."""
        return True

    def draw_moving(self, layer: Layer) -> None:
        """Draw what depends on the playback position or on the cursor."""

    @property
    def transform(self) -> ViewTransform:
        self._redraw_if_stale()
        return self.plot_view.view_transform

    @property
    def zoom(self) -> Zoom | None:
        key = self.zoom_name, self.describe_axes()
        return next((zoom for zoom in self.view.zooms if (zoom.plot, zoom.axes) == key), None)

    @property
    def mark_step(self) -> int:
        """The step that the marks are at or have just left. `session.step` may trail it."""
        return self.session.playback.get_step_position(self.run.trace)[0]

    def interpolate_steps(self, run: Run, evaluate: Callable[[Indices], Array]) -> Array:
        """Return `evaluate` at the playback position, which may be between two steps of `run`."""
        step, fraction = self.session.playback.get_step_position(run.trace)
        if not fraction:
            return np.asarray(evaluate(np.array([step]))[0])
        before, after = evaluate(np.array([step, step + 1]))
        return np.asarray(before * (1 - fraction) + after * fraction)

    def interpolate_point(self, run: Run) -> Array:
        """Return the parameters of `run` at the playback position, in axis coordinates."""
        return self.interpolate_steps(run, run.get_axis_point)

    def interpolate_theta(self, run: Run) -> Array:
        (step, fraction), thetas = (
            self.session.playback.get_step_position(run.trace),
            run.trace.thetas,
        )
        theta: Array = thetas[step]
        return theta + fraction * (thetas[step + 1] - theta) if fraction else theta

    def discard_range(self) -> None:
        self._range_key = None
        self.refresh()

    def refresh(self) -> None:
        """Redraw once before the next paint, when the size and the result are both final."""
        was_stale, self._is_stale = self._is_stale, True
        # A figure's plots redraw in `paint`, one at a time, so that an export blocks the GUI less.
        if not (was_stale or self.style_provider.is_figure):
            priority = Qt.EventPriority.HighEventPriority.value
            QCoreApplication.postEvent(self, QEvent(_REDRAW_EVENT), priority)

    def update_position(self) -> None:
        if self._is_stale or not self.isEnabled():
            return
        view_range = self.plot_view.view_transform.view_range
        if self._follows_run and self.follow_run(self.default_range) != view_range:
            self.redraw()
        else:
            self._draw_frame()

    def redraw_moving_layer(self) -> None:
        """Call when what `draw_moving` shows has changed without a move, as on hovering."""
        self._layer_keys.pop(self._readout_layer, None)
        self.update_position()

    def redraw(self) -> None:
        self._is_stale = False
        self.plot_view.restore_caches(self.session.is_dragging)
        self._update_layout()
        underlay_key = self.get_underlay_key(), self.plot_view.view_transform, self.metrics
        if self._update_layer_key(self._underlay_layer, underlay_key):
            with self._underlay_layer as layer:
                self.draw_underlay(layer)
        with self._static_layer as layer:
            self.trajectories = self.create_trajectories(layer)
            self.draw_static(layer)
            if self.view.show_future_path:
                layer.depth = Depth.BACKGROUND
                for trajectory in reversed(self.trajectories):
                    trajectory.draw_future(layer)
        self._layer_keys = {self._underlay_layer: underlay_key}
        self._draw_frame()

    def customEvent(self, event: QEvent) -> None:
        if event.type() == _REDRAW_EVENT:
            self._redraw_if_stale()
            self._is_stale = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        if self.style_provider.is_figure:
            self._redraw_if_stale()
            self.plot_view.paint_items(painter)

    def _redraw_if_stale(self) -> None:
        # A disabled plot is not on display, and may be incompatible with the result.
        if self._is_stale and self.isEnabled():
            self.redraw()

    def _draw_frame(self) -> None:
        playback, paths = self.session.playback, self.trajectories[::-1]  # the current run on top
        progresses = [
            path.compute_progress(*playback.get_step_position(path.compared_run.run.trace))
            for path in paths
        ]
        pairs = list(zip(paths, progresses, strict=True))
        if self._update_layer_key(self._body_layer, [progress.body for progress in progresses]):
            with self._body_layer as layer:
                for path, progress in pairs:
                    path.draw_body(layer, progress)
        if self._update_layer_key(self._tail_layer, [progress.tail for progress in progresses]):
            with self._tail_layer as layer:
                for path, progress in pairs:
                    path.draw_tail(layer, progress)
        if is_new_step := self._update_layer_key(self._readout_layer, self.session.step):
            with self._readout_layer as layer:
                self.draw_readouts(layer)
        if is_new_step or not playback.is_playing or self.has_visibly_moved():
            with self._moving_layer as layer:
                for path, progress in pairs:
                    path.draw_head(layer, progress)
                layer.depth = Depth.MOVING
                self.draw_moving(layer)

    def _update_layer_key(self, layer: Layer, key: object) -> bool:
        """Record the `key` of what `layer` shows, and return whether it has changed."""
        has_changed = self._layer_keys.get(layer) != key
        self._layer_keys[layer] = key
        return has_changed

    def _update_layout(self) -> None:
        range_key = (
            (self.get_range_subject(), self.session.scene_generation),
            (self.size().toTuple(), self.metrics),
        )
        has_same_subject, self._range_key = range_key == self._range_key, range_key
        is_frozen = has_same_subject and self.session.is_dragging
        if not is_frozen:
            new_range = self._fit_to_axes(self.compute_default_range())
            pairs = zip(self.default_range, new_range, strict=True)
            if not (
                has_same_subject and all(a.can_replace(b, self.max_range_ratio) for a, b in pairs)
            ):
                self.default_range = new_range
        zoomed_range, previous = self._get_zoomed_range(), self.plot_view.view_transform
        self._follows_run = zoomed_range is None and not is_frozen
        if is_frozen:
            view_range, rect = zoomed_range or previous.view_range, previous.rect
        else:
            view_range = zoomed_range or self.follow_run(self.default_range)
            rect = self._compute_plot_rect(view_range)
        if zoomed_range:
            view_range = self.fit_zoomed_range(view_range, rect)
        self.plot_view.set_layout(self.size(), rect, view_range, self.has_axes)

    def _fit_to_axes(self, view_range: ViewRange) -> ViewRange:
        rect = self._compute_plot_rect(view_range)
        if (fitted_range := self.fit_range(view_range, rect)) == view_range:
            return view_range
        # The fitted range has other tick labels, which may change the margin.
        return self.fit_range(view_range, self._compute_plot_rect(fitted_range))

    def _compute_plot_rect(self, view_range: ViewRange) -> QRectF:
        if not self.has_axes:
            return QRectF(0, 0, max(self.width(), 10), max(self.height(), 10))
        return self.plot_view.compute_plot_rect(view_range, self.size(), self.min_left_margin)

    def _get_zoomed_range(self) -> ViewRange | None:
        if (zoom := self.zoom) is None:
            return None
        x_range, y_range = self.default_range
        x_range, y_range = x_range.with_limits(zoom.x_limits), y_range.with_limits(zoom.y_limits)
        return (x_range, y_range) if x_range.is_drawable and y_range.is_drawable else None
