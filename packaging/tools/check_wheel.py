"""Builds the wheel, installs it in a new environment, and runs its CLI and API from there."""

import shutil
import sys
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # packaging/, when run as a script

from smoke.runner import check_cli

from tools.provision import ROOT, ensure_qt_libraries, ensure_venv, get_venv_executable, run_command

DIRECTORIES_BY_PACKAGE = {"gd_visualizer": "gd_visualizer", "gd_visualizer_resources": "resources"}
API_CHECK = """
import json, subprocess, sys
import gd_visualizer as gdv

with open("points.csv", "w") as file:
    file.write("x,y\\n1,2.5\\n2,3.5\\n4,9\\n7,13\\n")
command = [sys.executable, "-m", "gd_visualizer", "fit", "points.csv", "--json"]
expected = json.loads(subprocess.check_output(command))
result = gdv.fit_regression([1, 2, 4, 7], [2.5, 3.5, 9, 13])
assert [*result.weights, result.bias] == [*expected["weights"], expected["bias"]], result
gdv.export_figure(result, "points.png")
"""


def main():
    ensure_qt_libraries()
    with tempfile.TemporaryDirectory() as temporary_directory:
        working_directory = Path(temporary_directory).resolve()
        source_directory, venv_directory = working_directory / "source", working_directory / "venv"
        copy_source(source_directory)
        python = ensure_venv(venv_directory, [], ["pip"])
        run_command(
            *(python, "-m", "pip", "wheel", "--quiet", "--no-deps"),
            *("--wheel-dir", working_directory, source_directory),
        )
        (wheel_path,) = working_directory.glob("*.whl")
        shutil.rmtree(source_directory)
        check_contents(wheel_path)
        run_command(python, "-m", "pip", "install", "--quiet", "--no-compile", wheel_path)

        with chdir(working_directory):
            check_cli([get_venv_executable(venv_directory, "gd-visualizer")], working_directory)
            run_command(python, "-c", API_CHECK)
        print(f"{wheel_path.name} works outside the checkout.")


def copy_source(destination):
    """Copy the build inputs, since an in-place build would include stale files from build/."""
    for name in DIRECTORIES_BY_PACKAGE.values():
        shutil.copytree(
            ROOT / name, destination / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, destination)


def check_contents(wheel_path):
    """Exit if the wheel lacks a module or resource, which would otherwise fail at first use."""
    with zipfile.ZipFile(wheel_path) as archive:
        actual_names = set(archive.namelist())
    expected_names = {
        f"{package}/{path.relative_to(ROOT / directory).as_posix()}"
        for package, directory in DIRECTORIES_BY_PACKAGE.items()
        for path in (ROOT / directory).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    if missing_names := sorted(expected_names - actual_names):
        raise SystemExit(f"{wheel_path.name} lacks {', '.join(missing_names)}")
    print(f"{wheel_path.name} contains all {len(expected_names)} modules and resources.")


if __name__ == "__main__":
    main()
