"""Edits that switch intervals and repeated samples on or off, with the pages that show them."""

from collections.abc import Sequence

from gd_visualizer.model.scene import ALL_CARDS, MAX_DRAWS, Scene
from gd_visualizer.problems.page_spec import PageSpec
from gd_visualizer.problems.page_specs import get_current_page, with_page
from gd_visualizer.problems.uncertainty_pages import DRAW_PAGES, INTERVAL_PAGES

_FIT_PAGE_NAMES = "fit", "bells"  # these show the band and the repeated fits


def with_intervals(scene: Scene, is_shown: bool) -> Scene:
    scene = scene.with_view(show_intervals=is_shown)
    return (_select_pages if is_shown else _deselect_pages)(scene, INTERVAL_PAGES)


def with_draw_count(scene: Scene, draw_count: int) -> Scene:
    """Return `scene` with `draw_count` repeated samples, at most MAX_DRAWS.

    The pages that show them are selected, unless one of them already is.
    """
    is_selected = any(get_current_page(scene, page.card) is page for page in DRAW_PAGES)
    scene = scene.with_view(draw_count=min(draw_count, MAX_DRAWS))
    if not draw_count:
        return _deselect_pages(scene, DRAW_PAGES)
    return _reveal_cards(scene, DRAW_PAGES) if is_selected else _select_pages(scene, DRAW_PAGES)


def _select_pages(scene: Scene, pages: Sequence[PageSpec]) -> Scene:
    for page in pages:
        if page.applies_to(scene):
            scene = with_page(scene, page)
    return _reveal_cards(scene, pages)


def _deselect_pages(scene: Scene, pages: Sequence[PageSpec]) -> Scene:
    names = {page.name for page in pages}
    return scene.with_view(pages=tuple(name for name in scene.view.pages if name not in names))


def _reveal_cards(scene: Scene, pages: Sequence[PageSpec]) -> Scene:
    """Return `scene` with every card, unless a visible card has one of `pages` or the fit."""
    visible_pages = (get_current_page(scene, card) for card in scene.view.cards)
    if any(page in pages or page.name in _FIT_PAGE_NAMES for page in visible_pages):
        return scene
    return scene.with_view(cards=ALL_CARDS)
