"""Mouse input for every plot: its own drag handles, and zooming and panning that are saved."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import Zoom
from gd_visualizer.state.session import Session
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.plot import Plot
from gd_visualizer.views.plotting.scales import ViewRange
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import create_button

_DRAG_THRESHOLD = 4  # pixels
_WHEEL_FACTOR = 0.8  # per notch
_MAX_ZOOM_OUT = 1e4  # relative to the default range


@dataclass
class _Drag:
    handle: DragHandle
    press_pixel: Array
    has_moved: bool


class InteractivePlot(Plot):
    can_zoom = True

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.setMouseTracking(True)
        self.hover_pixel: Array | None = None
        self._drag: _Drag | None = None
        self.reset_button = create_button(
            _("Reset view"), _("Undo the zoom and the rotation of this plot"), self.reset_view
        )
        self.reset_button.setParent(self)
        self.reset_button.hide()

    def find_handle(self, pixel: Array) -> DragHandle | None:
        return None

    def handle_hover(self) -> None:
        """`hover_pixel` has changed."""

    def get_zoom_center(self) -> Array | None:
        """Return the data point that keyboard zooming keeps in view; None for the center."""
        return None

    @property
    def has_custom_view(self) -> bool:
        return self.zoom is not None

    def zoom_by(self, factor: float, center: Array | None = None) -> None:
        """Scale the range by `factor` about the pixel `center`."""
        if not self.can_zoom:
            return
        transform = self.transform
        if center is None:
            point = self.get_zoom_center()
            center = (
                _to_array(transform.rect.center()) if point is None else transform.to_pixels(point)
            )
        self._save_zoom(self.plot_view.zoom_range(factor, self._clamp_pixel(center)))

    def reset_view(self) -> None:
        self.discard_range()
        self.session.update_scene(self.session.scene.with_zoom(self.zoom_name, None))

    def find_hovered_handle(self) -> DragHandle | None:
        return None if self.hover_pixel is None else self._find_active_handle(self.hover_pixel)

    def remove_hovered_point(self) -> None:
        handle = self.find_hovered_handle()
        if handle and handle.on_remove:
            handle.on_remove()

    def redraw(self) -> None:
        super().redraw()
        self.reset_button.setVisible(self.has_custom_view and not self.style_provider.is_figure)
        if self.has_custom_view:
            rect, size = self.transform.rect, self.reset_button.sizeHint()
            self.reset_button.resize(size)
            self.reset_button.move(int(rect.right()) - size.width() - 6, int(rect.top()) + 6)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notch_count := event.angleDelta().y() / 120:
            self.zoom_by(_WHEEL_FACTOR**notch_count, _to_array(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, button = _to_array(event.position()), event.button()
        handle = self._find_active_handle(pixel)
        if button == Qt.MouseButton.RightButton and handle and handle.on_remove:
            handle.on_remove()
            return
        is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if button != Qt.MouseButton.LeftButton or is_shifted or handle is None:
            handle = self._create_pan_handle(pixel)
        self._drag = _Drag(handle, pixel, handle.drags_on_press)
        self.session.set_hover()
        self.session.begin_drag()
        if handle.on_drag and handle.drags_on_press:
            handle.on_drag(pixel)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = _to_array(event.position())
        if (drag := self._drag) and self.session.is_dragging:
            drag.has_moved |= bool(np.abs(pixel - drag.press_pixel).sum() > _DRAG_THRESHOLD)
            if drag.handle.on_drag and drag.has_moved:
                drag.handle.on_drag(self._clamp_pixel(pixel))
            return
        self.hover_pixel = pixel if self.transform.rect.contains(event.position()) else None
        handle = self._find_active_handle(pixel)
        self.setCursor(handle.cursor if handle else Qt.CursorShape.ArrowCursor)
        self.handle_hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if drag := self._drag:
            self._drag = self.hover_pixel = None
            if drag.handle.on_click and not drag.has_moved and self.session.is_dragging:
                drag.handle.on_click(drag.press_pixel)
            self.session.end_drag()

    def hideEvent(self, event: QEvent) -> None:
        self.hover_pixel = None
        if self._drag:
            self._drag = None
            self.session.end_drag()

    def leaveEvent(self, event: QEvent) -> None:
        self.hover_pixel = None
        self.handle_hover()

    def _find_active_handle(self, pixel: Array) -> DragHandle | None:
        """Return None while the plot still shows another problem than the requested scene's."""
        shown, requested = self.result.scene, self.session.scene
        is_current = shown.model == requested.model and (
            (shown.data.title, shown.data.row_count)
            == (requested.data.title, requested.data.row_count)
        )
        rect = self.transform.rect.adjusted(-6, -6, 6, self.metrics.font_size / 2)
        return self.find_handle(pixel) if is_current and rect.contains(*pixel.tolist()) else None

    def _create_pan_handle(self, press_pixel: Array) -> DragHandle:
        grabbed_point = self.transform.to_data(press_pixel)

        def pan_to(pixel: Array) -> None:
            offset = pixel - self.transform.to_pixels(grabbed_point)
            self._save_zoom(self.plot_view.pan_range(offset))

        return DragHandle(Qt.CursorShape.ClosedHandCursor, pan_to if self.can_zoom else None)

    def _save_zoom(self, view_range: ViewRange) -> None:
        pairs = zip(view_range, self.default_range, strict=True)
        if all(new.is_drawable and new.span < _MAX_ZOOM_OUT * old.span for new, old in pairs):
            zoom = Zoom(self.zoom_name, self.describe_axes(), *(a.limits for a in view_range))
            scene = self.session.scene.with_zoom(self.zoom_name, zoom)
            self.session.update_scene(scene, merge_key=("zoom", self.zoom_name))

    def _clamp_pixel(self, pixel: Array) -> Array:
        rect = self.transform.rect
        return pixel.clip((rect.left(), rect.top()), (rect.right(), rect.bottom()))


def _to_array(point: QPointF) -> Array:
    return np.array([point.x(), point.y()])
