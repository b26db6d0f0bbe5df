"""The base of the plots that draw each run as a trajectory."""

from functools import partial

import numpy as np

from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.runs.comparison import ComparedRun
from gd_visualizer.runs.run import Run
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.trajectory import Trajectory


class PathPlot(InteractivePlot):
    max_labeled_pins = 1  # more paths cross each other, and only the legend names them
    is_parameter_space = True

    def compute_path(self, compared_run: ComparedRun, steps: Indices) -> Array:
        """Return the points (len(steps), 2) of `compared_run`."""
        raise NotImplementedError

    def create_trajectories(self, layer: Layer) -> list[Trajectory]:
        compared_runs = [
            compared_run
            for compared_run in self.result.compared_runs
            if compared_run.is_comparable or not self.is_parameter_space
        ]
        return [
            Trajectory(
                layer,
                compared_run,
                partial(self.compute_path, compared_run),
                len(compared_runs),
                is_scattered=self.is_parameter_space and _is_rebounding(compared_run.run),
            )
            for compared_run in compared_runs
        ]

    def reserve_trajectories(self, layer: Layer) -> None:
        """Call before any label, which would otherwise cover a path or its last point."""
        if self.session.is_dragging and len(self.trajectories) > 3:
            return  # it would delay each move, and so many paths leave few free positions anyway
        fractions = np.linspace(0, 1, max(12, 48 // len(self.trajectories)))
        for trajectory in self.trajectories:
            layer.placer.reserve_polyline(trajectory.sample_pixels(fractions))
            layer.placer.reserve_points(trajectory.last_pixel, 0.45 * self.metrics.font_size)

    def label_trajectories(self, layer: Layer, trajectories: list[Trajectory]) -> None:
        if self.view.show_future_path and 0 < len(self.result.pins) <= self.max_labeled_pins:
            for trajectory in trajectories:
                anchors = layer.transform.to_data(self._find_isolated_pixels(trajectory))
                text = trajectory.compared_run.label
                layer.draw_label(
                    anchors, text, trajectory.color, size=0.85, is_optional=self.is_parameter_space
                )

    def _find_isolated_pixels(self, trajectory: Trajectory) -> Array:
        """Return pixels on `trajectory`, those farthest from the other paths first."""
        pixels, fractions = (
            trajectory.sample_pixels(np.linspace(0.1, 0.75, 14)),
            np.linspace(0, 1, 80),
        )
        others = [o.sample_pixels(fractions) for o in self.trajectories if o is not trajectory]
        distances = np.linalg.norm(pixels[:, None] - np.concatenate(others or [pixels]), axis=-1)
        return np.asarray(pixels[np.argsort(-distances.min(axis=1))[:6]])


def _is_rebounding(run: Run) -> bool:
    """Return whether `run` diverges upward, unlike one that falls along an unbounded slope."""
    return run.is_diverging and bool(run.trace.costs[-1] > run.trace.costs[0])
