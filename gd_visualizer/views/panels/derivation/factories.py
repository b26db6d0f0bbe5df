"""The factory of each page in `DERIVATION_PAGES`."""

from functools import partial

from gd_visualizer.problems.derivation_pages import DERIVATION_SPECS
from gd_visualizer.views.panels.derivation.derivation_panel import DerivationPanel
from gd_visualizer.views.plotting.panel import PanelFactory

DERIVATION_FACTORIES: dict[str, PanelFactory] = {
    spec.name: partial(DerivationPanel, spec) for spec in DERIVATION_SPECS
}
