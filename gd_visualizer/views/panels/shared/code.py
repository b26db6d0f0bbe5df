"""The numpy script that reproduces the current run."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPainter,
    QPalette,
    QResizeEvent,
    QTextBlockFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextBrowser, QVBoxLayout

from gd_visualizer.common.i18n import _
from gd_visualizer.reports.script import generate_script
from gd_visualizer.state.session import Session
from gd_visualizer.views.plotting.panel import Panel
from gd_visualizer.views.plotting.text_metrics import MIN_TEXT_SCALE
from gd_visualizer.views.theme.metrics import StyleProvider

_MAX_DISPLAYED_DATA_ROWS, _MAX_COPIED_DATA_ROWS = 600, 100_000
_PREFERRED_FAMILIES = "Consolas", "Menlo", "DejaVu Sans Mono"
_PREFERRED_WIDTH, _PREFERRED_HEIGHT = 36, 22  # in ems
_MAX_TEXT_SCALE = 1.6
_HANGING_INDENT = 6  # in characters; no multiple of 4, so a wrapped line is not read as a block


class CodePanel(Panel):
    can_copy = True

    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.editor = QTextBrowser()
        self.editor.setObjectName("code")
        self.editor.setAccessibleName(self.get_title())
        self.editor.setToolTip(_("This program gives the same numbers"))
        self.editor.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._font_size = 0
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.editor)

    def get_title(self) -> str:
        return _("This run in numpy")

    def get_clipboard_text(self) -> str:
        return generate_script(self.run, _MAX_COPIED_DATA_ROWS)

    def refresh(self) -> None:
        self._update_font()
        script = generate_script(self.run, _MAX_DISPLAYED_DATA_ROWS)
        if script != self.editor.toPlainText():
            scroll_position = self.editor.verticalScrollBar().value()
            self.editor.setPlainText(script)
            self._indent_wrapped_lines()
            self.editor.verticalScrollBar().setValue(scroll_position)

    def update_position(self) -> None:
        """The script is the same at every step."""

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        if self.style_provider.is_vector:  # a vector export does not paint child widgets
            context = QAbstractTextDocumentLayout.PaintContext()
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.Text, QColor(self.theme.text_color))
            context.palette, context.clip = palette, QRectF(self.rect())
            painter.setClipRect(self.rect())
            self.editor.document().documentLayout().draw(painter, context)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_font()

    def _update_font(self) -> None:
        fitted_size = round(min(self.height() / _PREFERRED_HEIGHT, self.width() / _PREFERRED_WIDTH))
        min_size, max_size = map(self.metrics.to_pixels, (MIN_TEXT_SCALE, _MAX_TEXT_SCALE))
        if (font_size := min(max(fitted_size, min_size), max_size)) != self._font_size:
            self._font_size = font_size
            self.editor.setStyleSheet(
                f'#code {{ font-family: "{_find_monospace_family()}"; font-size: {font_size}px }}'
            )
            self._indent_wrapped_lines()

    def _indent_wrapped_lines(self) -> None:
        font = QFont(_find_monospace_family())
        font.setPixelSize(self._font_size)
        space_width = QFontMetricsF(font).horizontalAdvance(" ")
        cursor, block_format = QTextCursor(self.editor.document()), QTextBlockFormat()
        cursor.beginEditBlock()
        for line in self.editor.toPlainText().split("\n"):
            content = line.lstrip()
            is_data = content.lstrip("-")[:1].isdigit()
            indent = (len(line) - len(content) + (0 if is_data else _HANGING_INDENT)) * space_width
            block_format.setLeftMargin(indent)
            block_format.setTextIndent(-indent)
            cursor.setBlockFormat(block_format)
            cursor.movePosition(QTextCursor.MoveOperation.NextBlock)
        cursor.endEditBlock()


@cache
def _find_monospace_family() -> str:
    system_family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    return next(filter(QFontDatabase.hasFamily, _PREFERRED_FAMILIES), system_family)
