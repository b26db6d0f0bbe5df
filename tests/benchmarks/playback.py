"""CPU time of a playback frame compared with matplotlib, and CPU time of an idle window."""

import time

import numpy as np
import workloads
from benchmark_driver import open_window
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication
from timing import format_peak_memory, format_ratio, print_header, print_row


def measure_matplotlib_frame(run, time_mapping, use_blitting, frame_count=60):
    """Return the CPU seconds per frame of the three plots, without formulas or readouts."""
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasQTAgg(Figure(figsize=(19.2, 10.8), dpi=100))
    axes = canvas.figure.subplot_mosaic("ab;cc")
    (x, y), thetas, costs = run.problem.data.to_matrix().T, run.trace.thetas, run.trace.costs
    axes["a"].plot(x, y, "o", markersize=8 if len(x) < 100 else 1)
    grid = np.meshgrid(*np.linspace(thetas.min(axis=0) - 1, thetas.max(axis=0) + 1, 91).T)
    axes["b"].contourf(*grid, run.problem.objective.compute_cost(np.stack(grid, axis=-1)), 9)
    axes["c"].set(xscale="log", yscale="log", xlim=(1, len(costs)), ylim=costs[[-1, 0]])
    lines = [
        subplot.plot([], [], linewidth=2, animated=use_blitting)[0] for subplot in axes.values()
    ]
    canvas.show()
    QApplication.processEvents()
    canvas.draw()
    background, x_limits = canvas.copy_from_bbox(canvas.figure.bbox), np.array([x.min(), x.max()])
    epochs, start_time = np.arange(1.0, len(costs) + 1), time.process_time()
    for fraction in np.linspace(0, 1, frame_count):
        step = run.trace.get_step_at_epoch(time_mapping.to_epoch(fraction))
        lines[0].set_data(x_limits, thetas[step, 0] * x_limits + thetas[step, 1])
        lines[1].set_data(*thetas[: step + 1].T)
        lines[2].set_data(epochs[: step + 1], costs[: step + 1])
        if use_blitting:
            canvas.restore_region(background)
            for line in lines:
                line.axes.draw_artist(line)
            canvas.blit(canvas.figure.bbox)
        else:
            canvas.draw()
        QApplication.processEvents()
    cpu_seconds = time.process_time() - start_time
    canvas.close()
    return cpu_seconds / frame_count


def run_event_loop(seconds):
    loop = QEventLoop()
    QTimer.singleShot(1000 * seconds, loop.quit)
    loop.exec()


def measure_frame_rate(playback):
    tick_times = []
    playback.pause_at_fraction(0.3)
    playback.start_playing()
    connection = playback.position_changed.connect(lambda: tick_times.append(time.perf_counter()))
    run_event_loop(3)
    playback.position_changed.disconnect(connection)
    playback.pause_playing()
    return f"{(len(tick_times) - 1) / (tick_times[-1] - tick_times[0]):.0f}"


def main():
    with open_window() as driver:
        measurements = []
        for label, scene, use_blitting in (
            ("`six-points`", workloads.load_example("six-points"), False),
            ("100,000 points, 1,000,000 epochs", workloads.make_long_run_scene(), True),
        ):
            driver.show_scene(scene)
            app_seconds, playback = driver.measure_frame_times()[1].mean(), driver.session.playback
            extra_cells = measure_frame_rate(playback), format_peak_memory()
            measurements.append(
                (label, app_seconds, extra_cells, (driver.run, playback.time_mapping, use_blitting))
            )
        run_event_loop(3)
        start_time = time.process_time()
        run_event_loop(10)
        idle_cpu_seconds = time.process_time() - start_time

        print_header(
            "Playback", "CPU a frame", "matplotlib", "Gain", "Frames a second", "Peak memory"
        )
        driver.window.hide()
        for label, app_seconds, extra_cells, baseline_arguments in measurements:
            baseline_seconds = measure_matplotlib_frame(*baseline_arguments)
            label += ", matplotlib blitted" if baseline_arguments[-1] else ", matplotlib redrawn"
            print_row(
                label,
                app_seconds,
                baseline_seconds,
                format_ratio(baseline_seconds / app_seconds),
                *extra_cells,
            )
        print_row("Paused: all the CPU time of 10 s", idle_cpu_seconds, *[""] * 4)


if __name__ == "__main__":
    main()
