"""Installs, reinstalls, smoke-tests and purges the .deb."""

import os
import shutil
import tempfile
from pathlib import Path

from smoke.runner import check_app, create_output_directory, require, run_process
from tools.product import NAME, RUNTIME_DIRECTORY_NAME
from tools.provision import ensure_programs, make_apt_command, make_root_command, run_command
from tools.virtual_display import start_wayland_display, start_x11_display

from linux.installer import get_installer_path

EXPECTED_PATHS = (
    f"usr/bin/{NAME}",
    f"usr/lib/{NAME}/{RUNTIME_DIRECTORY_NAME}",
    f"usr/share/applications/{NAME}.desktop",
    f"usr/share/mime/packages/{NAME}.xml",
    f"usr/share/icons/hicolor/48x48/apps/{NAME}.png",
)


def verify_on_host():
    _verify_package(Path("/"), [], get_installer_path(), create_output_directory("debian"))


def verify_in_bare_root():
    """Verify the .deb in a minimal Debian root, which exposes undeclared dependencies."""
    require(os.geteuid() == 0, "--bare must be run as root.")
    ensure_programs({"debootstrap": "debootstrap"})
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory)
        root.chmod(0o755)
        # In a private mount namespace, no mount outlives the command that created it.
        unshare_command = ["unshare", "--fork", "--pid", "--kill-child", "--mount"]
        run_command(*unshare_command, "debootstrap", "--variant=minbase", "bookworm", root)
        installer_path = Path(shutil.copy(get_installer_path(), root / "tmp"))
        (output_directory := root / "tmp/smoke").mkdir()
        command_prefix = [*unshare_command, "--mount-proc", f"--root={root}"]
        try:
            _verify_package(root, command_prefix, installer_path, output_directory)
        finally:
            shutil.copytree(output_directory, create_output_directory("bare"), dirs_exist_ok=True)


def _verify_package(root, command_prefix, installer_path, output_directory):
    """Verify the .deb in the file system at `root`; `command_prefix` runs a command inside it."""

    def convert_path(path):
        return str("/" / path.relative_to(root))

    app_command = [*command_prefix, f"/usr/bin/{NAME}"]
    package_path = convert_path(installer_path)
    try:
        run_command(*command_prefix, *make_apt_command("install", "--reinstall", package_path))
        # The second installation tests an in-place upgrade.
        run_command(*command_prefix, *make_root_command("dpkg", "--install", package_path))
        installed_paths = _find_installed_paths(root)
        require(
            len(installed_paths) == len(EXPECTED_PATHS),
            f"Expected {EXPECTED_PATHS} after installation; found {installed_paths}",
        )
        with start_x11_display() as display:
            variables = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "LC_ALL": "C.UTF-8"}
            check_app(
                app_command, app_command, output_directory, os.environ | variables, convert_path
            )
        with tempfile.TemporaryDirectory(dir=root / "tmp") as directory:
            _verify_wayland(
                app_command, Path(directory), output_directory / "wayland", convert_path
            )
    finally:
        run_command(*command_prefix, *make_root_command("dpkg", "--purge", NAME))
    remaining_paths = _find_installed_paths(root)
    require(not remaining_paths, f"Paths remain after dpkg --purge: {remaining_paths}")


def _verify_wayland(app_command, runtime_directory, output_directory, convert_path):
    """Run the smoke test with only WAYLAND_DISPLAY set, then start the app with no compositor."""
    output_directory.mkdir()
    with start_wayland_display(runtime_directory) as socket_name:
        environment = {
            "PATH": os.environ["PATH"],
            "LC_ALL": "C.UTF-8",
            "WAYLAND_DISPLAY": socket_name,
            "XDG_RUNTIME_DIR": convert_path(runtime_directory),
        }
        check_app(app_command, app_command, output_directory, environment, convert_path)
    process = run_process(app_command, environment)
    require(
        process.returncode == 2 and f"WAYLAND_DISPLAY={socket_name}" in process.stderr,
        f"Expected status 2 without a compositor; got {process.returncode}:\n{process.stderr}",
    )


def _find_installed_paths(root):
    return [path for path in EXPECTED_PATHS if os.path.lexists(root / path)]
