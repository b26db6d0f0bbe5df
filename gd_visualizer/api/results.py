"""What the API returns. The numbers are those of the command's JSON."""

import base64
import tempfile
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from gd_visualizer.api.processes import export_figure
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.reports import function_summary, log_verdict, sample_summary, summaries
from gd_visualizer.reports.tables import compute_log_rows
from gd_visualizer.runs.log_check import LogCheck
from gd_visualizer.runs.run import Run, run_scene

_FIGURE_SIZE = 1440, 860


@dataclass(frozen=True, eq=False)
class Trace:
    """Row k is the state after k steps. With mini-batches, an epoch has several."""

    epochs: Array  # (k,)
    costs: Array  # (k,); the log-likelihood for a distribution
    parameters: Array  # (k, n) in the data's units; for a regression, the bias is last

    def __len__(self) -> int:
        return len(self.epochs)


class _Result:
    def __init__(self, scene: Scene, fields: dict[str, Any], report: str) -> None:
        self.scene, self._fields, self._report = scene, fields, report
        self.message: str = fields["message"]

    def to_dict(self) -> dict[str, Any]:
        """Return the command's JSON object."""
        return dict(self._fields)

    def __repr__(self) -> str:
        return self._report

    def _repr_html_(self) -> str:
        """The figure above the summary, for Jupyter."""
        return (
            f'<img alt="{escape(self.message)}" width="{2 * _FIGURE_SIZE[0] // 3}" '
            f'src="data:image/png;base64,{self._figure}">'
            f'<pre style="white-space: pre-wrap">{escape(self._report)}</pre>'
        )

    @cached_property
    def _figure(self) -> str:
        with tempfile.TemporaryDirectory() as directory:
            path = export_figure(self, Path(directory) / "figure.png", size=_FIGURE_SIZE)
            return base64.b64encode(path.read_bytes()).decode()


class _DescentResult(_Result):
    def __init__(self, scene: Scene, run: Run, fields: dict[str, Any], report: str) -> None:
        super().__init__(scene, fields, report)
        self._run = run
        self.status: Literal["converged", "unfinished", "diverged"] = fields["status"]
        self.epochs: int = fields["epochs"]
        self.learning_rate: float = fields["lr"]

    @cached_property
    def trace(self) -> Trace:
        rows = compute_log_rows(self._run, np.arange(self._run.trace.last_step + 1))
        return Trace(rows[:, 0], rows[:, 1], rows[:, 2:])


class RegressionResult(_DescentResult):
    """Where the descent ended, in the data's units."""

    def __init__(self, scene: Scene) -> None:
        run = run_scene(scene)
        self._problem = cast(RegressionProblem, run.problem)
        inputs = run, self._problem, scene.view
        super().__init__(
            scene, run, summaries.build_fit_json(*inputs), summaries.format_fit_report(*inputs)
        )
        self.weights: Array = np.array(self._fields["weights"])
        self.bias: float = self._fields["bias"]
        self.cost: float = self._fields["cost"]

    def predict_output(self, x: ArrayLike) -> Array:
        """Return ŷ (k,), or a classifier's probability, for the numbers `x` (k,) or (k, d)."""
        rows, feature_count = np.asarray(x, dtype=np.float64), len(self.scene.data.features)
        rows = rows.reshape(-1, 1) if feature_count == 1 and rows.ndim < 2 else np.atleast_2d(rows)
        if rows.shape[1:] != (feature_count,):
            message = _("{name} needs one value for each x column: {expected} here, not {actual}.")
            raise InputError(
                message.format(name="x", expected=feature_count, actual=rows.shape[-1])
            )
        return self._problem.objective.predict_output(self._run.trace.thetas[-1], rows)


class DistributionResult(_DescentResult):
    """`parameters` is where the ascent ended, and `exact` the maximum likelihood estimate."""

    def __init__(self, scene: Scene) -> None:
        run = run_scene(scene)
        inputs = run, cast(SampleProblem, run.problem)
        super().__init__(
            scene,
            run,
            sample_summary.build_mle_json(*inputs),
            sample_summary.format_mle_report(*inputs),
        )
        self.parameters: dict[str, float] = self._fields["ascent"]
        self.exact: dict[str, float] = self._fields["exact"]
        self.log_likelihood: float = self._fields["log_likelihood"]


class FunctionResult(_DescentResult):
    """`point` is where the descent ended, in the order of `variables`."""

    def __init__(self, scene: Scene) -> None:
        run = run_scene(scene)
        inputs = run, cast(FunctionProblem, run.problem), scene.view
        super().__init__(
            scene,
            run,
            function_summary.build_minimize_json(*inputs),
            function_summary.format_minimize_report(*inputs),
        )
        self.variables: list[str] = self._fields["variables"]
        self.point: Array = np.array(self._fields["point"])
        self.value: float = self._fields["value"]
        self.point_type: str | None = self._fields["point_type"]


class LogResult(_Result):
    """The verdict on a training log. A setting that the log cannot tell is None."""

    def __init__(self, scene: Scene, check: LogCheck) -> None:
        super().__init__(
            scene, log_verdict.build_check_json(check), log_verdict.format_check_report(check)
        )
        self.verdict = check.verdict
        self.mistake: str | None = self._fields["mistake"]
        self.learning_rate = check.learning_rate
        self.cost_convention = check.cost_convention
        self.first_difference = check.first_difference
