"""Packages the frozen app as a .deb."""

import shutil
import sys
from pathlib import Path

from tools.product import (
    DIST_DIRECTORY,
    ICON_DIRECTORY,
    NAME,
    RUNTIME_DIRECTORY_NAME,
    SUMMARY,
    VERSION,
    check_size,
    read_notices,
)
from tools.provision import PACKAGING_DIRECTORY, ROOT, capture_output, ensure_programs, run_command

MAX_SIZE_MIB = 58


def ensure_build_tools():
    ensure_programs({"dpkg-shlibdeps": "dpkg-dev", "objdump": "binutils"})


def add_python_libraries(binaries):
    """Return PyInstaller's `binaries` plus the libraries that Python's own modules link to.

    A conda-forge Python has its own libexpat, newer than the system's. PyInstaller resolves that
    name to the system's copy first, through fontconfig, and then excludes it.
    """
    from PyInstaller.depend.bindepend import get_imports

    prefix = Path(sys.base_prefix).resolve()
    python_libraries = {
        name: (name, path, "BINARY")
        for destination, source, _kind in binaries
        if "lib-dynload" in destination and prefix != Path("/usr")
        for name, path in get_imports(source)
        if path and Path(path).resolve().is_relative_to(prefix)
    }
    return [
        *(entry for entry in binaries if entry[0] not in python_libraries),
        *python_libraries.values(),
    ]


def get_installer_path():
    return DIST_DIRECTORY / f"{NAME}_{VERSION}_{_get_architecture()}.deb"


def build_installer(frozen_directory):
    """Build the .deb from PyInstaller's output in `frozen_directory`."""
    package_root = frozen_directory / "package-root"
    app_directory = shutil.copytree(
        frozen_directory / NAME, package_root / "usr/lib" / NAME, symlinks=True
    )
    # A Python built from source contains debug symbols. Binaries from wheels are not modified.
    python_binaries = [
        *app_directory.glob("*/libpython*"),
        *app_directory.glob("*/**/lib-dynload/*.so"),
    ]
    if python_binaries:
        run_command("strip", "--strip-unneeded", *python_binaries)
    _create_parents(package_root / "usr/bin" / NAME).symlink_to(f"../lib/{NAME}/{NAME}")
    share_directory = package_root / "usr/share"
    sources_by_destination = {
        f"applications/{NAME}.desktop": PACKAGING_DIRECTORY / "linux" / f"{NAME}.desktop",
        f"mime/packages/{NAME}.xml": PACKAGING_DIRECTORY / "linux" / "lesson-type.xml",
        f"icons/hicolor/scalable/apps/{NAME}.svg": ROOT / "resources/icons/app.svg",
        **{
            f"icons/hicolor/{path.stem}x{path.stem}/apps/{NAME}.png": path
            for path in ICON_DIRECTORY.glob("*.png")
        },
    }
    for name, source in sources_by_destination.items():
        shutil.copyfile(source, _create_parents(share_directory / name))
    _create_parents(share_directory / "doc" / NAME / "copyright").write_text(
        read_notices(), encoding="utf-8"
    )

    # dpkg-shlibdeps identifies the package root by its DEBIAN directory.
    control_file = _create_parents(package_root / "DEBIAN/control")
    fields = {
        "Package": NAME,
        "Version": VERSION,
        "Architecture": _get_architecture(),
        "Maintainer": "GD Visualizer maintainers <maintainers@gd-visualizer.invalid>",
        "Installed-Size": capture_output("du", "-sk", "--apparent-size", package_root).split()[0],
        "Depends": _find_dependencies(app_directory, frozen_directory),
        "Recommends": "hicolor-icon-theme, shared-mime-info",
        "Suggests": "ibus-hangul",
        "Section": "education",
        "Priority": "optional",
        "Description": f"{SUMMARY}\n A desktop app for teaching gradient descent and maximum"
        " likelihood,\n in English and Korean.",
    }
    control_file.write_text("".join(f"{name}: {value}\n" for name, value in fields.items()))
    run_command("chmod", "-R", "u=rwX,go=rX", package_root)  # independent of the umask
    run_command(
        "dpkg-deb", "--root-owner-group", "-Zxz", "--build", package_root, get_installer_path()
    )
    check_size(get_installer_path(), MAX_SIZE_MIB)


def _find_dependencies(app_directory, working_directory):
    """Return the Depends field, derived from the libraries that the binaries link to."""
    _create_parents(working_directory / "debian/control").touch()  # required by dpkg-shlibdeps
    libraries = [path for path in app_directory.rglob("*.so*") if not path.is_symlink()]
    output = capture_output(
        *("dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info"),
        *(f"-l{app_directory / RUNTIME_DIRECTORY_NAME}", app_directory / NAME, *libraries),
        cwd=working_directory,
    )
    return output.strip().removeprefix("shlibs:Depends=")


def _get_architecture():
    return capture_output("dpkg", "--print-architecture").strip()


def _create_parents(path):
    """Create the parent directories of `path`, and return `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
