"""The output of `mle`: one JSON object, or a human-readable report."""

from typing import Any

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count, format_from_log, format_number
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.reports import phrases, uncertainty_summary
from gd_visualizer.reports.summaries import (
    align_fields,
    build_common_fields,
    describe_outcome,
    format_solution,
)
from gd_visualizer.runs.run import Run


def build_mle_json(run: Run, problem: SampleProblem) -> dict[str, Any]:
    names = problem.distribution.parameter_names
    prior_fields = {
        "prior": problem.model.prior,
        "map": dict(zip(names, problem.exact_solution.tolist(), strict=True)),
    }
    return build_common_fields(run) | {
        "family": problem.model.distribution,
        "column": problem.data.target.name,
        "reparameterized": problem.is_reparameterized,
        "log_likelihood": _compute_max_log_likelihood(problem),
        "exact": dict(zip(names, problem.distribution.compute_mle().tolist(), strict=True)),
        **(prior_fields if problem.posterior else {}),
        **({"trials": problem.model.trials} if problem.model.trials else {}),
        "ascent": dict(zip(names, run.get_parameters(run.trace.last_step).tolist(), strict=True)),
        **uncertainty_summary.build_json_fields(run),
    }


def format_mle_report(run: Run, problem: SampleProblem) -> str:
    data = problem.data
    fields = {
        _("Data"): f"{data.translate_text(data.title)}, {phrases.format_row_count(data)}",
        "x": phrases.format_axis_title(data, data.target),
        _("Distribution"): _(problem.spec.name),
        **({_("Trials"): format_count(problem.model.trials)} if problem.model.trials else {}),
        _("Reparameterized"): _("yes") if problem.is_reparameterized else _("no"),
        **_build_estimate_fields(run, problem),
        _("Ascent"): format_solution(
            run, run.get_parameters(run.trace.last_step), float(run.trace.costs[-1])
        ),
        _("Likelihood"): "L = " + format_from_log(_compute_max_log_likelihood(problem), 6),
    }
    fields |= uncertainty_summary.build_report_fields(run)
    outcome = describe_outcome(run, include_fix=True)
    if not problem.spec.estimates_tex:
        outcome = f"{_(problem.spec.condition_note)} {outcome}"
    return "\n".join([*align_fields(fields), "", outcome])


def _compute_max_log_likelihood(problem: SampleProblem) -> float:
    return problem.compute_log_likelihood(problem.distribution.compute_mle())


def _build_estimate_fields(run: Run, problem: SampleProblem) -> dict[str, str]:
    solution = format_solution(run, problem.exact_solution, problem.min_cost or 0)
    if problem.posterior is None:
        return {
            _("Closed form") if problem.spec.estimates_tex else _("Numerical maximum"): solution
        }
    values = zip(
        [*problem.list_symbols(), "ℓ"],
        [*problem.distribution.compute_mle(), _compute_max_log_likelihood(problem)],
        strict=True,
    )
    return {
        _("Prior"): f"{problem.spec.symbols[0]} ~ {problem.format_prior()},  {problem.score_title}",
        "MLE": ",  ".join(f"{name} = {format_number(value, 8)}" for name, value in values),
        "MAP": solution,
    }
