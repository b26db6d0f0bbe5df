"""The command under other systems' encodings, locales, file locks and displays."""

import locale
import os
import subprocess
import sys
from pathlib import Path

import pytest
from samples import run_command


def run_process(*arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    environment.pop("QT_QPA_PLATFORM")
    return subprocess.run(
        [sys.executable, "-m", "gd_visualizer", *arguments],
        env=environment | variables,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize("code_page", ["cp1252", "cp949"])
def test_redirected_output_is_utf8(code_page):
    process = run_process("fit", "six-points", "--lang", "ko", PYTHONIOENCODING=code_page)
    assert process.stdout == run_command("fit", "six-points", "--lang", "ko")[1]
    assert "α가" in process.stdout
    assert "없는.csv" in run_process("fit", "없는.csv", PYTHONIOENCODING=code_page).stderr


@pytest.mark.parametrize(
    "locale_name, is_korean",
    [
        *((name, False) for name in ("sr-Latn-RS", "en-150", "C", "kok_IN", "Konkani_India.1252")),
        *((name, True) for name in ("ko-KR", "ko_KR.UTF-8", "Korean_Korea.949")),
    ],
)
def test_any_locale_name_selects_a_language(monkeypatch, locale_name, is_korean):
    monkeypatch.setattr(locale, "setlocale", lambda *arguments: locale_name)
    status, output, _ = run_command("fit", "six-points")
    assert (status, "학습률" in output) == (0, is_korean)


def test_saving_over_a_locked_file_names_the_likely_cause(tmp_path, monkeypatch):
    def raise_permission_error(source, target):
        raise PermissionError(13, "Access is denied")  # as Windows does while Excel has it open

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", raise_permission_error)
    status, _, error = run_command("export", "six-points", "--out", tmp_path / "a.csv")
    assert (status, "open in another program, such as Excel" in error) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="Wayland")
def test_a_missing_compositor_is_reported(tmp_path):
    process = run_process("--lang", "en", WAYLAND_DISPLAY="absent", XDG_RUNTIME_DIR=str(tmp_path))
    assert process.returncode == 2
    assert "cannot be opened (WAYLAND_DISPLAY=absent)" in process.stderr
