"""Converts TeX to one line of Unicode text, in runs that are italic, raised or lowered."""

from html import unescape
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

type Script = Literal["", "sub", "super"]

_SCRIPTS: dict[str, tuple[Script, ...]] = {
    **dict.fromkeys(("msub", "munder"), ("sub",)),
    **dict.fromkeys(("msup", "mover"), ("super",)),
    **dict.fromkeys(("msubsup", "munderover"), ("sub", "super")),
}
_COMBINING_ACCENTS = {
    **dict.fromkeys("^ˆ", "\N{COMBINING CIRCUMFLEX ACCENT}"),
    **dict.fromkeys("¯―‾", "\N{COMBINING MACRON}"),
    **dict.fromkeys("~˜", "\N{COMBINING TILDE}"),
    "˙": "\N{COMBINING DOT ABOVE}",
    "→": "\N{COMBINING RIGHT ARROW ABOVE}",
}
_RELATIONS, _BINARY_OPERATORS = tuple("=≠≈<>≤≥←→⇒⇔∝∼∈∣≡≪≫"), tuple("+−±×·⋅")
_LARGE_OPERATORS = tuple("∑∏∫")
_SEPARATORS = {"mtable": "; ", "mtr": ", "}
_THIN_SPACE = "\N{THIN SPACE}"


class TextRun(NamedTuple):
    text: str
    is_italic: bool = False
    script: Script = ""


def convert_formula(source: str) -> list[TextRun]:
    """Return the runs of `source`, which must be valid TeX."""
    return [run for run in _convert_element(convert_to_element(source), "") if run.text]


def format_formula(source: str) -> str:
    """Return `source` as plain text, with _ and ^ before a subscript and a superscript."""
    return _join_text(_convert_element(convert_to_element(source), "sub")).strip()


def _convert_element(element: Element, script: Script) -> list[TextRun]:
    """Inside a `script`, another script is written with _ or ^, since runs cannot nest."""
    tag, children = element.tag, list(element)
    if tag in ("mspace", "mphantom"):
        return (
            []
            if element.get("width", "").startswith(("-", "neg"))
            else [TextRun(" ", False, script)]
        )
    if not children:
        text = unescape(element.text or "")
        if tag == "mi" and len(text) > 1:
            text = text.removeprefix("\\")  # an operator that latex2mathml lacks, such as \arg
        is_variable = tag == "mi" and len(text) == 1 and text.isalpha()
        return [TextRun(text, is_variable and element.get("mathvariant") != "normal", script)]
    if tag in _SCRIPTS:
        return _convert_scripts(children, _SCRIPTS[tag], tag == "mover", script)
    if tag == "mfrac" and len(children) == 2:
        upper, lower = (_convert_element(child, script) for child in children)
        if element.get("linethickness") == "0":  # a binomial coefficient
            return [*upper, TextRun(" choose ", False, script), *lower]
        return [*_group_runs(upper), TextRun("/", False, script), *_group_runs(lower)]
    if tag == "mroot" and len(children) == 2:
        radicand, degree = (_convert_element(child, script) for child in children)
        exponent = TextRun(f"^(1/{_join_text(_group_runs(degree))})", False, script)
        return [*_group_runs(radicand), exponent]
    runs = _convert_row(children, _SEPARATORS.get(tag, ""), script)
    return [TextRun("√", False, script), *_group_runs(runs)] if tag == "msqrt" else runs


def _convert_row(children: list[Element], separator: str, script: Script) -> list[TextRun]:
    runs: list[TextRun] = []
    follows_operand = False
    for index, child in enumerate(children):
        child_runs = _convert_element(child, script)
        text = _join_text(child_runs)
        is_operator = text in _RELATIONS or (text in _BINARY_OPERATORS and follows_operand)
        if _is_fraction(child) and _needs_parentheses(children, index):
            child_runs = _parenthesize_runs(child_runs)
        elif is_operator and not script:
            child_runs = [TextRun(f" {text} ")]
        elif _is_named_operator(child_runs):
            space = TextRun(_THIN_SPACE, False, script)
            child_runs = [*[space] * follows_operand, *child_runs, space]
            is_operator = True
        elif text in (",", ";") and not script:
            child_runs = [TextRun(text + _THIN_SPACE)]
        runs += [TextRun(separator, False, script)] * bool(index and separator) + child_runs
        follows_operand = not is_operator and text not in ("(", "[", "{", ",", ";")
    return runs


def _convert_scripts(
    children: list[Element], scripts: tuple[Script, ...], is_over: bool, script: Script
) -> list[TextRun]:
    runs = _convert_element(children[0], script)
    if _is_fraction(children[0]):
        runs = _parenthesize_runs(runs)
    for child, child_script in zip(children[1:], scripts, strict=False):
        child_runs = _convert_element(child, child_script)
        text = _join_text(child_runs)
        if is_over and runs and text in _COMBINING_ACCENTS:
            runs = _group_runs(runs)
            runs[-1] = runs[-1]._replace(text=runs[-1].text + _COMBINING_ACCENTS[text])
        elif text in ("′", "″"):
            runs.append(TextRun(text, False, script))
        elif script:
            marker = "_" if child_script == "sub" else "^"
            runs.append(TextRun(marker + _join_text(_group_runs(child_runs)), False, script))
        else:
            runs += child_runs
    return runs


def _is_fraction(element: Element) -> bool:
    if element.tag in ("mrow", "mstyle") and len(element) == 1:
        return _is_fraction(element[0])
    return element.tag == "mfrac" and element.get("linethickness") != "0"


def _needs_parentheses(row: list[Element], index: int) -> bool:
    """Return whether a factor is next to the fraction `row[index]`, as in (1/m) x."""
    delimiters = (*_RELATIONS, *"+−±,;.")
    texts = [unescape("".join(element.itertext())) for element in row]
    is_first = index == 0 or texts[index - 1] in (*delimiters, "(", "[")
    is_last = index == len(row) - 1 or texts[index + 1] in (*delimiters, ")", "]")
    return not (is_first and is_last)


def _is_named_operator(runs: list[TextRun]) -> bool:
    """Return whether `runs` is an operator such as ∑ or log, with any limits."""
    if not runs or any(run.script == runs[0].script == "" for run in runs[1:]):
        return False
    text = runs[0].text
    return text in _LARGE_OPERATORS or (len(text) > 1 and text.isascii() and text.isalpha())


def _group_runs(runs: list[TextRun]) -> list[TextRun]:
    """Return `runs` in parentheses, unless it is one symbol or number, or a derivative's ∂x."""
    base_runs = [run for run in runs if run.script == runs[0].script and run.text != "∂"]
    return runs if len(base_runs) <= 1 else _parenthesize_runs(runs)


def _parenthesize_runs(runs: list[TextRun]) -> list[TextRun]:
    script = runs[0].script if runs else ""
    return [TextRun("(", False, script), *runs, TextRun(")", False, script)]


def _join_text(runs: list[TextRun]) -> str:
    return "".join(run.text for run in runs)
