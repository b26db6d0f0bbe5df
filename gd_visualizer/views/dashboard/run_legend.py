"""One legend for the current and the pinned runs, outside the plots so that it covers nothing."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gd_visualizer.common.i18n import _
from gd_visualizer.state.session import Session
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.painted import PaintedWidget

# In ems.
_FONT_SIZE, _ROW_HEIGHT = 0.95, 1.45
_SAMPLE_WIDTH, _SAMPLE_GAP, _ENTRY_GAP = 2.6, 0.45, 1.5


class RunLegend(PaintedWidget):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__()
        self._session, self._style_provider = session, style_provider

    def list_labels(self) -> list[str]:
        """Return each run's label, by color index; nothing if no run is pinned."""
        current, *pinned = self._session.result.compared_runs
        if not pinned:
            return []
        current_label = _("{settings} (current)").format(settings=current.label)
        return [current_label, *(compared_run.label for compared_run in pinned)]

    def lay_out_entries(self, width: float) -> list[QRectF]:
        """Return the box of each entry, with its sample, in centered rows `width` pixels wide."""
        metrics = self._style_provider.metrics
        em, font_metrics = metrics.font_size, metrics.get_font_metrics(_FONT_SIZE)
        rows: list[list[QRectF]] = []
        for label in self.list_labels():
            entry_width = font_metrics.horizontalAdvance(label) + (_SAMPLE_WIDTH + _SAMPLE_GAP) * em
            left = rows[-1][-1].right() + _ENTRY_GAP * em if rows else width
            if left + entry_width > width:
                rows.append([])
                left = 0
            top = (len(rows) - 1) * _ROW_HEIGHT * em
            rows[-1].append(QRectF(left, top, min(entry_width, width), _ROW_HEIGHT * em))
        return [box.translated((width - row[-1].right()) / 2, 0) for row in rows for box in row]

    def compute_height(self, width: float) -> int:
        return round(max((box.bottom() for box in self.lay_out_entries(width)), default=0))

    def paint(self, painter: QPainter) -> None:
        metrics, labels = self._style_provider.metrics, self.list_labels()
        em, font_metrics = metrics.font_size, metrics.get_font_metrics(_FONT_SIZE)
        painter.fillRect(self.rect(), QColor(metrics.theme.page_color))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(metrics.get_font(_FONT_SIZE))
        for index, box in enumerate(self.lay_out_entries(self.width())):
            color = QColor(metrics.get_run_color(index))
            pen = QPen(color, metrics.line_width, c=Qt.PenCapStyle.FlatCap)
            if dashes := metrics.get_run_dashes(index):
                pen.setDashPattern(dashes)
            painter.setPen(pen)
            y = box.center().y()
            painter.drawLine(QLineF(box.left(), y, box.left() + _SAMPLE_WIDTH * em, y))
            box.setLeft(box.left() + (_SAMPLE_WIDTH + _SAMPLE_GAP) * em)
            text = font_metrics.elidedText(
                labels[index], Qt.TextElideMode.ElideRight, box.width() + 1
            )
            painter.setPen(color)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
