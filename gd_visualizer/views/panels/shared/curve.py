"""The cost, or the log-likelihood, by epoch."""

from typing import cast

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.comparison import ComparedRun
from gd_visualizer.views.panels.shared.epoch_plot import (
    EpochPlot,
    compute_score_range,
    uses_log_costs,
)
from gd_visualizer.views.panels.shared.training_log import draw_log
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.item_pool import Depth
from gd_visualizer.views.plotting.layer import OPTIMUM_DASHES, Layer
from gd_visualizer.views.plotting.scales import LogScale, ViewRange
from gd_visualizer.views.plotting.trajectory import Trajectory

_MAX_COST_GROWTH = 300  # on a log axis; a diverging run then exits, and does not flatten the others


class CurvePlot(EpochPlot):
    zoom_name = "curve"
    max_labeled_pins = 3
    _labeled_trajectories: list[tuple[Trajectory, str, str]]  # each with its label and color

    def get_title(self) -> str:
        if self.run.problem.objective.has_local_optima:
            return _("f by epoch")
        problem = self.run.problem
        return problem.curve_title if problem.is_maximization else _("Cost by epoch")

    def get_readout(self) -> str:
        problem = self.run.problem
        return f"{problem.score_symbol} = {problem.format_score(self.cost)}"

    def compute_default_range(self) -> ViewRange:
        problem, shown_costs = self.run.problem, []
        is_log = uses_log_costs(self.result)
        for compared_run in self.result.compared_runs:
            costs = compared_run.compute_costs(compared_run.steps)
            decrease = abs(costs[0] - (problem.min_cost or 0))
            if problem.objective.has_local_optima:
                decrease = problem.objective.cost_scale / 2
                if compared_run.run.is_diverging:
                    costs = np.fmax(costs, costs[0] - 4 * decrease)
            max_increase = _MAX_COST_GROWTH * abs(costs[0]) if is_log else 1.5 * decrease
            shown_costs.append(np.fmin(costs, costs[0] + max_increase))
        if (held_out_costs := self.run.held_out_costs) is not None:
            shown_costs.append(np.fmin(held_out_costs, _MAX_COST_GROWTH * held_out_costs[0]))
        if (overlay := self.result.log_overlay) and overlay.cost_points is not None:
            shown_costs.append(
                np.fmin(overlay.cost_points[:, 1], _MAX_COST_GROWTH * shown_costs[0][0])
            )
        if self._has_penalty:
            shown_costs.append(
                np.fmin(
                    self._compute_data_term_path(self.run.downsampled_steps)[:, 1], shown_costs[0]
                )
            )
        if problem.min_cost is not None and (problem.min_cost or not is_log):
            shown_costs.append(np.array([problem.min_cost]))
        y_range = compute_score_range(self.result, np.concatenate(shown_costs), problem.score_title)
        return self.compute_epoch_range(), y_range

    def compute_path(self, compared_run: ComparedRun, steps: Indices) -> Array:
        scores = self.run.problem.convert_cost_to_score(compared_run.compute_costs(steps))
        return stack_points(compared_run.convert_to_epochs(steps), scores)

    def create_trajectories(self, layer: Layer) -> list[Trajectory]:
        trajectories, current = super().create_trajectories(layer), self.result.compared_runs[0]
        theme, series = self.theme, []
        if self.run.held_out_costs is not None:
            series.append((self._compute_held_out_path, _("held-out rows"), theme.held_out_color))
        if self._has_penalty:
            series.append((self._compute_data_term_path, _("data term"), theme.data_color))
        self._labeled_trajectories = [
            (Trajectory(layer, current, compute_path, color=color), label, color)
            for compute_path, label, color in series
        ]
        return [*trajectories, *(entry[0] for entry in self._labeled_trajectories)]

    def draw_static(self, layer: Layer) -> None:
        problem, theme = self.run.problem, self.theme
        self.reserve_trajectories(layer)
        check, overlay = self.result.log_check, self.result.log_overlay
        if check and overlay and overlay.cost_points is not None:
            draw_log(layer, check, overlay.cost_points)
            if check.reference.start_epoch > 1:
                text = _("Epoch 0 here is the log's epoch {epoch}.")
                layer.draw_footnote(
                    text.format(epoch=format_count(check.reference.start_epoch)), theme.muted_color
                )
        if self.view.show_optimum and problem.min_cost is not None and not problem.is_empty:
            self._draw_optimum(layer, problem.min_cost)
        self.label_trajectories(layer, self.trajectories[: len(self.result.compared_runs)])
        entries = list(self._labeled_trajectories)
        if entries and not self.result.pins:
            label = _("with penalty") if self._has_penalty else _("fitted rows")
            entries.append((self.trajectories[0], label, theme.model_color))
        for trajectory, label, color in entries:
            anchors = trajectory.sample_points(np.array([0.9, 0.75, 0.6]))
            layer.draw_label(anchors, label, color, size=0.85)

    def draw_moving(self, layer: Layer) -> None:
        run, current = self.run, self.result.compared_runs[0]
        if self.hover_pixel is not None:
            step = run.trace.get_step_at_epoch(self.convert_to_epoch(self.hover_pixel))
            (point,), color = self.compute_path(current, np.array([step])), self.theme.text_color
            layer.draw_marker(point, color, 0.3, is_hollow=True)
            text = _("epoch {epoch}: {value}").format(
                epoch=format_count(step / run.config.steps_per_epoch),
                value=run.problem.format_score(float(run.trace.costs[step])),
            )
            layer.draw_label(point, text, color, ["above right", "above left", "below left"])

    def handle_hover(self) -> None:
        self.redraw_moving_layer()

    @property
    def _has_penalty(self) -> bool:
        return isinstance(self.run.problem, RegressionProblem) and bool(self.run.problem.penalties)

    def _compute_data_term_path(self, steps: Indices) -> Array:
        problem, trace = cast(RegressionProblem, self.run.problem), self.run.trace
        data_terms = problem.split_costs(trace.thetas[steps], trace.costs[steps])[0]
        return stack_points(steps / self.run.config.steps_per_epoch, data_terms)

    def _compute_held_out_path(self, steps: Indices) -> Array:
        run = self.run
        costs = (
            run.held_out_costs
            if steps is run.downsampled_steps
            else run.compute_held_out_costs(steps)
        )
        return stack_points(steps / run.config.steps_per_epoch, np.asarray(costs))

    def _draw_optimum(self, layer: Layer, min_cost: float) -> None:
        problem, color, transform = self.run.problem, self.theme.optimum_color, layer.transform
        scale = transform.view_range[1].scale
        if isinstance(scale, LogScale) and not min_cost and not scale.has_zero_tick:
            layer.draw_note(_("↓ minimum 0, below any log axis"), color, "bottom left", 0.85)
            return
        layer.depth = Depth.PATHS  # over the future path, which converges to it
        score = float(problem.convert_cost_to_score(np.array(min_cost)))
        if not layer.draw_rule(1, score, color, 0.7 * self.metrics.line_width, OPTIMUM_DASHES):
            return
        template = _("maximum {value}") if problem.is_maximization else _("minimum {value}")
        text = template.format(value=problem.format_score(min_cost))
        x_range = transform.view_range[0]
        epochs = x_range.scale.invert(np.linspace(x_range.low, x_range.high, 6)[:-1])
        side = "below right" if problem.is_maximization else "above right"
        text = _("no upper bound") if problem.is_score_unbounded else text
        layer.draw_label(stack_points(epochs, score), text, color, [side], 0.85)
