"""Runs exports as background tasks, so that the window stays responsive."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWidgets import QApplication

from gd_visualizer.common.i18n import _
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.runs.result import Result, iterate_results
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.background_task import ProgressCallback
from gd_visualizer.state.tasks.task_manager import TaskManager
from gd_visualizer.views.export.figure import InvokeOnGuiThread, RenderOptions

type _ExportFunction = Callable[[InvokeOnGuiThread, ProgressCallback], Any]


@runtime_checkable
class _Disposable(Protocol):
    """A Figure or an open PDF document, which only the GUI thread may free."""

    def dispose(self) -> None: ...


class GuiThreadInvoker(QObject):
    """Lets a BackgroundTask make blocking calls on the GUI thread."""

    _invocation_requested = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._invocation_requested.connect(self._execute_function)
        self._disposables: list[_Disposable] = []
        self._is_released = False

    def invoke_function(
        self, function: Callable[[], Any], check_cancelled: Callable[[], None]
    ) -> Any:
        """Return `function()`, run on the GUI thread. Polls `check_cancelled`, which may raise."""
        future: Future[Any] = Future()
        self._invocation_requested.emit(function, future)
        while True:
            check_cancelled()  # prevents a deadlock when a closing window joins this thread
            with suppress(TimeoutError):
                return future.result(0.05)

    @Slot(object, object)
    def _execute_function(self, function: Callable[[], Any], future: Future[Any]) -> None:
        if self._is_released:
            return
        try:
            value = function()
        except Exception as error:  # noqa: BLE001 - re-raised on the calling thread
            future.set_exception(error)
            return
        if isinstance(value, _Disposable):
            self._disposables.append(value)
        future.set_result(value)

    @Slot()
    def release_figures(self) -> None:
        self._is_released = True
        while self._disposables:
            self._disposables.pop().dispose()
        self.deleteLater()


class Exporter(QObject):
    def __init__(
        self,
        parent: QObject,
        session: Session,
        task_manager: TaskManager,
        get_render_options: Callable[[], RenderOptions],
        is_source_file: Callable[[Path], bool],
    ) -> None:
        super().__init__(parent)
        self._session, self._task_manager = session, task_manager
        self.get_render_options = get_render_options
        self._is_source_file = is_source_file

    def export_file(self, path: Path, render_options: RenderOptions) -> None:
        """Export the scene on screen; with its title and caption if the format holds them."""
        from gd_visualizer.views.export import lesson_writers, writers

        workspace, suffix = self._session.workspace, path.suffix.lower()
        # A picture shows the playback position; the other formats play from the scene's opening.
        is_still = suffix in writers.IMAGE_FORMATS
        scene = self._session.capture_scene() if is_still else workspace.scene
        slide = Slide(scene) if workspace.is_off_slide else replace(workspace.slide, scene=scene)
        slide = lesson_writers.pause_slide(slide) if is_still else slide
        lesson = replace(workspace.lesson, slides=(slide,))
        if writers.needs_lesson_writer(suffix, lesson):
            self._export_scenes(path, lesson, render_options)
            return
        compute_result = self._capture_result()

        def write_file(invoke: InvokeOnGuiThread, progress: ProgressCallback) -> None:
            writers.write_export(path, compute_result(progress), render_options, invoke, progress)

        self._start_saving(path, write_file)

    def export_lesson(self, path: Path, render_options: RenderOptions) -> None:
        """Export every scene as it is saved. The suffix of `path` is in `LESSON_FORMATS`."""
        workspace = self._session.workspace
        if workspace.lesson.is_single_view and workspace.detour is None:
            self.export_file(path, render_options)
        else:
            self._export_scenes(path, workspace.committed_lesson, render_options)

    def copy_image(self, render_options: RenderOptions | None = None) -> None:
        effective_options = render_options or self.get_render_options()
        compute_result = self._capture_result()

        def render_image(invoke: InvokeOnGuiThread, progress: ProgressCallback) -> Any:
            from gd_visualizer.views.export.writers import prepare_figure

            figure = prepare_figure(compute_result(progress), effective_options, invoke)
            return invoke(figure.render_image)

        def set_clipboard_image(image: Any) -> None:
            QApplication.clipboard().setImage(image)
            self._session.show_message(_("Copied to the clipboard."))

        self._start_export("copy", _("Copying the picture…"), render_image, set_clipboard_image)

    def _export_scenes(self, path: Path, lesson: Lesson, render_options: RenderOptions) -> None:
        def write_file(invoke: InvokeOnGuiThread, progress: ProgressCallback) -> None:
            from gd_visualizer.views.export.lesson_writers import write_lesson
            from gd_visualizer.views.export.scene_pages import LessonExport

            write_lesson(path, LessonExport(lesson, render_options, invoke, progress))

        self._start_saving(path, write_file)

    def _capture_result(self) -> Callable[[ProgressCallback], Result]:
        """Return a function that finishes the run of the scene that is on screen now."""
        scene, previous_result = self._session.capture_scene(), self._session.result

        def compute_result(progress: ProgressCallback) -> Result:
            for result in iterate_results(scene, previous_result):
                progress(result.progress / 10)
            return result

        return compute_result

    def _start_saving(self, path: Path, write_file: _ExportFunction) -> None:
        if self._is_source_file(path):
            message = _("“{name}” is the source itself; choose another name.")
            self._session.show_error(message.format(name=path.name))
            return
        self._start_export(
            f"export {path}",
            _("Saving “{name}”…").format(name=path.name),
            write_file,
            lambda _result: self._session.show_message(_("Saved “{name}”.").format(name=path.name)),
        )

    def _start_export(
        self,
        kind: str,
        label: str,
        export_function: _ExportFunction,
        on_success: Callable[[Any], object],
    ) -> None:
        invoker = GuiThreadInvoker(self)

        def run_export(progress: ProgressCallback) -> Any:
            last_fraction = 0.0

            def report_progress(fraction: float) -> None:
                nonlocal last_fraction
                last_fraction = fraction
                progress(fraction)

            return export_function(
                lambda function: invoker.invoke_function(function, lambda: progress(last_fraction)),
                report_progress,
            )

        self._session.show_message("")
        self._task_manager.start_task(
            kind, label, run_export, on_success, self._session.show_error, invoker.release_figures
        )
