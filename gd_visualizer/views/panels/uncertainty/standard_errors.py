"""The table of estimates, standard errors and intervals."""

from collections.abc import Hashable

from PySide6.QtGui import QPainter, QPaintEvent

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Indices
from gd_visualizer.reports.uncertainty_summary import format_estimate, format_interval
from gd_visualizer.runs.uncertainty.factory import describe_missing_inference, get_inference
from gd_visualizer.views.panels.uncertainty.empty_state import paint_empty_state
from gd_visualizer.views.plotting.table_layout import Column
from gd_visualizer.views.plotting.table_panel import TablePanel

_DIGITS = 4
_MAX_NAME_LENGTH = 12


class StandardErrorsTable(TablePanel):
    def get_title(self) -> str:
        return _("How sure")

    def list_columns(self) -> list[Column]:
        inference = get_inference(self.run.problem)
        return [
            Column("", 3),
            Column(_("estimate"), 2),
            Column(_("std. error"), 1),
            Column(f"95% ({_(inference.interval_name)})" if inference else "", 0),
        ]

    def count_rows(self) -> int:
        inference = get_inference(self.run.problem)
        return len(inference.estimates) if inference else 0

    def format_rows(self, step: int, row_indices: Indices) -> list[list[str]]:
        if (inference := get_inference(self.run.problem)) is None:
            return []
        names, rows = self._list_row_names(), []
        for index in row_indices.tolist():
            interval = inference.compute_interval(index)
            values = inference.estimates[index], inference.standard_errors[index]
            texts = (format_estimate(float(value), interval, _DIGITS) for value in values)
            rows.append([names[index], *texts, format_interval(interval, _DIGITS)])
        return rows

    def get_content_key(self) -> Hashable:
        return self.result

    def list_sample_steps(self) -> list[int]:
        return [0]

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        if get_inference(self.run.problem) is None:
            paint_empty_state(self, painter, describe_missing_inference(self.run.problem))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)

    def _list_row_names(self) -> list[str]:
        """Return the symbols, each with its term or feature if there are more than two."""
        problem = self.run.problem
        symbols = problem.list_symbols(self.view.theta_notation)
        if len(symbols) <= 2:
            return symbols
        names = (
            name if len(name) <= _MAX_NAME_LENGTH else name[: _MAX_NAME_LENGTH - 1] + "…"
            for name in problem.describe_parameters()
        )
        return [f"{name}  {symbol}" for name, symbol in zip(names, symbols, strict=True)]
