"""Wall time of `check_log` on 10,000 lines, from the text to the verdict."""

import time

import numpy as np
from student_logs import MISTAKES, print_log, run_loop
from timing import print_header, print_row

from gd_visualizer import check_log


def main():
    print_header("A log of 10,000 lines", "Verdict", "Time")
    generator = np.random.default_rng(5)
    x = generator.normal(3, 1, (40, 1))
    y = 2 * x[:, 0] + generator.normal(1, 1, 40)
    for mistake in (None, *MISTAKES):
        text = print_log(run_loop(x, y, 0.001, [0.3, 0.1], 10_000, mistake=mistake), "torch")
        start_time = time.perf_counter()
        verdict = check_log(x, y, text).to_dict()["verdict"]
        print_row(mistake or "No mistake", verdict, time.perf_counter() - start_time)


if __name__ == "__main__":
    main()
