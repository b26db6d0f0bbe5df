"""Splits a caption into text and TeX formulas."""

import re
from typing import NamedTuple

# As in Pandoc, so that "$5 or $6" is text: no space inside a dollar sign, and no digit after it.
_FORMULA_OR_ESCAPE = re.compile(r"\\\$|\$(?![\s$])((?:[^$\\]|\\.)+)(?<!\s)\$(?!\d)")


class CaptionPart(NamedTuple):
    text: str
    is_formula: bool = False


def split_caption(caption: str) -> list[CaptionPart]:
    r"""Return the parts of `caption`, in which $…$ is a formula and \$ is a dollar sign."""
    parts: list[CaptionPart] = []
    text, position = "", 0
    for match in _FORMULA_OR_ESCAPE.finditer(caption):
        text, position = text + caption[position : match.start()], match.end()
        if match[1] is None:
            text += "$"
        else:
            parts += CaptionPart(text), CaptionPart(match[1], is_formula=True)
            text = ""
    return [part for part in (*parts, CaptionPart(text + caption[position:])) if part.text]
