"""The cost over two parameters as a lit surface, with its contours on the floor."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.runs.comparison import ComparedRun
from gd_visualizer.runs.height_field import HeightField
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.shared import contour_map, surface_axes
from gd_visualizer.views.panels.shared.landscape import LandscapePlot
from gd_visualizer.views.plotting.axis_items import NumberAxisItem
from gd_visualizer.views.plotting.drag_handle import DragHandle
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import OPTIMUM_STAR_SIZE, Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.plotting.surface_item import SurfaceItem
from gd_visualizer.views.plotting.surface_rendering import Camera, SurfaceImage, render_surface
from gd_visualizer.views.theme.metrics import StyleProvider, blend_colors

_DEFAULT_AZIMUTH, _DEFAULT_ELEVATION = 18.0, 30.0
_MIN_ELEVATION, _MAX_ELEVATION = 5.0, 90.0
_BASE_Z = 0.16  # the surface floats this far above the floor, so that the contours show
_DEGREES_PER_EM, _DEGREES_PER_KEY = 6.0, 10.0
_MAX_STRETCH = 1.6  # of the x axis, in a wide panel
_RESOLUTION, _DRAG_RESOLUTION = 420, 180


class SurfacePlot(LandscapePlot):
    zoom_name = "surface"
    has_axes = False
    _field: HeightField | None = None
    _image: tuple[Hashable, SurfaceImage | None] = None, None

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._tick_source = NumberAxisItem("bottom")

    @property
    def camera(self) -> Camera:
        """The saved camera, or else one that faces the long side of the bowl."""
        if self.view.surface_angles is not None:
            return Camera(*self.view.surface_angles)
        directions, axis_ratio = self.height_field.principal_axes
        is_falling = axis_ratio > 1.2 and directions[:, 0].prod() < 0
        return Camera(_DEFAULT_AZIMUTH * (1 if is_falling else -1), _DEFAULT_ELEVATION)

    @property
    def height_field(self) -> HeightField:
        return self._field or self._update_height_field()

    @property
    def has_custom_view(self) -> bool:
        return super().has_custom_view or self.view.surface_angles is not None

    def reset_view(self) -> None:
        scene = self.session.scene.with_zoom(self.zoom_name, None)
        self.session.update_scene(scene.with_view(surface_angles=None))

    def compute_default_range(self) -> ViewRange:
        """Return the projected box, with margins for the labels."""
        em, width, height = self.metrics.font_size, max(self.width(), 10), max(self.height(), 10)
        x_radius = 0.66 / max(1 - 4.5 * em / width, 0.4)
        y_unit = em / max(height - 2.7 * em, 0.4 * height)
        return AxisRange(-x_radius, x_radius), AxisRange(-0.5 - 2.2 * y_unit, 0.5 + 0.5 * y_unit)

    def fit_range(self, view_range: ViewRange, rect: QRectF) -> ViewRange:
        x_range, y_range = view_range
        stretch = (rect.width() / x_range.span) / (rect.height() / y_range.span) * 1.25
        return x_range.widen(max(stretch / _MAX_STRETCH, 1)), y_range.widen(max(1 / stretch, 1))

    def compute_path(self, compared_run: ComparedRun, steps: Indices) -> Array:
        return self._project_parameters(compared_run.compute_points(steps))

    def get_zoom_center(self) -> Array:
        return self._project_parameters(self.run.get_axis_point(self.session.step))

    def get_underlay_key(self) -> Hashable:
        field = self._update_height_field()
        return field, self.camera, self._resolution, self.view.theta_notation

    def draw_underlay(self, layer: Layer) -> None:
        run, field, camera = self.run, self.height_field, self.camera
        surface_axes.draw_floor(layer, camera)
        contour_map.draw_projected_contours(
            layer,
            field.contours,
            lambda points: camera.project_points(field.to_box(points, heights=0)),
            background=None,
            cache_key=(field, camera),
        )
        titles = run.problem.list_axis_titles(self.view.theta_notation)
        x_range, y_range = (
            AxisRange(low, high, titles[axis])
            for (low, high), axis in zip(
                field.floor_range.tolist(), field.cost_slice.axes, strict=True
            )
        )
        scores = sorted(run.problem.convert_cost_to_score(np.array(field.cost_range)).tolist())
        z_range = AxisRange(scores[0], scores[1], run.problem.score_symbol)
        surface_axes.draw_scales(
            layer, self._tick_source, camera, (x_range, y_range, z_range), (_BASE_Z, 1)
        )
        self._draw_surface(layer)

    def draw_static(self, layer: Layer) -> None:
        run, theme = self.run, self.theme
        self.reserve_trajectories(layer)
        layer.depth = Depth.LANDMARKS
        if self.view.show_optimum and run.optimum is not None:
            layer.draw_marker(
                self._project_parameters(run.optimum),
                theme.optimum_color,
                OPTIMUM_STAR_SIZE,
                "star",
            )
        start = self._project_parameters(run.get_axis_point(0))
        layer.draw_marker(start, theme.model_color, is_hollow=True)
        if not (self.style_provider.is_figure or self.has_custom_view):
            layer.draw_note(_("Drag to turn"), theme.muted_color, "top right", 0.8)
        self.label_trajectories(layer, self.trajectories)

    def find_handle(self, pixel: Array) -> DragHandle:
        camera = self.camera

        def rotate_camera(end: Array) -> None:
            self._rotate_camera(camera, *((end - pixel) * _DEGREES_PER_EM / self.metrics.font_size))

        return DragHandle(Qt.CursorShape.OpenHandCursor, rotate_camera)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            sign = 1 if event.key() == Qt.Key.Key_Up else -1
            self._rotate_camera(self.camera, sign * _DEGREES_PER_KEY, 0)
        else:
            super().keyPressEvent(event)

    @property
    def _resolution(self) -> int:
        """Low only while the surface itself changes in a drag."""
        final_key = self._field, self.camera, self.theme, _RESOLUTION
        is_changing = self.session.is_dragging and self._image[0] != final_key
        return _DRAG_RESOLUTION if is_changing else _RESOLUTION

    @property
    def _z_range(self) -> tuple[float, float]:
        """The z of the optimum and of the cut. A likelihood is a hill, where a cost is a bowl."""
        return (1, _BASE_Z) if self.run.problem.is_maximization else (_BASE_Z, 1)

    def _update_height_field(self) -> HeightField:
        """Keep the field while the start is dragged, so that the surface does not move."""
        field, cost_slice = self._field, self.cost_slice
        if field is None or not (self.session.is_dragging and field.cost_slice == cost_slice):
            start = tuple(cost_slice.project_points(self.run.get_axis_point(0)).tolist())
            if cost_slice.problem.objective.has_local_optima:
                start = cost_slice.anchor  # the cut does not depend on it
            limits = tuple(axis.limits for axis in self.compute_slice_ranges())
            if (new_field := HeightField(cost_slice, limits, start)) != field or field is None:
                field = self._field = new_field
        return field

    def _draw_surface(self, layer: Layer) -> None:
        field, camera, theme, transform = (
            self.height_field,
            self.camera,
            self.theme,
            layer.transform,
        )
        resolution = self._resolution
        if (key := (field, camera, theme, resolution)) != self._image[0]:
            colors = [blend_colors(theme.card_color, theme.data_color, f) for f in (0.2, 0.52)]
            rgb = np.array([QColor(color).getRgb() for color in colors])[:, :3]
            self._image = key, render_surface(field.heights, self._z_range, camera, rgb, resolution)
        if (image := self._image[1]) is None:
            return
        line_color = blend_colors(theme.contour_color, theme.high_cost_color, 0.25)
        entry = layer.acquire_entry(SurfaceItem)
        if entry.update_style(key):
            corners, outline = (
                transform.pixels_to_view(transform.to_pixels(p))
                for p in (image.bounds, image.outline)
            )
            entry.item.setPen(layer.create_pen(line_color, 1.2))
            entry.item.set_surface(image.rgba, corners, outline)
        starts, ends = [np.empty((0, 2))], [np.empty((0, 2))]
        for contour in field.contours:
            for line in contour.lines:
                points = self._convert_heights_to_z(
                    field.to_box(line, field.to_heights(np.array(contour.cost)))
                )
                projected, is_visible = (
                    camera.project_points(points),
                    image.find_visible(camera, points),
                )
                is_drawn = is_visible[:-1] & is_visible[1:]
                starts.append(projected[:-1][is_drawn])
                ends.append(projected[1:][is_drawn])
        layer.draw_segments(np.concatenate(starts), np.concatenate(ends), line_color, 1)

    def _convert_heights_to_z(self, points: Array) -> Array:
        """Return `points` (..., 3), with their heights converted to z in place."""
        low, high = self._z_range
        points[..., 2] = low + (high - low) * points[..., 2]
        return points

    def _project_parameters(self, points: Array) -> Array:
        field = self.height_field
        slice_points = field.cost_slice.project_points(points)
        heights = field.to_heights(field.cost_slice.compute_costs(slice_points))
        return self.camera.project_points(
            self._convert_heights_to_z(field.to_box(slice_points, heights))
        )

    def _rotate_camera(self, camera: Camera, azimuth: float, elevation: float) -> None:
        elevation = min(max(camera.elevation + elevation, _MIN_ELEVATION), _MAX_ELEVATION)
        angles = round((camera.azimuth + azimuth + 180) % 360 - 180, 1), round(elevation, 1)
        scene = self.session.scene.with_view(surface_angles=(float(angles[0]), float(angles[1])))
        self.session.update_scene(scene, merge_key="surface_angles")
