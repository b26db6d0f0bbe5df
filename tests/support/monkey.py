"""Monkey test: sends a seeded random sequence of actions to the main window.

python tests/support/monkey.py ACTION_COUNT [SEED]
"""

import gc
import json
import os
import random
import re
import sys
import tempfile
from collections import deque
from contextlib import ExitStack, chdir
from pathlib import Path

from monkey_actions import ACTION_WEIGHTS, Actions
from monkey_coverage import Coverage
from monkey_invariants import InvariantChecker
from pyqtgraph.util.garbage_collector import GarbageCollector
from window_driver import process_events

from gd_visualizer.cli.launch import get_application

_MEMORY_REPORT_INTERVAL = 2500  # actions
_SCREENS = [
    {"name": "eDP-1", "x": 0, "y": 0, "width": 1366, "height": 768},
    {"name": "HDMI-1", "x": 1366, "y": 0, "width": 1024, "height": 768},
]


class Monkey:
    def __init__(self, directory, seed):
        self._random, self._history = random.Random(seed), deque(maxlen=8)
        self.checker, self.coverage = InvariantChecker(self._history), Coverage(directory)
        self.actions = Actions(directory, self._random, self._history, self.checker, self.coverage)

    def run_actions(self, action_count, on_progress=lambda completed_count: None):
        """Return the failure messages. `on_progress` receives the count after each action."""
        with ExitStack() as exit_stack:
            self.checker.install_hooks(exit_stack)
            self.actions.open_window()
            for completed_count in range(1, action_count + 1):
                self._run_action()
                on_progress(completed_count)
            self.actions.close_window()
        return self.checker.failures

    def _run_action(self):
        (name,) = self._random.choices([*ACTION_WEIGHTS], [*ACTION_WEIGHTS.values()])
        self._history.append(name)
        try:
            getattr(self.actions, name)()
        except Exception:  # noqa: BLE001 - the hook records it as a failure
            sys.excepthook(*sys.exc_info())
        process_events()
        driver = self.actions.driver
        self.coverage.record_window_state(driver.window)
        self.actions.answer_dialogs()
        if self._random.random() < 0.5 and driver.wait_until(driver.is_idle, 0.1):
            self.checker.check_result()


def start_application(directory):
    """Return the QApplication. Offscreen it has two screens, which the presenter window needs."""
    if os.environ.setdefault("QT_QPA_PLATFORM", "offscreen") != "offscreen":
        return get_application()
    (directory / "screens.json").write_text(json.dumps({"screens": _SCREENS}))
    os.environ["QT_QPA_PLATFORM"] = "offscreen:configfile=screens.json"
    with chdir(directory):  # a colon in an absolute path would end the platform option
        return get_application()


def format_resident_memory():
    if not (status_path := Path("/proc/self/status")).exists():
        return "resident memory unknown"
    current, peak = (
        int(re.search(rf"{field}:\s*(\d+)", status_path.read_text())[1]) // 1024
        for field in ("VmRSS", "VmHWM")
    )
    return f"{current} MB resident, peak {peak} MB"


def main(action_count, seed=0):
    with tempfile.TemporaryDirectory() as directory:
        application = start_application(Path(directory))
        gc.freeze()  # this and the collector are as in `configure_runtime`
        application.setProperty("collector", GarbageCollector(interval=2))
        monkey, reported_signatures = Monkey(Path(directory), seed), set()

        def report_progress(completed_count):
            for failure in monkey.checker.failures:
                signature = re.sub(r"[\d.]+", "", failure.partition("  after")[0])
                if signature not in reported_signatures:
                    reported_signatures.add(signature)
                    print(f"At action {completed_count}: {failure}\n", flush=True)
            if completed_count % _MEMORY_REPORT_INTERVAL == 0 or completed_count == action_count:
                counts = f"{completed_count} actions, {monkey.checker.check_count} checked"
                print(f"{counts}, {format_resident_memory()}", flush=True)
                monkey.actions.wait_for_memory_release()
                print(f"  after a pause: {format_resident_memory()}", flush=True)

        failures = monkey.run_actions(action_count, report_progress)
        print(monkey.coverage.format_report())
    print(f"{action_count} actions, {len(failures)} failures")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
