"""Builds this platform's installers into dist/."""

import argparse
import shutil
import sys
from functools import partial

import linux.installer
import macos.installer
import windows.installer
from tools.interpreter import find_or_fetch_python
from tools.product import BUILD_DIRECTORY, DIST_DIRECTORY
from tools.provision import (
    PACKAGING_DIRECTORY,
    REQUIREMENTS_FILE,
    ensure_qt_libraries,
    ensure_venv,
    run_command,
)
from windows.wine import Wine


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wine", action="store_true", help="build for Windows, on Linux")
    arguments = parser.parse_args()
    if arguments.wine and sys.platform != "linux":
        parser.error(f"--wine requires Linux; sys.platform is {sys.platform}")

    ensure_qt_libraries()
    pip_arguments = ("--no-deps", "--requirement", REQUIREMENTS_FILE)
    python = ensure_venv(
        BUILD_DIRECTORY / "venv", [REQUIREMENTS_FILE], pip_arguments, find_or_fetch_python()
    )
    run_python = partial(run_command, python)
    run_python("-m", "tools.icons", cwd=PACKAGING_DIRECTORY)
    DIST_DIRECTORY.mkdir(exist_ok=True)
    if arguments.wine:
        with Wine() as wine:
            wine.install_requirements(python, REQUIREMENTS_FILE)
            frozen_directory = freeze_app("windows", wine.run_python, wine.convert_path)
        windows.installer.build_installer(frozen_directory)
    elif sys.platform == "win32":
        windows.installer.build_installer(freeze_app("windows", run_python))
    elif sys.platform == "darwin":
        macos.installer.build_installer(freeze_app("macos", run_python))
    else:
        linux.installer.ensure_build_tools()
        linux.installer.build_installer(freeze_app("debian", run_python))


def freeze_app(target_name, run_python, convert_path=str):
    """Run PyInstaller through `run_python`, and return its output directory.

    `convert_path` maps a host path to the path that the interpreter uses.
    """
    frozen_directory = BUILD_DIRECTORY / target_name
    shutil.rmtree(frozen_directory, ignore_errors=True)
    run_python(
        *("-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"),
        *("--workpath", convert_path(frozen_directory / "work")),
        *("--distpath", convert_path(frozen_directory)),
        convert_path(PACKAGING_DIRECTORY / "gd-visualizer.spec"),
    )
    return frozen_directory


if __name__ == "__main__":
    main()
