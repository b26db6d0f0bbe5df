"""A combo box of (value, label) pairs."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

type Options = Sequence[tuple[Any, str]]


class ChoiceBox(QComboBox):
    def __init__(self) -> None:
        super().__init__(maxVisibleItems=24, minimumContentsLength=4)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.options: Options = ()

    def set_options(self, options: Options, current_value: Any) -> None:
        if options != self.options:
            self.options = options
            self.clear()
            self.addItems([text for _value, text in options])
        indices = (index for index, (value, _text) in enumerate(options) if value == current_value)
        self.setCurrentIndex(next(indices, -1))

    @property
    def value(self) -> Any:
        return self.options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 2 * self.height())
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Elide a label that is too wide, which QComboBox would clip in the middle of a glyph."""
        option, control = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        text_rect = self.style().subControlRect(
            control, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, text_rect.width()
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(control, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the sidebar must not change the value under the cursor
