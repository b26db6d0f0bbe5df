"""Drives the main window from inside the frozen app, to exercise everything that loads lazily.

launcher.py calls `main` when GD_VISUALIZER_SMOKE_TEST names an output directory. It receives
report.txt, whose last line ends in PASSED or FAILED, screenshot.png and one export per format.
"""

import logging
import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QTimer, qInstallMessageHandler

from gd_visualizer import cli
from gd_visualizer.cli.launch import get_application
from gd_visualizer.state.tasks.background_task import BackgroundTask
from gd_visualizer.views.window.main_window import MainWindow
from smoke.steps import iterate_steps

STEP_TIMEOUT = 180  # seconds; allows for a heavily loaded build machine
logger = logging.getLogger("smoke")


class SmokeTestDriver(logging.Handler):
    """Advances the steps from a timer. As a log handler, it fails the test on any ERROR record."""

    def __init__(self, app, output_directory):
        super().__init__(logging.ERROR)
        self.has_passed = self._has_failed = False
        self._app, self._output_directory, self._steps = app, output_directory, None
        self._wait_condition, self._step_start_time = None, time.monotonic()
        self._timer = QTimer(interval=30, timeout=self._poll)
        self._timer.start()

    def emit(self, record):
        self._has_failed = True

    def _poll(self):
        window = next(w for w in self._app.topLevelWidgets() if isinstance(w, MainWindow))
        try:
            self._advance(window)
        except StopIteration:
            self.has_passed = True
        except Exception:
            logger.exception("The step raised an exception.")
        if self.has_passed or self._has_failed:
            self._timer.stop()
            window.grab().save(str(self._output_directory / "screenshot.png"))
            self._app.exit()

    def _advance(self, window):
        session = window.session
        if session.message and session.message_is_error:
            raise RuntimeError(session.message)
        if time.monotonic() - self._step_start_time > STEP_TIMEOUT:
            raise TimeoutError(f"The step did not finish within {STEP_TIMEOUT} s.")
        window.repaint()  # painting triggers formula typesetting
        is_busy = window.task_manager.current_task or any(
            task.isRunning() for task in window.findChildren(BackgroundTask)
        )
        if (
            session.is_result_current
            and not is_busy
            and (self._wait_condition is None or self._wait_condition())
        ):
            self._steps = self._steps or iterate_steps(window, self._output_directory)
            self._wait_condition, self._step_start_time = next(self._steps), time.monotonic()


def main(output_path):
    """Run the smoke test, write the results under `output_path`, and return the exit status."""
    output_directory = Path(output_path)
    output_directory.mkdir(parents=True, exist_ok=True)
    report_handler = logging.FileHandler(output_directory / "report.txt", "w", encoding="utf-8")
    logging.basicConfig(handlers=[report_handler], format="%(relativeCreated)6d ms  %(message)s")
    logger.setLevel(logging.INFO)
    logger.info("Running %s", sys.executable)
    qInstallMessageHandler(lambda kind, context, message: logger.warning("Qt: %s", message))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home_directory:
        os.environ["GD_VISUALIZER_HOME"] = home_directory  # isolates the user's settings
        driver = SmokeTestDriver(get_application(), output_directory)
        logging.getLogger().addHandler(driver)
        has_passed = cli.main(["--lang", "en"]) == 0 and driver.has_passed
    logger.info("PASSED" if has_passed else "FAILED")
    return 0 if has_passed else 1
