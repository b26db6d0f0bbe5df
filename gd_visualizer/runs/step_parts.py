"""The parts of one step, as displacements in axis coordinates."""

from typing import Literal

import numpy as np

from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.optimization.optimizers import StepContext
from gd_visualizer.runs.run import Run

type StepPart = Literal["gradient", "momentum", "step"]


def split_step(run: Run, step: int) -> dict[StepPart, Array]:
    """Return the parts of the step after `step`, which is before the run's last.

    For momentum and Nesterov, "gradient" plus "momentum" is "step". Adam, Newton and the like
    rescale each direction instead, so their other parts are directions with the step's length.
    """
    config, trace, optimizer = run.config, run.trace, run.config.optimizer
    theta, state = optimizer.unpack_state(trace.states[:, step])
    next_theta, next_state = optimizer.unpack_state(trace.states[:, step + 1])
    gradient = config.compute_step_gradient(theta, step)
    parts: dict[StepPart, Array] = {}
    with np.errstate(all="ignore"):
        if optimizer.stability_bound is None:
            parts["gradient"] = -gradient
            if "v" in next_state:
                parts["momentum"] = -next_state["v"]
            length = np.linalg.norm(next_theta - theta)
            parts = {name: part * (length / np.linalg.norm(part)) for name, part in parts.items()}
        elif state:
            context = StepContext(trace.get_learning_rate(step), config.beta)
            momentum = -optimizer.update(0 * gradient, state, context)[0]
            parts = {"gradient": next_theta - theta - momentum, "momentum": momentum}
        parts["step"] = next_theta - theta
        to_axes = config.objective.to_axes
        return {
            name: np.nan_to_num(to_axes(theta + part) - to_axes(theta))
            for name, part in parts.items()
        }
