"""Packages the frozen app as a setup program and a portable zip."""

import os
import shutil
import sys

from tools.product import (
    DIST_DIRECTORY,
    ICON_DIRECTORY,
    NAME,
    RUNTIME_DIRECTORY_NAME,
    TITLE,
    VERSION,
    check_size,
    read_notices,
)
from tools.provision import PACKAGING_DIRECTORY, ensure_programs, run_command

MAX_SIZE_MIB = 45


def get_installer_path():
    return DIST_DIRECTORY / f"{NAME}-{VERSION}-windows-setup.exe"


def get_portable_zip_path():
    return DIST_DIRECTORY / f"{NAME}-{VERSION}-windows-portable.zip"


def build_installer(frozen_directory):
    """Build the setup program and the zip from PyInstaller's output in `frozen_directory`."""
    app_directory = frozen_directory / NAME
    (app_directory / "third-party-notices.txt").write_text(
        read_notices(), encoding="utf-8", newline="\r\n"
    )
    shutil.make_archive(str(get_portable_zip_path().with_suffix("")), "zip", frozen_directory, NAME)
    check_size(get_portable_zip_path())
    definitions = {
        "VERSION": VERSION,
        "RUNTIME_DIRECTORY_NAME": RUNTIME_DIRECTORY_NAME,
        "APP_DIRECTORY": app_directory,
        "SIZE_KIB": sum(path.stat().st_size for path in app_directory.rglob("*")) // 1024,
        "ICON_FILE": ICON_DIRECTORY / "app.ico",
        "OUTPUT_FILE": get_installer_path(),
    }
    options = (f"-D{name}={value}" for name, value in definitions.items())
    script_path = PACKAGING_DIRECTORY / "windows" / "setup.nsi"
    run_command(_find_makensis(), "-V2", "-WX", "-INPUTCHARSET", "UTF8", *options, script_path)
    check_size(get_installer_path(), MAX_SIZE_MIB)


def make_version_info(executable_name):
    """Return the VERSIONINFO resource that Explorer shows. Requires PyInstaller on Windows."""
    from PyInstaller.utils.win32 import versioninfo

    version_numbers = (*map(int, VERSION.split(".")), 0)
    strings = {
        "ProductName": TITLE,
        "FileDescription": TITLE,
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "OriginalFilename": f"{executable_name}.exe",
    }
    table = versioninfo.StringTable(
        "040904B0", [versioninfo.StringStruct(*pair) for pair in strings.items()]
    )
    english_unicode = versioninfo.VarStruct("Translation", [0x0409, 0x04B0])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(filevers=version_numbers, prodvers=version_numbers),
        [versioninfo.StringFileInfo([table]), versioninfo.VarFileInfo([english_unicode])],
    )


def _find_makensis():
    if sys.platform == "linux":
        ensure_programs({"makensis": "nsis"})
    # The NSIS installer does not add its directory to PATH.
    default_directory = os.environ.get("PROGRAMFILES(X86)", "") + r"\NSIS"
    executable = shutil.which("makensis") or shutil.which("makensis", path=default_directory)
    return executable or sys.exit(
        "makensis was not found. Install NSIS 3: winget install NSIS.NSIS"
    )
