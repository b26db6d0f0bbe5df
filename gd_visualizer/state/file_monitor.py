"""Detects external changes to the open document's file, and reloads it if it has no edits."""

from dataclasses import replace

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Slot

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.documents.document import Document, read_document
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.background_task import BackgroundTask, ProgressCallback

_DEBOUNCE_MS = 150  # a copy in progress sends many notifications


class FileMonitor(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.is_saving = False
        self._session = session
        self._is_closed = False
        self._watcher = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._timer.timeout.connect(self._start_check)
        self._watcher.fileChanged.connect(self.schedule_check)
        session.document_changed.connect(self._watch_file)
        self._watch_file()

    @property
    def is_idle(self) -> bool:
        return not self._timer.isActive()

    @Slot()
    def schedule_check(self) -> None:
        if self._session.document.path is not None and not self._is_closed:
            self._timer.start()

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()

    @Slot()
    def _watch_file(self) -> None:
        """Add the path again, since the watcher removes a file that is replaced by a rename."""
        if watched_paths := self._watcher.files():
            self._watcher.removePaths(watched_paths)
        if (path := self._session.document.path) is not None and path.is_file():
            self._watcher.addPath(str(path))

    @Slot()
    def _start_check(self) -> None:
        document = self._session.document
        if (path := document.path) is None or self._session.is_presenting:
            return  # the window checks again when presenting ends
        if self.is_saving:
            self._timer.start()
            return

        def read_if_changed(progress: ProgressCallback) -> tuple[Lesson | None, Document]:
            try:
                if document.is_changed_on_disk():
                    return read_document(path)
                return None, replace(document, is_unreadable=not path.is_file())
            except InputError:
                return None, replace(document, is_unreadable=True)

        def handle_result(on_disk: tuple[Lesson | None, Document]) -> None:
            if self._session.document is not document or self.is_saving:
                self.schedule_check()
            elif not self._session.is_presenting:
                self._apply_change(path.name, *on_disk)

        self._watch_file()
        BackgroundTask(self, read_if_changed, handle_result, self._session.show_error)

    def _apply_change(self, name: str, lesson: Lesson | None, on_disk: Document) -> None:
        """`lesson` is None if the file is unchanged or unreadable."""
        session = self._session
        workspace = session.workspace
        if lesson is None:
            if on_disk.is_unreadable != session.document.is_unreadable:
                session.set_document(on_disk, workspace)
                message = _("“{name}” is missing or damaged on disk; save to keep what is open.")
                session.show_error(message.format(name=name) if on_disk.is_unreadable else "")
        elif lesson == workspace.committed_lesson:
            session.set_document(on_disk, workspace)
        elif workspace.committed_lesson == session.document.baseline:
            session.open_document(lesson, on_disk, min(workspace.index, len(lesson.slides) - 1))
            session.show_message(_("“{name}” changed on disk, and was reloaded.").format(name=name))
        else:
            message = _("“{name}” has changed on disk. Your edits are kept, and Save will ask.")
            session.show_message(message.format(name=name))
