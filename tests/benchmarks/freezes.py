"""Duration of slow operations in the window, and the longest event loop stall during each."""

from functools import partial

from benchmark_driver import open_window
from PySide6.QtWidgets import QApplication
from timing import format_peak_memory, print_header, print_row
from workloads import (
    ensure_csv_file,
    load_example,
    make_line_scene,
    make_logistic_scene,
    make_long_run_scene,
    write_workbook,
)

from gd_visualizer.views.export.figure import RenderOptions


def benchmark_operation(driver, label, start_operation):
    seconds = driver.measure_operation(start_operation)
    assert not (driver.session.message and driver.session.message_is_error), driver.session.message
    print_row(label, *seconds, format_peak_memory())


def main():
    print_header("In the window", "Until finished", "Longest freeze", "Peak memory so far")
    with open_window() as driver:
        export_file = driver.window.exporter.export_file
        for row_count in (100, 100_000, 1_000_000):
            benchmark_operation(
                driver,
                f"Open {row_count:,} rows",
                partial(
                    driver.window.importer.open_file, ensure_csv_file(driver.directory, row_count)
                ),
            )
        for row_count in (1000, 100_000):
            text = ensure_csv_file(driver.directory, row_count).read_text().replace(",", "\t")
            QApplication.clipboard().setText(text)
            paste_action = driver.window.menu_bar.actions_by_name["paste"]
            benchmark_operation(driver, f"Paste {row_count:,} rows", paste_action.trigger)
            benchmark_operation(
                driver,
                f"Open a workbook of {row_count:,} rows",
                partial(
                    driver.window.importer.open_file, write_workbook(driver.directory, row_count)
                ),
            )
        driver.open_file(ensure_csv_file(driver.directory, 1_000_000))
        lesson_path = driver.directory / "large.gdv"
        benchmark_operation(
            driver, "Save those as a lesson", partial(export_file, lesson_path, RenderOptions())
        )
        benchmark_operation(
            driver, "Open that lesson", partial(driver.window.importer.open_file, lesson_path)
        )
        driver.trigger_command("close")
        for label, scene in (
            ("Run 1,000,000 epochs", make_long_run_scene()),
            ("Run 100,000 epochs of Adam", make_line_scene(100, optimizer="adam", epochs=100_000)),
            ("Run a logistic fit, 100,000 rows", make_logistic_scene(100_000)),
            ("The same, 1,000,000 rows", make_logistic_scene(1_000_000)),
            ("Go to `six-points`", load_example("six-points")),
        ):
            benchmark_operation(driver, label, partial(driver.session.replace_scene, scene))
        for suffix in ("png", "svg", "pdf", "gif", "csv", "py"):
            render_options = RenderOptions((960, 540)) if suffix == "gif" else RenderOptions()
            benchmark_operation(
                driver,
                f"Export `.{suffix}`",
                partial(export_file, driver.directory / f"out.{suffix}", render_options),
            )


if __name__ == "__main__":
    main()
