"""Writes a lesson as a PDF file, with a vector page for each scene."""

from functools import partial
from typing import BinaryIO

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QColor, QPainter

from gd_visualizer.views.export.figure import Figure
from gd_visualizer.views.export.page_heading import lay_out_heading
from gd_visualizer.views.export.scene_pages import LessonExport, ScenePage
from gd_visualizer.views.export.vector_output import create_pdf_device
from gd_visualizer.views.theme.metrics import THEMES, Theme


class _PdfDocument:
    """For the GUI thread only, which owns the fonts that it embeds."""

    def __init__(self, title: str, size: tuple[int, int], theme: Theme) -> None:
        self._size, self._theme = size, theme
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._device = create_pdf_device(self._buffer, QSize(*size))
        self._device.setTitle(title)
        self._painter = QPainter(self._device)
        self._has_page = False

    def start_page(self, page: ScenePage) -> int:
        """Add a page with the heading of `page`, and return the heading's height in pixels."""
        if self._has_page:
            self._device.newPage()
        self._has_page = True
        self._painter.fillRect(QRect(0, 0, *self._size), QColor(self._theme.page_color))
        heading = lay_out_heading(page, self._size, self._theme)
        heading.paint(self._painter)
        return heading.height

    def draw_figure(self, figure: Figure) -> None:
        """Draw `figure` centered at the bottom of the page."""
        width, height = self._size
        self._painter.save()
        self._painter.translate((width - figure.width()) // 2, height - figure.height())
        figure.paint_vectors(self._painter)
        self._painter.restore()

    def finish_content(self) -> bytes:
        self.dispose()
        return bytes(self._buffer.data().data())

    def dispose(self) -> None:
        if self._painter.isActive():
            self._painter.end()


def write_pdf(stream: BinaryIO, export: LessonExport) -> None:
    invoke, size = export.invoke_on_gui_thread, export.options.size
    document = invoke(lambda: _PdfDocument(export.title, size, THEMES[export.options.theme]))
    width, height = size
    for page in export.iterate_pages():
        heading_height = invoke(partial(document.start_page, page))
        with export.open_slide_figure(page, width - width // 80, height - heading_height) as figure:
            if page.plays_run:
                invoke(partial(figure.seek_epoch, page.result.epochs))
            invoke(partial(document.draw_figure, figure))
        page.report_progress(1)
    stream.write(invoke(document.finish_content))
