"""Renders a paint function to SVG or PDF."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gd_visualizer.views.export.svg_text import convert_text_to_outlines

_DOTS_PER_INCH = 96


def render_drawing(suffix: str, size: QSize, paint: Callable[[QPainter], None]) -> bytes:
    """Return the output of `paint` as SVG if `suffix` is ".svg", else as PDF; `size` in pixels."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device = (
        _create_svg_device(buffer, size) if suffix == ".svg" else create_pdf_device(buffer, size)
    )
    with QPainter(device) as painter:
        paint(painter)
    content = bytes(buffer.data().data())
    if suffix == ".svg":
        return convert_text_to_outlines(content.decode(errors="replace")).encode()
    return content


def _create_svg_device(buffer: QBuffer, size: QSize) -> QSvgGenerator:
    device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # SVG Tiny cannot clip
    device.setOutputDevice(buffer)
    device.setResolution(_DOTS_PER_INCH)
    device.setSize(size)
    device.setViewBox(QRect(0, 0, size.width(), size.height()))
    device.setTitle("GD Visualizer")
    return device


def create_pdf_device(buffer: QBuffer, size: QSize) -> QPdfWriter:
    device = QPdfWriter(buffer)
    device.setResolution(_DOTS_PER_INCH)
    device.setCreator("GD Visualizer")
    size_in_points = QSizeF(size) * 72 / _DOTS_PER_INCH
    match_policy = QPageSize.SizeMatchPolicy.ExactMatch
    device.setPageSize(QPageSize(size_in_points, QPageSize.Unit.Point, "", match_policy))
    device.setPageMargins(QMarginsF())
    return device
