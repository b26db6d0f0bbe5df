import csv

import pytest
from samples import execute_script, run_command, run_json_command


def test_column_names_are_not_executable_in_exports(tmp_path):
    names = ['=HYPERLINK("x")', "기온\nimport os'''", "y"]
    with (tmp_path / "odd.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([names, [1, 4, 3], [2, 1, 5], [3, 5, 4], [4, 2, 9], [6, 2, 8]])
    arguments = tmp_path / "odd.csv", "--x", 1, "--x", 2, "--y", 3
    report = run_json_command("fit", *arguments)
    for name in ("trace.csv", "run.py"):
        assert run_command("export", *arguments, "--out", tmp_path / name)[0] == 0
    assert (tmp_path / "trace.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "trace.csv").open(encoding="utf-8-sig", newline="") as stream:
        header, *rows = csv.reader(stream)
    assert not any(cell[0] in "=+-@" for cell in header)
    assert "기온" in header[3]
    assert list(map(float, rows[-1][2:])) == pytest.approx([*report["weights"], report["bias"]])
    script = (tmp_path / "run.py").read_text(encoding="utf-8")
    assert execute_script(script) == pytest.approx([*report["weights"], report["bias"]], abs=1e-9)


def test_an_export_never_overwrites_its_source(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("x,y\n1,2\n2,5\n")
    assert run_command("export", path, "--out", path)[0] == 2
    assert path.read_text() == "x,y\n1,2\n2,5\n"
