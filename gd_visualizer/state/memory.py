"""Returns unused memory to the operating system during a long session."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer, Slot

from gd_visualizer.state.session import Session

_TRIM_DELAY_MS, _IDLE_DELAY_MS = 500, 3000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # of mallopt, from <malloc.h>
_HUGE_PAGE_ARRAY_BYTES = 4 * 2**20  # numpy requests huge pages for an array of at least this size


class MemoryReleaser(QObject):
    """Trims the C heap shortly after `session` changes, and collects all garbage once it is idle.

    A trim takes a few milliseconds. A full collection takes several frames, so it waits until
    nothing has changed or moved for `idle_delay_ms`. No timer runs after that.
    """

    def __init__(self, session: Session, idle_delay_ms: int = _IDLE_DELAY_MS) -> None:
        super().__init__(session)
        self._session = session
        self._trim_timer = QTimer(self, singleShot=True, interval=_TRIM_DELAY_MS)
        self._trim_timer.timeout.connect(self._trim_heap)
        self._idle_timer = QTimer(self, singleShot=True, interval=idle_delay_ms)
        self._idle_timer.timeout.connect(self._collect_garbage)
        session.result_changed.connect(self._schedule_release)
        session.message_changed.connect(self._schedule_release)  # as when an export finishes
        session.playback.readout_changed.connect(self._postpone_collection)
        # malloc_trim does not shrink another thread's arena, so all threads share the main one.
        _call_glibc("mallopt", _M_ARENA_MAX, 1)
        # Keep such arrays out of the heap, where the kernel would refill every trimmed huge page.
        _call_glibc("mallopt", _M_MMAP_THRESHOLD, _HUGE_PAGE_ARRAY_BYTES)
        _call_glibc("mallopt", _M_TRIM_THRESHOLD, 8 * _HUGE_PAGE_ARRAY_BYTES)

    @property
    def is_idle(self) -> bool:
        return not (self._trim_timer.isActive() or self._idle_timer.isActive())

    @Slot()
    def _schedule_release(self) -> None:
        self._idle_timer.start()
        if not self._trim_timer.isActive():
            self._trim_timer.start()

    @Slot()
    def _postpone_collection(self) -> None:
        if self._idle_timer.isActive():
            self._idle_timer.start()

    @Slot()
    def _trim_heap(self) -> None:
        if not self._session.is_dragging:  # the end of a drag schedules another trim
            _call_glibc("malloc_trim", 0)

    @Slot()
    def _collect_garbage(self) -> None:
        if self._session.playback.is_playing or self._session.is_dragging:
            self._idle_timer.start()
            return
        gc.collect()  # the periodic collector reaches the oldest generation only after minutes
        self._trim_heap()


def _call_glibc(function_name: str, *arguments: int) -> None:
    """Do nothing if the C library lacks `function_name`."""
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), function_name, None)):
        function(*arguments)
