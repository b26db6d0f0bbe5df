"""Whether a window can be opened, decided without loading Qt."""

import os
import sys

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def require_display() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, DISPLAY_VARIABLES)):
        raise InputError(
            _("There is no display to open the window on; fit, mle and export need none.")
        )
