"""Installs the system packages and virtual environments that the packaging scripts require.

dev.py imports this module before it checks the Python version, so it must parse on Python 3.8.
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

PACKAGING_DIRECTORY = Path(__file__).resolve().parents[1]
ROOT = PACKAGING_DIRECTORY.parent
REQUIREMENTS_FILE = PACKAGING_DIRECTORY / "requirements.txt"

# Detected by soname rather than by package, since releases rename packages (libglib2.0-0t64).
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}


def run_command(*command, **options):
    """Run `command` with inherited streams, and exit if its status is nonzero."""
    status = subprocess.run([str(part) for part in command], **options).returncode
    if status:
        sys.exit(f"Failed with status {status}: {' '.join(map(str, command))}")


def capture_output(*command, **options):
    """Return the standard output of `command`; raise CalledProcessError if it fails."""
    arguments = [str(part) for part in command]
    return subprocess.check_output(arguments, encoding="utf-8", errors="replace", **options)


def make_root_command(*command):
    return [*([] if os.geteuid() == 0 else ["sudo"]), *map(str, command)]


def make_apt_command(*arguments):
    # Another process, such as unattended-upgrades, may hold the dpkg lock.
    timeout_options = ("-o", "DPkg::Lock::Timeout=300", "-o", "Acquire::Retries=3")
    base_command = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-y", "-qq")
    return make_root_command(*base_command, *timeout_options, "--no-install-recommends", *arguments)


def install_packages(packages):
    if not packages:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get") or not shutil.which(make_root_command("env")[0]):
        print(f"Cannot run apt-get to install these missing Debian packages: {names}", flush=True)
        return
    print(f"Installing system packages: {names}", flush=True)
    subprocess.run(make_apt_command("update"))  # unchecked: an unrelated source may fail
    run_command(*make_apt_command("install", *packages))


def ensure_programs(packages_by_program):
    """Install the Debian package of each program that is not on PATH."""
    missing = {name for program, name in packages_by_program.items() if not shutil.which(program)}
    install_packages(sorted(missing))


def ensure_qt_libraries():
    if sys.platform != "linux":
        return
    missing = [package for soname, package in QT_LIBRARIES.items() if not _can_load(soname)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing.append("fonts-dejavu-core")  # fontconfig warns when it finds no font at all
    install_packages(missing)


def get_venv_executable(venv_directory, name):
    return venv_directory / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")


def ensure_venv(venv_directory, input_files, pip_arguments, base_python=sys.executable):
    """Return the interpreter of a virtual environment with `pip_arguments` installed.

    The environment is rebuilt when `input_files`, its path or the version of `base_python` changes.
    """
    python = get_venv_executable(venv_directory, "python")
    stamp_file = venv_directory / "installed-from"
    version = capture_output(base_python, "-c", "import sys; print(*sys.version_info[:2], sep='.')")
    inputs = [version.encode(), os.fsencode(venv_directory), *map(Path.read_bytes, input_files)]
    expected_hash = hashlib.sha256(b"".join(inputs)).hexdigest()
    if python.exists() and stamp_file.exists() and stamp_file.read_text() == expected_hash:
        return python
    if subprocess.run([base_python, "-c", "import ensurepip"], capture_output=True).returncode:
        install_packages([f"python{version.strip()}-venv"])  # Debian packages it separately
    print(f"Setting up {venv_directory}", flush=True)
    if python.exists() and Path(sys.prefix) == venv_directory:
        stamp_file.unlink(missing_ok=True)  # --clear would delete the running interpreter
    else:
        run_command(base_python, "-m", "venv", "--clear", venv_directory)
    run_command(
        python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *pip_arguments
    )
    stamp_file.write_text(expected_hash)
    return python


def create_conda_environment(prefix, purpose, *arguments):
    """Install the conda-forge packages in `arguments` under `prefix`; `purpose` is for errors."""
    if not shutil.which("micromamba"):
        sys.exit(f"micromamba must be on PATH, to fetch {purpose} from conda-forge.")
    run_command(
        *("micromamba", "create", "--quiet", "--yes", "--prefix", prefix),
        *("--override-channels", "--channel", "conda-forge", *arguments),
    )


def _can_load(soname):
    try:
        ctypes.CDLL(soname)
    except OSError:
        return False
    return True
