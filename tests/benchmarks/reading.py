"""Time to read a file and select columns, compared with numpy.loadtxt on as many clean rows."""

import tempfile
from pathlib import Path

import numpy as np
from timing import measure_best_time, print_header, print_row

from gd_visualizer.data.readers.reader import read_table
from gd_visualizer.data.readers.selection import select_regression


def iterate_csv_variants(row_count):
    """Yield (label, text) for the same values as clean CSV, then in common export formats."""
    points = np.random.default_rng(0).normal(5000, 2000, (row_count, 2)).tolist()
    lines = [f"{x:.4f},{y:.4f}\n" for x, y in points]
    clean_text = "x,y\n" + "".join(lines)
    yield "clean", clean_text
    if row_count > 100_000:
        return
    lines_with_missing_values = (
        line if index % 100 else "NA,1\n" for index, line in enumerate(lines)
    )
    yield "1% missing", "x,y\n" + "".join(lines_with_missing_values)
    yield "decimal commas", clean_text.replace(",", ";").replace(".", ",")
    days = np.arange(row_count).astype("datetime64[D]").astype(str)
    yield "dates", "date,x,y\n" + "".join(map(",".join, zip(days, lines, strict=True)))
    yield "currency", "x,y\n" + "".join(f'{x:.4f},"${y:,.2f}"\n' for x, y in points)


def main():
    print_header("Reading", "This app", "`loadtxt`, clean file")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "data.csv"
        for row_count in (100_000, 1_000_000):
            for variant, text in iterate_csv_variants(row_count):
                path.write_text(text, encoding="utf-8")
                if variant == "clean":
                    baseline_seconds = measure_best_time(
                        lambda: np.loadtxt(path, delimiter=",", skiprows=1)
                    )
                app_seconds = measure_best_time(lambda: select_regression(read_table(path)))
                print_row(f"{row_count:,} rows, {variant}", app_seconds, baseline_seconds)


if __name__ == "__main__":
    main()
