"""The text of a page of formulas."""

from gd_visualizer.model.formula import list_spans
from gd_visualizer.views.plotting.typesetter import Typesetter


def join_formulas(page):
    """Return the page's text, after checking that its TeX can be typeset."""
    spans = list_spans(page)
    sources = [span.text for span in spans if span.kind == "tex"]
    Typesetter(None).request_outlines(sources, blocking=True)
    return " ".join(span.text for span in spans)
