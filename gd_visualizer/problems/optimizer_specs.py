"""The name, formulas, script code and worked arithmetic of each optimizer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import sqrt

from gd_visualizer.common.i18n import N_
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization import optimizers
from gd_visualizer.maths.optimization.optimizers import Optimizer, StepContext


@dataclass(frozen=True)
class UpdateEquation:
    """One line of an update's arithmetic, for one parameter.

    Attributes:
        target: The variable that is assigned: "theta" or a state name.
        template: The right-hand side, with a `{field}` for each operand. An operand is "theta" or a
            state name (its value before the step), the same with "_new" (after the step), g, rate,
            beta, rest (1 − β), or a key from `OptimizerSpec.derive_operands`.
        evaluate: Computes `template` from its operands, which are passed by keyword.
    """

    target: str
    template: str
    evaluate: Callable[..., float]


type Operands = dict[str, Array]


@dataclass(frozen=True)
class OptimizerSpec:
    """An optimizer with its name, formulas and code.

    Attributes:
        rule_tex: The update, in TeX.
        code: Lines of the generated script that set `step` from `g`.
        equations: The update as scalar arithmetic, in order of evaluation.
        derive_operands: Returns any further operands that `equations` use.
        counters: Variables of `code`, besides the state, that start at 0.
        ascent_name: Its name when maximizing, if that differs.
        is_plain_step: Whether the update is θ − αg, which is written inline without `rule_tex`.
        gain_code: `Optimizer.compute_gain` in the generated script.
        gain_tex: The same in TeX.
    """

    optimizer: Optimizer
    name: str
    rule_tex: str
    code: tuple[str, ...]
    equations: tuple[UpdateEquation, ...]
    derive_operands: Callable[[Operands, StepContext], Operands] = lambda operands, context: {}
    counters: tuple[str, ...] = ()
    ascent_name: str = ""
    is_plain_step: bool = False
    gain_code: str = "alpha"
    gain_tex: str = r"\alpha"


def _derive_adam_operands(operands: Operands, context: StepContext) -> Operands:
    v_hat, s_hat = optimizers.correct_adam_bias(operands["v_new"], operands["s_new"], context)
    return {"v_hat": v_hat, "s_hat": s_hat}


def _derive_newton_operands(operands: Operands, context: StepContext) -> Operands:
    unit_rate_context = replace(context, learning_rate=1.0)
    return {"newton": optimizers.update_newton(operands["g"], {}, unit_rate_context)[0]}


_VELOCITY_EQUATION = UpdateEquation("v", "{beta} × {v} + {g}", lambda beta, v, g: beta * v + g)


def _make_adaptive_equation(epsilon: float, epsilon_text: str) -> UpdateEquation:
    return UpdateEquation(
        "theta",
        "{theta} − {rate} × {g} / (√{s_new} + " + epsilon_text + ")",
        lambda theta, rate, g, s_new: theta - rate * g / (sqrt(s_new) + epsilon),
    )


# With no optimizer given: the first choice, and the one for a problem that it cannot finish.
DEFAULT_OPTIMIZER, FALLBACK_OPTIMIZER = "gd", "newton"

OPTIMIZER_SPECS = {
    "gd": OptimizerSpec(
        optimizers.GRADIENT_DESCENT,
        N_("Gradient descent"),
        r"\theta\leftarrow\theta-\alpha g",
        ("step = alpha * g",),
        (
            UpdateEquation(
                "theta", "{theta} − {rate} × {g}", lambda theta, rate, g: theta - rate * g
            ),
        ),
        ascent_name=N_("Gradient ascent"),
        is_plain_step=True,
    ),
    "momentum": OptimizerSpec(
        optimizers.MOMENTUM,
        N_("Momentum"),
        r"v\leftarrow\beta v+g\qquad\theta\leftarrow\theta-\alpha v",
        ("v = beta * v + g", "step = alpha * v"),
        (
            _VELOCITY_EQUATION,
            UpdateEquation(
                "theta",
                "{theta} − {rate} × {v_new}",
                lambda theta, rate, v_new: theta - rate * v_new,
            ),
        ),
        gain_code="alpha / (1 - beta)",
        gain_tex=r"\frac{\alpha}{1-\beta}",
    ),
    "nesterov": OptimizerSpec(
        optimizers.NESTEROV,
        N_("Nesterov"),
        r"v\leftarrow\beta v+g\qquad\theta\leftarrow\theta-\alpha(g+\beta v)",
        ("v = beta * v + g", "step = alpha * (g + beta * v)"),
        (
            _VELOCITY_EQUATION,
            UpdateEquation(
                "theta",
                "{theta} − {rate} × ({g} + {beta} × {v_new})",
                lambda theta, rate, g, beta, v_new: theta - rate * (g + beta * v_new),
            ),
        ),
        gain_code="alpha / (1 - beta)",
        gain_tex=r"\frac{\alpha}{1-\beta}",
    ),
    "adagrad": OptimizerSpec(
        optimizers.ADAGRAD,
        "AdaGrad",
        r"s\leftarrow s+g^2\qquad\theta\leftarrow\theta-\alpha g/(\sqrt{s}+\varepsilon)",
        ("s = s + g**2", "step = alpha * g / (np.sqrt(s) + 1e-10)"),
        (
            UpdateEquation("s", "{s} + {g}²", lambda s, g: s + g * g),
            _make_adaptive_equation(1e-10, "10⁻¹⁰"),
        ),
        gain_code="alpha / (np.sqrt(s) + 1e-10)",
        gain_tex=r"\frac{\alpha}{\sqrt{s}+\varepsilon}",
    ),
    "rmsprop": OptimizerSpec(
        optimizers.RMSPROP,
        "RMSProp",
        r"s\leftarrow\beta s+(1-\beta)g^2\qquad"
        r"\theta\leftarrow\theta-\alpha g/(\sqrt{s}+\varepsilon)",
        ("s = beta * s + (1 - beta) * g**2", "step = alpha * g / (np.sqrt(s) + 1e-8)"),
        (
            UpdateEquation(
                "s",
                "{beta} × {s} + {rest} × {g}²",
                lambda beta, s, rest, g: beta * s + rest * g * g,
            ),
            _make_adaptive_equation(1e-8, "10⁻⁸"),
        ),
        gain_code="alpha / (np.sqrt(s) + 1e-8)",
        gain_tex=r"\frac{\alpha}{\sqrt{s}+\varepsilon}",
    ),
    "adam": OptimizerSpec(
        optimizers.ADAM,
        "Adam",
        r"\hat{v}=v/(1-\beta^t)\qquad\hat{s}=s/(1-0.999^t)\qquad"
        r"\theta\leftarrow\theta-\alpha\hat{v}/(\sqrt{\hat{s}}+\varepsilon)",
        (
            "t += 1",
            "v = beta * v + (1 - beta) * g",
            "s = 0.999 * s + 0.001 * g**2",
            "step = alpha * (v / (1 - beta**t)) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)",
        ),
        (
            UpdateEquation(
                "v", "{beta} × {v} + {rest} × {g}", lambda beta, v, rest, g: beta * v + rest * g
            ),
            UpdateEquation(
                "s", "0.999 × {s} + 0.001 × {g}²", lambda s, g: 0.999 * s + 0.001 * g * g
            ),
            UpdateEquation(
                "theta",
                "{theta} − {rate} × {v_hat} / (√{s_hat} + 10⁻⁸)",
                lambda theta, rate, v_hat, s_hat: theta - rate * v_hat / (sqrt(s_hat) + 1e-8),
            ),
        ),
        derive_operands=_derive_adam_operands,
        counters=("t",),
        gain_code="alpha / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)",
        gain_tex=r"\frac{\alpha}{\sqrt{\hat{s}}+\varepsilon}",
    ),
    "newton": OptimizerSpec(
        optimizers.NEWTON,
        N_("Newton's method"),
        r"\theta\leftarrow\theta-\alpha H^{-1}g",
        (
            "d = np.sqrt(abs(np.diag(H))) + (np.diag(H) == 0)  # evens out the diagonal",
            "step = alpha * np.linalg.lstsq(H / np.outer(d, d), g / d, rcond=1e-15)[0] / d",
        ),
        (
            UpdateEquation(
                "theta",
                "{theta} − {rate} × {newton}",
                lambda theta, rate, newton: theta - rate * newton,
            ),
        ),
        derive_operands=_derive_newton_operands,
    ),
}
