"""The frozen app's entry point."""

import os
import sys

from gd_visualizer import cli

if __name__ == "__main__":
    if sys.platform == "linux" and os.environ.get("DISPLAY"):
        # XWayland first: native Wayland cannot position dialogs, and GNOME draws no title bar.
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb;wayland")
    if os.environ.get("GD_VISUALIZER_UNDER_WINE"):
        from PySide6.QtGui import QGuiApplication

        QGuiApplication.setDesktopSettingsAware(
            False
        )  # Wine 8 aborts when asked for its color scheme
    if output_directory := os.environ.get("GD_VISUALIZER_SMOKE_TEST"):
        from smoke import driver

        sys.exit(driver.main(output_directory))
    sys.exit(cli.main())
