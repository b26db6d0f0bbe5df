"""Starts the Qt application and opens the main window."""

import gc
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QObject,
    QStandardPaths,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from gd_visualizer.cli.arguments import apply_options, get_column_selection
from gd_visualizer.cli.display import DISPLAY_VARIABLES, require_display
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _, set_language
from gd_visualizer.common.resources import RESOURCES
from gd_visualizer.data.readers.table import AmbiguousColumnError
from gd_visualizer.documents.document import Document, read_document
from gd_visualizer.documents.library import get_default_scene
from gd_visualizer.documents.sources import STANDARD_INPUT, find_built_in, is_lesson_file
from gd_visualizer.documents.table_sources import TableSource
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.runs.result import iterate_results
from gd_visualizer.state.memory import MemoryReleaser
from gd_visualizer.state.preferences import Preferences
from gd_visualizer.state.recovery import Recovery
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.error_reporting import describe_error
from gd_visualizer.state.tasks.gil_yield import enable_gil_yield
from gd_visualizer.views.window.main_window import MainWindow

_GC_THRESHOLD = 2000  # Python's default, which `cli.main` raises for startup


def get_application() -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        # macOS repeats each argument as a QFileOpenEvent, unless it is among Qt's arguments.
        operands = [argument for argument in sys.argv[1:] if not argument.startswith("-")]
        with _exit_on_display_failure():
            app = QApplication(["gd-visualizer", *operands])
        app.setApplicationName("gd-visualizer")
        app.setDesktopFileName("gd-visualizer")
    app.setStyle("Fusion")
    return app


@contextmanager
def _exit_on_display_failure() -> Iterator[None]:
    """Exit with status 2 and a message, instead of aborting, if no Qt platform plugin starts."""

    def handle_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            print(message, file=sys.stderr)
            return
        settings = [
            f"{name}={os.environ[name]}" for name in DISPLAY_VARIABLES if name in os.environ
        ]
        text = _("The display cannot be opened ({settings}); fit, mle and export need none.")
        print(text.format(settings=", ".join(settings)), file=sys.stderr, flush=True)
        os._exit(2)  # Qt calls abort() when this handler returns

    previous_handler = qInstallMessageHandler(handle_message)
    try:
        yield
    finally:
        qInstallMessageHandler(previous_handler)


def open_window(arguments: Namespace, read_source: Callable[[], Lesson]) -> int:
    """Show the main window and run the event loop. Return the exit status."""
    lesson, error = _try_read_source(arguments, read_source)
    require_display()
    app = get_application()
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
    home_directory = Path(
        os.environ.get("GD_VISUALIZER_HOME")
        or QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    )
    screen_rect = app.primaryScreen().availableGeometry()
    window = create_window(
        arguments, lesson, home_directory, (screen_rect.width(), screen_rect.height())
    )
    configure_runtime(app, window)
    if isinstance(error, AmbiguousColumnError):
        window.importer.open_file(Path(arguments.source))  # it asks in the Columns dialog
    elif error:
        window.session.show_error(str(error))
    window.showMaximized()
    exit_status = app.exec()
    window.close_without_prompt()
    return exit_status


def create_window(
    arguments: Namespace, lesson: Lesson | None, home_directory: Path, size: tuple[int, int]
) -> MainWindow:
    """Return a hidden window on `lesson`, the command's SOURCE, or else on the recovered state.

    The first partial Result is computed here, so that the window is never empty.
    """
    preferences, recovery = Preferences(home_directory), Recovery(home_directory)
    set_language(arguments.lang or preferences.language)
    default_state = WindowState(Workspace.from_scene(get_default_scene()), Document())
    state = recovery.restore_state(default_state, resumes_unsaved_work=lesson is None)
    is_file = (
        lesson is not None
        and arguments.source != STANDARD_INPUT
        and find_built_in(arguments.source) is None
    )
    path = Path(arguments.source).absolute() if is_file else None
    if lesson is not None:
        # The baseline is the source without the command's options, which are edits to it.
        is_lesson = path is not None and is_lesson_file(path)
        document = read_document(path)[1] if path and is_lesson else Document(lesson)
        state = state.replace_document(lesson, document, arguments.scene_index)

    session = Session(state, next(iterate_results(state.workspace.scene)).precompute_values())
    window = MainWindow(session, preferences, recovery, size)
    if path is not None:
        preferences.add_recent_path(path)
        if not is_lesson_file(path):
            source = TableSource(path.name, path, get_column_selection(arguments).options)
            window.importer.register_source(session.scene.data, source)
    session.scene_changed.emit()
    session.scene_committed.emit()
    if lesson is None:
        _apply_options_to_restored_scene(session, arguments)
    return window


def _try_read_source(
    arguments: Namespace, read_source: Callable[[], Lesson]
) -> tuple[Lesson | None, InputError | None]:
    """Return (lesson, error). InputError propagates unless frozen without a terminal."""
    try:
        return read_source() if arguments.source else None, None
    except InputError as error:
        has_terminal = sys.stderr is not None and sys.stderr.isatty()
        if has_terminal or not getattr(sys, "frozen", False):
            raise
        return None, error  # launched from the desktop, so the window displays the error


def _apply_options_to_restored_scene(session: Session, arguments: Namespace) -> None:
    try:
        session.update_scene(apply_options(session.scene, arguments))
    except InputError as error:
        session.show_error(str(error))


def configure_runtime(app: QApplication, window: MainWindow) -> None:
    """Configure GIL switching, garbage collection and error handling for a long GUI session."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    sys.setswitchinterval(5e-5)
    gc.freeze()
    gc.set_threshold(_GC_THRESHOLD)
    # Collect on the GUI thread only: a collection on a worker thread could destroy a widget there.
    window.setProperty("collector", GarbageCollector(interval=2))
    enable_gil_yield(app)
    MemoryReleaser(window.session)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.excepthook = lambda error_type, error, traceback: window.session.show_error(
        describe_error(error)
    )
    if sys.platform == "darwin":
        app.installEventFilter(_FileOpenEventFilter(window))


class _FileOpenEventFilter(QObject):
    """Opens a double-clicked file, which macOS passes in a QFileOpenEvent instead of in argv."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.importer.open_file(Path(event.file()))
        return False
