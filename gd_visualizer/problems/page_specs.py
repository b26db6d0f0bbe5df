"""The pages of the dashboard, with the card that shows each and the scenes it applies to."""

from gd_visualizer.common.i18n import N_
from gd_visualizer.model.models import LineModel, RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.classification_pages import CLASSIFICATION_PAGES
from gd_visualizer.problems.derivation_pages import DERIVATION_PAGES
from gd_visualizer.problems.function_problem import is_function_scene
from gd_visualizer.problems.page_spec import PageSpec, SweptSetting
from gd_visualizer.problems.penalty_pages import PENALTY_PAGES, is_penalized
from gd_visualizer.problems.prior_pages import PRIOR_PAGES
from gd_visualizer.problems.registry import count_parameters
from gd_visualizer.problems.sample_problem import is_coin_scene, is_sample_scene
from gd_visualizer.problems.uncertainty_pages import UNCERTAINTY_PAGES

CARD_NAMES = (N_("Data and model"), N_("Landscape"), N_("Progress"), N_("Arithmetic"))


def _is_regression(scene: Scene) -> bool:
    return type(scene.model) is RegressionModel


def _is_line(scene: Scene) -> bool:
    return isinstance(scene.model, LineModel)


def _needs_several_plots(scene: Scene) -> bool:
    """Return False if one scatter plot shows every feature: one on its axis, one by color."""
    categories = [column.category for column in scene.data.features]
    return len(categories) > 1 and (categories.count("") != 1 or len(set(categories)) > 2)


def _has_multiple_parameters(scene: Scene) -> bool:
    return not is_function_scene(scene) and count_parameters(scene.data, scene.model) > 1


def _is_function_of_one_variable(scene: Scene) -> bool:
    return is_function_scene(scene) and count_parameters(scene.data, scene.model) == 1


def _is_function_of_two_variables(scene: Scene) -> bool:
    return is_function_scene(scene) and count_parameters(scene.data, scene.model) == 2


FIT_PAGE = PageSpec("fit", 0, N_("Points and fit"), _is_regression)
RACE_PAGE = PageSpec("race", 3, N_("Race"), lambda scene: scene.is_race)


# A card shows the first page that applies to the scene, unless its display settings name another.
PAGE_SPECS = (
    PageSpec("predicted", 0, N_("Predicted against actual"), _needs_several_plots),
    FIT_PAGE,
    PageSpec("loss", 0, N_("The loss of one row"), _is_regression),
    PageSpec("bells", 0, N_("Bells on the line"), _is_line),
    PageSpec("coins", 0, N_("Coin flips"), is_coin_scene),
    PageSpec(
        "density", 0, N_("Distribution"), lambda s: is_sample_scene(s) and not is_coin_scene(s)
    ),
    PageSpec("graph", 0, N_("Graph"), _is_function_of_one_variable),
    PageSpec("function-surface", 0, "3D", _is_function_of_two_variables),
    PageSpec("function-slices", 0, N_("Slices"), _is_function_of_two_variables),
    PageSpec("derivative", 1, N_("Derivative"), _is_function_of_one_variable),
    PageSpec("map", 1, "2D", _is_function_of_two_variables),
    PageSpec("contour", 1, "2D", lambda s: _has_multiple_parameters(s) and not is_penalized(s)),
    PageSpec("penalty-contour", 1, "2D", lambda s: _has_multiple_parameters(s) and is_penalized(s)),
    PageSpec("surface", 1, "3D", _has_multiple_parameters),
    PageSpec("slices", 1, N_("Slices"), _has_multiple_parameters),
    PageSpec("peak", 1, N_("Peak"), is_sample_scene),
    PageSpec(
        "parabola",
        1,
        N_("Landscape"),
        lambda s: isinstance(s.model, RegressionModel) and not _has_multiple_parameters(s),
    ),
    PageSpec("curve", 2, N_("By epoch")),
    PageSpec("rates", 2, N_("By learning rate"), needs_sweep=True),
    PageSpec("parameters", 2, N_("Parameters by epoch")),
    PageSpec("schedule", 2, N_("Rate by epoch")),
    PageSpec("why-logs", 2, N_("Why logs?"), is_sample_scene),
    PageSpec("formulas", 3, N_("Formulas"), _is_regression),
    PageSpec("line-calculus", 3, N_("Formulas"), _is_line),
    PageSpec("terms", 3, N_("Terms"), is_sample_scene),
    PageSpec("calculus", 3, N_("Formulas"), is_sample_scene),
    PageSpec("function-formulas", 3, N_("Formulas"), is_function_scene),
    RACE_PAGE,
    PageSpec("rows", 3, N_("Rows"), lambda s: isinstance(s.model, RegressionModel)),
    PageSpec("check", 3, N_("Verdict"), lambda scene: scene.log is not None, is_preferred=True),
    PageSpec("log", 3, N_("Log")),
    PageSpec("code", 3, N_("Code")),
    *CLASSIFICATION_PAGES,
    *DERIVATION_PAGES,
    *PENALTY_PAGES,
    *PRIOR_PAGES,
    *UNCERTAINTY_PAGES,
)


def list_pages(scene: Scene, card: int) -> list[PageSpec]:
    pages = [page for page in PAGE_SPECS if page.card == card and page.applies_to(scene)]
    return sorted(pages, key=lambda page: not page.is_preferred)


def get_current_page(scene: Scene, card: int) -> PageSpec:
    pages = list_pages(scene, card)
    return next((page for page in pages if page.name in scene.view.pages), pages[0])


def with_page(scene: Scene, selected_page: PageSpec) -> Scene:
    """Return `scene` with `selected_page` as the page of its card."""
    other_names = (
        p.name for p in PAGE_SPECS if p.card != selected_page.card and p.name in scene.view.pages
    )
    return scene.with_view(pages=tuple(sorted([*other_names, selected_page.name])))


def needs_sweep(scene: Scene) -> bool:
    return any(page.needs_sweep and page.name in scene.view.pages for page in PAGE_SPECS)


def list_swept_settings(scene: Scene) -> tuple[SweptSetting, ...]:
    """Return the settings whose sweeps the selected pages draw."""
    pages = (page for page in PAGE_SPECS if page.name in scene.view.pages)
    return tuple({p.swept_setting: None for p in pages if p.swept_setting and p.applies_to(scene)})
