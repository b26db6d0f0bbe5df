"""Explains an unfinished run that has noise, a line search or a schedule, on any tab."""

from dataclasses import replace

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_epoch_count, format_number
from gd_visualizer.reports.verdict import Diagnosis
from gd_visualizer.runs.run import Run

_MIN_RATE_FRACTION = 0.01  # of the initial rate; below it, the schedule has ended the descent


def diagnose_rate_settings(run: Run) -> Diagnosis | None:
    """Return None if none of those settings explains why `run` is unfinished."""
    config, method, trace = run.config, run.method, run.trace
    last_rate = trace.get_learning_rate(trace.last_step)
    scheduled_rate = config.compute_learning_rates(run.downsampled_steps[-1:])[0]
    if method.schedule and scheduled_rate < _MIN_RATE_FRACTION * config.learning_rate:
        message = _("The run has not converged after {length}, and α has decayed to {rate}.")
        fix_label = _("Use the automatic rate")
        fix = replace(method, learning_rate=None, epochs=None, schedule=None, half_life=None)
        if run.problem.is_linear_model:
            fix = replace(fix, standardize=run.problem.is_standardized)
    elif config.noise:
        message = _(
            "The run has not converged after {length}: noise of σ = {noise} keeps it moving."
        )
        fix_label, fix = _("Remove the noise"), replace(method, noise=0.0)
    elif config.line_search is None:
        return None
    elif not last_rate and not config.optimizer.state_names:
        message = _("The run stops short of the optimum: the line search finds no lower cost.")
        fix_label, fix = "", method
    else:
        message = _("The run is unfinished after {length}, with each α from a line search.")
        fix_label, fix = _("Run until it converges"), replace(method, epochs=None)
        if fix == method and not config.optimizer.uses_hessian:
            fix_label = _("Use Newton's method")
            fix = replace(method, optimizer="newton", learning_rate=None, beta=None)
    message = message.format(
        length=format_epoch_count(round(trace.epochs)),
        rate=format_number(last_rate, 3),
        noise=format_number(config.noise),
    )
    kind = "jitter" if config.noise else "crawl"
    return Diagnosis(kind, message) if fix == method else Diagnosis(kind, message, fix_label, fix)
