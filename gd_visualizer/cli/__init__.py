"""The `gd-visualizer` command."""

import gc
import os

_STARTUP_GC_THRESHOLD = 500_000  # allocations between collections


def main(argv: list[str] | None = None) -> int:
    """Run the command in `argv`, and return its exit status."""
    # The matrices are small, so additional BLAS threads only delay startup and rendering. This
    # must precede numpy's import, and must not affect a program that imports the API.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports create many objects and no garbage; collecting during them slows a launch by 8%.
    gc.set_threshold(_STARTUP_GC_THRESHOLD)
    from gd_visualizer.cli.commands import run_command

    return run_command(argv)
