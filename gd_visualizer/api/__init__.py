"""The Python API. It runs the command's own code, and loads no Qt."""

from gd_visualizer.api.functions import (
    check_log,
    fit_distribution,
    fit_regression,
    minimize_function,
)
from gd_visualizer.api.processes import export_figure, show_window
from gd_visualizer.api.results import (
    DistributionResult,
    FunctionResult,
    LogResult,
    RegressionResult,
    Trace,
)
from gd_visualizer.common.errors import InputError

__all__ = [
    "DistributionResult",
    "FunctionResult",
    "InputError",
    "LogResult",
    "RegressionResult",
    "Trace",
    "check_log",
    "export_figure",
    "fit_distribution",
    "fit_regression",
    "minimize_function",
    "show_window",
]
