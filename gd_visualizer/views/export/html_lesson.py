"""Writes a lesson as one web page that needs no network. Its files are in resources/web/."""

from base64 import b64encode
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, BinaryIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PySide6.QtGui import QImage

from gd_visualizer.common.i18n import _, get_language
from gd_visualizer.common.resources import RESOURCES
from gd_visualizer.model.caption import CaptionPart
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.reports.exercises import compute_answer
from gd_visualizer.views.export.figure import Figure
from gd_visualizer.views.export.formula_runs import format_formula
from gd_visualizer.views.export.gif_output import to_pillow_image
from gd_visualizer.views.export.html_frames import Frame, list_frames
from gd_visualizer.views.export.scene_pages import LessonExport, ScenePage
from gd_visualizer.views.export.svg_text import replace_invalid_characters
from gd_visualizer.views.export.tile_atlas import TILE_SIZE, TileAtlas, encode_webp
from gd_visualizer.views.theme.metrics import THEMES

# In image pixels, of which a phone 390 CSS pixels wide shows two in each.
_FIGURE_WIDTH, _CARD_HEIGHT, _MAX_CARD_HEIGHT, _FONT_SIZE = 798, 576, 2400, 25
_DERIVATION_FONT_SIZE = 23  # of the reasons; the equations are larger
_LINE_HEIGHT, _HEIGHT_FACTOR = 140, 1.15
_FORMULA_SCALE = 1.12  # the math font's letters are smaller than the text font's

type Context = dict[str, Any]


def write_html(stream: BinaryIO, export: LessonExport) -> None:
    environment = Environment(
        loader=FileSystemLoader(RESOURCES / "web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    scenes = [_build_scene(page, export) for page in export.iterate_pages()]
    chunks = environment.get_template("lesson.html").generate(
        title=export.title,
        language=get_language(),
        theme=THEMES[export.options.theme],
        is_dark=export.options.theme == "dark",
        tile_size=TILE_SIZE,
        labels=_translate_labels(),
        scenes=scenes,
    )
    stream.writelines(replace_invalid_characters(chunk).encode() for chunk in chunks)


def _translate_labels() -> dict[str, str]:
    return {
        "contents": _("Scenes"),
        "play": _("Play"),
        "pause": _("Pause"),
        "previous": _("Step back"),
        "next": _("Step forward"),
        "position": _("Position"),
        "check": _("Check"),
        "your_answer": _("Your answer"),
        "reveal": _("Show the answer"),
        "not_a_number": _("“{value}” is not a number."),
        "recording": _(
            "These pictures are recorded. To drag a point or change a setting, "
            "open the lesson in GD Visualizer."
        ),
        "no_script": _("To play the scenes and check answers, open this file in a web browser."),
    }


def _build_scene(page: ScenePage, export: LessonExport) -> Context:
    frames, opening_index = list_frames(page)
    card_indices = (
        page.result.scene.view.cards if export.options.card is None else (export.options.card,)
    )
    cards = []
    for position, card_index in enumerate(card_indices):
        progress_range = position / len(card_indices), (position + 1) / len(card_indices)
        cards.append(_record_card(page, export, card_index, frames, progress_range))
    color = THEMES[export.options.theme].text_color
    return {
        "title": page.title,
        "caption": [_build_caption_part(page, part, color) for part in page.caption],
        "goal": page.goal,
        "prompt": page.prompt,
        "answer": _build_answer(page),
        "legend": cards[0]["legend"],
        "cards": cards,
        "timeline": {
            "labels": [frame.label for frame in frames],
            "delays": [round(1000 * frame.delay_seconds) for frame in frames],
            "openingIndex": opening_index,
            "hasLines": frames[0].line_count > 0,
        },
    }


def _record_card(
    page: ScenePage,
    export: LessonExport,
    card_index: int,
    frames: list[Frame],
    progress_range: tuple[float, float],
) -> Context:
    """Return the card as the scene opens, with every line revealed, and each frame's changes."""
    invoke, (first_fraction, last_fraction) = export.invoke_on_gui_thread, progress_range
    line_count = count_lines(page.result.scene.with_view(cards=(card_index,)))
    font_size = _DERIVATION_FONT_SIZE if line_count else _FONT_SIZE
    height = max(_CARD_HEIGHT, (line_count + 1) * _LINE_HEIGHT)
    options = replace(
        export.options,
        size=(_FIGURE_WIDTH, height),
        card=card_index,
        font_size=font_size,
        shrinks_derivation=False,
    )
    with export.open_figure(page.result, options) as figure:
        if not line_count:  # a derivation takes long to lay out again
            invoke(partial(figure.resize_card, height))
        base_image: QImage = invoke(figure.render_card)
        while height < _MAX_CARD_HEIGHT and invoke(figure.has_hidden_text):
            height = round(height * _HEIGHT_FACTOR)
            invoke(partial(figure.resize_card, height))
            base_image = invoke(figure.render_card)
        description, legend = invoke(figure.describe_panels), invoke(partial(_build_legend, figure))
        atlas = TileAtlas(base_image)
        for index, frame in enumerate(frames if len(frames) > 1 else ()):
            page.report_progress(
                first_fraction + (last_fraction - first_fraction) * index / len(frames)
            )
            atlas.add_frame(invoke(partial(_render_frame, figure, frame)))
    tiles = atlas.encode_tiles()
    recording = {"atlas": _to_data_url("webp", tiles), "changes": atlas.changes} if tiles else None
    return _build_image(base_image, description) | {"legend": legend, "recording": recording}


def _render_frame(figure: Figure, frame: Frame) -> QImage:
    figure.seek_epoch(frame.epoch)
    figure.session.set_revealed_line_count(frame.line_count)
    return figure.render_card()


def _build_legend(figure: Figure) -> Context | None:
    legend = figure.panel_grid.legend
    labels = legend.list_labels()
    return _build_image(figure.render_widget(legend), "; ".join(labels)) if labels else None


def _build_image(image: QImage, description: str) -> Context:
    return {
        "url": _to_data_url("webp", encode_webp(to_pillow_image(image))),
        "width": image.width(),
        "height": image.height(),
        "description": description,
    }


def _build_caption_part(page: ScenePage, part: CaptionPart, color: str) -> Context:
    """A formula is an image, in which no markup from its source can run."""
    if (outline := page.outlines.get(part.text) if part.is_formula else None) is None:
        return {"text": f"${part.text}$" if part.is_formula else part.text, "url": ""}
    svg = outline.svg.replace("<svg ", f'<svg fill="{color}" ', 1).replace('"black"', f'"{color}"')
    return {
        "text": format_formula(part.text),
        "url": _to_data_url("svg+xml", svg.encode()),
        "width": round(_FORMULA_SCALE * outline.width, 3),
        "offset": round(-_FORMULA_SCALE * outline.descent, 3),
    }


def _build_answer(page: ScenePage) -> Context | None:
    question = page.slide.question
    if question is None or (answer := compute_answer(question, page.result)) is None:
        return None
    return {
        "low": answer.low,
        "high": answer.high,
        "correct": answer.compare_number(answer.low),
        "revealed": _("The answer is {value}.").format(value=answer.text),
        "tooLow": answer.compare_number(-inf),
        "tooHigh": answer.compare_number(inf),
    }


def _to_data_url(image_type: str, content: bytes) -> str:
    return f"data:image/{image_type};base64,{b64encode(content).decode()}"
