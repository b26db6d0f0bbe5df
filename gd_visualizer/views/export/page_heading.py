"""Lays out the title, caption and exercise above the panels of a PDF page or a slide."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from gd_visualizer.model.caption import CaptionPart
from gd_visualizer.views.export.scene_pages import ScenePage
from gd_visualizer.views.plotting.caption_layout import CaptionLayout
from gd_visualizer.views.theme.metrics import StyleMetrics, Theme

TITLE_SCALE = 1.45
_MAX_HEIGHT_FRACTION = 0.36
_FONT_SCALES = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4)
_MAX_TITLE_LENGTH, _MAX_CAPTION_LENGTH, _MAX_EXERCISE_LENGTH = 200, 2000, 500


@dataclass(frozen=True)
class PageHeading:
    """Positions are in pixels from the page's top left corner."""

    font_size: int  # of the caption
    title_rect: QRectF
    body_rect: QRectF  # of the caption and the exercise
    blocks: list[tuple[CaptionLayout, float, str]]  # layout, top and color

    @property
    def height(self) -> int:
        return round(self.body_rect.bottom())

    def paint(self, painter: QPainter) -> None:
        for layout, top, color in self.blocks:
            layout.paint(painter, QPointF(self.title_rect.left(), top), color)


def lay_out_heading(
    page: ScenePage, size: tuple[int, int], theme: Theme, width_fraction: float = 1.0
) -> PageHeading:
    """Return the heading at the largest font size that leaves the panels most of `size`.

    A `width_fraction` below 1 wraps early, to reserve space for a viewer's wider font.
    """
    width, height = size
    em = min(width / 60, height / 34)
    text_width = width - 2 * em
    title = _truncate_parts([CaptionPart(page.title)], _MAX_TITLE_LENGTH)
    paragraphs = [(title, TITLE_SCALE, True, theme.text_color)]
    if page.caption:
        caption = _truncate_parts(page.caption, _MAX_CAPTION_LENGTH)
        paragraphs.append((caption, 1.0, False, theme.text_color))
    paragraphs += (
        (_truncate_parts([CaptionPart(text)], _MAX_EXERCISE_LENGTH), 1.0, True, theme.data_color)
        for text in page.list_exercise_texts()
    )
    for font_scale in _FONT_SCALES:
        metrics = StyleMetrics(theme, max(2, round(em * font_scale)))
        top = bottom = 0.7 * em
        blocks = []
        for parts, scale, is_bold, color in paragraphs:
            font = QFont(metrics.get_font(scale, is_bold))
            # An alternate glyph, such as a tabular digit, is a private-use character in a PDF.
            for feature in ("tnum", "calt"):
                font.setFeature(QFont.Tag(feature), 0)
            layout = CaptionLayout(parts, page.outlines, font, text_width * width_fraction)
            blocks.append((layout, bottom, color))
            bottom += layout.height + 0.3 * metrics.font_size
        if bottom <= _MAX_HEIGHT_FRACTION * height:
            break
    body_top = blocks[1][1] if len(blocks) > 1 else bottom
    return PageHeading(
        metrics.font_size,
        QRectF(em, top, text_width, body_top - top),
        QRectF(em, body_top, text_width, min(bottom, 0.7 * height) - body_top),
        blocks,
    )


def _truncate_parts(parts: Sequence[CaptionPart], max_length: int) -> list[CaptionPart]:
    """Return `parts` with an ellipsis in place of the characters after `max_length`."""
    kept_parts: list[CaptionPart] = []
    for part in parts:
        if len(part.text) > max_length:
            return [
                *kept_parts,
                CaptionPart(("" if part.is_formula else part.text[:max_length]) + "…"),
            ]
        kept_parts.append(part)
        max_length -= len(part.text)
    return kept_parts
