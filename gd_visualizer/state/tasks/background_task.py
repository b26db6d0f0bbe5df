"""A function that runs on its own thread, with progress reporting and cancellation."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal, Slot

from gd_visualizer.state.tasks.error_reporting import describe_error
from gd_visualizer.state.tasks.gil_yield import wait_for_gui_idle

type ProgressCallback = Callable[[float], None]


class _CancelledError(Exception):
    pass


class BackgroundTask(QThread):
    """Starts `function` immediately, and deletes itself when that has finished.

    `function` receives a callback that takes a fraction from 0 to 1, and raises after `cancel`.
    `on_success` receives the return value, or `on_failure` an error message. They are called on
    the GUI thread, and neither after `cancel`.
    """

    progress_changed = Signal(float)

    def __init__(
        self,
        parent: QObject,
        function: Callable[[ProgressCallback], Any],
        on_success: Callable[[Any], object],
        on_failure: Callable[[str], object],
    ) -> None:
        super().__init__(parent)
        self._function, self._on_success, self._on_failure = function, on_success, on_failure
        self._result: Any = None
        self._error_message = ""
        self._is_cancelled = False
        self._last_report_time = 0.0
        self.finished.connect(self._invoke_callback)
        self.start()

    def cancel(self) -> None:
        self._is_cancelled = True

    def run(self) -> None:
        try:
            self._result = self._function(self._report_progress)
        except _CancelledError:
            pass
        except Exception as error:  # noqa: BLE001 - thread boundary; passed to `on_failure`
            self._error_message = describe_error(error)

    def _report_progress(self, fraction: float) -> None:
        if self._is_cancelled:
            raise _CancelledError
        if perf_counter() - self._last_report_time > 0.05:
            self._last_report_time = perf_counter()
            self.progress_changed.emit(fraction)
        wait_for_gui_idle()

    @Slot()
    def _invoke_callback(self) -> None:
        self.wait()
        self.deleteLater()
        result, self._result = self._result, None
        if self._is_cancelled:
            return
        if self._error_message:
            self._on_failure(self._error_message)
        else:
            self._on_success(result)


def stop_tasks(owner: QObject) -> None:
    """Cancel and join the tasks of `owner`. Destroying a running QThread aborts the process."""
    for task in owner.findChildren(BackgroundTask):
        task.cancel()
        task.wait()
