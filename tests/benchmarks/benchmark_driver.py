"""A window driver that uses the app's runtime configuration and measures frame times."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from window_driver import WindowDriver

from gd_visualizer.cli.launch import configure_runtime, get_application


class BenchmarkDriver(WindowDriver):
    def __init__(self, directory):
        self.directory = directory
        super().__init__(directory, (1920, 1080))
        configure_runtime(get_application(), self.window)
        sys.excepthook = _exit_on_exception

    def show_scene(self, scene):
        assert self.session.replace_scene(scene), self.session.message
        self.wait_until_idle()

    def activate_window(self, window=None):
        """Do nothing: the virtual display has no window manager to handle activation."""

    def wait_until(self, condition, timeout=300, start_operation=lambda: None):
        """Wait in a blocking event loop, so that the worker gets as much CPU time as in the app.

        Set `max_stall_seconds` to the longest interval between ticks of a 1 ms timer. The first
        interval includes the call to `start_operation`.
        """
        self.max_stall_seconds, loop = 0.0, QEventLoop()
        start_time = last_tick_time = time.perf_counter()

        def handle_tick():
            nonlocal last_tick_time
            now = time.perf_counter()
            self.max_stall_seconds, last_tick_time = (
                max(self.max_stall_seconds, now - last_tick_time),
                now,
            )
            if condition() or now - start_time > timeout:
                loop.quit()

        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=handle_tick)
        start_operation()
        timer.start()
        loop.exec()
        timer.stop()
        for _ in range(2):  # include the pending repaint, which a graphics scene requests late
            QApplication.processEvents()
        self.max_stall_seconds = max(self.max_stall_seconds, time.perf_counter() - last_tick_time)
        return last_tick_time - start_time <= timeout

    def measure_operation(self, start_operation):
        """Return the seconds until the window is idle again, and those of its longest stall."""
        start_time = time.perf_counter()
        self.wait_until(self.is_idle, start_operation=start_operation)
        return time.perf_counter() - start_time, self.max_stall_seconds

    def measure_frame_times(self, frame_count=600):
        """Return the wall and CPU seconds of every frame, with shape (2, `frame_count`).

        Marks are interpolated as in playback, but every number is updated on every frame.
        """
        session, frame_times = self.session, []
        session.playback.pause_at_fraction(0)
        self.wait_until_idle()
        session.playback.is_animation = True
        for fraction in np.linspace(0, 1, frame_count):
            wall_start, cpu_start = time.perf_counter(), time.process_time()
            session.playback.seek_fraction(float(fraction))
            QApplication.processEvents()
            frame_times.append((time.perf_counter() - wall_start, time.process_time() - cpu_start))
        session.playback.is_animation = False
        return np.array(frame_times).T


def _exit_on_exception(*exc_info):
    """Exit, because the app would continue and a failed frame would be timed as a fast one."""
    sys.__excepthook__(*exc_info)
    os._exit(1)


@contextmanager
def open_window():
    with tempfile.TemporaryDirectory() as directory:
        driver = BenchmarkDriver(Path(directory))
        try:
            yield driver
        finally:
            driver.close()
