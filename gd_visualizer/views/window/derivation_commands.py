"""The menu of derivations."""

from gd_visualizer.common.i18n import _
from gd_visualizer.problems.derivation_pages import (
    DERIVATION_PAGES,
    DERIVATION_SPECS,
    DerivationSpec,
)
from gd_visualizer.problems.page_spec import PageSpec
from gd_visualizer.problems.page_specs import with_page
from gd_visualizer.reports.derivations.registry import get_displayed_name
from gd_visualizer.state.session import Session
from gd_visualizer.views.window.command_types import Command, Menu


def build_derivation_menu(session: Session) -> Menu:
    def create_command(spec: DerivationSpec, page: PageSpec) -> Command:
        def show_derivation() -> None:
            session.update_scene(with_page(session.scene, page).with_view(cards=(page.card,)))
            session.set_revealed_line_count(1)

        return Command(
            spec.name,
            _(spec.label),
            show_derivation,
            is_checked=lambda: get_displayed_name(session.scene) == spec.name,
            is_enabled=lambda: spec.is_valid_for(session.scene),
        )

    commands = map(create_command, DERIVATION_SPECS, DERIVATION_PAGES, strict=True)
    return Menu("derivations", _("Derivation"), [*commands])
