"""The View menu: tabs, display settings, panels, zoom, theme and language."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gd_visualizer.common.i18n import LANGUAGES, _, get_language
from gd_visualizer.model.scene import ALL_CARDS, DisplaySettings
from gd_visualizer.model.tabs import TAB_SPECS
from gd_visualizer.problems.page_specs import CARD_NAMES
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.shared.epoch_plot import has_log_epochs
from gd_visualizer.views.panels.shared.landscape import LandscapePlot
from gd_visualizer.views.theme.metrics import THEMES
from gd_visualizer.views.window.command_types import Command, Menu
from gd_visualizer.views.window.derivation_commands import build_derivation_menu
from gd_visualizer.views.window.presenting.commands import list_presenting_entries
from gd_visualizer.views.window.services import Services
from gd_visualizer.views.window.window_actions import WindowActions


def build_view_menu(services: Services, actions: WindowActions) -> Menu:
    session, appearance = services.session, services.appearance

    create_toggle = partial(create_display_toggle, session)

    def toggle_card(index: int) -> None:
        card_indices = set(session.scene.view.cards) ^ {index}
        session.update_scene(
            session.scene.with_view(cards=tuple(sorted(card_indices)) or ALL_CARDS)
        )

    def zoom_plots(factor: float) -> None:
        """Zoom the plot under the cursor, or else the landscape, or else every plot."""
        plots = actions.get_panel_grid().plots
        hovered = [plot for plot in plots if plot.hover_pixel is not None]
        for plot in hovered or [plot for plot in plots if isinstance(plot, LandscapePlot)] or plots:
            plot.zoom_by(factor)

    def reset_views() -> None:
        for plot in actions.get_panel_grid().plots:
            plot.discard_range()
        session.update_scene(session.scene.with_view(zooms=(), surface_angles=None))

    def is_card_shown(index: int) -> bool:
        return index in session.scene.view.cards

    def is_current_theme(name: str) -> bool:
        return appearance.theme == name

    def toggle_enlarged(index: int) -> None:
        actions.get_panel_grid().cards[index].toggle_enlarged()

    indexed_card_names = list(enumerate(map(_, CARD_NAMES)))
    return Menu(
        "view",
        _("&View"),
        [
            *(
                Command(name, _(spec.title), partial(session.switch_tab, name), (f"Ctrl+{number}",))
                for number, (name, spec) in enumerate(TAB_SPECS.items(), 1)
            ),
            None,
            create_toggle(
                "line",
                _("Current line"),
                lambda view: view.show_line,
                lambda view, is_on: replace(view, show_line=is_on),
            ),
            create_toggle(
                "answer",
                _("Best fit or answer"),
                lambda view: view.show_optimum,
                lambda view, is_on: replace(view, show_optimum=is_on),
                "A",
            ),
            create_toggle(
                "ahead",
                _("The path ahead"),
                lambda view: view.show_future_path,
                lambda view, is_on: replace(view, show_future_path=is_on),
            ),
            create_toggle(
                "field",
                _("Field of gradient arrows"),
                lambda view: view.show_gradient_field,
                lambda view, is_on: replace(view, show_gradient_field=is_on),
                "G",
            ),
            create_toggle(
                "theta_notation",
                _("Write θ₁, θ₂ for W, b"),
                lambda view: view.theta_notation,
                lambda view, is_on: replace(view, theta_notation=is_on),
            ),
            create_toggle(
                "log_cost",
                _("Logarithmic cost axis"),
                lambda view: view.log_cost,
                lambda view, is_on: replace(view, log_cost=is_on),
                "L",
            ),
            create_toggle(
                "log_epochs",
                _("Logarithmic epoch axis"),
                lambda view: (
                    has_log_epochs(session.result) if view.log_epochs is None else view.log_epochs
                ),
                lambda view, is_on: replace(view, log_epochs=is_on),
                "E",
            ),
            None,
            build_derivation_menu(session),
            Menu(
                "cards",
                _("Panels"),
                [
                    *(
                        Command(
                            f"card-{i}",
                            name,
                            partial(toggle_card, i),
                            (),
                            partial(is_card_shown, i),
                        )
                        for i, name in indexed_card_names
                    ),
                    None,
                    *(
                        Command(
                            f"enlarge-{i}",
                            _("Enlarge: {panel}").format(panel=name),
                            partial(toggle_enlarged, i),
                            (str(i + 1),),
                        )
                        for i, name in indexed_card_names
                    ),
                    None,
                    Command(
                        "closer",
                        _("Zoom into the plot"),
                        partial(zoom_plots, 0.5),
                        ("Z",),
                    ),
                    Command(
                        "further",
                        _("Zoom out of the plot"),
                        partial(zoom_plots, 2),
                        ("X",),
                    ),
                    Command(
                        "reset-view",
                        _("Reset view"),
                        reset_views,
                        ("R",),
                    ),
                ],
            ),
            Command(
                "controls",
                _("Show or hide the settings"),
                actions.toggle_controls,
                ("C",),
            ),
            *list_presenting_entries(session, services.presentation),
            Command(
                "leave", _("Leave presenting or an enlarged panel"), actions.handle_escape, ("Esc",)
            ),
            None,
            Command("larger", _("Larger"), partial(appearance.zoom_by, 1), ("Ctrl++", "Ctrl+=")),
            Command("smaller", _("Smaller"), partial(appearance.zoom_by, -1), ("Ctrl+-",)),
            Command("natural", _("Natural size"), partial(appearance.zoom_by, 0), ("Ctrl+0",)),
            Menu(
                "theme",
                _("Theme"),
                [
                    Command(
                        name,
                        _(theme.name),
                        partial(appearance.set_theme, name),
                        (),
                        partial(is_current_theme, name),
                    )
                    for name, theme in THEMES.items()
                ],
            ),
            Menu(
                "language",
                "Language / 언어",
                [
                    Command(
                        code,
                        name,
                        partial(actions.set_language, code),
                        (),
                        partial(_is_current_language, code),
                    )
                    for code, name in LANGUAGES.items()
                ],
            ),
        ],
    )


def create_display_toggle(
    session: Session,
    name: str,
    title: str,
    get_flag: Callable[[DisplaySettings], bool],
    set_flag: Callable[[DisplaySettings, bool], DisplaySettings],
    *keys: str,
) -> Command:
    """Return a checkable command that inverts the display setting read by `get_flag`."""

    def toggle_flag() -> None:
        view = session.scene.view
        session.update_scene(replace(session.scene, view=set_flag(view, not get_flag(view))))

    return Command(name, title, toggle_flag, keys, lambda: get_flag(session.scene.view))


def _is_current_language(code: str) -> bool:
    return get_language() == code
