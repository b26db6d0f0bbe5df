"""The text, keys and files that the monkey test gives to the window."""

import shutil
from pathlib import Path

import numpy as np
from export_lessons import make_lesson
from presented_lesson import write_presented_lesson

from gd_visualizer.documents.lesson_file import save_lesson
from gd_visualizer.documents.library import load_built_in_lesson

TEXT_INPUTS = (
    "", "0", "1", "2", "3", "7", "40", "300", "-1", "0.5", "0.05", "0,001", "1e-9", "1e30", "1e300",
    "1e-300", "nan", "oops", "1, 2", "-3, 40", "1e25, 1", "70, 1e-9", "1, 2, 3", "5 5 5", "HHTHT",
    "HHH", "0 0", "random", "2024-03-01", "1e7 10000000.1",
    "x^2 - y^3", "x ln x", "|x| + 1/y", "sin(3w)exp(b)",
)  # fmt: skip
REMOTE_KEYS = (
    "PgDown", "PgUp", "Right", "Left", "Down", "Up", "Shift+Right", "Shift+Left",
    "F5", "Shift+F5", "Esc", "B", ".", "S", "D", "Shift+D",
)  # fmt: skip
INPUT_FILES = {
    "plain.csv": "x,y\n1,2\n2,4.5\n3,6\n4,9\n",
    "perfect.csv": "1,2\n2,4\n3,6\n",
    "one.csv": "a,b\n3,4\n",
    "constant.csv": "a,b\n3,4\n3,5\n3,4\n",
    "flat.csv": "a,b\n1,0\n2,0\n3,0\n",
    "dates.csv": "날짜;age<b years\n2024-01-05;1,5\n2024-03-01;2,5\n2025-01-05;NA\n2026-01-05;9\n",
    "doubt.csv": "day,y\n01/02/2024,1\n01/03/2024,2\n",
    "stamps.tsv": "t\tv\n1700000000\t1e-9\n1700000060\t3e-9\n1700000200\t2e-9\n",
    "huge.csv": "x,y\n1e90,1e95\n-3e90,2e95\n2e90,7e94\n",
    "classes.csv": "h,ok\n1,no\n2,no\n3,yes\n4,yes\n",
    "groups.csv": "x,z,g,y\n1,5,a,2\n2,3,b,5\n3,8,a,5\n4,1,c,9\n5,4,b,9\n6,6,c,14\n7,2,a,13\n",
    "counts.csv": "value,frequency\n0,4\n1,9\n2,6\n3,2\n",
    "column.txt": "2\n0\n5\n",
    "many.csv": "".join(f"{np.sin(i):.5f},{np.sin(i) + np.cos(7 * i):.5f}\n" for i in range(3000)),
    "empty.csv": "",
    "junk.xlsx": "PK\3\4",
    "junk.gdv": "{}",
}
EXPORT_LESSON_NAME = "short.gdv"
_WORKBOOK_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "workbooks"


def write_input_files(directory):
    """Write the data files and lessons into the new `directory`, and return their paths."""
    shutil.copytree(_WORKBOOK_DIRECTORY, directory)
    for name, content in INPUT_FILES.items():
        (directory / name).write_text(content, encoding="utf-8")
    save_lesson(load_built_in_lesson("gradient-descent"), directory / "lesson.gdv")
    save_lesson(make_lesson(), directory / EXPORT_LESSON_NAME)
    write_presented_lesson(directory)
    return sorted(directory.iterdir())
