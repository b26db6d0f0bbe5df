"""The runs and the sweep that the panels draw for a Scene, computed incrementally."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from gd_visualizer.common.errors import InputError
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.page_spec import SweptSetting
from gd_visualizer.problems.page_specs import list_swept_settings, needs_sweep
from gd_visualizer.problems.race import list_runs
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.runs.comparison import ComparedRun, compare_runs
from gd_visualizer.runs.log_check import LogCheck, check_training_log
from gd_visualizer.runs.log_overlay import LogOverlay, compute_log_overlay
from gd_visualizer.runs.model_sweep import ModelSweep, iterate_model_sweep, make_sweep_key
from gd_visualizer.runs.run import Run, iterate_run
from gd_visualizer.runs.sweep import Sweep, iterate_sweep

_MAX_UNINTERRUPTED_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Result:
    scene: Scene
    run: Run
    pins: tuple[Run, ...] = ()
    sweep: Sweep | None = None
    progress: float = 1.0  # 1 only when nothing is left to compute
    model_sweeps: Mapping[SweptSetting, ModelSweep] = field(default_factory=dict)
    log_check: LogCheck | None = None  # while `progress` is below 1, it may be an earlier one

    @property
    def log_overlay(self) -> LogOverlay | None:
        return None if self.log_check is None else compute_log_overlay(self.log_check, self.run)

    @cached_property
    def compared_runs(self) -> list[ComparedRun]:
        return compare_runs(self.run, list(self.pins))

    @property
    def epochs(self) -> float:
        return max(run.trace.epochs for run in (self.run, *self.pins))

    def precompute_values(self) -> Result:
        """Populate the slow cached properties, so that the GUI thread need not; return self."""
        for run in (self.run, *self.pins):
            _ = run.downsampled_steps, run.problem.exact_solution, run.problem.min_cost
        _ = (
            self.run.held_out_costs,
            self.run.learning_rate_range,
            self.run.problem.format_parameter(0, 0.0),
        )
        self.run.problem.objective.compute_plot_costs(self.run.get_axis_point(0))
        if isinstance(self.run.problem, RegressionProblem):
            _ = self.run.problem.y_variance, self.run.problem.feature_means
        return self


def make_cache_key(scene: Scene) -> Hashable:
    """Return a key that is equal for scenes with the same runs and sweep."""
    return scene.data, list_runs(scene), needs_sweep(scene), list_swept_settings(scene), scene.log


def iterate_results(scene: Scene, previous_result: Result | None = None) -> Iterator[Result]:
    """Yield partial Results until `progress` is 1, reusing `previous_result`'s finished runs."""
    results = _iterate_run_results(scene, previous_result)
    if scene.log is None:
        yield from results
        return
    is_same_log = previous_result is not None and previous_result.scene.log == scene.log
    check = previous_result.log_check if previous_result and is_same_log else None
    for result in results:
        yield replace(result, progress=0.99 * result.progress, log_check=check)
    try:
        check = check_training_log(scene.data, scene.log)
    except InputError:  # the data was edited until it no longer suits the log
        check = None
    yield replace(result, log_check=check)


def _iterate_run_results(scene: Scene, previous_result: Result | None) -> Iterator[Result]:
    if previous_result is not None and previous_result.scene.data != scene.data:
        previous_result = None
    finished_runs = {
        (run.problem.model, run.method): run
        for run in ((previous_result.run, *previous_result.pins) if previous_result else ())
        if run.trace.outcome != "running"
    }
    run_keys = [(settings.model, settings.method) for settings in list_runs(scene)]
    runs: list[Run] = []
    run_iterators = []
    for key in run_keys:
        run_iterator = (
            iter([finished_runs[key]]) if key in finished_runs else iterate_run(scene.data, *key)
        )
        runs.append(next(run_iterator))
        run_iterators.append(run_iterator)

    sweep = (
        previous_result.sweep
        if previous_result and _can_reuse_sweep(previous_result, scene)
        else None
    )
    model_sweeps: dict[SweptSetting, ModelSweep] = {}
    for partial_sweeps in _iterate_model_sweeps(scene, runs[0], previous_result):
        model_sweeps = partial_sweeps
        # A small sweep is only shown complete, so that it does not flicker during a drag.
        if scene.data.row_count > _MAX_UNINTERRUPTED_ROWS:
            yield Result(scene, runs[0], tuple(runs[1:]), sweep, 0.0, model_sweeps)
    for index, run_iterator in enumerate(run_iterators):
        while (trace := runs[index].trace).outcome == "running":
            progress = (index + trace.last_step / trace.config.step_count) / len(runs)
            yield Result(scene, runs[0], tuple(runs[1:]), sweep, 0.99 * progress, model_sweeps)
            runs[index] = next(run_iterator)
    result = Result(scene, runs[0], tuple(runs[1:]), sweep, 1.0, model_sweeps)
    if needs_sweep(scene) and sweep is None:
        for sweep in iterate_sweep(runs[0]):
            yield replace(
                result, sweep=sweep, progress=0.99 * len(sweep.costs) / len(sweep.learning_rates)
            )
    yield replace(result, sweep=sweep)


def compute_result(scene: Scene) -> Result:
    return next(
        result for result in iterate_results(scene) if result.progress == 1
    ).precompute_values()


def _iterate_model_sweeps(
    scene: Scene, run: Run, previous_result: Result | None
) -> Iterator[dict[SweptSetting, ModelSweep]]:
    """Yield the sweeps that `scene` shows, as far as they are computed or can be reused."""
    problem, sweeps = run.problem, {}
    for setting in list_swept_settings(scene):
        assert isinstance(problem, RegressionProblem)
        previous = previous_result.model_sweeps.get(setting) if previous_result else None
        if previous and previous.is_complete and previous.key == make_sweep_key(problem, setting):
            partial_sweeps = iter([previous])
        else:
            partial_sweeps = iterate_model_sweep(problem, setting)
        for sweep in partial_sweeps:
            sweeps[setting] = sweep
            yield dict(sweeps)


def _can_reuse_sweep(previous_result: Result, scene: Scene) -> bool:
    previous_scene = previous_result.scene
    return (
        previous_result.sweep is not None
        and len(previous_result.sweep.costs) == len(previous_result.sweep.learning_rates)
        and previous_scene.model == scene.model
        and (previous_scene.method.learning_rate is None) == (scene.method.learning_rate is None)
        and replace(previous_scene.method, learning_rate=None)
        == replace(scene.method, learning_rate=None)
    )
