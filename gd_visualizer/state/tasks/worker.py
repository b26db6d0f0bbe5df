"""The thread that runs the optimizer. A new request cancels the previous one."""

from queue import SimpleQueue
from threading import Event
from time import perf_counter

from PySide6.QtCore import QObject, QThread, Signal

from gd_visualizer.model.scene import Scene
from gd_visualizer.runs.result import Result, iterate_results
from gd_visualizer.state.tasks.error_reporting import describe_error
from gd_visualizer.state.tasks.gil_yield import wait_for_gui_idle

# The first result is emitted in time for the next frame; later ones are rate-limited.
_FIRST_REPORT_SECONDS, _REPORT_INTERVAL_SECONDS = 0.014, 0.15
# After a preview the run pauses, since the next mouse move would cancel it, and it would compete
# with the drawing for the GIL.
_PREVIEW_PAUSE_SECONDS = 0.05


class Worker(QThread):
    result_ready = Signal(object)  # a Result, which references its Scene
    failed = Signal(object, str)  # the Scene, and an error message

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._requests: SimpleQueue[tuple[Scene, float] | None] = SimpleQueue()
        self._latest_result: Result | None = None
        self._request_event = Event()

    def request_run(self, scene: Scene, preview_seconds: float = 0) -> None:
        """With `preview_seconds`, emit a result after that time, and expect another request."""
        self._requests.put((scene, preview_seconds))
        self._request_event.set()
        if not self.isRunning():
            self.start()

    def stop(self) -> None:
        if self.isRunning():
            self._requests.put(None)
            self._request_event.set()
            self.wait()

    def run(self) -> None:
        while (request := self._requests.get()) is not None:
            scene, preview_seconds = request
            self._request_event.clear()
            if not self._requests.empty():
                continue
            try:
                self._compute_results(scene, preview_seconds)
            except Exception as error:  # noqa: BLE001 - thread boundary; emitted as `failed`
                self.failed.emit(scene, describe_error(error))

    def _compute_results(self, scene: Scene, preview_seconds: float) -> None:
        delay = preview_seconds or _FIRST_REPORT_SECONDS
        next_report_time, has_reported = perf_counter() + delay, False
        for result in iterate_results(scene, self._latest_result):
            if has_reported and not self._requests.empty():
                return
            # A cancelled request still emits one result, so that plots update during a drag.
            if result.progress == 1 or perf_counter() >= next_report_time:
                self._latest_result = result
                self.result_ready.emit(result.precompute_values())
                if preview_seconds and not has_reported and result.progress < 1:
                    self._request_event.wait(_PREVIEW_PAUSE_SECONDS)
                    if not self._requests.empty():
                        return
                next_report_time, has_reported = perf_counter() + _REPORT_INTERVAL_SECONDS, True
            if has_reported and result.progress < 1 and self._requests.empty():
                wait_for_gui_idle()
