"""The table of a race."""

from collections.abc import Hashable

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Indices
from gd_visualizer.reports.race_table import format_race_row, list_race_headings
from gd_visualizer.views.plotting.table_layout import Column
from gd_visualizer.views.plotting.table_panel import TablePanel

_COLUMN_PRIORITIES = 4, 0, 2, 1, 3


class RaceTable(TablePanel):
    def get_title(self) -> str:
        return _("Race")

    def list_columns(self) -> list[Column]:
        return list(map(Column, list_race_headings(self.run), _COLUMN_PRIORITIES, strict=True))

    def count_rows(self) -> int:
        return len(self.result.compared_runs)

    def format_rows(self, step: int, row_indices: Indices) -> list[list[str]]:
        return [format_race_row(self.result.compared_runs[index].run) for index in row_indices]

    def get_content_key(self) -> Hashable:
        return self.result

    def list_sample_steps(self) -> list[int]:
        return [0]
