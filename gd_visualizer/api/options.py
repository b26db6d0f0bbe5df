"""Keyword options, which are applied as the command's options of the same names."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

import numpy as np

from gd_visualizer.cli.arguments import apply_options, parse_arguments
from gd_visualizer.common.errors import InputError, SettingError
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.validation import validate_scene

_OPTION_NAMES = {"learning_rate": "lr"}
_FLAGS = "decay", "intercept", "standardize", "reparameterize"


class DescentOptions(TypedDict, total=False):
    """An omitted option, or None, is chosen as the command chooses it."""

    learning_rate: float | None
    epochs: int | None
    start: Sequence[float] | float | Literal["random"] | None
    optimizer: str | None
    beta: float | None
    batch_size: int | None
    decay: bool | None
    half_life: float | None
    schedule: str | None
    line_search: str | None
    noise: float
    seed: int


class RegressionOptions(DescentOptions, total=False):
    loss: str
    delta: float
    degree: int
    intercept: bool
    cost: str
    holdout: float
    l1: float
    l2: float
    standardize: bool | None
    threshold: float


class DistributionOptions(DescentOptions, total=False):
    trials: int | None
    prior: Sequence[float] | None
    reparameterize: bool | None


def apply_keywords(
    scene: Scene, command: list[str], options: Mapping[str, object], option_type: type
) -> Scene:
    """Return `scene` with `options`, an `option_type`, applied as by `command`, and validated."""
    argv = [*command]
    for name, value in options.items():
        if name not in option_type.__annotations__:
            names = ", ".join(option_type.__annotations__)
            raise TypeError(f"Unexpected keyword argument {name!r}; expected one of {names}.")
        option = _OPTION_NAMES.get(name, name.replace("_", "-"))
        if value is None or (name == "intercept" and value):
            continue
        if name in _FLAGS:
            argv.append(f"--{option}" if value else f"--no-{option}")
        else:
            items = np.ravel(np.asarray(value, dtype=object)).tolist()
            argv.append(f"--{option}={','.join(map(str, items))}")
    try:
        scene = apply_options(scene, parse_arguments(argv))
        validate_scene(scene)
    except SettingError as error:
        raise InputError(error.command_message) from None
    return scene
