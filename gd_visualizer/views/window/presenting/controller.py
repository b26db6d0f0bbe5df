"""Starts and stops presenting, and keeps each window on its screen."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from gd_visualizer.state.navigation import Navigator
from gd_visualizer.state.presenter_tools import PresenterTools
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.background_task import stop_tasks
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.window.menu_bar import MenuBar
from gd_visualizer.views.window.presenting.screens import list_screens, show_on_screen

if TYPE_CHECKING:
    from gd_visualizer.views.window.presenting.presenter_window import PresenterWindow

_FULL_SCREEN = Qt.WindowState.WindowFullScreen
_SCREEN_DEBOUNCE_MS = 300  # connecting a projector changes the screens several times
_MOVE_TIMEOUT_MS = 700  # a window manager reports a move's intermediate states asynchronously


@dataclass(frozen=True)
class _Placement:
    screen: QScreen
    state: Qt.WindowState
    geometry: QRect


class PresentationController(QObject):
    """The session is presenting while the main window, the audience view, is full screen."""

    mode_changed = Signal()

    def __init__(
        self,
        window: QWidget,
        session: Session,
        style_provider: StyleProvider,
        get_menu_bar: Callable[[], MenuBar],
    ) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._style_provider, self._get_menu_bar = style_provider, get_menu_bar
        self.navigator, self.tools = Navigator(session, self), PresenterTools(session, self)
        self.presenter_window: PresenterWindow | None = None
        self._audience_screen: QScreen | None = None  # chosen by `swap_screens`
        self._editing_placement: _Placement | None = None  # set once the window has been moved
        self._is_moving = self._is_closed = False
        self._start_time = 0.0
        self._move_timer = QTimer(self, singleShot=True, interval=_MOVE_TIMEOUT_MS)
        self._move_timer.timeout.connect(self._sync_mode)
        self._arrange_timer = QTimer(self, singleShot=True, interval=_SCREEN_DEBOUNCE_MS)
        self._arrange_timer.timeout.connect(self.arrange_windows)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._watch_screen)
        application.screenRemoved.connect(self._handle_screen_change)
        for screen in application.screens():
            self._watch_screen(screen)

    @property
    def is_idle(self) -> bool:
        return self.navigator.is_idle and not self._arrange_timer.isActive()

    def start_presenting(self, from_first_slide: bool) -> None:
        """Do nothing while presenting, since a remote's start button repeats F5."""
        if self._session.is_presenting:
            return
        if from_first_slide and not self._session.workspace.lesson.is_single_view:
            self._session.select_slide(0)
        screen = self._choose_audience_screen()
        if screen is self._window.screen():
            self._window.setWindowState(self._window.windowState() | _FULL_SCREEN)
        else:
            self._move_audience_view(screen)
        self._sync_mode()

    def stop_presenting(self) -> None:
        self._window.setWindowState(self._window.windowState() & ~_FULL_SCREEN)
        self._sync_mode()

    def swap_screens(self) -> None:
        """Move the audience view to the next screen."""
        screens, screen = list_screens(), self._choose_audience_screen()
        self._audience_screen = screens[(screens.index(screen) + 1) % len(screens)]
        self.arrange_windows()

    def handle_state_change(self, is_spontaneous: bool) -> None:
        """Follow the window's full-screen state. `is_spontaneous` if the window manager set it."""
        if not (self._is_moving or (is_spontaneous and self._move_timer.isActive())):
            self._sync_mode()

    def is_own_window(self, window: QWidget) -> bool:
        return window is self._window or window is self.presenter_window

    @Slot()
    def arrange_windows(self) -> None:
        """Put the audience view on its screen, and a new presenter window on any other."""
        self._close_presenter_window()
        if self._is_closed or not self._session.is_presenting:
            return
        screens, audience_screen = list_screens(), self._choose_audience_screen()
        if not audience_screen.geometry().contains(self._window.geometry().center()):
            self._move_audience_view(audience_screen)
        if other_screens := [screen for screen in screens if screen is not audience_screen]:
            self._open_presenter_window(other_screens[0])
        self._get_menu_bar().refresh()

    def close(self) -> None:
        """Close the presenter window, and stop following the screens and the window's state."""
        self._is_closed = True
        self.navigator.cancel_requests()
        self._close_presenter_window()

    def _close_presenter_window(self) -> None:
        self._arrange_timer.stop()
        if (window := self.presenter_window) is not None:
            self.presenter_window = None
            was_active = window.isActiveWindow()
            window.hide()
            stop_tasks(window)
            window.deleteLater()
            if was_active:
                self._window.activateWindow()

    @Slot()
    def update_privacy(self) -> None:
        """Hide the notes while any part of the presenter window is on the audience's screen."""
        if (window := self.presenter_window) is not None:
            screen = QGuiApplication.screenAt(self._window.geometry().center())
            audience_rect = (screen or self._window.screen()).geometry()
            window.set_private(not audience_rect.intersects(window.geometry()))

    def _choose_audience_screen(self) -> QScreen:
        """Return the swapped screen, else the external one that has the window, else the first."""
        screens = list_screens()
        if self._audience_screen is not None and self._audience_screen in screens:
            return self._audience_screen
        external_screens = screens[1:] or screens
        return next(
            (s for s in external_screens if s is self._window.screen()), external_screens[0]
        )

    def _open_presenter_window(self, screen: QScreen) -> None:
        # Imported lazily to reduce startup time.
        from gd_visualizer.views.window.presenting.presenter_window import PresenterWindow

        menu_bar = self._get_menu_bar()
        window = self.presenter_window = PresenterWindow(
            self._session,
            self.navigator,
            self.tools,
            self._style_provider,
            menu_bar.callbacks | {"stop-presenting": self.stop_presenting},
            self._start_time,
        )
        window.addActions(list(menu_bar.actions_by_name.values()))
        window.close_requested.connect(self.stop_presenting)
        window.geometry_changed.connect(self.update_privacy)
        show_on_screen(window, screen, Qt.WindowState.WindowMaximized)
        window.setFocus()
        self.update_privacy()

    def _move_audience_view(self, screen: QScreen) -> None:
        window = self._window
        if self._editing_placement is None:
            state = window.windowState() & ~_FULL_SCREEN
            self._editing_placement = _Placement(window.screen(), state, window.normalGeometry())
        self._move_window(_Placement(screen, _FULL_SCREEN, screen.geometry()))

    def _move_window(self, placement: _Placement) -> None:
        self._is_moving = True
        show_on_screen(self._window, placement.screen, placement.state, placement.geometry)
        self._is_moving = False
        self._window.activateWindow()
        self._move_timer.start()

    @Slot()
    def _sync_mode(self) -> None:
        is_presenting = self._window.isFullScreen()
        if self._is_closed or is_presenting == self._session.is_presenting:
            return
        self._start_time = monotonic()
        self.navigator.cancel_requests()
        self.tools.reset_state()
        self._session.set_presenting(is_presenting)
        self.mode_changed.emit()
        self.arrange_windows()
        if not is_presenting and (placement := self._editing_placement) is not None:
            self._editing_placement = None
            screens = list_screens()
            screen = placement.screen if placement.screen in screens else screens[0]
            self._move_window(_Placement(screen, placement.state, placement.geometry))

    @Slot(QScreen)
    def _watch_screen(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._handle_screen_change)
        self._handle_screen_change()

    @Slot()
    def _handle_screen_change(self) -> None:
        """Close the presenter window at once, before the system moves it to another screen."""
        if self._session.is_presenting:
            self._close_presenter_window()
            self._arrange_timer.start()
            self._move_timer.start()
