"""`fit` and `export` for a classifier."""

import pytest
from samples import run_command, run_json_command

COLUMN_OPTIONS = "--x", 1, "--x", 2, "--y", 3, "--loss", "logistic"


def test_admissions_give_the_published_values(shared_data):
    path = shared_data / "published" / "ex2data1.txt"
    report = run_json_command("fit", path, *COLUMN_OPTIONS, "--predict", "45,85")
    assert report["weights"] == pytest.approx([0.2062317, 0.2014716], abs=1e-7)
    assert report["bias"] == pytest.approx(-25.161334, abs=1e-6)
    assert report["cost"] == pytest.approx(0.2034977, abs=1e-7)
    assert report["prediction"] == pytest.approx(0.776291, abs=1e-6)
    assert report["accuracy"] == report["confusion"]["accuracy"] == 0.89


def test_microchips_at_degree_six_give_the_published_values(shared_data):
    path = shared_data / "published" / "ex2data2.txt"
    options = "--degree", 6, "--no-standardize", "--l2", 1 / 236
    report = run_json_command("fit", path, *COLUMN_OPTIONS, *options)
    assert len(report["weights"]) == 27 and report["status"] == "converged"
    assert report["cost"] == pytest.approx(0.5290027, abs=1e-7)
    assert report["accuracy"] == report["confusion"]["accuracy"] == pytest.approx(0.8305, abs=5e-5)


def test_the_accuracy_and_the_counts_follow_the_threshold():
    arguments = "fit", "two-blobs", "--threshold", 0.1
    report, text = run_json_command(*arguments), run_command(*arguments)[1]
    assert report["threshold"] == 0.1 and report["held_out_confusion"] is None
    assert report["accuracy"] == report["confusion"]["accuracy"] == 0.85
    assert "threshold 0.1: true negatives 21, false positives 9, false negatives 0" in text
    assert text.count("accuracy 85.0%") == 2


def test_a_regression_has_no_threshold():
    report = run_json_command("fit", "six-points")
    assert report["threshold"] is report["confusion"] is None
    assert "Confusion" not in run_command("fit", "six-points")[1]


def test_a_vector_export_has_the_legend_and_the_counts(tmp_path):
    path = tmp_path / "threshold.svg"
    assert run_command("export", "classification", "--scene", 9, "--out", path)[0] == 0
    text = path.read_text(encoding="utf-8")
    assert "misclassified" in text and "threshold 0.1" in text
