"""The running product of the densities beside the running sum of their logarithms."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import (
    format_count,
    format_fixed_width,
    format_from_log,
    format_number,
)
from gd_visualizer.maths.objectives.objective import Indices
from gd_visualizer.reports.phrases import format_value
from gd_visualizer.views.panels.likelihood.sample_panel import SamplePanel
from gd_visualizer.views.plotting.table_layout import Column
from gd_visualizer.views.plotting.table_panel import TablePanel


class TermsTable(SamplePanel, TablePanel):
    def get_title(self) -> str:
        return _("Multiply, or add logs")

    def list_columns(self) -> list[Column]:
        return [
            Column("i", 0),
            Column("x", 2),
            Column("p(x)", 3),
            Column(_("product"), 5),
            Column("log p(x)", 1),
            Column(_("sum"), 4),
        ]

    def count_rows(self) -> int:
        return self.problem.data.row_count

    def format_rows(self, step: int, row_indices: Indices) -> list[list[str]]:
        problem, parameters = self.problem, self.run.get_axis_point(step)
        target = problem.data.target
        logs = problem.compute_log_densities(target.values[: row_indices[-1] + 1], parameters)
        products, sums = problem.compute_running_product(parameters), np.cumsum(logs)
        return [
            [
                format_count(row + 1),
                format_value(target, float(target.values[row]), 6),
                format_from_log(float(logs[row])),
                _format_product(float(products[min(row, len(products) - 1)])),
                format_fixed_width(float(logs[row]), 1),
                format_fixed_width(float(sums[row]), 1),
            ]
            for row in row_indices.tolist()
        ]

    def format_footer(self, step: int) -> list[str]:
        parameters = self.run.get_axis_point(step)
        product = float(self.problem.compute_running_product(parameters)[-1])
        score = self.problem.format_log_likelihood(parameters)
        return ["", "", "", f"L = {_format_product(product)}", "", f"ℓ = {score}"]

    def handle_row_hover(self, row_index: int | None) -> None:
        self.session.set_hover(highlighted_row_index=row_index)


def _format_product(product: float) -> str:
    return format_number(product, trim=False) if product < np.inf else _("too large")
