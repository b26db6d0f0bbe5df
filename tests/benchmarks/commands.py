"""End-to-end command times, including interpreter startup, compared with baseline scripts."""

import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import format_ratio, measure_best_time, print_header, print_row
from tools.launch_time import measure_launch_times
from workloads import ensure_csv_file

EXECUTABLE = str(Path(sys.executable).with_name("gd-visualizer"))
SIX_POINTS_CODE = "import numpy as np; x = np.arange(1., 7); y = 3 * x"
LOADTXT_CODE_TEMPLATE = (
    "import numpy as np; x, y = np.loadtxt({!r}, delimiter=',', skiprows=1).T.copy()"
)
BASELINE_WINDOW_CODE = """
import pyqtgraph as pg
app = pg.mkQApp()
plot = pg.plot([0, 2, 1, 3, 0, 2], pen=pg.mkPen(width=3), antialias=True)
plot.showGrid(x=True, y=True)
plot.getPlotItem().getViewBox().setBackgroundColor("navy")
plot.setGeometry(app.primaryScreen().geometry())
pg.exec()
"""


def measure_command(*command, repeat_count=5):
    arguments = list(map(str, command))
    return measure_best_time(
        lambda: subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL), repeat_count
    )


def benchmark_fit(label, source, setup_code, epochs):
    app_seconds = measure_command(EXECUTABLE, "fit", source, "--lr", 0.001, "--epochs", epochs)
    if setup_code is None:
        print_row(label, app_seconds, "", "")
        return
    script = f"{setup_code}; import textbook; textbook.run_line_loop(x, y, 0.001, {epochs})"
    baseline_seconds = measure_command(sys.executable, "-c", script, repeat_count=1)
    print_row(label, app_seconds, baseline_seconds, format_ratio(baseline_seconds / app_seconds))


def main():
    print_header("Whole command", "This app", "Baseline", "Gain")
    commands = EXECUTABLE, shlex.join([sys.executable, "-c", BASELINE_WINDOW_CODE])
    launch_times = measure_launch_times(commands, runs=7)
    app_seconds, baseline_seconds = map(statistics.median, launch_times.values())
    slowdown = f"{app_seconds / baseline_seconds:.1f}× as long"
    print_row("Launch, beside a bare pyqtgraph window", app_seconds, baseline_seconds, slowdown)
    benchmark_fit("`fit`, 1,000,000 epochs", "six-points", SIX_POINTS_CODE, 1_000_000)
    benchmark_fit("The same, 10,000,000 epochs", "six-points", None, 10_000_000)
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        path = ensure_csv_file(directory, 1_000_000)
        benchmark_fit(
            "`fit`, 1,000,000 rows, 4,000 epochs",
            path,
            LOADTXT_CODE_TEMPLATE.format(str(path)),
            4000,
        )
        for row_count in (100_000, 5_000_000):
            benchmark_fit(
                f"The same, {row_count:,} rows", ensure_csv_file(directory, row_count), None, 4000
            )
        print_row(
            "`mle`, 1,000,000 rows", measure_command(EXECUTABLE, "mle", "gaussian", path), "", ""
        )
        for suffix in ("png", "gif"):
            export_command = (
                EXECUTABLE,
                "export",
                "six-points",
                "--out",
                directory / f"out.{suffix}",
            )
            print_row(
                f"`export`, `.{suffix}`", measure_command(*export_command, repeat_count=2), "", ""
            )


if __name__ == "__main__":
    main()
