"""Opens, saves, reloads and closes the window's document. File I/O runs in the background."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.documents import library
from gd_visualizer.documents.document import Document, read_document, write_document
from gd_visualizer.documents.lesson_file import SUFFIX
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.scene import Scene
from gd_visualizer.state.file_monitor import FileMonitor
from gd_visualizer.state.preferences import Preferences
from gd_visualizer.state.recovery import Recovery, RecoveryOffer
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.background_task import ProgressCallback
from gd_visualizer.state.tasks.task_manager import TaskManager
from gd_visualizer.views.window.file_dialogs import ButtonSpec, FileDialogs

type Callback = Callable[[], object]
_Role = QMessageBox.ButtonRole


class DocumentController(QObject):
    def __init__(
        self,
        session: Session,
        task_manager: TaskManager,
        preferences: Preferences,
        recovery: Recovery,
        file_dialogs: FileDialogs,
    ) -> None:
        super().__init__(session)
        self._session, self._task_manager, self._preferences = session, task_manager, preferences
        self._recovery, self._file_dialogs = recovery, file_dialogs
        self.monitor = FileMonitor(session)
        self._queued_saves: list[Callback] = []

    def open_file(self, path: Path) -> None:
        def show_document(read_result: tuple[Lesson, Document]) -> None:
            self._preferences.add_recent_path(path)
            self._session.open_document(*read_result)

        def read_file(on_read: Callable[[tuple[Lesson, Document]], object]) -> None:
            label = _("Reading “{name}”…").format(name=path.name)
            self._task_manager.start_task(
                "read",
                label,
                lambda progress: read_document(path),
                on_read,
                self._session.show_error,
            )

        def confirm_and_show(read_result: tuple[Lesson, Document]) -> None:
            if self._session.state.has_unsaved_work:
                # Read again after confirmation, which may save the current document to `path`.
                self._confirm_replacement(partial(read_file, show_document))
            else:
                show_document(read_result)

        self._session.show_message("")
        read_file(confirm_and_show)

    def open_built_in(self, name: str) -> None:
        self._open_lesson(library.load_built_in_lesson(name))

    def create_lesson(self) -> None:
        slide = Slide(library.get_default_scene(), _("Scene {number}").format(number=1))
        self._open_lesson(Lesson((slide,)))

    def close_document(self) -> None:
        self._open_lesson(Lesson((Slide(library.get_default_scene()),)))

    def open_scene(self, scene: Scene, on_opened: Callback = lambda: None) -> None:
        """Open `scene` as an untitled document, or replace the current scene.

        The scene is replaced in a scratch document and, temporarily, in presentation mode.
        """
        session = self._session
        if not session.is_presenting and not session.is_scratch:
            self._open_lesson(Lesson((Slide(scene),)), on_opened)
        elif session.replace_scene(scene):
            on_opened()

    def open_offer(self, offer: RecoveryOffer) -> None:
        def restore_offer() -> None:
            if (state := self._recovery.claim_offer(offer)) is None:
                message = _("“{name}” has already been recovered in another window.")
                self._session.show_error(message.format(name=offer.title))
                return
            workspace = state.workspace
            self._session.open_document(workspace.lesson, state.document, workspace.index)
            self._restore_kept_scenes(state)

        self._confirm_replacement(restore_offer)

    def discard_offer(self, offer: RecoveryOffer) -> None:
        def discard_changes() -> None:
            if state := self._recovery.claim_offer(offer):
                self._restore_kept_scenes(state)

        text = _("Discard the unsaved changes to “{name}”?").format(name=offer.title)
        self._file_dialogs.show_confirmation(
            text, [(_("Discard"), _Role.DestructiveRole, discard_changes)]
        )

    def save(self, on_saved: Callback = lambda: None) -> None:
        if self.monitor.is_saving:  # that save determines the path and the expected digest
            self._queued_saves.append(partial(self.save, on_saved))
        elif (path := self._session.document.path) is None:
            self.save_document_as(on_saved)
        else:
            self._write_file(path, on_saved, may_overwrite=False)

    def save_document_as(self, on_saved: Callback = lambda: None) -> None:
        if self._session.workspace.is_off_slide:
            self._file_dialogs.exit_full_screen()  # so that the data to be written is on screen
        write_file = partial(self._write_file, on_saved=on_saved, may_overwrite=True)
        self._file_dialogs.choose_output_path(_("Save"), _("Lesson"), SUFFIX, write_file)

    def prepare_to_quit(self, retry: Callback, on_confirmed: Callback) -> bool:
        """Return whether the window may close now.

        If not, `retry` is called when the running save ends, or `on_confirmed` when the user
        confirms quitting after an autosave failure.
        """
        if self.monitor.is_saving:
            self._queued_saves.append(retry)
            return False
        try:
            self._recovery.save_now()
        except InputError as error:
            if not self._session.state.needs_recovery:
                return True

            def discard_and_quit() -> None:
                self._recovery.discard_files()
                on_confirmed()

            text = _("Your work cannot be kept for the next start. {reason} Save “{name}” first?")
            text = text.format(reason=error, name=self._session.state.title)
            if self._session.state.recovery_only_scenes:
                text += "\n\n" + _("Data that you entered outside this document will be lost.")
            self._file_dialogs.show_confirmation(
                text, self._list_save_buttons(discard_and_quit, discard_and_quit)
            )
            return False
        return True

    def _restore_kept_scenes(self, state: WindowState) -> None:
        workspace = self._session.workspace.add_kept_scenes(state.recovery_only_scenes)
        self._session.set_document(self._session.document, workspace)

    def _open_lesson(self, lesson: Lesson, on_opened: Callback = lambda: None) -> None:
        def open_document() -> None:
            self._session.open_document(lesson, Document(lesson))
            on_opened()

        self._confirm_replacement(open_document)

    def _confirm_replacement(self, on_confirmed: Callback) -> None:
        state = self._session.state
        if state.has_unsaved_work:
            text = _("Save the changes to “{name}” first?").format(name=state.title)
            # An edit made while the file is being written needs confirming too.
            on_saved = partial(self._confirm_replacement, on_confirmed)
            self._file_dialogs.show_confirmation(
                text, self._list_save_buttons(on_saved, on_confirmed)
            )
        else:
            on_confirmed()

    def _list_save_buttons(self, on_saved: Callback, on_discarded: Callback) -> list[ButtonSpec]:
        return [
            (_("Save"), _Role.AcceptRole, partial(self.save, on_saved)),
            (_("Don't save"), _Role.DestructiveRole, on_discarded),
        ]

    def _write_file(self, path: Path, on_saved: Callback, may_overwrite: bool) -> None:
        """Unless `may_overwrite`, a file that changed on disk is a conflict and is not written."""
        if self.monitor.is_saving:
            self._queued_saves.append(partial(self._write_file, path, on_saved, may_overwrite))
            return
        session = self._session
        workspace, document = session.workspace, session.document
        lesson = session.capture_state().workspace.lesson

        def write_lesson(progress: ProgressCallback) -> Document | None:
            if not may_overwrite and document.is_changed_on_disk():
                return None
            return write_document(lesson, path)

        def handle_result(saved_document: Document | None) -> None:
            if session.document is not document:
                return  # another document has been opened since
            if saved_document is None:
                self._resolve_conflict(path, on_saved)
                return
            current_workspace = session.workspace
            if current_workspace.lesson is workspace.lesson:
                current_workspace = replace(current_workspace, lesson=lesson, is_provisional=False)
            self._preferences.add_recent_path(path)
            session.set_document(saved_document, current_workspace)
            message = _("Saved “{name}”.")
            if workspace.scene != workspace.slide.scene:
                message = _("Saved “{name}”, without the changes made while presenting.")
            session.show_message(message.format(name=path.name))
            on_saved()

        self.monitor.is_saving = True
        label = _("Saving “{name}”…").format(name=path.name)
        self._task_manager.start_task(
            "save", label, write_lesson, handle_result, session.show_error, self._end_save
        )

    def _end_save(self) -> None:
        self.monitor.is_saving = False
        while self._queued_saves and not self.monitor.is_saving:
            self._queued_saves.pop(0)()

    def _resolve_conflict(self, path: Path, on_saved: Callback) -> None:
        session = self._session
        if not (session.state.has_unsaved_work or session.is_presenting):
            self.monitor.schedule_check()
            return
        text = _("“{name}” has changed on disk since it was opened. Keep both, or overwrite it?")
        overwrite = partial(self._write_file, path, on_saved, may_overwrite=True)
        button_specs: list[ButtonSpec] = [
            (_("Save as…"), _Role.AcceptRole, partial(self.save_document_as, on_saved)),
            (_("Overwrite"), _Role.DestructiveRole, overwrite),
        ]
        self._file_dialogs.show_confirmation(text.format(name=path.name), button_specs)
