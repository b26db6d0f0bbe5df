"""Converts a lesson's text to Markdown in which only a caption's formulas are markup."""

import re

from gd_visualizer.model.caption import CaptionPart

# Character references, since MathJax would read a backslash before a bracket as a delimiter.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "*_`#|"}
    | {character: f"&#{ord(character)};" for character in "&<>[]~"}
    # MathJax searches the rendered text, but does not match a delimiter across elements.
    | {character: f"<span>&#{ord(character)};</span>" for character in "$\\"}
)
_BLOCK_MARKER = re.compile(r"\A(\d*)([-+=]|(?<=\d)[.)](?=\s|\Z))")
_TEX_ESCAPES = str.maketrans({"<": r"\lt ", ">": r"\gt ", "\n": " ", "\r": " "})


def format_paragraph(parts: list[CaptionPart]) -> str:
    """Return `parts` as one line of Markdown, with formulas as $…$."""
    markdown = ""
    for part in parts:
        if part.is_formula:
            separator = " " * markdown.endswith("$")  # $$ would open a display formula
            markdown += f"{separator}${part.text.translate(_TEX_ESCAPES).strip()}$"
        else:
            markdown += part.text.translate(_ESCAPES)
    return _BLOCK_MARKER.sub(r"\1\\\2", "<br>".join(markdown.strip().splitlines()))


def escape_text(text: str) -> str:
    return format_paragraph([CaptionPart(text)])
