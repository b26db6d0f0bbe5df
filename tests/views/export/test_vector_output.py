import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QGraphicsScene

from gd_visualizer.views.export.vector_output import render_drawing
from gd_visualizer.views.plotting.typesetter import get_math_font
from gd_visualizer.views.theme.metrics import StyleMetrics, load_fonts

SIZE = QSize(400, 120)

pytestmark = pytest.mark.usefixtures("qapp")


def make_paint_function(text, font=None):
    def paint(painter):
        painter.setFont(font or StyleMetrics(font_size=30).get_font(bold=True))
        painter.drawText(QPointF(10, 60), text)

    return paint


def list_texts(svg):
    return [node.text for node in ET.fromstring(svg).iterfind(".//{*}text")]


def render_gray_pixels(paint):
    image = QImage(SIZE, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint(painter)
    return np.array(image.constBits()).reshape(SIZE.height(), SIZE.width(), 4)[..., 0]


def find_ink_bounds(paint):
    rows, columns = np.nonzero(render_gray_pixels(paint) < 128)
    return rows.min(), rows.max(), columns.min(), columns.max()


@pytest.mark.parametrize("character", ["\0", "\x01", "\x0b", "\x1f", "\ufffe", "\uffff", "\ud800"])
def test_invalid_xml_character_gives_well_formed_svg(character):
    text = "".join(list_texts(render_drawing(".svg", SIZE, make_paint_function(f"a{character}b"))))
    assert text[0] + text[-1] == "ab"


@pytest.mark.parametrize("text", ["a<b", "R&D &amp;", "]]>", '</text><x y="', "키 (cm)"])
def test_markup_characters_stay_searchable(text):
    assert "".join(list_texts(render_drawing(".svg", SIZE, make_paint_function(text)))) == text


@pytest.mark.parametrize("is_math", [False, True])
def test_outlines_match_the_text_that_they_replace(is_math):
    load_fonts()
    paint = make_paint_function("키 < 1,111.5", get_math_font(30) if is_math else None)
    svg = render_drawing(".svg", SIZE, paint)
    assert {n.get("fill-opacity") for n in ET.fromstring(svg).iterfind(".//{*}text")} == {"0"}
    renderer = QSvgRenderer(re.sub(rb"(?s)<text.*?</text>", b"", svg))
    assert find_ink_bounds(renderer.render) == pytest.approx(find_ink_bounds(paint), abs=1)


def test_text_that_qt_draws_from_a_graphics_scene_is_outlined():
    scene = QGraphicsScene()
    scene.addSimpleText("x\x01y", StyleMetrics().get_font())
    svg = render_drawing(".svg", SIZE, lambda painter: scene.render(painter, QRectF(0, 0, 99, 99)))
    assert list_texts(svg)[0].startswith("x")
    assert len(re.findall(rb"</text>\s*<path", svg)) == len(list_texts(svg))
