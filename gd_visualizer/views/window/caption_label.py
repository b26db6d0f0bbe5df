"""An editable caption whose $…$ parts are typeset."""

from math import ceil

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent

from gd_visualizer.common.i18n import _
from gd_visualizer.model.caption import CaptionPart, split_caption
from gd_visualizer.state.tasks.background_task import BackgroundTask
from gd_visualizer.views.plotting.caption_layout import CaptionLayout
from gd_visualizer.views.plotting.typesetter import Outline, typeset_user_formulas
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.editable_label import EditableLabel

_MAX_DISPLAYED_CHARACTERS = 400


class CaptionLabel(EditableLabel):
    """Without formulas it is a plain label. They are typeset in the background."""

    def __init__(self, style_provider: StyleProvider) -> None:
        super().__init__("caption", _("Caption"), _("Add a caption"), _MAX_DISPLAYED_CHARACTERS)
        self._style_provider = style_provider
        self._parts: list[CaptionPart] = []  # empty for plain text
        self._typeset_parts: list[CaptionPart] = []
        self._is_typesetting = False
        self.outlines: dict[str, Outline] = {}

    @property
    def is_typeset(self) -> bool:
        return self._parts == self._typeset_parts

    def update_formulas(self, has_formulas: bool) -> None:
        """Call after the text has changed. With `has_formulas` false, dollar signs are text."""
        parts = split_caption(self.text()) if has_formulas else []
        if parts == [CaptionPart(self.text())]:
            parts = []
        if parts != self._parts:
            self._parts = parts
            self._start_typesetting()
            self.updateGeometry()
            self.update()

    def heightForWidth(self, width: int) -> int:
        if not self._parts:
            return super().heightForWidth(width)
        height = ceil(self._create_layout(width).height)
        return max(height, super().heightForWidth(width)) if self.is_editing else height

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width())) if self._parts else super().sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._parts:
            super().paintEvent(event)
        elif self.is_typeset:  # otherwise the room would see the TeX source flash
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                color = self._style_provider.metrics.theme.text_color
                self._create_layout(self.width()).paint(painter, QPointF(), color)

    def start_editing(self) -> None:
        super().start_editing()
        self.updateGeometry()  # the source is usually longer than the typeset caption

    def finish_editing(self) -> None:
        super().finish_editing()
        self.updateGeometry()

    def _create_layout(self, width: int) -> CaptionLayout:
        return CaptionLayout(self._parts, self.outlines, self.font(), max(width, 1))

    def _start_typesetting(self) -> None:
        if self._is_typesetting:
            return
        parts = self._parts
        if not (sources := [part.text for part in parts if part.is_formula]):
            self._typeset_parts = parts
            return

        def store_outlines(outlines: dict[str, Outline]) -> None:
            self.outlines, self._typeset_parts, self._is_typesetting = outlines, parts, False
            if not self.is_typeset:
                self._start_typesetting()
            self.updateGeometry()
            self.update()

        self._is_typesetting = True
        BackgroundTask(
            self,
            lambda report_progress: typeset_user_formulas(sources, report_progress),
            store_outlines,
            lambda message: store_outlines({}),
        )
