"""Latency from the last keystroke of a new expression until it is drawn."""

import time

from benchmark_driver import open_window
from PySide6.QtTest import QTest
from timing import print_header, print_row
from workloads import load_example

EXPRESSIONS = (
    "x^2 + 10y^2",
    "sin(w)*exp(b/2)",
    "(x^2 + y - 10)^2 + (x + y^2 - 6)^2",
    "ln(1 + x^2 + y^2) + cos(3x)sin(2y)",
    "x^4 - 3x^2 + x",
    "x sin(5x) + x^2/4",
)


def main():
    print_header("A new expression", "Plots drawn", "Formulas too, and the run finished")
    with open_window() as driver:
        driver.show_scene(load_example("ravine"))
        field = driver.find_control("Function")
        for expression in EXPRESSIONS:
            field.setText(expression[:-1])
            start_time = time.perf_counter()
            QTest.keyClicks(field, expression[-1])
            driver.wait_until(lambda: driver.session.result.scene is driver.scene)
            assert driver.scene.model.expression == expression
            drawn_seconds = time.perf_counter() - start_time
            driver.wait_until(driver.is_idle)
            print_row(f"`{expression}`", drawn_seconds, time.perf_counter() - start_time)


if __name__ == "__main__":
    main()
