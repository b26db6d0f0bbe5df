"""The training log: epoch, cost and parameters every N epochs, up to the playback position."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.maths.objectives.objective import Indices
from gd_visualizer.reports.tables import (
    choose_log_decimals,
    choose_log_interval,
    compute_log_rows,
    format_log_value,
    list_log_headings,
)
from gd_visualizer.views.plotting.table_layout import Column
from gd_visualizer.views.plotting.table_panel import TablePanel

_MAX_COLUMN_COUNT = 14
_MAX_COPIED_ROW_COUNT = 100_000
_ELLIPSIS = "…"


class LogTable(TablePanel):
    """A row that playback has not reached shows only its epoch."""

    can_copy = True
    follows_last_row = True
    _interval = 1  # in epochs
    _decimals: tuple[int, ...] = ()

    def get_title(self) -> str:
        if self._interval == 1:
            return _("Log")
        return _("Log, every {count}").format(count=format_count(self._interval))

    def refresh(self) -> None:
        self._interval = choose_log_interval(self.run, self.view.log_interval)
        self._decimals = tuple(choose_log_decimals(self.run))
        super().refresh()

    def list_columns(self) -> list[Column]:
        """Parameters are omitted from the second to last backward; the first is kept longest."""
        headings = list_log_headings(self.run, self.view.theta_notation)
        columns = [
            Column(heading, -index if index < 3 else -index - 1)
            for index, heading in enumerate(headings[:-1][:_MAX_COLUMN_COUNT])
        ]
        is_truncated = len(columns) < len(headings) - 1
        ellipsis = Column(_ELLIPSIS, -2, is_ellipsis=not is_truncated)
        return [*columns, ellipsis, Column(headings[-1], -3)]

    def count_rows(self) -> int:
        return self.run.trace.last_step // self._stride + 1

    def count_reached_rows(self) -> int:
        return self.session.step // self._stride + 1

    def get_content_key(self) -> int:
        return self.count_reached_rows()

    def list_sample_steps(self) -> list[int]:
        return [self.run.trace.last_step]

    def format_rows(self, step: int, row_indices: Indices) -> list[list[str]]:
        row_steps, rows = row_indices * self._stride, []
        leading_count = min(len(self._decimals), _MAX_COLUMN_COUNT) - 1
        for row_step, (epoch, *values) in zip(
            row_steps.tolist(), compute_log_rows(self.run, row_steps).tolist(), strict=True
        ):
            if row_step > step:
                texts = [""] * (leading_count + 2)
            else:
                leading_values = values[:leading_count]
                texts = list(map(format_log_value, leading_values, self._decimals, strict=False))
                texts += [_ELLIPSIS, format_log_value(values[-1], self._decimals[-1])]
            rows.append([format_count(epoch), *texts])
        return rows

    def get_clipboard_text(self) -> str:
        stride = self._stride * (self.count_reached_rows() // _MAX_COPIED_ROW_COUNT + 1)
        rows = compute_log_rows(self.run, np.arange(0, self.session.step + 1, stride)).tolist()
        lines = [list_log_headings(self.run, self.view.theta_notation)]
        lines += [[f"{row[0]:.0f}", *map(repr, row[1:])] for row in rows]
        return "".join("\t".join(line) + "\n" for line in lines)

    @property
    def _stride(self) -> int:
        """The number of steps between consecutive rows."""
        return self._interval * self.run.config.steps_per_epoch
