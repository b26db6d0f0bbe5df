"""The main window's content, laid out for editing or for presentation mode."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QSizePolicy, QVBoxLayout, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.model.scene import Scene
from gd_visualizer.state.preferences import Preferences
from gd_visualizer.state.presenter_tools import PresenterTools
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.task_manager import TaskManager
from gd_visualizer.views.dashboard.panel_grid import PanelGrid
from gd_visualizer.views.sidebar.sidebar import Sidebar
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import create_button, create_separator
from gd_visualizer.views.window.lesson_banner import LessonBanner
from gd_visualizer.views.window.playback_bar import PlaybackBar
from gd_visualizer.views.window.presenting.overlays import AnnotationOverlay
from gd_visualizer.views.window.presenting.tool_buttons import ToolButtons
from gd_visualizer.views.window.recovery_banner import RecoveryBanner
from gd_visualizer.views.window.scene_strip import SceneStrip
from gd_visualizer.views.window.status_line import StatusLine
from gd_visualizer.views.window.top_bar import TopBar


class CentralWidget(QFrame):
    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        task_manager: TaskManager,
        preferences: Preferences,
        callbacks: Mapping[str, Callable[[], object]],
        menus: Mapping[str, QMenu],
        can_choose_columns: Callable[[Scene], bool],
        recovery_banner: RecoveryBanner,
        tools: PresenterTools,
    ) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        # A click on any control takes focus from text fields, so that Space toggles playback.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._session, self._style_provider = session, style_provider
        self.recovery_banner = recovery_banner
        self.strip = SceneStrip(session, style_provider, callbacks, menus["scene"])
        self.top_bar = TopBar(session, style_provider, callbacks, menus["lessons"])
        self.banner = LessonBanner(session, style_provider, preferences, callbacks)
        self.sidebar = Sidebar(session, style_provider, callbacks, can_choose_columns)
        self.panel_grid = PanelGrid(session, style_provider)
        self.playback_bar = PlaybackBar(session, style_provider)
        self.status = StatusLine(session, style_provider, task_manager, tools)
        self.tool_buttons = ToolButtons(tools, style_provider, callbacks)
        self.playback_bar.row_layout.addWidget(self.tool_buttons)
        self._controls_button = create_button(
            _("Controls"), _("Show or hide the settings (C)"), callbacks["controls"]
        )
        self.playback_bar.row_layout.addWidget(self._controls_button)

        footer = QFrame()
        footer.setObjectName("bar")
        self._footer_layout = QVBoxLayout(footer)
        self._footer_layout.addWidget(self.playback_bar)
        self._footer_layout.addWidget(self.status)
        dashboard_layout = QHBoxLayout()
        dashboard_layout.addWidget(self.sidebar)
        dashboard_layout.addWidget(self.panel_grid, 1)
        editor_layout = QVBoxLayout()
        editor_layout.addWidget(self.banner)
        editor_layout.addLayout(dashboard_layout, 1)
        body = QWidget()
        body_layout = QHBoxLayout(body)
        body_layout.setContentsMargins(0, 0, 0, 0)
        body_layout.setSpacing(0)
        body_layout.addWidget(self.strip)
        body_layout.addLayout(editor_layout, 1)
        self.annotation_overlay = AnnotationOverlay(body, tools, style_provider)
        root_layout = QVBoxLayout(self)
        root_layout.setContentsMargins(0, 0, 0, 0)
        root_layout.setSpacing(0)
        for widget in (self.top_bar, create_separator(), recovery_banner):
            root_layout.addWidget(widget)
        root_layout.addWidget(body, 1)
        root_layout.addWidget(create_separator())
        root_layout.addWidget(footer)
        session.scene_committed.connect(self._update_strip_visibility)
        style_provider.changed.connect(self._apply_style)
        self._apply_style()

    def set_presenting(self, is_presenting: bool) -> None:
        self.top_bar.setVisible(not is_presenting)
        self.sidebar.setVisible(not is_presenting)
        self._controls_button.setVisible(is_presenting)
        self.tool_buttons.setVisible(is_presenting)
        self.banner.refresh()
        self.recovery_banner.refresh()
        self._update_strip_visibility()
        self.panel_grid.setFocus()

    def toggle_controls(self) -> None:
        self.sidebar.setVisible(self.sidebar.isHidden())
        self._update_strip_visibility()

    @Slot()
    def _update_strip_visibility(self) -> None:
        slides = self._session.workspace.lesson.slides
        is_editing = not (self._session.is_presenting or self.sidebar.isHidden())
        self.strip.setVisible(is_editing and (len(slides) > 1 or bool(slides[0].caption)))

    @Slot()
    def _apply_style(self) -> None:
        metrics = self._style_provider.metrics
        self._footer_layout.setContentsMargins(
            metrics.to_pixels(0.9),
            metrics.to_pixels(0.5),
            metrics.to_pixels(0.8),
            metrics.to_pixels(0.2),
        )
        self._footer_layout.setSpacing(metrics.to_pixels(0.2))
