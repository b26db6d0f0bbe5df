"""L and ℓ along the first parameter, one above the other, which have the same maximizer."""

from dataclasses import replace

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_from_log
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.likelihood.sample_panel import SamplePanel
from gd_visualizer.views.panels.shared.slices import SlicePlot
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.theme.metrics import StyleProvider, with_opacity

_MAX_ABS_LOG = 500  # beyond this, L is shown relative to its peak, since it would underflow


class LogLikelihoodPeak(SamplePanel, SlicePlot):
    min_left_margin = 6.8
    impossible_label = "−∞"  # where an observation is outside the support

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider, zoom_name="log-likelihood")

    @property
    def is_curve_fixed(self) -> bool:
        return True

    def get_title(self) -> str:
        symbols = self.problem.list_symbols()
        if self.problem.posterior:
            template = (
                _("L × prior and J, with {symbol} at its best")
                if symbols[1:]
                else _("L × prior, and its logarithm J")
            )
            return template.format(symbol=symbols[-1])
        if len(symbols) > 1:
            return _("L and ℓ, with {symbol} at its best").format(symbol=symbols[1])
        return f"L({symbols[0]}), ℓ({symbols[0]})"

    def create_slice(self, point: Array) -> CostSlice:
        return CostSlice(self.problem, (0,), self.cost_slice.anchor)

    def project_onto_slice(self, point: Array) -> Array:
        return self.create_slice(point).expand_points(point[:1])

    def compute_step_cost(self) -> float:
        return float(self.create_slice(self.parameters).compute_costs(self.parameters[:1]))

    def draw_static(self, layer: Layer) -> None:
        super().draw_static(layer)
        if self.problem.distribution.is_regular:
            return
        (x_range, y_range), color = layer.transform.view_range, self.theme.muted_color
        edge = self.problem.get_bounds()[0, 0]
        corners = np.array([[x_range.low, y_range.low], [edge, y_range.high]])
        if x_range.low < edge:
            layer.depth = Depth.BACKGROUND
            layer.draw_bars(corners[0], corners[1], with_opacity(color, 0.14))
            anchor = np.array([corners[:, 0].mean(), y_range.low])
            layer.draw_label(anchor, self.impossible_label, color, ["above"], 0.8)

    def follow_run(self, view_range: ViewRange) -> ViewRange:
        return view_range  # the two plots must keep the same x range

    def sample_x(self, x_range: AxisRange) -> Array:
        """Return values that are densest at the peak, which a large sample makes very narrow."""
        radius = 6 * self.compute_slice_ranges()[0].span / np.sqrt(self.problem.data.row_count)
        near_peak = self.problem.exact_solution[0] + radius * np.linspace(-1, 1, 81) ** 3
        return np.union1d(np.linspace(*x_range.limits, 161), near_peak.clip(*x_range.limits))


class LikelihoodPeak(LogLikelihoodPeak):
    impossible_label = "L = 0"

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.zoom_name = "likelihood"

    @property
    def _symbol(self) -> str:
        return _("L × prior") if self.problem.posterior else "L"

    @property
    def _log_divisor(self) -> float:
        max_score = float(self.problem.convert_cost_to_score(np.array(self.problem.min_cost)))
        return max_score if abs(max_score) > _MAX_ABS_LOG else 0.0

    def convert_costs(self, costs: Array) -> Array:
        return np.exp(self.problem.convert_cost_to_score(costs) - self._log_divisor)

    def compute_default_range(self) -> ViewRange:
        peak = float(self.convert_costs(np.array(self.problem.min_cost)))
        title = (
            _("{symbol} ÷ its peak").format(symbol=self._symbol)
            if self._log_divisor
            else self._symbol
        )
        x_range = replace(self.compute_slice_ranges()[0], title="")
        return x_range, AxisRange(-0.08 * peak, 1.2 * peak, title)

    def draw_current_point(self, layer: Layer, point: Array, position: Array) -> None:
        layer.draw_current_point(position, self.theme.model_color)
        score = self.problem.convert_cost_to_score(np.array(self.compute_step_cost()))
        layer.draw_label(
            position, f"{self._symbol} = {format_from_log(float(score))}", self.theme.model_color
        )
