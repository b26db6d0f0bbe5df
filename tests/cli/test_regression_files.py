"""Each file shows one way in which a real file gave a wrong result. See `expected.json`."""

import json

import pytest
from samples import REGRESSION_DIRECTORY, run_command, run_json_command

ENTRIES = json.loads((REGRESSION_DIRECTORY / "expected.json").read_text(encoding="utf-8"))
SETTLING_OPTIONS = {"thousands_point.txt": "--decimal=,"}


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_a_file_gives_its_known_result(entry):
    path = REGRESSION_DIRECTORY / entry["file"]
    arguments = [*entry["arguments"], path]
    if option := SETTLING_OPTIONS.get(entry["file"]):
        exit_status, _, stderr = run_command(*arguments)
        assert exit_status == 2 and option.partition("=")[0] in stderr
        arguments.append(option)
    report = run_json_command(*arguments)
    assert report["rows"] == entry["expected"]["rows"]
    for name, expected in entry["expected"]["exact"].items():
        assert report["exact"][name] == pytest.approx(expected)
    if entry["file"] != "frequency_table.csv":
        assert report["rows"] + sum(report["unused_lines"].values()) == len(
            path.read_bytes().splitlines()
        )
