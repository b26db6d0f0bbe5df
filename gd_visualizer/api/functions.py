"""The functions that compute. Each raises InputError with the command's message."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from numpy.typing import ArrayLike

from gd_visualizer.api.arrays import create_regression_dataset, create_sample_dataset
from gd_visualizer.api.options import (
    DescentOptions,
    DistributionOptions,
    RegressionOptions,
    apply_keywords,
)
from gd_visualizer.api.results import (
    DistributionResult,
    FunctionResult,
    LogResult,
    RegressionResult,
)
from gd_visualizer.cli.arguments import parse_roles
from gd_visualizer.data.readers.reader import read_log_text
from gd_visualizer.documents.edits import create_default_scene
from gd_visualizer.documents.log_edits import check_scene_log, with_log
from gd_visualizer.documents.sources import open_function
from gd_visualizer.model.models import SampleModel
from gd_visualizer.model.scene import LogSettings


def fit_regression(
    x: ArrayLike, y: ArrayLike, **options: Unpack[RegressionOptions]
) -> RegressionResult:
    """Fit `y` (m,) to `x` (m,) or (m, d) by gradient descent, as `gd-visualizer fit` does."""
    scene = create_default_scene(create_regression_dataset(x, y))
    return RegressionResult(apply_keywords(scene, ["fit", "-"], options, RegressionOptions))


def fit_distribution(
    family: str, values: ArrayLike | str, **options: Unpack[DistributionOptions]
) -> DistributionResult:
    """Estimate the `family`, such as "gaussian", of `values`, as `gd-visualizer mle` does."""
    family = str(family).lower()
    scene = create_default_scene(create_sample_dataset(values), SampleModel(family))
    return DistributionResult(apply_keywords(scene, ["mle", family], options, DistributionOptions))


def minimize_function(expression: str, **options: Unpack[DescentOptions]) -> FunctionResult:
    """Descend on `expression` or a built-in landscape, as `gd-visualizer minimize` does."""
    if not isinstance(expression, str):
        raise TypeError(
            f'`expression` must be text such as "x^2 + y^2"; got {type(expression).__name__}.'
        )
    scene = open_function(expression.strip())
    return FunctionResult(apply_keywords(scene, ["minimize", "x"], options, DescentOptions))


def check_log(
    x: ArrayLike,
    y: ArrayLike,
    log: str | os.PathLike[str],
    *,
    learning_rate: float | None = None,
    fields: Sequence[str] | None = None,
) -> LogResult:
    """Check what a loop on `x` and `y` printed, as `gd-visualizer check` does.

    `log` is the text or a path. `fields` gives the role of each number in a line of it.
    """
    scene = create_default_scene(create_regression_dataset(x, y))
    scene = apply_keywords(scene, ["fit", "-"], {"learning_rate": learning_rate}, DescentOptions)
    is_path = not isinstance(log, str) or ("\n" not in log and len(log) < 250)
    settings = LogSettings(
        read_log_text(Path(log)) if is_path else str(log),
        parse_roles(",".join(fields)) if fields else (),
        scene.method.learning_rate,
    )
    return LogResult(with_log(scene, settings), check_scene_log(scene, settings))
