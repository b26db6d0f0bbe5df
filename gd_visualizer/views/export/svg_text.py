"""Rewrites the text elements of a QSvgGenerator's output, whichever painter drew them."""

import re
from html import unescape

from PySide6.QtGui import QFont, QPainterPath

from gd_visualizer.views.theme.metrics import FONT_FAMILY

# The complement of the Char production of XML 1.0. Such characters cannot even be escaped.
_INVALID_XML_CHARACTER = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_TEXT_ELEMENT = re.compile(r"<text\b([^>]*)>([^<]*)</text>")
_ATTRIBUTE = re.compile(r'([\w:-]+)="([^"]*)"')
_FILL_OPACITY = re.compile(r' fill-opacity="[^"]*"')
_PATH_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


def convert_text_to_outlines(svg: str) -> str:
    """Return `svg` with glyphs as paths, as it embeds no fonts, over transparent searchable text.

    Characters that XML does not allow are replaced with U+FFFD, so the result is well-formed.
    """
    return replace_invalid_characters(_TEXT_ELEMENT.sub(_convert_element, svg))


def replace_invalid_characters(text: str) -> str:
    """Return `text` with U+FFFD for each character that XML does not allow."""
    return _INVALID_XML_CHARACTER.sub("\ufffd", text)


def _convert_element(match: re.Match[str]) -> str:
    attribute_text, content = match.groups()
    attributes = dict(_ATTRIBUTE.findall(attribute_text))
    font_size = float(attributes["font-size"])
    font = _create_font(attributes, max(round(font_size), 1))
    path = QPainterPath()
    path.addText(0, 0, font, unescape(content))
    x, y, scale = float(attributes["x"]), float(attributes["y"]), font_size / font.pixelSize()
    path_data = "".join(
        f"{_PATH_COMMANDS[element.type]}{x + element.x * scale:.2f},{y + element.y * scale:.2f}"
        for element in map(path.elementAt, range(path.elementCount()))
    )
    text = f'<text fill-opacity="0"{_FILL_OPACITY.sub("", attribute_text)}>{content}</text>'
    if not path_data:
        return text
    return (
        f'{text}\n<path fill="{attributes["fill"]}" fill-rule="nonzero" stroke="none" '
        f'fill-opacity="{attributes.get("fill-opacity", "1")}" d="{path_data}"/>'
    )


def _create_font(attributes: dict[str, str], pixel_size: int) -> QFont:
    font = QFont([*unescape(attributes["font-family"]).split(","), FONT_FAMILY])
    font.setPixelSize(pixel_size)
    font.setWeight(QFont.Weight(int(attributes["font-weight"])))
    font.setItalic(attributes["font-style"] != "normal")
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("tnum"), 1)  # SVG omits features; the theme's fonts all have this one
    return font
