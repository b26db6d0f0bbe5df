"""Installs, upgrades, smoke-tests and uninstalls the app, then checks the portable zip's CLI."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from smoke.runner import (
    check_app,
    check_cli,
    create_output_directory,
    require,
    run_checked,
    run_process,
)
from tools.product import NAME, RUNTIME_DIRECTORY_NAME, TITLE

from windows.installer import get_installer_path, get_portable_zip_path
from windows.wine import WINE_PREFIX, Wine

REGISTRY_KEYS = (
    r"HKCU\Software\Classes\.gdv",
    r"HKCU\Software\Classes\GDVisualizer.Lesson\shell\open\command",
    r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\GDVisualizer",
)


def verify_on_host():
    _verify_installers([], dict(os.environ), str, Path(os.environ["APPDATA"]))


def verify_under_wine():
    with Wine() as wine:
        _verify_minimum_version(wine)
        _verify_installers(
            ["wine"], wine.environment, wine.convert_path, WINE_PREFIX / "drive_c/users"
        )


def _verify_minimum_version(wine):
    """Check that the setup refuses Windows 10 version 1803, the last that Qt does not support."""
    key = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion"
    try:
        for name in ("CurrentBuild", "CurrentBuildNumber"):
            run_checked(
                ["wine", "reg", "add", key, "/v", name, "/d", "17134", "/f"], wine.environment
            )
        process = run_process(["wine", get_installer_path(), "/S"], wine.environment)
    finally:
        run_checked(["wine", "winecfg", "-v", "win10"], wine.environment)
    require(process.returncode == 2, f"Expected status 2 on build 17134; got {process.returncode}.")


def _verify_installers(command_prefix, environment, convert_path, profile_directory):
    """Verify the setup program and the zip; the Start Menu is under `profile_directory`."""

    def run_silently(executable, *options):
        # NSIS requires /D= last and unquoted, so a path with spaces is split into arguments.
        arguments = " ".join(options).split()
        command = [*command_prefix, executable, "/S", *arguments]
        subprocess.run(command, env=environment, timeout=600, check=True)

    def has_registry_key(key):
        return run_process([*command_prefix, "reg", "query", key], environment).returncode == 0

    def find_registrations():
        shortcuts = profile_directory.rglob(f"Start Menu/Programs/{TITLE}.lnk")
        return [*filter(has_registry_key, REGISTRY_KEYS), *shortcuts]

    output_directory = create_output_directory("windows")
    with tempfile.TemporaryDirectory() as temporary_directory:
        install_directory = Path(temporary_directory, "수업 자료", TITLE)
        run_silently(get_installer_path(), f"/D={convert_path(install_directory)}")
        registrations = find_registrations()
        require(
            len(registrations) == len(REGISTRY_KEYS) + 1,
            f"Expected {len(REGISTRY_KEYS)} registry keys and a shortcut; found {registrations}",
        )

        stale_file = install_directory / RUNTIME_DIRECTORY_NAME / "from-an-older-version.dll"
        user_file = install_directory / "내 수업.gdv"
        stale_file.touch()
        user_file.touch()
        run_silently(get_installer_path())  # without /D=, it must read the path from the registry
        require(
            user_file.exists() and not stale_file.exists(),
            f"Expected the upgrade to keep {user_file} and delete {stale_file}.",
        )

        try:
            gui_command = [*command_prefix, install_directory / f"{TITLE}.exe"]
            cli_command = [*command_prefix, install_directory / f"{NAME}.exe"]
            check_app(gui_command, cli_command, output_directory, environment, convert_path)
        finally:
            run_silently(install_directory / "uninstall.exe")
            _wait_for_uninstaller(install_directory / "uninstall.exe")
        remaining_items = [*find_registrations(), *install_directory.iterdir()]
        require(
            remaining_items == [user_file],
            f"Expected only {user_file} after uninstallation; found {remaining_items}",
        )

        shutil.unpack_archive(get_portable_zip_path(), install_directory)
        portable_command = [*command_prefix, install_directory / NAME / f"{NAME}.exe"]
        check_cli(portable_command, install_directory, environment, convert_path)


def _wait_for_uninstaller(uninstaller_path, timeout=120):
    """Wait up to `timeout` seconds until `uninstaller_path` is deleted.

    The uninstaller starts a temporary copy of itself and exits; the copy deletes it last.
    """
    deadline = time.monotonic() + timeout
    while uninstaller_path.exists() and time.monotonic() < deadline:
        time.sleep(0.2)
