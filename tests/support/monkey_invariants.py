"""The conditions that must hold after any action of the monkey test."""

import logging
import re
import sys
import traceback
import warnings
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from monkey_inputs import TEXT_INPUTS
from PySide6.QtCore import QThread, qInstallMessageHandler
from PySide6.QtGui import QPainter

from gd_visualizer.common.i18n import set_language
from gd_visualizer.problems.race import list_runs
from gd_visualizer.runs.run import run_scene

_MALFORMED_NUMBER_PATTERN = re.compile(
    r"(?<![A-Za-z])(nan|inf)(?![A-Za-z])|(^|[=(] ?)–|\+ [-−]|\de[-+]\d"
)
# Messages quote user input verbatim, and titles and readouts echo the exponents in TEXT_INPUTS.
# A range error states its limit, 1e-100, in the form in which it is typed.
_ECHOED_INPUT_PATTERN = re.compile(r"“[^”]*|(?<![\d.])1e-(9|100|300)(?!\d)")
_USER_TEXT_MODULES = ("scene_strip.py", "caption_label.py")  # they draw titles and captions
# OpenType warnings depend on the installed fonts, and occur when a preview has the wrong encoding.
_IGNORED_QT_MESSAGE_PATTERN = re.compile(
    "propagateSizeHints|not accepted|does not support|XDG_RUNTIME|OpenType"
)


def has_malformed_number(text):
    return bool(_MALFORMED_NUMBER_PATTERN.search(_ECHOED_INPUT_PATTERN.sub("", text)))


class InvariantChecker:
    """Collects `failures`, each with the recent actions in `history` and the scene of `driver`."""

    def __init__(self, history):
        self.driver, self._history = None, history
        self.failures, self.check_count = [], 0

    def check_threads_stopped(self):
        if any(thread.isRunning() for thread in self.driver.window.findChildren(QThread)):
            self.record_failure("a QThread is still running after the window closed")

    def check_result(self):
        """Check that the displayed result equals a recomputed run of the current scene."""
        driver = self.driver
        if driver.session.result.scene != driver.scene:
            self.record_failure("session.result.scene differs from session.scene")
        elif driver.run.trace.last_step < 3000 or (
            driver.run.config.is_affine and driver.run.trace.last_step < 200_000
        ):
            scene = replace(driver.scene, method=list_runs(driver.scene)[0].method)
            expected_run, step = run_scene(scene), driver.session.step
            self.check_count += 1
            if not np.array_equal(expected_run.trace.states, driver.run.trace.states):
                self.record_failure("trace.states differs from that of a recomputed run")
            readout = driver.get_card(2).readout.text
            if type(driver.get_panel(2)).__name__ == "CurvePlot" and not readout.endswith(
                " " + expected_run.problem.format_score(expected_run.trace.costs[step])
            ):
                self.record_failure(
                    f"the cost readout differs from that of a recomputed run: {readout}"
                )

    def install_hooks(self, exit_stack):
        draw_text = QPainter.drawText

        def draw_checked_text(painter, *arguments):
            is_code = "Consolas" in painter.font().families()
            frame = sys._getframe(1)
            caller_name = Path(frame.f_code.co_filename).name
            # A dash is correct for the ratio 0/0, and for the standard error at a bound.
            is_undefined = arguments[-1] == "–" and (
                caller_name == "confusion.py"
                or type(frame.f_locals.get("self")).__name__ == "StandardErrorsTable"
            )
            is_typed_text = caller_name in _USER_TEXT_MODULES and arguments[-1] in TEXT_INPUTS
            if not (is_code or is_undefined or is_typed_text) and has_malformed_number(
                arguments[-1]
            ):
                self.record_failure(
                    f"malformed number in drawn text: {arguments[-1]}",
                    traceback.format_stack(limit=4),
                )
            return draw_text(painter, *arguments)

        def handle_qt_message(message_type, context, message):
            if not _IGNORED_QT_MESSAGE_PATTERN.search(message):
                self.record_failure(message)

        def handle_exception(error_type, error, error_traceback):
            self.record_failure(repr(error), traceback.format_exception(error)[-9:])

        handler = logging.Handler()
        handler.emit = lambda record: handle_exception(*record.exc_info)
        logger = logging.getLogger("gd_visualizer")
        logger.addHandler(handler)
        exit_stack.callback(logger.removeHandler, handler)
        exit_stack.callback(qInstallMessageHandler, qInstallMessageHandler(handle_qt_message))
        exit_stack.callback(set_language, "en")
        exit_stack.enter_context(patch.object(QPainter, "drawText", draw_checked_text))
        exit_stack.enter_context(patch.object(sys, "excepthook", handle_exception))
        exit_stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", module="ziamath|ziafont|importlib")

    def record_failure(self, message, traceback_lines=()):
        scene = self.driver.session.result.scene if self.driver else None
        scene_summary = scene and (
            scene.data.title,
            scene.data.row_count,
            scene.model,
            scene.method,
        )
        context = f"  after {list(self._history)}\n  in {scene_summary}"
        self.failures.append(f"{message}\n{''.join(traceback_lines)}{context}")
