"""The base of the plots of the cost over the parameters that the display settings select."""

from gd_visualizer.common.i18n import _
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.views.panels.shared.paths import PathPlot
from gd_visualizer.views.plotting.scales import AxisRange


class LandscapePlot(PathPlot):
    @property
    def cost_slice(self) -> CostSlice:
        return CostSlice.from_run(self.run, self.view.axes)

    def get_title(self) -> str:
        problem = self.run.problem
        is_maximization = problem.is_maximization
        template = _("{score} over ({names})") if is_maximization else _("Cost over ({names})")
        if problem.objective.has_local_optima:
            template = "f({names})"
        return template.format(
            score=problem.score_symbol, names=self._format_symbols(self.view.theta_notation)
        )

    def describe_axes(self) -> str:
        return self._format_symbols(theta_notation=False)

    def compute_slice_ranges(self) -> list[AxisRange]:
        """Return a range for each axis of `cost_slice`."""
        pinned_paths = [
            compared_run.compute_points(compared_run.steps)
            for compared_run in self.result.compared_runs[1:]
            if compared_run.is_comparable
        ]
        if (overlay := self.result.log_overlay) and overlay.thetas is not None:
            pinned_paths.append(overlay.thetas)
        limits = self.cost_slice.compute_view_range(self.run, pinned_paths).tolist()
        titles = self.run.problem.list_axis_titles(self.view.theta_notation)
        pairs = zip(limits, self.cost_slice.axes, strict=True)
        return [AxisRange(low, high, titles[axis]) for (low, high), axis in pairs]

    def _format_symbols(self, theta_notation: bool) -> str:
        symbols = self.run.problem.list_axis_symbols(theta_notation)
        return ", ".join(symbols[index] for index in self.cost_slice.axes)
