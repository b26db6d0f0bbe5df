"""Autosaves each window to its own recovery file, and finds the files of closed windows."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal, Slot

from gd_visualizer.common.i18n import _
from gd_visualizer.documents.recovery_file import read_recovery_file, write_recovery_file
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.background_task import BackgroundTask, stop_tasks

# Qt cannot look up a process on another host, so that host's lock expires by age. A running
# window's lock never does, since Qt also holds an operating-system lock on the file.
_STALE_LOCK_MS = 5000
AUTOSAVE_DELAY_MS = 400


@dataclass(frozen=True)
class RecoveryOffer:
    """A closed window's recovery file that holds unsaved work."""

    path: Path
    title: str


class Recovery(QObject):
    """A file that this window claims is deleted only after its own file has been written."""

    offers_changed = Signal()

    def __init__(self, directory: Path) -> None:
        super().__init__()
        with suppress(OSError):
            directory.mkdir(parents=True, exist_ok=True)
        self.path = directory / f"recovery-{os.urandom(6).hex()}.gdv"
        self.offers: list[RecoveryOffer] = []
        self._lock = _acquire_lock(self.path)
        self._claimed_locks: dict[Path, QLockFile] = {}
        self._session: Session | None = None
        self._is_saving = False
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_DELAY_MS)
        self._timer.timeout.connect(self._save_in_background)

    @property
    def is_idle(self) -> bool:
        return not (self._is_saving or self._timer.isActive())

    def restore_state(self, default: WindowState, resumes_unsaved_work: bool) -> WindowState:
        """Return the state to start from, and list all other unsaved work in `offers`.

        That is the newest state with unsaved work if `resumes_unsaved_work`, else the newest
        without, else `default`. It also receives the hand-entered data of the other clean states.
        """
        paths = sorted(self.path.parent.glob("recovery-*.gdv"), key=_get_mtime, reverse=True)
        states = {path: state for path in paths if (state := self._claim_file(path))}
        clean_states = [state for state in states.values() if not state.has_unsaved_work]
        unsaved_paths = [path for path, state in states.items() if state.has_unsaved_work]
        if unsaved_paths and resumes_unsaved_work:
            restored_state = states[unsaved_paths.pop(0)]
        else:
            restored_state = clean_states.pop(0) if clean_states else default
        for path in unsaved_paths:
            self._claimed_locks.pop(path).unlock()
            self.offers.append(RecoveryOffer(path, states[path].title))
        workspace = restored_state.workspace
        for state in clean_states:
            closed_state = state.replace_document(workspace.lesson, restored_state.document)
            workspace = workspace.add_kept_scenes(closed_state.workspace.kept_scenes)
        return replace(restored_state, workspace=workspace)

    def claim_offer(self, offer: RecoveryOffer) -> WindowState | None:
        """Lock the file of `offer` and return its state; None if it is locked or unreadable."""
        self.dismiss_offer(offer)
        self._schedule_save()
        return self._claim_file(offer.path)

    def dismiss_offer(self, offer: RecoveryOffer) -> None:
        """Stop offering `offer` in this window. Its file stays for the next launch."""
        self.offers = [other for other in self.offers if other != offer]
        self.offers_changed.emit()

    def watch_session(self, session: Session) -> None:
        self._session = session
        session.scene_changed.connect(self._schedule_save)
        self._schedule_save()

    def save_now(self) -> None:
        """Write the recovery file on this thread. Raises InputError."""
        self._timer.stop()
        stop_tasks(self)
        self._is_saving = False
        if self._session is not None:
            write_recovery_file(_get_state(self._session), self.path)
            self._delete_claimed_files(list(self._claimed_locks))

    def discard_files(self) -> None:
        """Delete this window's files, whose content is outdated."""
        self._delete_claimed_files(list(self._claimed_locks))
        with suppress(OSError):
            self.path.unlink()

    def close(self) -> None:
        """Stop autosaving and release the locks, without writing."""
        self._timer.stop()
        stop_tasks(self)
        self._session = None
        for lock in filter(None, [self._lock, *self._claimed_locks.values()]):
            lock.unlock()

    def _claim_file(self, path: Path) -> WindowState | None:
        """Lock `path` and return its state; None if it is locked or unreadable.

        An unreadable file is not deleted: it may be from a newer release, or repairable.
        """
        if (lock := _acquire_lock(path)) is None:
            return None
        if (state := read_recovery_file(path)) is None:
            lock.unlock()
        else:
            self._claimed_locks[path] = lock
        return state

    def _delete_claimed_files(self, paths: list[Path]) -> None:
        for path in paths:
            with suppress(OSError):
                path.unlink()
            self._claimed_locks.pop(path).unlock()

    @Slot()
    def _schedule_save(self) -> None:
        if self._session is not None and not self._timer.isActive():
            self._timer.start()

    @Slot()
    def _save_in_background(self) -> None:
        if (session := self._session) is None:
            return
        if self._is_saving or session.is_dragging:
            self._timer.start()
            return
        self._is_saving = True
        state, claimed_paths = _get_state(session), list(self._claimed_locks)

        def handle_success(_result: None) -> None:
            self._is_saving = False
            self._delete_claimed_files(claimed_paths)

        def handle_failure(message: str) -> None:
            self._is_saving = False
            if state.needs_recovery:
                session.show_error(_("Autosave failed. {reason}").format(reason=message))

        BackgroundTask(
            self,
            lambda progress: write_recovery_file(state, self.path),
            handle_success,
            handle_failure,
        )


def _get_state(session: Session) -> WindowState:
    """Include the playback position only for a scratch view; elsewhere it counts as an edit."""
    return session.capture_state() if session.is_scratch else session.state


def _acquire_lock(path: Path) -> QLockFile | None:
    """Return the lock of `path`, or None if a running window holds it."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(_STALE_LOCK_MS)
    # On a full disk no lock can be created, and the file must still be readable.
    is_held = not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError
    return None if is_held else lock


def _get_mtime(path: Path) -> int:
    with suppress(OSError):  # another window may have just deleted it
        return path.stat().st_mtime_ns
    return 0
