"""Tests an installed app as a subprocess: first its CLI, then the smoke test of its GUI."""

import json
import os
import shutil
import subprocess

from tools.product import BUILD_DIRECTORY

from smoke.export_checks import LESSON_CHECKS
from smoke.sample_log import SAMPLE_LOG

PROCESS_TIMEOUT = 900  # seconds


def create_output_directory(name):
    """Return an empty directory for the results of the smoke test called `name`."""
    output_directory = BUILD_DIRECTORY / "smoke" / name
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir(parents=True)
    return output_directory


def require(condition, error_message):
    if not condition:
        raise SystemExit(error_message)


def run_process(command, environment):
    """Return the CompletedProcess of `command`. All streams are pipes, which Wine requires."""
    return subprocess.run(
        [str(part) for part in command],
        env=environment,
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=PROCESS_TIMEOUT,
    )


def run_checked(command, environment):
    """Return the standard output of `command`, or exit if its status is nonzero."""
    process = run_process(command, environment)
    require(
        process.returncode == 0,
        f"{command} exited with status {process.returncode}:\n{process.stdout}{process.stderr}",
    )
    return process.stdout


def check_cli(cli_command, output_directory, environment=os.environ, convert_path=str):
    """Check each command. `convert_path` maps a host path to the path that the app uses."""
    fit = json.loads(run_checked([*cli_command, "fit", "six-points", "--json"], environment))
    require(abs(fit["weights"][0] - 2.992974) < 1e-6, f"Expected weights[0] = 2.992974; got {fit}")
    report = run_checked([*cli_command, "fit", "six-points", "--lang", "ko"], environment)
    require("α" in report and "학습률" in report, f"Redirected output is not UTF-8: {report}")
    (log_path := output_directory / "training-log.txt").write_text(SAMPLE_LOG, encoding="utf-8")
    for arguments, expected_text in (
        (("mle", "gaussian", "--values", "75,80,90"), "81.6"),
        (("minimize", "(x - 1.25)^2"), "1.25"),
        (("check", "six-points", "--log", convert_path(log_path)), "0.01"),
    ):
        report = run_checked([*cli_command, *arguments], environment)
        require(expected_text in report, f"Expected {expected_text} from {arguments}; got {report}")
    figure_path = output_directory / "cli-export.png"
    run_checked(
        [*cli_command, "export", "six-points", "--out", convert_path(figure_path)], environment
    )
    byte_count = figure_path.stat().st_size
    require(byte_count > 20_000, f"Expected over 20000 bytes in {figure_path}; got {byte_count}.")
    for suffix, check_file in LESSON_CHECKS.items():
        path = figure_path.with_suffix(suffix)
        options = ("--lang", "ko", "--epochs", "5", "--out", convert_path(path))
        run_checked([*cli_command, "export", "six-points", *options], environment)
        check_file(path, 1, "")


def check_app(gui_command, cli_command, output_directory, environment=os.environ, convert_path=str):
    """Run `check_cli`, then run the smoke test through `gui_command` and print its report."""
    check_cli(cli_command, output_directory, environment, convert_path)
    process = run_process(
        gui_command, {**environment, "GD_VISUALIZER_SMOKE_TEST": convert_path(output_directory)}
    )
    report_path = output_directory / "report.txt"
    report = report_path.read_text(encoding="utf-8") if report_path.exists() else ""
    print(report + process.stdout + process.stderr, end="", flush=True)
    require(
        process.returncode == 0 and report.endswith("PASSED\n"),
        f"The smoke test failed with status {process.returncode}; see {output_directory}",
    )
