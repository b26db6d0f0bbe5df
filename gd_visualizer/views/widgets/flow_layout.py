"""A layout that wraps its items into rows."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget


class FlowLayout(QLayout):
    """Items have their preferred width, and every row has the height of the tallest item."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for box in self._compute_boxes(width)), default=0)

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.sizeHint())
        return size

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, box in zip(self._items, self._compute_boxes(rect.width()), strict=True):
            item.setGeometry(box.translated(rect.topLeft()))

    def _compute_boxes(self, width: int) -> list[QRect]:
        row_height, spacing = self.minimumSize().height(), self.spacing()
        boxes, left, top = [], 0, 0
        for item in self._items:
            item_width = item.sizeHint().width()
            if left and left + item_width > width:
                left, top = 0, top + row_height + spacing
            boxes.append(QRect(left, top, item_width, row_height))
            left += item_width + spacing
        return boxes
