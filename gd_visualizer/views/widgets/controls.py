"""Factories for buttons and labels, and a single-line readout."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Slot
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QLabel,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from gd_visualizer.views.theme.color_roles import CARD_COLOR, ColorRole
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.painted import PaintedWidget

_Key = Qt.Key
_NAVIGATION_KEYS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End)


class _ShortcutOverrideFilter(QObject):
    """Lets a focused control receive the keys that are otherwise playback shortcuts."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_button = isinstance(watched, QAbstractButton)
            if event.key() == _Key.Key_Space or (event.key() in _NAVIGATION_KEYS and not is_button):
                event.accept()
        return False


def initialize_control(widget: QWidget, name: str, tooltip: str) -> None:
    """Set the accessible `name` and the `tooltip` of `widget`, and pass drops on to its window."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip)
    # A text field accepts a dropped file as a Move, after which the source deletes it.
    for target in (widget, *widget.findChildren(QWidget)):
        target.setAcceptDrops(False)


def configure_control[W: QWidget](widget: W, name: str, tooltip: str) -> W:
    """Apply `initialize_control` and return `widget`.

    Unless it accepts text, a click does not focus it, so Space still toggles playback afterward.
    """
    initialize_control(widget, name, tooltip)
    if not widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        widget.installEventFilter(_ShortcutOverrideFilter(widget))
    return widget


def create_button(text: str, tooltip: str, on_click: Callable[[], object]) -> QPushButton:
    button = configure_control(QPushButton(text, autoDefault=False), text, tooltip)
    button.clicked.connect(lambda: on_click())
    return button


def create_toggle_button(text: str, tooltip: str, style_name: str = "") -> QToolButton:
    button = configure_control(QToolButton(), text, tooltip)
    button.setText(text)
    button.setCheckable(True)
    button.setObjectName(style_name)
    return button


def create_label(text: str = "", style_name: str = "", word_wrap: bool = False) -> QLabel:
    """Return a plain-text label. Qt would otherwise parse `text` that contains < as HTML."""
    label = QLabel(text, wordWrap=word_wrap, textFormat=Qt.TextFormat.PlainText)
    label.setObjectName(style_name)
    if word_wrap:
        policy = label.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        label.setSizePolicy(policy)
    return label


def create_separator() -> QFrame:
    separator = QFrame()
    separator.setObjectName("rule")
    separator.setFixedHeight(1)
    return separator


class Readout(PaintedWidget):
    """One line of text whose font shrinks to fit. Unlike a QLabel, it updates without a relayout.

    `relative_size` is a multiple of the font size. With `fits_text`, the preferred width is that
    of the text, so an update does cause a relayout.
    """

    def __init__(
        self,
        style_provider: StyleProvider,
        relative_size: float,
        color: ColorRole,
        alignment: Qt.AlignmentFlag,
        fits_text: bool = False,
    ) -> None:
        super().__init__()
        self.style_provider, self.text, self.color = style_provider, "", color
        self.background = CARD_COLOR
        self._relative_size, self._alignment, self._fits_text = relative_size, alignment, fits_text
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        style_provider.changed.connect(self._update_style)

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._set_accessible_text(text)
            if self._fits_text:
                self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        metrics = self.style_provider.metrics
        width = (
            metrics.get_font_metrics(self._relative_size).horizontalAdvance(self.text) + 3
            if self._fits_text
            else 0
        )
        return QSize(int(width), metrics.to_pixels(1.7 if self._relative_size >= 1 else 1.15))

    def paint(self, painter: QPainter) -> None:
        metrics, relative_size = self.style_provider.metrics, self._relative_size
        text_width = metrics.get_font_metrics(relative_size).horizontalAdvance(self.text)
        rect = self.contentsRect()
        if text_width > rect.width():
            relative_size = max(
                int(metrics.to_pixels(relative_size) * rect.width() / text_width)
                / metrics.font_size,
                0.75,
            )
        text = metrics.get_font_metrics(relative_size).elidedText(
            self.text, Qt.TextElideMode.ElideRight, rect.width() + 1
        )
        painter.fillRect(self.rect(), QColor(self.background(metrics.theme)))
        painter.setFont(metrics.get_font(relative_size))
        painter.setPen(QColor(self.color(metrics.theme)))
        flags = self._alignment | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        painter.drawText(QRectF(rect), flags, text)

    def _set_accessible_text(self, text: str) -> None:
        self.setAccessibleName(text)

    @Slot()
    def _update_style(self) -> None:
        self.updateGeometry()
        self.update()
