"""Wraps and paints a caption: plain text, with typeset formulas on its baseline."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPointF
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from gd_visualizer.model.caption import CaptionPart
from gd_visualizer.views.plotting.typesetter import Outline

_PLACEHOLDER = "\N{NO-BREAK SPACE}"  # widened to a formula's width
_FORMULA_SCALE = 1.12  # the math font's letters are smaller than the text font's


class CaptionLayout:
    """`parts` wrapped to `width` pixels. A formula that is not in `outlines` shows its source."""

    def __init__(
        self,
        parts: Sequence[CaptionPart],
        outlines: Mapping[str, Outline],
        font: QFont,
        width: float,
    ) -> None:
        metrics, text, ranges = QFontMetricsF(font), "", []
        self._formulas: list[tuple[int, Outline, float]] = []  # position, outline and font size
        for part in parts:
            if (outline := outlines.get(part.text) if part.is_formula else None) is None:
                text += f"${part.text}$" if part.is_formula else part.text
                continue
            position = len(text.encode("utf-16-le", "surrogatepass")) // 2
            size = min(_FORMULA_SCALE * font.pixelSize(), 0.95 * width / outline.width)
            spacing, text_range = QTextCharFormat(), QTextLayout.FormatRange()
            spacing.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
            spacing.setFontLetterSpacing(
                outline.width * size - metrics.horizontalAdvance(_PLACEHOLDER)
            )
            text_range.start, text_range.length, text_range.format = position, 1, spacing
            ranges.append(text_range)
            self._formulas.append((position, outline, size))
            text += _PLACEHOLDER
        self._layout, option = QTextLayout(text.replace("\n", " "), font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._layout.setTextOption(option)
        self._layout.setFormats(ranges)
        self.height = self._position_lines(width)

    def paint(self, painter: QPainter, origin: QPointF, color: str) -> None:
        """Draw the caption with its top left corner at `origin`."""
        painter.setPen(QColor(color))
        self._layout.draw(painter, origin)
        for position, outline, size in self._formulas:
            line = self._layout.lineForTextPosition(position)
            x = line.cursorToX(position)[0]  # type: ignore[index]
            outline.draw(painter, origin + QPointF(x, line.y() + line.ascent()), size, color)

    def _position_lines(self, width: float) -> float:
        """Break the lines, each as high as its tallest formula, and return the total height."""
        bottom = 0.0
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            ascent, descent = line.ascent(), line.descent()
            for position, outline, size in self._formulas:
                if 0 <= position - line.textStart() < line.textLength():
                    ascent, descent = (
                        max(ascent, outline.ascent * size),
                        max(descent, outline.descent * size),
                    )
            line.setPosition(QPointF(0, bottom + ascent - line.ascent()))
            bottom += ascent + descent
        self._layout.endLayout()
        return bottom
