"""Watch a model learn by gradient descent. docs/python.md describes the functions."""

from importlib import import_module

__version__ = "2.0.0"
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


def __getattr__(name: str) -> object:
    """Import the API on first use, since the command must configure numpy before importing it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("gd_visualizer.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
