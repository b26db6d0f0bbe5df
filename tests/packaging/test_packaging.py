import re
import sys
import tomllib

import pytest
from macos.installer import INFO_PLIST
from tools import interpreter
from tools.product import read_notices
from tools.provision import REQUIREMENTS_FILE, ROOT


def test_installer_pins_equal_the_declared_minimum_versions():
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)", REQUIREMENTS_FILE.read_text()))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    minimums = dict(re.match(r"(.+?)>=([^,]+)", line).groups() for line in project["dependencies"])
    assert {name: pins[name] for name in minimums} == minimums


def test_notices_cover_every_library_in_the_installers():
    shipped_section = REQUIREMENTS_FILE.read_text().split("\n\n")[0]
    names = set(re.findall(r"(?m)^(\S+)==", shipped_section.lower()))
    titles = "\n".join(re.findall(r"={60}\n(.+)\n={60}", read_notices())).lower()
    assert len(names) > 10
    assert [name for name in names if name.removesuffix("-essentials") not in titles] == []


@pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts as interpreters")
def test_the_newest_python_with_a_shared_library_is_frozen(tmp_path):
    outputs = {"static": "", "old": "3.13", "previous": "3.14", "latest": "3.15"}
    for name, output in outputs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\necho {output}\n")
        (tmp_path / name).chmod(0o755)
    candidates = [tmp_path / name for name in ("missing", *outputs)]
    assert interpreter.select_python(candidates) == tmp_path / "latest"
    assert interpreter.select_python(candidates[:-1]) == tmp_path / "previous"
    assert interpreter.select_python(candidates[:-2]) is None


@pytest.mark.parametrize(
    "copyright_holder",
    ["Unicode, Inc.", "University of Cambridge", "Anthony Green", "Stefan Krah"],
    ids=["ICU", "PCRE2", "libffi", "mpdecimal"],
)
def test_notices_cover_the_native_libraries(copyright_holder):
    assert re.search(f"Copyright.*{copyright_holder}", read_notices())


def test_every_rust_crate_is_attributed():
    section = read_notices().split("The Rust crates in python-calamine\n")[1].split("\n\n")[2]
    entries = re.split(r"\n(?! )", section)
    assert len(entries) > 40
    for entry in entries:
        requires_copyright_line = " OR " not in entry
        assert re.search(r"\n    (Copyright|\(C\))", entry) or (
            "\n    By " in entry and (not requires_copyright_line or "Apache" in entry)
        ), entry


def test_info_plist_declares_the_minimum_macos_version():
    assert INFO_PLIST["LSMinimumSystemVersion"] == "14.0"


def test_workflows_run_the_tests_on_a_supported_runner():
    workflows = "".join(path.read_text() for path in ROOT.glob(".github/workflows/*.yml"))
    assert "packaging/dev.py test" in workflows
    assert "ubuntu-22.04" not in workflows
