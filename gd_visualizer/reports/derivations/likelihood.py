"""The step from a product of densities to a sum of logs, and the Gaussian's maximum."""

from typing import cast

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import (
    format_count,
    format_fixed_width,
    format_from_log,
    format_signed_term,
)
from gd_visualizer.model.formula import Span, make_current_value, make_numbers, make_optimal_value
from gd_visualizer.model.scene import DisplaySettings
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.reports.derivations.lines import (
    OPERAND_DIGITS,
    Line,
    format_value,
    format_vector,
    join_sentences,
    make_equation,
    make_line,
)
from gd_visualizer.runs.run import Run

_MAX_LISTED_ROWS = 3
_DENSITY = r"p(x_i;\theta)"


def build_log_lines(run: Run, step: int, view: DisplaySettings) -> list[Line]:
    problem, parameters = cast(SampleProblem, run.problem), run.get_axis_point(step)
    distribution, row_count = problem.distribution, problem.data.row_count
    logs = problem.compute_log_densities(distribution.x[:_MAX_LISTED_ROWS], parameters).tolist()
    ellipsis = ["⋯"] * (row_count > len(logs))
    factors = " × ".join([*map(format_from_log, logs), *ellipsis])
    first_term, *later_terms = [*(format_value(log, 5) for log in logs), *ellipsis]
    terms = " ".join([first_term, *map(format_signed_term, later_terms)])
    likelihood = format_from_log(problem.compute_log_likelihood(parameters))
    log_likelihood = make_current_value(problem.format_log_likelihood(parameters))
    product = r"p(x_1;\theta)\cdots{p}(x_m;\theta)"
    if row_count <= 2:
        product = r"\,".join(rf"p(x_{index + 1};\theta)" for index in range(row_count))
    estimates = enumerate(distribution.compute_mle().tolist())
    estimate = format_vector(problem.format_parameter(index, value) for index, value in estimates)
    return [
        make_line(
            _("The observations are independent, so their probabilities multiply.")
            if distribution.is_discrete
            else _("The observations are independent, so their densities multiply."),
            make_equation(rf"L(\theta) = {product}", make_numbers(factors)),
        ),
        make_line(
            _("This product is the likelihood."),
            make_equation(rf"= <<\prod>> {_DENSITY}", make_current_value(likelihood)),
        ),
        make_line(
            _("Take the log: this is the log-likelihood."),
            make_equation(rf"\ell(\theta) = <<\log>> \prod {_DENSITY}", log_likelihood),
        ),
        make_line(
            _("The log of a product is a sum of logs, which is easier to differentiate."),
            make_equation(rf"= <<\sum \log>> {_DENSITY}", make_numbers(terms), log_likelihood),
        ),
        make_line(
            join_sentences(
                _("The log is increasing: it changes the peak’s height, but not its position."),
                _describe_prior(problem),
            ),
            make_equation(
                r"\hat{\theta} = \mathrm{arg\,max}_\theta L(\theta) "
                r"= \mathrm{arg\,max}_\theta <<\ell(\theta)>>",
                *[_make_estimate(problem, estimate)] * view.show_optimum,
            ),
        ),
    ]


def build_gaussian_lines(run: Run, step: int, view: DisplaySettings) -> list[Line]:
    problem, parameters = cast(SampleProblem, run.problem), run.get_axis_point(step)
    distribution, row_count = problem.distribution, problem.data.row_count
    log_likelihood = make_current_value(problem.format_log_likelihood(parameters))
    scale = row_count / float(distribution.compute_mle()[1])
    mean_derivative, deviation_derivative = (
        make_current_value(format_fixed_width(float(value), scale, 5))
        for value in distribution.compute_score(parameters)
    )

    def list_average_spans(average: float, text: str) -> list[Span]:
        total = format_value(row_count * average, max(OPERAND_DIGITS, len(text)))
        return [
            make_numbers(f"{total} / {format_count(row_count)}"),
            _make_estimate(problem, text),
        ]

    mean, variance = float(distribution.mean), float(distribution.variance)
    squares, fitted_squares = r"\sum (x_i-\mu)^2", r"\sum (x_i-\hat{\mu})^2"
    return [
        make_line(
            _("Add up the log of each observation’s density."),
            make_equation(
                r"\ell = \sum \log \frac{1}{\sqrt{2\pi\sigma^2}}\,"
                r"e^{-(x_i-\mu)^2/(2\sigma^2)}",
                log_likelihood,
            ),
        ),
        make_line(
            _("The log splits the product, and undoes the exponential."),
            make_equation(
                rf"= <<-\frac{{m}}{{2}}\log(2\pi\sigma^2) - \frac{{1}}{{2\sigma^2}}>> {squares}",
                log_likelihood,
            ),
        ),
        make_line(
            _("Differentiate in μ. Only the last term has it."),
            make_equation(
                r"\frac{\partial\ell}{\partial\mu} = <<\frac{1}{\sigma^2} \sum (x_i-\mu)>>",
                mean_derivative,
            ),
        ),
        make_line(
            _("At the peak it is 0. Multiply by σ²."),
            make_equation(r"<<0>> = \sum x_i - <<m\hat{\mu}>>"),
        ),
        make_line(
            join_sentences(
                _("Solve: the estimate is the sample’s mean."), _describe_prior(problem)
            ),
            make_equation(
                r"<<\hat{\mu}>> = \frac{1}{m} \sum x_i",
                *list_average_spans(mean, problem.format_parameter(0, mean)),
            ),
        ),
        make_line(
            _("Differentiate in σ. Both terms have it."),
            make_equation(
                r"\frac{\partial\ell}{\partial\sigma} "
                rf"= <<-\frac{{m}}{{\sigma}} + \frac{{1}}{{\sigma^3}}>> {squares}",
                deviation_derivative,
            ),
        ),
        make_line(
            _("At the peak it is 0. Multiply by σ³."),
            make_equation(rf"<<0>> = <<-m\hat{{\sigma}}^2>> + {fitted_squares}"),
        ),
        make_line(
            _("Solve: the mean squared deviation. The divisor is m."),
            make_equation(
                rf"<<\hat{{\sigma}}^2>> = \frac{{1}}{{m}} {fitted_squares}",
                *list_average_spans(variance, format_value(variance)),
            ),
        ),
    ]


def _make_estimate(problem: SampleProblem, text: str) -> Span:
    """With a prior, the maximum likelihood estimate is not the optimum that the plots mark."""
    return make_numbers(text) if problem.posterior else make_optimal_value(text)


def _describe_prior(problem: SampleProblem) -> str:
    return _("This leaves out the prior.") if problem.posterior else ""
