"""Tracks the background tasks whose progress is displayed, such as reading or writing a file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot

from gd_visualizer.state.tasks.background_task import BackgroundTask, ProgressCallback


@dataclass
class _TaskEntry:
    label: str
    background_task: BackgroundTask
    progress_fraction: float = 0.0


class TaskManager(QObject):
    """Starting a task cancels any running task of the same `kind`."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._entries: dict[str, _TaskEntry] = {}

    @property
    def current_task(self) -> tuple[str, float] | None:
        """The label and progress fraction of the newest task; None if there is no task."""
        entry = next(reversed(self._entries.values()), None)
        return None if entry is None else (entry.label, entry.progress_fraction)

    def start_task(
        self,
        kind: str,
        label: str,
        function: Callable[[ProgressCallback], Any],
        on_success: Callable[[Any], object],
        on_failure: Callable[[str], object],
        on_finished: Callable[[], object] = lambda: None,
    ) -> None:
        """Run `function` as a BackgroundTask. `on_finished` is called even after cancellation."""
        self.cancel_task(kind)
        background_task = BackgroundTask(
            self,
            function,
            lambda result: self._finish_task(kind, on_success, result),
            lambda message: self._finish_task(kind, on_failure, message),
        )
        background_task.destroyed.connect(on_finished)
        background_task.progress_changed.connect(self._update_progress)
        self._entries[kind] = _TaskEntry(label, background_task)
        self.changed.emit()

    def cancel_task(self, kind: str | None = None) -> None:
        """Cancel the task of `kind`, or the newest task if `kind` is None."""
        if entry := self._entries.pop(kind or next(reversed(self._entries), ""), None):
            entry.background_task.cancel()
            self.changed.emit()

    def _finish_task(self, kind: str, callback: Callable[[Any], object], value: Any) -> None:
        del self._entries[kind]
        self.changed.emit()
        callback(value)

    @Slot(float)
    def _update_progress(self, progress_fraction: float) -> None:
        for entry in self._entries.values():
            if entry.background_task is self.sender():
                entry.progress_fraction = progress_fraction
        self.changed.emit()
