"""The main window, which constructs and connects the controllers and widgets."""

from functools import partial

from PySide6.QtCore import QEvent, QLibraryInfo, Qt, QTimer, QTranslator, Slot
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QMoveEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow

from gd_visualizer.common.i18n import get_language, set_language
from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.state.preferences import Preferences
from gd_visualizer.state.recovery import Recovery
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.background_task import stop_tasks
from gd_visualizer.state.tasks.task_manager import TaskManager
from gd_visualizer.views.export.exporter import Exporter
from gd_visualizer.views.export.figure import RenderOptions
from gd_visualizer.views.sidebar.form import commit_pending_input
from gd_visualizer.views.theme.appearance import Appearance
from gd_visualizer.views.window.central_widget import CentralWidget
from gd_visualizer.views.window.commands import build_menus
from gd_visualizer.views.window.data_importer import DataImporter
from gd_visualizer.views.window.dialogs.base import DialogHost
from gd_visualizer.views.window.document_controller import DocumentController
from gd_visualizer.views.window.file_dialogs import FileDialogs
from gd_visualizer.views.window.menu_bar import MenuBar
from gd_visualizer.views.window.presenting.controller import PresentationController
from gd_visualizer.views.window.presenting.key_filter import KeyFilter
from gd_visualizer.views.window.presenting.overlays import BlankOverlay
from gd_visualizer.views.window.recovery_banner import RecoveryBanner
from gd_visualizer.views.window.services import Services
from gd_visualizer.views.window.window_actions import WindowActions


class MainWindow(QMainWindow):
    menu_bar: MenuBar
    central_widget: CentralWidget

    def __init__(
        self, session: Session, preferences: Preferences, recovery: Recovery, size: tuple[int, int]
    ) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session, self.preferences = session, preferences
        self.recovery = recovery
        session.setParent(self)
        recovery.setParent(self)
        self._is_close_confirmed = False
        self.setMinimumSize(600, 340)  # fits 1366×768 at 200% scaling
        self.resize(*size)
        self.appearance = Appearance(self, preferences)
        self.style_provider = self.appearance.style_provider
        self.task_manager = TaskManager(self)
        self.file_dialogs = FileDialogs(self, session, preferences)
        self.documents = DocumentController(
            session, self.task_manager, preferences, recovery, self.file_dialogs
        )
        self.importer = DataImporter(session, self.task_manager, preferences, self.documents)
        self.importer.ambiguity_detected.connect(partial(self.show_dialog, "columns"))
        self.exporter = Exporter(
            self, session, self.task_manager, self._get_render_options, self.importer.is_source_file
        )
        self.presentation = PresentationController(
            self, session, self.style_provider, lambda: self.menu_bar
        )
        self.navigator, self.tools = self.presentation.navigator, self.presentation.tools
        self.blank_overlay = BlankOverlay(self, self.tools)
        self._services = Services(
            session,
            self.task_manager,
            self.appearance,
            self.file_dialogs,
            self.documents,
            self.importer,
            self.exporter,
            self.presentation,
        )
        self.dialogs: dict[str, QDialog] = {}
        self._qt_translator = QTranslator(self)
        self._build_ui()
        KeyFilter(self, session, self.tools, lambda: self.menu_bar, self.presentation.is_own_window)
        self.presentation.mode_changed.connect(self._sync_presentation_mode)
        session.scene_committed.connect(self._update_title_and_menus)
        session.document_opened.connect(partial(self._discard_dialog, "columns"))
        recovery.watch_session(session)

    def set_language(self, code: str) -> None:
        self.preferences.set_value("language", code)
        set_language(code)
        self.session.end_drag()
        self.session.show_message("")
        # Deferred, since the rebuild deletes the menu whose action is running.
        QTimer.singleShot(0, self, self._rebuild_ui)

    def show_dialog(self, name: str) -> None:
        # Imported lazily to reduce startup time.
        from gd_visualizer.views.window.dialogs.factories import DIALOGS

        if name in self.dialogs and self.dialogs[name].isVisible() and name != "columns":
            self.dialogs[name].raise_()
            self.dialogs[name].activateWindow()
            return
        self._discard_dialog(name)
        actions = self.menu_bar.actions_by_name
        host = DialogHost(
            self, self.central_widget.panel_grid, self.session, self.style_provider.metrics, actions
        )
        self.dialogs[name] = DIALOGS[name](host, self._services, self.menu_bar.commands)
        self.dialogs[name].show()

    def handle_escape(self) -> None:
        scene = self.session.scene
        if self.tools.tool is not None:
            self.tools.select_tool(None)
        elif self.session.is_presenting:
            self.presentation.stop_presenting()
        elif self.central_widget.sidebar.isAncestorOf(self.focusWidget()):
            self.central_widget.panel_grid.setFocus()
        elif self.session.is_scratch:
            self.session.update_scene(scene.with_view(cards=ALL_CARDS))
        elif len(scene.view.cards) == 1:  # an accidental Esc must not edit a saved layout
            self.session.update_scene(scene.with_view(cards=self.session.initial_cards))

    def close_without_prompt(self) -> None:
        """Close without autosaving or asking about unsaved work."""
        self._is_close_confirmed = True
        self.close()

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        """Focus the window if the focused widget is hidden or disabled.

        Qt would otherwise focus a button, which would consume the Space shortcut.
        """
        focused_widget = self.focusWidget()
        if focused_widget is None or (focused_widget.isVisible() and focused_widget.isEnabled()):
            return super().focusNextPrevChild(is_forward)
        self.setFocus()
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.schedule_update()

    def moveEvent(self, event: QMoveEvent) -> None:
        self.presentation.update_privacy()

    def changeEvent(self, event: QEvent) -> None:
        """Handle activation and full-screen changes, including those by the window manager."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.documents.monitor.schedule_check()  # network drives send no notifications
        if event.type() == QEvent.Type.WindowStateChange:
            self.presentation.handle_state_change(event.spontaneous())
            self.appearance.schedule_update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if _accept_as_copy(event):
            self.importer.open_content(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_pending_input(self.session)
        if not (
            self._is_close_confirmed
            or self.documents.prepare_to_quit(self.close, self.close_without_prompt)
        ):
            event.ignore()
            return
        self._is_close_confirmed = True
        self.presentation.close()
        self.documents.monitor.close()
        self.recovery.close()
        self.session.close()
        stop_tasks(self)
        for dialog in self.dialogs.values():
            dialog.close()

    def _build_ui(self) -> None:
        """Build the menus and widgets from the session, at startup and after a language change."""
        QApplication.removeTranslator(self._qt_translator)
        translations_directory = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if get_language() != "en" and self._qt_translator.load(
            f"qtbase_{get_language()}", translations_directory
        ):
            QApplication.installTranslator(self._qt_translator)
        actions = WindowActions(
            get_panel_grid=lambda: self.central_widget.panel_grid,
            show_dialog=self.show_dialog,
            set_language=self.set_language,
            edit_title=lambda: self.central_widget.banner.edit_title(),
            toggle_controls=lambda: self.central_widget.toggle_controls(),
            handle_escape=self.handle_escape,
            close_window=self.close,
        )
        self.menu_bar = MenuBar(
            self, build_menus(self._services, actions), partial(commit_pending_input, self.session)
        )
        self.setMenuBar(self.menu_bar)
        self.menu_bar.menus["recent"].aboutToShow.connect(self._populate_recent_menu)
        self.central_widget = CentralWidget(
            self.session,
            self.style_provider,
            self.task_manager,
            self.preferences,
            self.menu_bar.callbacks,
            self.menu_bar.menus,
            self.importer.can_choose_columns,
            RecoveryBanner(
                self.session,
                self.style_provider,
                self.recovery,
                self.documents.open_offer,
                self.documents.discard_offer,
            ),
            self.tools,
        )
        self.setCentralWidget(self.central_widget)
        self._sync_presentation_mode()
        self._update_title_and_menus()

    def _rebuild_ui(self) -> None:
        for action in self.actions():
            self.removeAction(action)
        for name in list(self.dialogs):
            self._discard_dialog(name)
        stop_tasks(self.central_widget)
        self.central_widget.hide()
        self._build_ui()
        self.blank_overlay.refresh()
        self.presentation.arrange_windows()

    def _discard_dialog(self, name: str) -> None:
        if (dialog := self.dialogs.pop(name, None)) is not None:
            dialog.close()
            dialog.deleteLater()

    @Slot()
    def _sync_presentation_mode(self) -> None:
        self._discard_dialog("scene")  # it shows the speaker notes
        self.documents.monitor.schedule_check()
        self.menu_bar.refresh()
        self.menu_bar.setVisible(not self.session.is_presenting)
        self.central_widget.set_presenting(self.session.is_presenting)

    @Slot()
    def _update_title_and_menus(self) -> None:
        state = self.session.state
        modified_marker = " •" * state.document.is_modified(state.workspace.committed_lesson)
        self.setWindowTitle(f"{state.title.replace('[*]', '')}{modified_marker} – GD Visualizer")
        self.menu_bar.refresh()

    @Slot()
    def _populate_recent_menu(self) -> None:
        menu = self.menu_bar.menus["recent"]
        menu.clear()
        for path in self.preferences.recent_paths:
            menu.addAction(path.name.replace("&", "&&"), partial(self.importer.open_file, path))

    def _get_render_options(self) -> RenderOptions:
        return RenderOptions(theme=self.appearance.theme)


def _accept_as_copy(event: QDropEvent) -> bool:
    """Return whether `event` was accepted. After a MoveAction the source deletes the file."""
    has_content = event.mimeData().hasUrls() or event.mimeData().hasText()
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(has_content and event.dropAction() == Qt.DropAction.CopyAction)
    return event.isAccepted()
