"""Writes a lesson as a PowerPoint file, with a 16:9 slide for each scene."""

import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from typing import Any, BinaryIO

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu
from PySide6.QtCore import QRectF

from gd_visualizer.common.i18n import _, get_language
from gd_visualizer.reports.exercises import compute_answer
from gd_visualizer.views.export.formula_runs import TextRun, convert_formula
from gd_visualizer.views.export.gif_output import to_pillow_image, write_gif
from gd_visualizer.views.export.page_heading import TITLE_SCALE, lay_out_heading
from gd_visualizer.views.export.scene_pages import LessonExport, ScenePage
from gd_visualizer.views.export.svg_text import replace_invalid_characters
from gd_visualizer.views.theme.metrics import THEMES, Theme

_WIDTH, _HEIGHT, _MARGIN = 1920, 1080, 12  # pixels
_EMUS_PER_PIXEL = 6350  # for PowerPoint's standard 13⅓ × 7½ inches
_TEXT_WIDTH_FRACTION = 0.88  # the viewer's font can be wider than the app's
_GIF_SCALE, _GIF_FRAME_MS = 0.75, 80
_LAYOUT_NAME = "Title and Content"
_BASELINE_OFFSETS = {"sub": "-25000", "super": "30000"}  # thousandths of a percent
_LANGUAGE_TAGS = {"en": "en-US", "ko": "ko-KR"}


def write_pptx(stream: BinaryIO, export: LessonExport) -> None:
    theme = THEMES[export.options.theme]
    presentation = _create_presentation(export.title, theme)
    for page in export.iterate_pages():
        slide = presentation.slides.add_slide(presentation.slide_layouts[0])
        heading_height = _add_heading(slide, page, export, theme)
        _add_picture(slide, page, export, heading_height)
        if export.options.includes_notes and (notes := _format_notes(page)):
            slide.notes_slide.notes_text_frame.text = notes
        page.report_progress(1)
    presentation.save(stream)


def _create_presentation(title: str, theme: Theme) -> Any:
    """Return python-pptx's 4:3 template at 16:9, in the colors of `theme`, with one layout."""
    presentation: Any = pptx.Presentation()
    width_ratio = _WIDTH * _EMUS_PER_PIXEL / presentation.slide_width
    presentation.slide_width, presentation.slide_height = map(_to_emus, (_WIDTH, _HEIGHT))
    presentation.element.sldSz.attrib.pop("type", None)
    for layout in list(presentation.slide_layouts):
        if layout.name != _LAYOUT_NAME:
            presentation.slide_layouts.remove(layout)
    master = presentation.slide_master
    for shape in master.placeholders:
        shape.left, shape.width = round(shape.left * width_ratio), round(shape.width * width_ratio)
    master.background.fill.solid()
    master.background.fill.fore_color.rgb = _to_rgb(theme.page_color)
    if theme is THEMES["dark"]:
        master.element.xpath("p:clrMap")[0].attrib.update({"bg1": "dk1", "tx1": "lt1"})
    # The template's thumbnail, printer and author do not describe this file.
    for owner, relationship_type in (
        (presentation.part.package, RELATIONSHIP_TYPE.THUMBNAIL),
        (presentation.part.package, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES),
        (presentation.part, RELATIONSHIP_TYPE.PRINTER_SETTINGS),
    ):
        for key, relationship in list(owner._rels.items()):
            if relationship.reltype == relationship_type:
                owner._rels.pop(key)
    properties = presentation.core_properties
    properties.title = title[:255]  # the format's limit
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    return presentation


def _add_heading(slide: Any, page: ScenePage, export: LessonExport, theme: Theme) -> int:
    """Fill in the title and the caption, and return their height in pixels."""

    def measure_heading() -> tuple[int, QRectF, QRectF]:
        heading = lay_out_heading(page, (_WIDTH, _HEIGHT), theme, _TEXT_WIDTH_FRACTION)
        return heading.font_size, heading.title_rect, heading.body_rect

    font_size, title_rect, body_rect = export.invoke_on_gui_thread(measure_heading)
    title, body = slide.placeholders
    _position_text(title, title_rect)
    _add_paragraph(title, [TextRun(page.title)], TITLE_SCALE * font_size, is_bold=True)
    _position_text(body, body_rect)
    if page.caption:
        _add_paragraph(body, _list_caption_runs(page), font_size)
    for text in page.list_exercise_texts():
        _add_paragraph(body, [TextRun(text)], font_size, is_bold=True, color=theme.data_color)
    if not body.text_frame.text:
        body.element.getparent().remove(body.element)  # it would show "Click to add text"
    return int(body_rect.bottom() + font_size / 4)


def _list_caption_runs(page: ScenePage) -> list[TextRun]:
    runs = []
    for part in page.caption:
        if part.is_formula and part.text in page.outlines:
            runs += convert_formula(part.text)
        else:
            runs.append(TextRun(f"${part.text}$" if part.is_formula else part.text))
    return runs


def _position_text(shape: Any, rect: QRectF) -> None:
    shape.left, shape.top, shape.width, shape.height = map(
        _to_emus, (rect.x(), rect.y(), rect.width(), rect.height())
    )
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor, frame.auto_size = MSO_ANCHOR.TOP, MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE


def _add_paragraph(
    shape: Any, runs: list[TextRun], font_size: float, is_bold: bool = False, color: str = ""
) -> None:
    frame = shape.text_frame
    paragraph = frame.add_paragraph() if frame.text else frame.paragraphs[0]
    paragraph.space_before = _to_emus(font_size / 4 if frame.text else 0)
    properties = paragraph._p.get_or_add_pPr()
    properties.attrib.update({"marL": "0", "indent": "0", "algn": "l"})
    if _is_right_to_left(character for run in runs for character in run.text):
        properties.attrib.update({"rtl": "1", "algn": "r"})
    properties.append(parse_xml(f"<a:buNone {nsdecls('a')}/>"))
    for text_run in runs:
        run = paragraph.add_run()
        run.text = replace_invalid_characters(text_run.text).replace("\r", "").replace("\n", " ")
        run.font.size = _to_emus(round(font_size))
        run.font.bold, run.font.italic = is_bold, text_run.is_italic
        if color:
            run.font.color.rgb = _to_rgb(color)
        else:
            run.font.color.theme_color = MSO_THEME_COLOR.TEXT_1
        run_properties = run._r.get_or_add_rPr()
        run_properties.set("lang", _LANGUAGE_TAGS[get_language()])
        if text_run.script:
            run_properties.set("baseline", _BASELINE_OFFSETS[text_run.script])


def _add_picture(slide: Any, page: ScenePage, export: LessonExport, top: int) -> None:
    invoke, content = export.invoke_on_gui_thread, BytesIO()
    width, height = _WIDTH - 2 * _MARGIN, _HEIGHT - top
    scale = _GIF_SCALE if page.plays_run else 1
    with export.open_slide_figure(page, round(width * scale), round(height * scale)) as figure:
        if page.plays_run:
            epoch = page.result.scene.view.epoch
            write_gif(content, figure, invoke, page.report_progress, _GIF_FRAME_MS, epoch)
        else:
            to_pillow_image(invoke(figure.render_image)).save(content, "PNG", compress_level=3)
        description = invoke(partial(figure.describe_panels, includes_readouts=True))
    picture = slide.shapes.add_picture(content, *map(_to_emus, (_MARGIN, top, width, height)))
    picture.name = _("Panels")
    picture.element.nvPicPr.cNvPr.set("descr", replace_invalid_characters(description))


def _format_notes(page: ScenePage) -> str:
    slide = page.slide
    paragraphs = [replace_invalid_characters(slide.translate_text(slide.notes)).replace("\r", "")]
    if slide.question and (answer := compute_answer(slide.question, page.result)):
        paragraphs.append(_("The answer is {value}.").format(value=answer.text))
    return "\n".join(filter(None, paragraphs))


def _is_right_to_left(characters: Iterable[str]) -> bool:
    """Return the direction of the first strong character, as Unicode's bidi algorithm does."""
    directions = map(unicodedata.bidirectional, characters)
    return next((name for name in directions if name in ("L", "R", "AL")), "L") != "L"


def _to_emus(pixels: float) -> Emu:
    return Emu(round(pixels * _EMUS_PER_PIXEL))


def _to_rgb(color: str) -> RGBColor:
    return RGBColor(*bytes.fromhex(color.removeprefix("#")))  # type: ignore[no-untyped-call]
