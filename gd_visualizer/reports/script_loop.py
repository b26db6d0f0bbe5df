"""The descent loop of a generated script, which is the same for every kind of problem."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from gd_visualizer.data.dataset import Column
from gd_visualizer.maths.optimization.line_search import RELATIVE_COST_TOLERANCE
from gd_visualizer.maths.optimization.noise import NOISE_STREAM
from gd_visualizer.problems.line_search_specs import LineSearchSpec
from gd_visualizer.runs.run import Run

_SOFT_THRESHOLD_CODE = "soft = lambda w, t: w - np.clip(w, -t, t)  # toward 0 by t"
_LASSO_MODEL_CODE = """\
def minimize_model(H, g, theta):
    # g @ d + d @ H @ d / 2 + l1 @ abs(x), for d = x - theta
    H = H + np.diag(1e-13 * np.diag(H) + (np.diag(H) == 0))
    x, signs = theta, np.sign(theta) * (l1 > 0)
    for _ in range(50 * len(x)):
        free, d = (signs != 0) | (l1 == 0), 0 * x
        slopes = g + H @ (x - theta) + l1 * signs
        d[free] = -np.linalg.solve(H[free][:, free], slopes[free])
        crossing = np.flatnonzero(signs * (x + d) < 0)
        if len(crossing):  # stop where a weight reaches 0
            j = crossing[np.argmin(-x[crossing] / d[crossing])]
            x = x - x[j] / d[j] * d
            x[j] = signs[j] = 0
            continue
        x = x + d
        slopes = g + H @ (x - theta)
        excess = (abs(slopes) - l1 * (1 + 1e-10)) * ~free
        j = np.argmax(excess)
        if not excess[j] > 0:
            break
        signs[j] = -np.sign(slopes[j])  # release a weight from 0
    return x

"""


@dataclass(frozen=True)
class ObjectiveCode:
    """The script lines that evaluate a problem at `theta`.

    Attributes:
        cost_lines: The end of a function that returns the cost, up to a constant.
        gradient_lines: They set `g`, from the rows `B` if the run has mini-batches.
        hessian_lines: They set `H`.
        parameter_lines: They set the variables that the other lines use.
        is_ascent: Whether `g` is the negative of the cost's gradient.
        has_lasso: Whether the cost includes `l1` times abs(theta), which `g` omits.
    """

    cost_lines: list[str]
    gradient_lines: list[str]
    hessian_lines: list[str]
    parameter_lines: list[str] = field(default_factory=list)
    is_ascent: bool = False
    has_lasso: bool = False


@dataclass(frozen=True)
class ScriptBody:
    """The parts of a `descend` function that depend on the kind of problem.

    Attributes:
        columns: The rows that are fitted; the last column is `y` if there are several.
        result_lines: The end of a function that returns `theta` in data units.
        design_lines: They set the design matrix `X` from `x`.
        setup_lines: They precede the loop.
        definitions: The lines that define each name, to be included only if it is used.
    """

    columns: list[Column]
    objective: ObjectiveCode
    result_lines: list[str]
    design_lines: list[str] = field(default_factory=list)
    setup_lines: list[str] = field(default_factory=list)
    definitions: dict[str, list[str]] = field(default_factory=dict)

    @property
    def arguments(self) -> str:
        return ", ".join(["x", "y"][: len(self.columns)])

    def prepend_setup(self, lines: list[str]) -> list[str]:
        """Return `lines` after the definitions that they use and `setup_lines`."""
        used_names = set(re.findall(r"\w+", "\n".join(lines)))
        definitions = (code for name, code in self.definitions.items() if name in used_names)
        return [*(line for code in definitions for line in code), *self.setup_lines, *lines]


def build_descent_loop(run: Run, code: ObjectiveCode, records_path: bool = False) -> list[str]:
    """Return the lines that take `theta` from the start of `run` to its end.

    With `records_path`, they also list `theta` at each epoch in `path`.
    """
    config, spec = run.config, run.optimizer_spec
    rate_code = run.schedule_spec.code.format(
        rate=config.learning_rate, half_life=config.half_life, epochs=max(config.epochs, 1)
    )
    lines = [f"theta = np.array({config.start.tolist()})"]
    if config.has_constant_rate:
        lines.append(f"alpha = {rate_code}")
    if config.optimizer.default_beta is not None:
        lines.append(f"beta = {config.beta!r}")
    if state_variables := [*config.optimizer.state_names, *spec.counters]:
        lines.append(" = ".join([*state_variables, "0"]))
    if code.has_lasso:
        definition = _LASSO_MODEL_CODE if config.optimizer.uses_hessian else _SOFT_THRESHOLD_CODE
        lines = definition.splitlines() + lines
    if config.noise:
        lines.append(f"noise_rng = np.random.default_rng([{config.seed}, {NOISE_STREAM}])")
    if search_spec := run.line_search_spec:
        definitions, loop_body = _build_searched_step(run, code, search_spec, rate_code)
        lines = definitions + lines
    else:
        loop_body = _build_step(run, code)
        if config.batch_size:
            lines.append(f"rng = np.random.default_rng({config.seed})")
            loop_body = _build_batch_loop(run, loop_body)
        if config.schedule.is_decaying:
            loop_body.insert(0, f"alpha = {rate_code}")
    if records_path:
        lines.append("path = [theta]")
        loop_body.append("path.append(theta)")
    epochs = -(-run.trace.last_step // config.steps_per_epoch)
    return [*lines, f"for epoch in range({epochs}):", *indent_lines(loop_body)]


def indent_lines(lines: list[str]) -> list[str]:
    return [line and "    " + line for line in lines]


def _build_step(run: Run, code: ObjectiveCode) -> list[str]:
    config = run.config
    lines = [*code.parameter_lines, *code.gradient_lines]
    if config.noise:
        sign = "-" if code.is_ascent else "+"
        lines.append(f"g = g {sign} noise_rng.normal(0, {config.noise!r}, len(theta))")
    if config.optimizer.uses_hessian:
        lines += code.hessian_lines
        if code.has_lasso:
            return [*lines, "theta = minimize_model(H / alpha, g, theta)"]
    if code.has_lasso:
        spec = run.optimizer_spec
        return [*lines, *spec.code, f"theta = soft(theta - step, {spec.gain_code} * l1)"]
    return [
        *lines,
        *run.optimizer_spec.code,
        f"theta = theta {'+' if code.is_ascent else '-'} step",
    ]


def _build_batch_loop(run: Run, step_lines: list[str]) -> list[str]:
    batch_size, steps_per_epoch = run.config.batch_size, run.config.steps_per_epoch
    body = [f"B = order[first : first + {batch_size}]", *step_lines]
    if run.trace.last_step % steps_per_epoch:
        step_index_code = f"epoch * {steps_per_epoch} + first // {batch_size}"
        stop_condition = f"if {step_index_code} == {run.trace.last_step}:"
        body = [stop_condition, "    break  # it has diverged", *body]
    return [
        "order = rng.random(m).argsort()  # shuffle",
        f"for first in range(0, m, {batch_size}):",
        *indent_lines(body),
    ]


def _build_searched_step(
    run: Run, code: ObjectiveCode, search_spec: LineSearchSpec, rate_code: str
) -> tuple[list[str], list[str]]:
    """Return the function definitions and the loop body of a run with a line search."""
    config = run.config
    is_closed_form = config.objective.is_quadratic and bool(search_spec.quadratic_code)
    gradient_result = "return -g  # the cost falls as log L rises" if code.is_ascent else "return g"
    definitions = build_function(
        "compute_gradient(theta)", [*code.parameter_lines, *code.gradient_lines, gradient_result]
    )
    body = ["g = compute_gradient(theta)"]
    if config.optimizer.uses_hessian or is_closed_form:
        body += [*code.parameter_lines, *code.hessian_lines]
    body += ["alpha = 1.0  # so that `step` is the direction", *run.optimizer_spec.code]
    if is_closed_form:
        body.append(f"alpha = {search_spec.quadratic_code}")
    else:
        search_lines = [
            "cost, slope = compute_cost(theta), g @ d",
            "if not slope > 0:",
            "    return 0.0  # not a descent direction",
            f"tolerance = {RELATIVE_COST_TOLERANCE} * (abs(cost) + {config.cost_term_scale!r})",
            *search_spec.code.splitlines(),
        ]
        definitions += [
            *build_function("compute_cost(theta)", [*code.parameter_lines, *code.cost_lines]),
            '@np.errstate(all="ignore")',
            *build_function("search_line(theta, g, d, alpha)", search_lines),
        ]
        body.append(f"alpha = search_line(theta, g, step, {rate_code})")
    return definitions, [*body, "theta = theta - alpha * step"]


def build_function(signature: str, body: list[str]) -> list[str]:
    return [f"def {signature}:", *indent_lines(body), ""]


def build_array_lines(first_line: str, entries: Sequence[str]) -> list[str]:
    return [first_line, *(f"    {entry}," for entry in entries), "])"]
