"""Selects the Python that PyInstaller freezes, which must have a shared libpython."""

import os
import shutil
import subprocess
import sys

from tools.product import BUILD_DIRECTORY
from tools.provision import create_conda_environment

VERSIONS = ("3.15", "3.14")  # in order of preference
FETCHED_PREFIX = BUILD_DIRECTORY / "python"

# Tests for the file, since Py_ENABLE_SHARED is wrong in both directions on conda-forge's builds.
_PROBE_SCRIPT = """
import pathlib, sys, sysconfig
version = sysconfig.get_python_version()
directories = [sysconfig.get_config_var("LIBDIR") or "", sys.base_prefix + "/lib"]
libraries = [pathlib.Path(directory, f"libpython{version}.so.1.0") for directory in directories]
if sys.platform != "linux" or any(library.exists() for library in libraries):
    print(version)
"""


def find_or_fetch_python():
    """Return the preferred installed interpreter, or fetch 3.14 if none can be frozen."""
    fetched_python = FETCHED_PREFIX / "bin" / "python"
    installed = [
        shutil.which(f"python{version}", path=directory)
        for version in VERSIONS
        for directory in os.get_exec_path()
    ]
    if python := select_python([sys.executable, *filter(None, installed), fetched_python]):
        return python
    packages = (f"python={VERSIONS[-1]}.*=*_cp314", "libpython")
    create_conda_environment(FETCHED_PREFIX, "a Python with a shared library", *packages)
    return fetched_python


def select_python(candidates):
    """Return the first of `candidates` with the newest version that can be frozen, or None."""
    versions = {python: get_freezable_version(python) for python in candidates}
    matches = (python for version in VERSIONS for python in versions if versions[python] == version)
    return next(matches, None)


def get_freezable_version(python):
    """Return the version of `python` as "3.14", or "" if it fails or has no shared library."""
    if not shutil.which(python):
        return ""
    return subprocess.run(
        [python, "-c", _PROBE_SCRIPT], capture_output=True, text=True
    ).stdout.strip()
