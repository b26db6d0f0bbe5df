"""The list of pinned runs, each with its line style and a button that removes it."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.documents import edits
from gd_visualizer.model.scene import MAX_PINS, Scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form
from gd_visualizer.views.theme.color_roles import PAGE_COLOR, TEXT_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.theme.pens import get_pen
from gd_visualizer.views.widgets.controls import Readout
from gd_visualizer.views.widgets.icons import IconButton


class PinnedRunsForm(Form):
    row_spacing = 0.0

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        for index in range(MAX_PINS):
            self._add_pin_row(index)

    def _add_pin_row(self, index: int) -> None:
        label = Readout(self.style_provider, 0.85, TEXT_COLOR, Qt.AlignmentFlag.AlignLeft)
        label.background = PAGE_COLOR
        remove_button = IconButton(self.style_provider, "close", _("Remove this pinned run"))
        remove_button.clicked.connect(partial(self._unpin_run, index))
        remove_button.setObjectName("compact")

        def refresh_label(scene: Scene) -> None:
            compared_runs = self.session.result.compared_runs
            label.set_text(compared_runs[index + 1].label if index + 1 < len(compared_runs) else "")

        self.add_refresh_callback(refresh_label)
        self.add_row(
            _LineSwatch(self.style_provider, index + 1),
            label,
            remove_button,
            visible_when=lambda scene: index < len(scene.pins),
            stretch=(1, 5, 0),
        )

    def _unpin_run(self, index: int) -> None:
        self._apply_edit(lambda scene: edits.unpin_run(scene, index))


class _LineSwatch(QWidget):
    def __init__(self, style_provider: StyleProvider, run_index: int) -> None:
        super().__init__()
        self._style_provider, self._run_index = style_provider, run_index
        self.setMinimumHeight(10)

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self._style_provider.metrics
        pen = QPen(get_pen(metrics.get_run_color(self._run_index), 2.5))
        pen.setDashPattern(metrics.get_run_dashes(self._run_index))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            painter.drawLine(
                QPointF(2, self.height() / 2), QPointF(self.width(), self.height() / 2)
            )
