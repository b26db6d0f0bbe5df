"""Reads opened, pasted and dropped data in the background, and tracks each dataset's source."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QMimeData, QObject, Signal, Slot
from PySide6.QtWidgets import QApplication

from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.data.readers.table import AmbiguousColumnError
from gd_visualizer.data.readers.training_log import TrainingLogError
from gd_visualizer.documents.log_edits import with_log
from gd_visualizer.documents.sources import infer_scene, is_lesson_file
from gd_visualizer.documents.table_sources import TableSource, find_lesson_columns
from gd_visualizer.model.scene import LogSettings, Scene
from gd_visualizer.problems.validation import validate_scene
from gd_visualizer.state.preferences import Preferences
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.background_task import ProgressCallback
from gd_visualizer.state.tasks.task_manager import TaskManager
from gd_visualizer.views.window.document_controller import DocumentController


@dataclass(frozen=True)
class ImportRequest:
    """The data replaces the document if `is_new_document`, otherwise the current scene."""

    source: TableSource
    is_new_document: bool = False


class DataImporter(QObject):
    ambiguity_detected = Signal()  # an import failed with AmbiguousColumnError

    def __init__(
        self,
        session: Session,
        task_manager: TaskManager,
        preferences: Preferences,
        documents: DocumentController,
    ) -> None:
        super().__init__(session)
        self._session, self._task_manager = session, task_manager
        self._preferences, self._documents = preferences, documents
        self._sources: WeakKeyDictionary[Dataset, TableSource] = WeakKeyDictionary()
        self._failed_request: ImportRequest | None = None
        session.document_opened.connect(self._clear_sources)
        session.scene_changed.connect(self._clear_failed_request)

    def can_choose_columns(self, scene: Scene) -> bool:
        data = scene.data
        is_user_data = not data.is_built_in or data in self._sources
        return self._failed_request is not None or is_user_data or len(data.columns) > 2

    def get_column_request(self) -> ImportRequest:
        """Return the Columns dialog's input: an import that just failed, or the scene's data."""
        data, lesson = self._session.scene.data, self._session.workspace.lesson
        return self._failed_request or ImportRequest(
            self._sources.get(data) or find_lesson_columns(data, lesson)
        )

    def register_source(self, data: Dataset, source: TableSource) -> None:
        self._sources[data] = source

    def is_source_file(self, path: Path) -> bool:
        """Return whether `path` exists and is the open document or one of its data files."""
        session = self._session
        scenes = [*session.workspace.list_scenes(), *session.workspace.kept_scenes]
        # After a restart `_sources` is empty, but a dataset's title is still its file name.
        titles = {scene.data.title.casefold() for scene in scenes}
        known_paths = [
            session.document.path,
            *(source.content for source in self._sources.values()),
        ]
        return path.exists() and (
            path.resolve().name.casefold() in titles
            or any(
                isinstance(known_path, Path) and known_path.exists() and known_path.samefile(path)
                for known_path in known_paths
            )
        )

    def open_file(self, path: Path, is_new_document: bool = True) -> None:
        if is_lesson_file(path):
            self._documents.open_file(path)
        else:
            self._read_source(ImportRequest(TableSource(path.name, path), is_new_document))

    def paste_clipboard(self) -> None:
        self.open_content(QApplication.clipboard().mimeData() or QMimeData())

    def open_content(self, content: QMimeData) -> None:
        """Import pasted or dropped `content`: into the selected scene if a lesson is open."""
        is_new_document = self._session.workspace.lesson.is_single_view
        if paths := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]:
            self.open_file(Path(paths[0]), is_new_document)
        elif content.text().strip():
            self._read_source(ImportRequest(TableSource(_("Pasted data"), content.text())))
        else:
            self._session.show_error(_("There is no text or file to paste."))

    def show_scene(self, request: ImportRequest, scene: Scene) -> None:
        """Show `scene`, which was made from the table of `request`."""
        scene = request.source.add_provenance(scene)
        scene = scene.with_view(theta_notation=self._session.scene.view.theta_notation)

        def register_scene_source() -> None:
            self.register_source(scene.data, request.source)

        if request.is_new_document:
            self._documents.open_scene(scene, register_scene_source)
        elif self._session.replace_scene(scene):
            register_scene_source()

    def check_log(
        self, read_log: Callable[[], LogSettings], on_failure: Callable[[str], object] | None = None
    ) -> None:
        """Compare a log with a correct run on the current data, in the background."""
        session, scene = self._session, self._session.scene

        def show_scene(checked_scene: Scene) -> None:
            if session.scene.data is scene.data:  # otherwise the user has moved on
                session.replace_scene(checked_scene)

        session.show_message("")
        self._task_manager.start_task(
            "read",
            _("Checking the log…"),
            lambda progress: with_log(scene, read_log()),
            show_scene,
            on_failure or session.show_error,
        )

    def _read_source(self, request: ImportRequest) -> None:
        source, model = request.source, self._session.scene.model

        def read_scene(
            progress: ProgressCallback,
        ) -> Scene | AmbiguousColumnError | TrainingLogError:
            try:
                scene = infer_scene(source.read_table(progress), model)
            except (AmbiguousColumnError, TrainingLogError) as error:
                return error
            validate_scene(scene)
            return scene

        def handle_result(result: Scene | AmbiguousColumnError | TrainingLogError) -> None:
            if isinstance(result, TrainingLogError):
                self.check_log(lambda: LogSettings(result.text))
                return
            if isinstance(source.content, Path):
                self._preferences.add_recent_path(source.content)
            if isinstance(result, Scene):
                self.show_scene(request, result)
            else:
                handle_failure(str(result))
                self.ambiguity_detected.emit()

        def handle_failure(message: str) -> None:
            self._failed_request = request  # the dialog's overrides may make it readable
            self._session.show_error(message)

        self._session.show_message("")
        label = _("Reading “{name}”…").format(name=source.title)
        self._task_manager.start_task("read", label, read_scene, handle_result, handle_failure)

    @Slot()
    def _clear_sources(self) -> None:
        self._sources.clear()

    @Slot()
    def _clear_failed_request(self) -> None:
        self._failed_request = None
