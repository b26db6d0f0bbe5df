"""Chooses the screens for a presentation, and moves a window to one."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

_BUILT_IN_SCREEN_PATTERN = re.compile(r"eDP|LVDS|DSI|Built-in|Color LCD|내장", re.IGNORECASE)


def list_screens() -> list[QScreen]:
    """Return the screens, the laptop's first. One that mirrors an earlier one is omitted."""
    screens: list[QScreen] = []
    # The sort is stable, and Qt lists the primary screen first.
    for screen in sorted(
        QGuiApplication.screens(), key=lambda s: not _BUILT_IN_SCREEN_PATTERN.match(s.name())
    ):
        if not any(screen.geometry().intersects(other.geometry()) for other in screens):
            screens.append(screen)
    return screens


def show_on_screen(
    window: QWidget, screen: QScreen, state: Qt.WindowState, geometry: QRect | None = None
) -> None:
    """Show `window` on `screen` in `state`. `geometry` is its rectangle in the normal state."""
    window.hide()  # window managers do not move a visible full-screen or maximized window
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.setScreen(screen)
    available_rect = screen.availableGeometry()
    if geometry is None or not available_rect.contains(geometry.center()):
        margin_x, margin_y = available_rect.width() // 16, available_rect.height() // 16
        geometry = available_rect.adjusted(margin_x, margin_y, -margin_x, -margin_y)
    window.setGeometry(geometry)
    window.setWindowState(state)
    window.show()
