"""Time and memory measurement, and Markdown table output."""

import resource
import time


def measure_best_time(function, repeat_count=3):
    """Return the minimum wall time of `repeat_count` calls to `function`, in seconds."""
    durations = []
    for _ in range(repeat_count):
        start_time = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start_time)
    return min(durations)


def format_peak_memory():
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"


def format_duration(seconds):
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.02 else 1 if seconds >= 0.001 else 2}f} ms"


def print_header(*titles):
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells):
    """Print a table row. A float in `cells` is formatted as a duration in seconds."""
    texts = (format_duration(cell) if isinstance(cell, float) else cell for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def format_ratio(ratio):
    return f"{ratio:,.{0 if ratio >= 20 else 1}f}×"
