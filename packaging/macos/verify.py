"""Copies the app out of the .dmg and smoke-tests it."""

import tempfile
from pathlib import Path

from smoke.runner import check_app, create_output_directory
from tools.product import NAME, TITLE
from tools.provision import run_command

from macos.installer import get_installer_path


def verify_on_host():
    with tempfile.TemporaryDirectory() as directory:
        mount_point, app_bundle = Path(directory, "disk"), Path(directory, f"{TITLE}.app")
        run_command(
            "hdiutil", "attach", "-nobrowse", "-mountpoint", mount_point, get_installer_path()
        )
        try:
            run_command("ditto", mount_point / app_bundle.name, app_bundle)
        finally:
            run_command("hdiutil", "detach", mount_point)
        command = [app_bundle / "Contents/MacOS" / NAME]
        check_app(command, command, create_output_directory("macos"))
