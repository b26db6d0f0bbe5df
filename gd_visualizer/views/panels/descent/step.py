"""The current step of a regression: its formulas with their numbers, and its table of rows."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.maths.objectives.objective import Indices
from gd_visualizer.model.formula import FormulaPage
from gd_visualizer.reports.step_formulas import build_step_page
from gd_visualizer.reports.tables import StepRows
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.plotting.formula_panel import FormulaPanel
from gd_visualizer.views.plotting.table_layout import Column
from gd_visualizer.views.plotting.table_panel import TablePanel

# For i, x, y, ŷ, r, the loss and x · r. The gradient is computed from r and x · r.
_COLUMN_PRIORITIES = 0, 4, 3, 1, 5, 2, 6


class StepFormulas(RegressionPanel, FormulaPanel):
    _axes: tuple[int, ...] = ()

    def get_title(self) -> str:
        return _("This step")

    def refresh(self) -> None:
        self._axes = CostSlice.from_run(self.run, self.view.axes).axes
        super().refresh()

    def build_page(self, step: int) -> FormulaPage:
        return build_step_page(self.run, self.problem, step, self._axes, self.view.theta_notation)


class RowsTable(RegressionPanel, TablePanel):
    def get_title(self) -> str:
        return _("This batch") if self.run.config.batch_size else _("This step")

    def list_columns(self) -> list[Column]:
        headings = ["i", *self._get_step_rows(0).list_headings()]
        return list(map(Column, headings, _COLUMN_PRIORITIES, strict=True))

    def count_rows(self) -> int:
        return self.run.config.batch_size or self.problem.objective.row_count

    def format_rows(self, step: int, row_indices: Indices) -> list[list[str]]:
        rows = self._get_step_rows(step)
        # The last batch of an epoch may be short; blank rows keep the footer in position.
        texts = rows.format_rows(row_indices[row_indices < len(rows)])
        return texts + [[""] * len(_COLUMN_PRIORITIES)] * (len(row_indices) - len(texts))

    def format_footer(self, step: int) -> list[str]:
        residual_sum, *other_sums = self._get_step_rows(step).format_sums()
        return ["", "", "", "", f"Σ   {residual_sum}", *other_sums]

    def handle_row_hover(self, row_index: int | None) -> None:
        rows, dataset_row = self._get_step_rows(self.session.step), None
        if row_index is not None and row_index < len(rows):
            dataset_row = int(rows.map_to_dataset_rows(np.array([row_index]))[0])
        self.session.set_hover(highlighted_row_index=dataset_row)

    def _get_step_rows(self, step: int) -> StepRows:
        return StepRows.from_run(self.run, self.problem, step, self.view.feature_index)
