"""Time to change the scene, tab, theme or language, until the window is painted and idle."""

from functools import partial

import numpy as np
from benchmark_driver import open_window
from timing import print_header, print_row
from workloads import load_example

from gd_visualizer.documents.document import Document
from gd_visualizer.documents.library import LESSONS
from gd_visualizer.documents.sources import find_built_in
from gd_visualizer.model.tabs import TAB_SPECS


def benchmark_changes(driver, label, changes):
    durations, stalls = np.transpose([driver.measure_operation(change) for change in changes])
    print_row(label, *np.quantile(durations, [0.5, 1]), *np.quantile(stalls, [0.5, 1]))


def main():
    print_header("Changing", "Median", "Slowest", "Freeze, median", "Freeze, longest")
    with open_window() as driver:
        session, window = driver.session, driver.window
        driver.show_scene(load_example("six-points"))
        for label, apply_change, values in (
            ("Tab", session.switch_tab, list(TAB_SPECS)[::-1]),
            ("Theme", window.appearance.set_theme, ["dark", "light"]),
            ("Language", window.set_language, ["ko", "en"]),
        ):
            benchmark_changes(driver, label, [partial(apply_change, value) for value in values * 3])
        for name in LESSONS:
            lesson = find_built_in(name)
            session.open_document(lesson, Document(lesson))
            driver.wait_until_idle()
            changes = [partial(session.advance_slide, 1)] * (len(lesson.slides) - 1)
            benchmark_changes(driver, f"Scene of `{name}`", changes)


if __name__ == "__main__":
    main()
