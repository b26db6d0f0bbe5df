"""The operations on the main window that commands can call."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_visualizer.views.dashboard.panel_grid import PanelGrid


@dataclass(frozen=True)
class WindowActions:
    """Callbacks rather than widget references, since a language change rebuilds the widgets."""

    get_panel_grid: Callable[[], PanelGrid]
    show_dialog: Callable[[str], object]
    set_language: Callable[[str], object]
    edit_title: Callable[[], object]
    toggle_controls: Callable[[], object]
    handle_escape: Callable[[], object]
    close_window: Callable[[], object]
