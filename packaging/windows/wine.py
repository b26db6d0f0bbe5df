"""A Wine prefix and a Windows Python under build/, for building and testing on Linux."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

from tools.product import BUILD_DIRECTORY
from tools.provision import (
    capture_output,
    create_conda_environment,
    ensure_programs,
    install_packages,
    run_command,
)
from tools.virtual_display import start_x11_display

PYTHON_VERSION = "3.14.6"
ICU_VERSION = 78
PYTHON_DIRECTORY = BUILD_DIRECTORY / f"windows-python-{PYTHON_VERSION}"
WINE_PREFIX = BUILD_DIRECTORY / f"wine-{PYTHON_VERSION}"
SYSTEM_DIRECTORY = WINE_PREFIX / "drive_c/windows/system32"
# Disables the Mono and Gecko download prompts, Linux menu entries and the blocking crash debugger.
# numpy aborts on Wine's own C runtime, so Microsoft's takes precedence.
DLL_OVERRIDES = "mscoree,mshtml=;winemenubuilder.exe=d;winedbg.exe=d;ucrtbase,mscms=n,b"


class Wine(ExitStack):
    """A context manager that stops its X server and all processes in the prefix on exit."""

    def __enter__(self):
        if not shutil.which("wine"):
            install_packages(["wine", "wine64"])
        if not (PYTHON_DIRECTORY / "python.exe").exists():
            _fetch_python()
        self.environment = os.environ | {
            "DISPLAY": self.enter_context(start_x11_display()),
            "GD_VISUALIZER_UNDER_WINE": "1",
            "LC_ALL": "C.UTF-8",  # otherwise Wine corrupts Hangul in paths
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": DLL_OVERRIDES,
            "WINEPREFIX": str(WINE_PREFIX),
        }
        self.callback(subprocess.run, ["wineserver", "--kill"], env=self.environment)
        try:
            if not WINE_PREFIX.exists():
                self._create_prefix()
        except BaseException:
            self.close()
            shutil.rmtree(WINE_PREFIX, ignore_errors=True)
            raise
        return self

    @staticmethod
    def convert_path(path):
        """Return the Windows path of the absolute Linux `path`."""
        return "Z:" + str(path).replace("/", "\\")

    def install_requirements(self, native_python, requirements_file):
        """Install the Windows wheels in `requirements_file`, using the pip of `native_python`."""
        site_packages = PYTHON_DIRECTORY / "Lib" / "site-packages"
        stamp_file = site_packages / requirements_file.name
        if stamp_file.exists() and stamp_file.read_bytes() == requirements_file.read_bytes():
            return
        shutil.rmtree(site_packages, ignore_errors=True)
        run_command(
            *(native_python, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"),
            *("--platform", "win_amd64", "--python-version", PYTHON_VERSION),
            *("--only-binary", ":all:", "--target", site_packages),
            *("--requirement", requirements_file),
        )
        shutil.copy(requirements_file, stamp_file)

    def run_python(self, *arguments):
        dll_directories = (PYTHON_DIRECTORY, PYTHON_DIRECTORY / "Library" / "bin")
        # Windows Python cannot start with a Linux file as a standard stream; pipes work.
        process = subprocess.run(
            ["wine", PYTHON_DIRECTORY / "python.exe", *arguments],
            env=self.environment | {"WINEPATH": ";".join(map(self.convert_path, dll_directories))},
            input=b"",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        print(process.stdout.decode(errors="replace"), end="", flush=True)
        if process.returncode:
            sys.exit(f"Python under Wine failed with status {process.returncode}.")

    def _create_prefix(self):
        run_command("wine", "winecfg", "-v", "win10", env=self.environment)
        run_command("wineserver", "--wait", env=self.environment)
        (SYSTEM_DIRECTORY / "ucrtbase.dll").unlink()
        shutil.copy(PYTHON_DIRECTORY / "ucrtbase.dll", SYSTEM_DIRECTORY)
        _add_missing_libraries()


def _add_missing_libraries():
    """Add the Windows 10 system DLLs that Wine 8 lacks to the prefix. They are never shipped."""
    ensure_programs({"ld": "binutils", "objdump": "binutils"})
    if not (SYSTEM_DIRECTORY / "bcryptprimitives.dll").exists():  # imported by python-calamine
        _link_forwarder("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})

    # Qt imports the system's ICU, whose exports have no version suffix.
    icu_prefix, icu_name = BUILD_DIRECTORY / "windows-icu", f"icuuc{ICU_VERSION}"
    shutil.rmtree(icu_prefix, ignore_errors=True)
    packages = ("--platform", "win-64", "--no-deps", f"icu={ICU_VERSION}")
    create_conda_environment(icu_prefix, "ICU for Windows", *packages)
    for name in (icu_name, f"icudt{ICU_VERSION}"):
        shutil.copy(icu_prefix / f"Library/bin/{name}.dll", SYSTEM_DIRECTORY)
    headers = capture_output("objdump", "-p", SYSTEM_DIRECTORY / f"{icu_name}.dll")
    symbols = re.findall(rf"\b((?:ucnv|UCNV)_\w+)_{ICU_VERSION}\b", headers)
    _link_forwarder("icuuc", {name: f"{icu_name}.{name}_{ICU_VERSION}" for name in symbols})

    # Wine aborts in WcsCreateIccProfile. IsDebuggerPresent returns 0, which Qt reads as failure.
    color_functions = (
        *("CloseColorProfile", "GetColorProfileFromHandle"),
        *("OpenColorProfileW", "WcsCreateIccProfile"),
    )
    _link_forwarder("mscms", dict.fromkeys(color_functions, "kernel32.IsDebuggerPresent"))


def _link_forwarder(library_name, targets_by_export):
    """Link a system DLL with no code, whose exports forward to "library.function" targets."""
    definition_file = WINE_PREFIX / f"{library_name}.def"
    lines = (f"{export} = {target}\n" for export, target in targets_by_export.items())
    definition_file.write_text("EXPORTS\n" + "".join(lines))
    library = SYSTEM_DIRECTORY / f"{library_name}.dll"
    library.unlink(missing_ok=True)
    run_command("ld", "-m", "i386pep", "--shared", "--entry", "0", definition_file, "-o", library)


def _fetch_python():
    package = f"python={PYTHON_VERSION}=*_cp314"
    create_conda_environment(PYTHON_DIRECTORY, "a Windows Python", "--platform", "win-64", package)
    for directory_name in ("lib", "bin"):  # Windows paths ignore case, so "lib" would shadow "Lib"
        shutil.rmtree(PYTHON_DIRECTORY / directory_name, ignore_errors=True)
    # Importing _wmi aborts Wine, and `platform` has a fallback.
    (PYTHON_DIRECTORY / "DLLs" / "_wmi.pyd").unlink()
