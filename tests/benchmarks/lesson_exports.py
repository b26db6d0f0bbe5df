"""Time, longest event loop stall and file size of exporting the first lesson from the window."""

from functools import partial

from benchmark_driver import open_window
from timing import format_peak_memory, print_header, print_row

from gd_visualizer.documents.document import Document
from gd_visualizer.documents.sources import find_built_in
from gd_visualizer.views.export.figure import RenderOptions
from gd_visualizer.views.export.writers import LESSON_FORMATS


def main():
    lesson = find_built_in("gradient-descent")
    title = f"`gradient-descent`, {len(lesson.slides)} scenes"
    print_header(title, "Size", "Until finished", "Longest freeze", "Peak memory so far")
    with open_window() as driver:
        driver.session.open_document(lesson, Document(lesson))
        driver.wait_until(driver.is_idle)
        for suffix in LESSON_FORMATS:
            path = driver.directory / f"lesson{suffix}"
            seconds = driver.measure_operation(
                partial(driver.window.exporter.export_lesson, path, RenderOptions())
            )
            print_row(
                f"`{suffix}`",
                f"{path.stat().st_size / 1e6:.2f} MB",
                *seconds,
                format_peak_memory(),
            )


if __name__ == "__main__":
    main()
