"""Product metadata and directories that all installers share."""

import runpy

from tools.provision import ROOT

TITLE, NAME = "GD Visualizer", "gd-visualizer"
SUMMARY = "Watch linear regression learn by gradient descent"
VERSION = runpy.run_path(str(ROOT / "gd_visualizer" / "__init__.py"))["__version__"]
# Not PyInstaller's usual "_internal": the uninstaller deletes it recursively, so it must be unique.
RUNTIME_DIRECTORY_NAME = "gd-runtime"

DIST_DIRECTORY = ROOT / "dist"
BUILD_DIRECTORY = ROOT / "build" / "installers"
ICON_DIRECTORY = BUILD_DIRECTORY / "icons"
LICENSE_DIRECTORY = ROOT / "resources" / "licences"


def read_notices():
    """Return all third-party license texts, concatenated."""
    return "\n\n".join(
        path.read_text(encoding="utf-8") for path in sorted(LICENSE_DIRECTORY.glob("*.txt"))
    )


def check_size(installer_path, max_size_mib=None):
    """Print the size of the file `installer_path`, and exit if it exceeds `max_size_mib`."""
    size_mib = installer_path.stat().st_size / 2**20
    print(f"{installer_path}: {size_mib:.1f} MiB", flush=True)
    if max_size_mib and size_mib > max_size_mib:
        raise SystemExit(
            f"{installer_path.name} is {size_mib:.1f} MiB; the limit is {max_size_mib} MiB."
        )
