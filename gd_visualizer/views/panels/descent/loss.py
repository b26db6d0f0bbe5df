"""The loss as a function of the residual, with each row on it."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.views.panels.descent import scatter
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.layer import OPTIMUM_DASHES, Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange

_MAX_DOTS = 150


class LossPlot(RegressionPanel, InteractivePlot):
    zoom_name = "loss"

    def get_title(self) -> str:
        return _("The loss of one row")

    def describe_axes(self) -> str:
        return self.problem.model.loss

    def compute_default_range(self) -> ViewRange:
        problem = self.problem
        if problem.is_classification:
            return self._create_range(AxisRange(-6, 6, _("Wx + b, before the sigmoid")))
        uses_delta = problem.spec.uses_delta
        radius = 4 * problem.model.delta if uses_delta else 2 * problem.objective.target_scale
        return self._create_range(AxisRange(-radius, radius, _("residual r = ŷ − y")))

    def follow_run(self, view_range: ViewRange) -> ViewRange:
        if not self.run.is_diverging:
            return view_range
        inputs = self._compute_points(self.run.trace.thetas[self.mark_step])[:, 0]
        median = min(float(np.median(np.abs(inputs))), 1e100)
        return self._create_range(view_range[0].expand_to(median, is_symmetric=True))

    def draw_static(self, layer: Layer) -> None:
        problem, theme, width = self.problem, self.theme, self.metrics.line_width
        z = np.linspace(*layer.transform.view_range[0].limits, 121)
        if problem.spec.uses_delta:
            parabola = stack_points(z, z**2 / 2)
            layer.draw_curve(parabola, theme.muted_color, 0.6 * width, OPTIMUM_DASHES)
            layer.draw_label(parabola[98], "r²/2", theme.muted_color, ["left"], 0.85)
        for y in (0, 1) if problem.is_classification else (0,):
            points = stack_points(z, problem.objective.loss.compute_value(z, np.full_like(z, y)))
            layer.draw_curve(points, theme.text_color, 0.8 * width)
            name = f"y = {y}" if problem.is_classification else _(problem.spec.name)
            anchor, side = (points[15], "above right") if y else (points[105], "below right")
            layer.draw_label(anchor, name, theme.text_color, [side], 0.85)

    def draw_moving(self, layer: Layer) -> None:
        points, color = (
            self._compute_points(self.interpolate_theta(self.run)),
            self.theme.data_color,
        )
        layer.draw_points(points, color, scatter.get_dot_radius(self.metrics, len(points)))
        if len(points):
            worst_point = points[points[:, 1].argmax()]
            if not layer.transform.contains_pixel(layer.transform.to_pixels(worst_point)):
                layer.draw_edge_arrow(worst_point, color)

    def _compute_points(self, theta: Array) -> Array:
        rows = scatter.sample_row_indices(self.problem.objective.row_count, _MAX_DOTS)
        return stack_points(*self.problem.compute_row_losses(theta, rows))

    def _create_range(self, x_range: AxisRange) -> ViewRange:
        loss = self.problem.objective.loss
        max_loss = float(loss.compute_value(np.array([x_range.high]), np.zeros(1))[0])
        return x_range, AxisRange(-0.06 * max_loss, 1.25 * max_loss, _("loss"))
