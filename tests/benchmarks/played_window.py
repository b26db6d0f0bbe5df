"""Plays SOURCE in whichever `gd_visualizer` is on the path, and prints its CPU seconds per second.

It uses only the command and the Space key, so that it also runs on the released version.
"""

import os
import sys
import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow

from gd_visualizer.cli import main

SETTLE_MILLISECONDS, PLAY_MILLISECONDS = 3000, 9400


def get_window():
    return next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))


def resize_window():
    get_window().setGeometry(0, 0, 1920, 1080)
    get_window().activateWindow()
    QTimer.singleShot(SETTLE_MILLISECONDS, start_playback)


def start_playback():
    QTest.keyClick(get_window(), Qt.Key.Key_Space)
    assert get_window().session.playback.is_playing
    cpu_start, wall_start = time.process_time(), time.perf_counter()

    def print_load():
        print((time.process_time() - cpu_start) / (time.perf_counter() - wall_start), flush=True)
        os._exit(0)

    QTimer.singleShot(PLAY_MILLISECONDS, print_load)


if __name__ == "__main__":
    application = QApplication([])
    QTimer.singleShot(500, resize_window)
    main(sys.argv[1:])
