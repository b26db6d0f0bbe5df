"""Makes background threads release the GIL while the GUI thread processes events.

A thread sends a queued signal and waits for the reply. The dispatcher's `awake` and `aboutToBlock`
signals cannot replace this: on Linux, events are processed between `aboutToBlock` and `awake`.
"""

import threading
from time import perf_counter

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal, Slot

# Prevents worker starvation when the GUI event loop is never idle.
_IDLE_TIMEOUT_SECONDS = 0.05
_MIN_WORK_SECONDS = 0.001  # between waits, since each costs two thread switches

_thread_state = threading.local()


class _IdleProbe(QObject):
    reply_requested = Signal(object)  # a threading.Event

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.reply_requested.connect(self._send_reply, Qt.ConnectionType.QueuedConnection)

    @Slot(object)
    def _send_reply(self, reply: threading.Event) -> None:
        reply.set()


_probe: _IdleProbe | None = None


def enable_gil_yield(application: QCoreApplication) -> None:
    """Enable `wait_for_gui_idle`. Call on the GUI thread, whose event loop must then run."""
    global _probe
    _probe = _probe or _IdleProbe(application)


def wait_for_gui_idle() -> None:
    """Block until the GUI thread has processed its pending events. Call between work chunks."""
    if _probe is None or perf_counter() < getattr(_thread_state, "next_wait_time", 0):
        return
    reply = threading.Event()
    _probe.reply_requested.emit(reply)
    reply.wait(_IDLE_TIMEOUT_SECONDS)
    _thread_state.next_wait_time = perf_counter() + _MIN_WORK_SECONDS
