"""Measures the time from process start to the first rendered frame, under Xvfb. Linux only.

The runs are interleaved, so that system load affects all commands equally.
"""

import argparse
import mmap
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # packaging/, when run as a script

from tools.virtual_display import HEIGHT, WIDTH, start_x11_display

LAUNCH_TIMEOUT = 120  # seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="+", help="each quoted; the first is the baseline")
    parser.add_argument("--runs", type=int, default=11)
    arguments = parser.parse_args()
    times = measure_launch_times(arguments.commands, arguments.runs)
    baseline = statistics.median(times[arguments.commands[0]])
    for command, durations in times.items():
        median = statistics.median(durations)
        time_range = f"{min(durations):.2f} to {max(durations):.2f}"
        print(f"{median:.2f} s ({time_range}), {median / baseline - 1:+.0%}: {command}")


def measure_launch_times(commands, runs):
    """Return {command: launch times in seconds}, for `runs` runs after one warm-up run."""
    with (
        tempfile.TemporaryDirectory() as framebuffer_directory,
        start_x11_display("-fbdir", framebuffer_directory) as display,
        Path(framebuffer_directory, "Xvfb_screen0").open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as framebuffer,
    ):
        rounds = [
            [_measure_launch_time(command, display, framebuffer) for command in commands]
            for _run in range(runs + 1)
        ]
    return dict(zip(commands, zip(*rounds[1:], strict=True), strict=True))


def _measure_launch_time(command, display, framebuffer):
    while _has_rendered_frame(framebuffer):
        time.sleep(0.05)
    with tempfile.TemporaryDirectory() as home_directory:
        environment = os.environ | {"DISPLAY": display, "GD_VISUALIZER_HOME": home_directory}
        start_time = time.perf_counter()
        with subprocess.Popen(shlex.split(command), env=environment) as process:
            try:
                while not _has_rendered_frame(framebuffer):
                    if (
                        process.poll() is not None
                        or time.perf_counter() - start_time > LAUNCH_TIMEOUT
                    ):
                        raise SystemExit(
                            f"{command} exited or drew no frame within {LAUNCH_TIMEOUT} s."
                        )
                    time.sleep(0.005)
                return time.perf_counter() - start_time
            finally:
                process.terminate()


def _has_rendered_frame(framebuffer):
    """Return whether a pixel row through the upper plots has more colors than an empty window."""
    offset = len(framebuffer) - 4 * WIDTH * (2 * HEIGHT // 3)
    return len(set(memoryview(framebuffer[offset : offset + 4 * WIDTH]).cast("I"))) > 12


if __name__ == "__main__":
    main()
