"""The window's tabs, in order. Each kind of model names the tab that shows it."""

from dataclasses import dataclass

from gd_visualizer.common.i18n import N_

type Tab = str  # a key of TAB_SPECS


@dataclass(frozen=True)
class TabSpec:
    title: str
    first_example: str


DESCENT_TAB, LIKELIHOOD_TAB, FUNCTION_TAB = "descent", "likelihood", "function"
TAB_SPECS = {
    DESCENT_TAB: TabSpec(N_("Gradient descent"), "noisy-line"),
    LIKELIHOOD_TAB: TabSpec(N_("Maximum likelihood"), "exam-scores"),
    FUNCTION_TAB: TabSpec(N_("Any function"), "double-well"),
}
