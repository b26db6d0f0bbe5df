"""How often the plots visibly change during playback, and its CPU time against version 1.0.0."""

import os
import subprocess
import sys
import tarfile
import tempfile
import time
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np
from benchmark_driver import open_window
from PySide6.QtCore import QEventLoop, QPoint, QTimer
from timing import format_ratio, print_header, print_row

from gd_visualizer.documents import library

RELEASED_COMMIT = "d525e4a"
ROOT = Path(__file__).resolve().parents[2]
TICKS_PER_SECOND = 62.5  # both versions play from a 16 ms timer
ROUND_COUNT = 3


def measure_frame_cpu(source_directory):
    """Return the CPU seconds per timer tick of `six-points`, whether or not anything moves."""
    with tempfile.TemporaryDirectory() as home:
        variables = ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
        output = subprocess.check_output(
            [sys.executable, Path(__file__).with_name("played_window.py"), "six-points"],
            env=os.environ | dict.fromkeys(variables, home) | {"PYTHONPATH": str(source_directory)},
            timeout=120,
        )
    return float(output) / TICKS_PER_SECOND


def compare_with_release():
    archive = subprocess.check_output(["git", "archive", RELEASED_COMMIT], cwd=ROOT)
    with tempfile.TemporaryDirectory() as directory, tarfile.open(fileobj=BytesIO(archive)) as tar:
        tar.extractall(directory)
        Path(directory, "resources").rename(Path(directory, "gd_visualizer_resources"))
        rounds = [list(map(measure_frame_cpu, (ROOT, directory))) for _ in range(ROUND_COUNT)]
    current, released = np.median(rounds, axis=0).tolist()
    print_header("CPU a frame, counting every frame", "Now", "1.0.0", "Gain")
    print_row("`six-points`", current, released, format_ratio(released / current))


def measure_change_rates(driver):
    """Return the fewest changes of the plots' screen pixels in any second, and their mean."""
    window, playback = driver.window, driver.session.playback
    plots = window.central_widget.panel_grid.plots
    change_times, checksums, loop = [], [None], QEventLoop()

    def compare_pixels():
        checksum = 0
        for plot in plots:
            x, y = plot.mapTo(window, QPoint()).toTuple()
            pixmap = window.screen().grabWindow(window.winId(), x, y, plot.width(), plot.height())
            image = pixmap.toImage()
            checksum = zlib.crc32(image.constBits(), checksum)
        if checksum != checksums[-1]:
            change_times.append(time.perf_counter())
        checksums.append(checksum)

    # The screen is read after the frame's repaint, which has a higher priority than this timer.
    timer = QTimer(interval=4, singleShot=True, timeout=compare_pixels)
    playback.pause_at_fraction(0)
    driver.wait_until_idle()
    playback.start_playing()
    start_time = time.perf_counter()
    playback.position_changed.connect(timer.start)
    playback.state_changed.connect(loop.quit)
    loop.exec()
    duration, times = time.perf_counter() - start_time, np.array(change_times) - start_time
    window_starts = np.arange(0, duration - 1, 0.1)
    counts = np.searchsorted(times, window_starts + 1) - np.searchsorted(times, window_starts)
    return int(counts.min()), round(len(times) / duration)


def main():
    compare_with_release()
    with open_window() as driver:
        driver.window.resize(1366, 768)
        rates = {}
        for name, scene in library.load_examples().items():
            driver.show_scene(scene)
            rates[name] = measure_change_rates(driver)
    print_header("Visible changes a second", "Worst second", "Mean")
    for name, (fewest, mean) in sorted(rates.items(), key=lambda item: item[1])[:3]:
        print_row(f"`{name}`", str(fewest), str(mean))
    print_row(f"Best of {len(rates)} examples", *map(str, max(rates.values())))


if __name__ == "__main__":
    main()
