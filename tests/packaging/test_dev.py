import ast
import json
import shutil
import subprocess
import sys
from pathlib import Path

import dev
import pytest
from tools.catalogs import find_untranslated_ids, read_catalog
from tools.provision import PACKAGING_DIRECTORY, ROOT

CATALOG_PATH = "resources/locale/ko/LC_MESSAGES/messages.po"


@pytest.fixture
def project_directory(tmp_path, monkeypatch):
    """A project with the real Babel configuration and catalog, and two source messages."""
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(ROOT / "resources/locale", tmp_path / "resources/locale")
    (tmp_path / "gd_visualizer").mkdir()
    (tmp_path / "gd_visualizer/module.py").write_text('_("&File")\nN_("&Files")\n')
    shutil.copytree(
        PACKAGING_DIRECTORY / "tools",
        tmp_path / "packaging/tools",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    monkeypatch.setattr(dev, "ROOT", tmp_path)
    monkeypatch.setattr(dev, "PACKAGING_DIRECTORY", tmp_path / "packaging")
    monkeypatch.setattr(dev, "VENV_DIRECTORY", Path(sys.prefix))
    return tmp_path


def test_dev_and_its_imports_parse_on_python_3_8():
    script = "import sys, dev; print(*sys.modules)"
    names = subprocess.check_output(
        [sys.executable, "-c", script], cwd=PACKAGING_DIRECTORY, text=True
    )
    assert {name for name in names.split() if name.startswith("tools.")} == {"tools.provision"}
    for name in ("dev.py", "tools/__init__.py", "tools/provision.py"):
        ast.parse((PACKAGING_DIRECTORY / name).read_bytes(), feature_version=(3, 8))


@pytest.mark.skipif(sys.platform != "linux", reason="system packages are installed only on Linux")
def test_only_the_test_command_installs_a_browser(monkeypatch):
    programs, commands = {}, []

    def record_command(command, **options):
        commands.append(command)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(dev, "ensure_qt_libraries", lambda: None)
    monkeypatch.setattr(dev, "ensure_venv", lambda *arguments: None)
    monkeypatch.setattr(dev, "ensure_programs", programs.update)
    monkeypatch.setattr(subprocess, "run", record_command)
    dev.main("run")
    assert not programs
    dev.main("test")
    assert "chromium" in programs
    assert "--numprocesses" in commands[-1]
    dev.main("test", "--pdb")
    assert "--numprocesses" not in commands[-1]


def test_translate_lists_new_messages_and_is_idempotent(project_directory, capfd):
    lesson = {
        "translate": False,
        "title": "Excluded title",
        "scenes": [{"translate": True, "title": "New title", "caption": ""}],
        "datasets": [],
    }
    (project_directory / "resources/lesson.gdv").write_text(json.dumps(lesson))
    catalog_path = project_directory / CATALOG_PATH
    original_catalog = read_catalog(catalog_path)

    dev.update_translations()
    catalog = read_catalog(catalog_path)
    assert [message.id for message in catalog] == ["", "&File", "&Files", "New title"]
    assert catalog["&File"].string == original_catalog["&File"].string
    assert catalog.creation_date == original_catalog.creation_date
    assert not catalog.obsolete and not catalog["&File"].locations
    assert find_untranslated_ids(catalog) == ["&Files", "New title"]
    listed_ids = [line.split(": ")[1] for line in capfd.readouterr().out.splitlines()]
    assert listed_ids == ["&Files", "New title"]

    expected_contents = {path: path.read_bytes() for path in catalog_path.parent.iterdir()}
    dev.update_translations()
    assert {path: path.read_bytes() for path in catalog_path.parent.iterdir()} == expected_contents


def test_a_failed_extraction_leaves_the_catalog_unchanged(project_directory):
    (project_directory / "resources/lesson.gdv").write_text("invalid JSON")
    with pytest.raises(SystemExit, match="extract"):
        dev.update_translations()
    assert (project_directory / CATALOG_PATH).read_bytes() == (ROOT / CATALOG_PATH).read_bytes()
