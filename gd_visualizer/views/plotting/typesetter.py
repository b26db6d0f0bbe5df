"""Converts TeX to outlines on a worker thread, since one formula takes longer than a frame."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from PySide6.QtCore import QByteArray, QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QFont, QFontDatabase, QPainter
from PySide6.QtSvg import QSvgRenderer

from gd_visualizer.state.tasks.background_task import BackgroundTask, ProgressCallback
from gd_visualizer.views.theme.metrics import FONT_FAMILY

_TYPESET_FONT_SIZE = 100
_MAX_CACHED_OUTLINES = 400
_MAX_USER_EMS, _MAX_USER_HEIGHT_EMS = 100, 6


@dataclass(frozen=True)
class Outline:
    """A typeset formula. Sizes are in ems."""

    svg: str
    width: float
    ascent: float
    descent: float

    def draw(self, painter: QPainter, origin: QPointF, font_size: float, color: str) -> None:
        """Draw the formula with the left end of its baseline at `origin`."""
        svg = self.svg.replace("<svg ", f'<svg fill="{color}" ', 1).replace('"black"', f'"{color}"')
        target_rect = QRectF(
            origin.x(),
            origin.y() - self.ascent * font_size,
            self.width * font_size,
            (self.ascent + self.descent) * font_size,
        )
        QSvgRenderer(QByteArray(svg.encode())).render(painter, target_rect)


_outline_cache: dict[str, Outline] = {}
_typesetting_lock = Lock()  # ziamath seeks in one font file, and two threads would garble glyphs


class Typesetter(QObject):
    ready = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._is_busy = False  # stays true after a failure, so that repaints do not retry forever

    def request_outlines(self, sources: Iterable[str], blocking: bool) -> dict[str, Outline] | None:
        """Return the outline of each TeX string in `sources`.

        If one is not cached and `blocking` is false, return None and emit `ready` later.
        """
        requested_sources = list(sources)
        if missing_sources := [s for s in requested_sources if s not in _outline_cache]:
            if not blocking:
                self._start_task(missing_sources)
                return None
            _outline_cache.update(_typeset_sources(missing_sources, lambda fraction: None))
        return {source: _outline_cache[source] for source in requested_sources}

    def _start_task(self, sources: list[str]) -> None:
        if not self._is_busy:
            self._is_busy = True
            BackgroundTask(
                self,
                lambda report_progress: _typeset_sources(sources, report_progress),
                self._store_outlines,
                self.failed.emit,
            )

    def _store_outlines(self, outlines: dict[str, Outline]) -> None:
        if len(_outline_cache) > _MAX_CACHED_OUTLINES:
            _outline_cache.clear()
        _outline_cache.update(outlines)
        self._is_busy = False
        self.ready.emit()


@lru_cache(maxsize=24)
def get_math_font(pixel_size: int) -> QFont:
    """Return the font of the typeset formulas, for the numbers that are drawn beside them."""
    font = QFont([_load_math_font_family(), FONT_FAMILY])
    font.setPixelSize(pixel_size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@cache
def _load_math_font_family() -> str:
    spec = find_spec("ziamath")  # locates the font without the slow import
    path = (
        Path(spec.origin if spec and spec.origin else "").parent / "fonts/STIXTwoMath-Regular.ttf"
    )
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(path)))[0]


def typeset_user_formulas(
    sources: Iterable[str], report_progress: ProgressCallback = lambda fraction: None
) -> dict[str, Outline]:
    """Return the outline of each of `sources` that is valid TeX, in inline style."""
    outlines = {}
    for source in sources:
        report_progress(0)
        # The parser raises many unrelated types. The caller shows invalid TeX as text.
        with suppress(Exception):
            outline = _typeset_formula(source, is_inline=True)
            if (
                0 < outline.width < _MAX_USER_EMS
                and outline.ascent + outline.descent < _MAX_USER_HEIGHT_EMS
            ):
                outlines[source] = outline
    return outlines


def _typeset_sources(sources: list[str], report_progress: ProgressCallback) -> dict[str, Outline]:
    outlines = {}
    for source in sources:
        report_progress(0)
        outlines[source] = _typeset_formula(source, is_inline=False)
    return outlines


@lru_cache(maxsize=64)
def _typeset_formula(source: str, is_inline: bool) -> Outline:
    # As an operator, ∂ would be followed by a space, and the hat on μ would be stretched.
    source = source.replace(r"\partial", r"\text{𝜕}").replace(r"\hat{\mu}", "\\text{𝜇\u0302}")
    with _typesetting_lock:
        import ziamath

        ziamath.config.svg2 = False  # QSvgRenderer cannot resolve SVG 2 references
        formula = ziamath.Latex(source, size=_TYPESET_FONT_SIZE, inline=is_inline)
        svg, view_box = formula.svg(), formula.svgxml().attrib["viewBox"].split()
    _, top, width, height = (float(value) / _TYPESET_FONT_SIZE for value in view_box)
    return Outline(svg, width, -top, top + height)
