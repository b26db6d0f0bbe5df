"""Runs development commands, after installing missing system packages and creating .venv.

python3 packaging/dev.py run [app arguments]       open the app
python3 packaging/dev.py test [pytest arguments]   run the tests; with no argument, on every core
python3 packaging/dev.py check                     check style, types and layers
python3 packaging/dev.py bench [arguments]         run the benchmarks
python3 packaging/dev.py translate                 update and compile the message catalogs
"""

import os
import subprocess
import sys

from tools.provision import (
    PACKAGING_DIRECTORY,
    REQUIREMENTS_FILE,
    ROOT,
    ensure_programs,
    ensure_qt_libraries,
    ensure_venv,
    get_venv_executable,
    run_command,
)

VENV_DIRECTORY = ROOT / ".venv"
# The Debian package of each program with which the tests open an exported lesson.
TEST_PROGRAMS = {"chromium": "chromium", "pdftotext": "poppler-utils"}
COMMANDS = {
    "run": [("gd-visualizer",)],
    "test": [("python", "-m", "pytest")],
    "check": [("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",)],
    "bench": [("python", "tests/benchmarks/run.py")],
}


def main(name="", *arguments):
    if sys.version_info < (3, 14):
        return f"GD Visualizer needs Python 3.15 (or 3.14); this is {sys.version.split()[0]}."
    if name not in (*COMMANDS, "translate") or (name in ("check", "translate") and arguments):
        print(__doc__)
        return 0 if name in ("-h", "--help") else 2
    ensure_qt_libraries()
    if name == "test":
        if sys.platform == "linux":
            ensure_programs(TEST_PROGRAMS)
        arguments = arguments or ("--numprocesses", "auto")
    project_file = ROOT / "pyproject.toml"
    pip_arguments = (
        *("--editable", ROOT, "--group", f"{project_file}:dev"),
        *("--constraint", REQUIREMENTS_FILE),
    )
    ensure_venv(VENV_DIRECTORY, [project_file, REQUIREMENTS_FILE], pip_arguments)
    if name == "translate":
        update_translations()
        return 0
    # The app's path arguments are relative to the caller's working directory.
    working_directory = None if name == "run" else ROOT
    statuses = [
        subprocess.run(
            [get_venv_executable(VENV_DIRECTORY, program), *options, *arguments],
            cwd=working_directory,
        ).returncode
        for program, *options in COMMANDS[name]
    ]
    return next(filter(None, statuses), 0)


def update_translations():
    """Extract, update and compile as pyproject.toml configures, then list untranslated messages."""
    (ROOT / "build").mkdir(exist_ok=True)  # for messages.pot
    options = {"cwd": ROOT, "env": {**os.environ, "PYTHONPATH": str(PACKAGING_DIRECTORY)}}
    pybabel, python = (get_venv_executable(VENV_DIRECTORY, name) for name in ("pybabel", "python"))
    # Exits at the first failure: a failed extraction leaves an empty template, and updating from
    # it would delete every translation.
    for subcommand in ("extract", "update", "compile"):
        run_command(pybabel, "--quiet", subcommand, **options)
    run_command(python, "-m", "tools.catalogs", **options)


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
