"""Benchmarks the app against baselines, for docs/maintainers/performance.md. Linux only.

    python3 packaging/dev.py bench [GROUP ...]

Each group runs in a separate process, on a 1920×1080 Xvfb display.
"""

import os
import subprocess
import sys
from pathlib import Path

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
PACKAGING_DIRECTORY = BENCHMARK_DIRECTORY.parents[1] / "packaging"
GROUPS = (
    "playback",
    "motion",
    "views",
    "drags",
    "repeated_samples",
    "typing_latency",
    "freezes",
    "navigation",
    "lesson_exports",
    "commands",
    "engine",
    "reading",
    "training_logs",
)


def main(groups):
    if unknown_groups := [group for group in groups if group not in GROUPS]:
        return f"GROUP must be one of {', '.join(GROUPS)}; got {', '.join(unknown_groups)}."
    sys.path.append(str(PACKAGING_DIRECTORY))
    from tools.virtual_display import start_x11_display

    with start_x11_display(size=(1920, 1080)) as display:
        environment = os.environ | {
            "DISPLAY": display,
            "QT_QPA_PLATFORM": "xcb",
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHONPATH": os.pathsep.join(
                map(str, (BENCHMARK_DIRECTORY.parent / "support", PACKAGING_DIRECTORY))
            ),
        }
        processes = [
            subprocess.run([sys.executable, BENCHMARK_DIRECTORY / f"{group}.py"], env=environment)
            for group in groups
        ]
    return max(process.returncode != 0 for process in processes)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or GROUPS))
