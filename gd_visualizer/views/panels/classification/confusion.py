"""The confusion matrix of the displayed step, with accuracy, precision and recall."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.maths.objectives.confusion import Confusion
from gd_visualizer.problems.classification import count_confusion
from gd_visualizer.reports import classification_summary as summary
from gd_visualizer.views.panels.descent.regression_panel import RegressionPanel
from gd_visualizer.views.theme.metrics import blend_colors

type _RowSet = tuple[str, Confusion, str]  # the name, counts and color of a set of rows

# Heights in ems, before scaling to the panel. A ratio's line is that of one set of rows.
_HEADING_HEIGHT, _CELL_HEIGHT, _RATIO_HEIGHT, _FRACTION_HEIGHT = 1.5, 3.3, 1.6, 1.2
_NATURAL_WIDTH, _MAX_WIDTH = 22, 34  # in ems
_MAX_SCALE = 2.0
_MIN_SHRINK = 0.7  # text that is still too wide at this fraction of its size is elided
_LABEL_FRACTION = 0.28  # of the width, for the labels of the rows
_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


class ConfusionPanel(RegressionPanel):
    can_copy = True
    _scale = 1.0

    def get_title(self) -> str:
        return _("Confusion")

    def get_clipboard_text(self) -> str:
        lines = [summary.format_threshold(self.view.threshold)]
        for set_name, confusion, _color in self._list_row_sets():
            lines += [set_name] * bool(set_name)
            lines += [f"{name}\t{count}" for name, count in summary.list_counts(confusion)]
            ratios = summary.list_ratios(confusion)
            lines += [f"{name}\t{summary.format_ratio(ratio)}" for name, ratio in ratios]
        return "\n".join(lines)

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        row_sets, font_size = self._list_row_sets(), self.metrics.font_size
        matrix_height = _HEADING_HEIGHT + 2 * _CELL_HEIGHT
        total_height = matrix_height + _HEADING_HEIGHT + _RATIO_HEIGHT * len(row_sets) + 0.3
        self._scale = min(
            self.height() / font_size / total_height,
            self.width() / font_size / _NATURAL_WIDTH,
            _MAX_SCALE,
        )
        em = self._scale * font_size
        stacked_height = total_height + _FRACTION_HEIGHT * len(row_sets)
        is_stacked = stacked_height * em <= self.height()
        total_height = stacked_height if is_stacked else total_height
        width = min(self.width() - 0.5 * em, _MAX_WIDTH * em)
        left, top = (self.width() - width) / 2, (self.height() - total_height * em) / 2
        self._paint_matrix(painter, QRectF(left, top, width, _HEADING_HEIGHT * em), row_sets)
        heading_box = QRectF(left, top + (matrix_height + 0.3) * em, width, _HEADING_HEIGHT * em)
        self._paint_ratios(painter, heading_box, row_sets, is_stacked)

    def _list_row_sets(self) -> list[_RowSet]:
        """Return the training rows, then any held-out rows."""
        training, held_out = count_confusion(self.problem, self.theta, self.view.threshold)
        if held_out is None:
            return [("", training, self.theme.text_color)]
        return [
            (_("training"), training, self.theme.text_color),
            (_("held out"), held_out, self.theme.held_out_color),
        ]

    def _paint_matrix(
        self, painter: QPainter, heading_box: QRectF, row_sets: list[_RowSet]
    ) -> None:
        theme, em = self.theme, self._scale * self.metrics.font_size
        names = summary.list_class_names(self.problem.data)
        corner_box, *column_boxes = _split_row(heading_box, 2, _LABEL_FRACTION)
        threshold_text = summary.format_threshold(self.view.threshold)
        self._paint_text(painter, corner_box, threshold_text, theme.model_color, 0.9)
        for name, box in zip(names, column_boxes, strict=True):
            text = _("predicted: {name}").format(name=name)
            self._paint_text(painter, box, text, theme.muted_color, 0.9)
        counts = [summary.list_counts(confusion) for _name, confusion, _color in row_sets]
        for label, name in enumerate(names):
            row_box = heading_box.translated(0, (_HEADING_HEIGHT + label * _CELL_HEIGHT) * em)
            row_box.setHeight(_CELL_HEIGHT * em)
            label_box, *cell_boxes = _split_row(row_box, 2, _LABEL_FRACTION)
            text = _("actual: {name}").format(name=name)
            self._paint_text(painter, label_box, text, theme.muted_color, 0.9)
            for predicted_label, box in enumerate(cell_boxes):
                is_correct, cell_index = predicted_label == label, 2 * label + predicted_label
                tint = blend_colors(theme.card_color, theme.class_colors[label], 0.2)
                painter.setPen(Qt.PenStyle.NoPen if is_correct else QColor(theme.muted_color))
                painter.setBrush(QColor(tint if is_correct else theme.card_color))
                painter.drawRoundedRect(box.adjusted(2.5, 2.5, -2.5, -2.5), 0.3 * em, 0.3 * em)
                count_boxes = _split_row(box.adjusted(em / 2, 0, -em / 2, -em), len(row_sets))[1:]
                for count_box, set_counts, (_name, _confusion, color) in zip(
                    count_boxes, counts, row_sets, strict=True
                ):
                    text = format_count(set_counts[cell_index][1])
                    self._paint_text(painter, count_box, text, color, 1.5, is_bold=True)
                caption_box, caption = box.adjusted(0, 1.6 * em, 0, 0), counts[0][cell_index][0]
                self._paint_text(painter, caption_box, caption, theme.muted_color, 0.85)

    def _paint_ratios(
        self, painter: QPainter, heading_box: QRectF, row_sets: list[_RowSet], is_stacked: bool
    ) -> None:
        """If `is_stacked`, each fraction is below its percentage, and otherwise before it."""
        em = self._scale * self.metrics.font_size
        row_height = _RATIO_HEIGHT + _FRACTION_HEIGHT * is_stacked
        label_fraction = 0.2 * (len(row_sets) > 1)
        headings = [name for name, _ratio in summary.list_ratios(row_sets[0][1])]
        for text, box in zip(headings, _split_row(heading_box, 3, label_fraction)[1:], strict=True):
            self._paint_text(painter, box, text, self.theme.muted_color, 0.9)
        for index, (set_name, confusion, color) in enumerate(row_sets):
            row_box = heading_box.translated(0, (_HEADING_HEIGHT - 0.2 + index * row_height) * em)
            label_box, *boxes = _split_row(row_box, 3, label_fraction)
            self._paint_text(painter, label_box, set_name, color, 0.9)
            for box, (_name, ratio) in zip(boxes, summary.list_ratios(confusion), strict=True):
                text, fraction = summary.format_ratio(ratio), "/".join(map(format_count, ratio))
                if is_stacked:
                    fraction_box = box.translated(0, _FRACTION_HEIGHT * em)
                    self._paint_text(painter, fraction_box, fraction, self.theme.muted_color, 0.85)
                elif ratio[1] and box.width() > 0.6 * em * len(f"{fraction} = 100.0%"):
                    text = f"{fraction} = {text}"
                self._paint_text(painter, box, text, color, 1.25 if is_stacked else 1.05)

    def _paint_text(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        color: str,
        size: float,
        is_bold: bool = False,
    ) -> None:
        """Center `text` in `box` at `size` scaled ems, shrinking and then eliding it to fit."""
        metrics, size, max_width = self.metrics, size * self._scale, box.width() - 6
        text_width = metrics.get_font_metrics(size, is_bold).horizontalAdvance(text)
        if text and text_width > max_width:
            size *= max(0.95 * max_width / text_width, _MIN_SHRINK)
            font_metrics = metrics.get_font_metrics(size, is_bold)
            text = font_metrics.elidedText(text, Qt.TextElideMode.ElideRight, max_width)
        painter.setFont(metrics.get_font(size, is_bold))
        painter.setPen(QColor(color))
        painter.drawText(box, _FLAGS, text)


def _split_row(box: QRectF, column_count: int, label_fraction: float = 0) -> list[QRectF]:
    """Return the left `label_fraction` of `box`, then `column_count` equal parts of the rest."""
    label_box = QRectF(box.left(), box.top(), label_fraction * box.width(), box.height())
    width = (box.width() - label_box.width()) / column_count
    return [label_box] + [
        QRectF(label_box.right() + index * width, box.top(), width, box.height())
        for index in range(column_count)
    ]
