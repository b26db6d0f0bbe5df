"""Records which commands, pages, controls, dialogs and exports the monkey test has reached."""

from collections import Counter

from PySide6.QtWidgets import QAbstractButton, QWidget

from gd_visualizer.common.i18n import _, get_language
from gd_visualizer.problems.page_specs import PAGE_SPECS
from gd_visualizer.views.export.writers import FORMATS, LESSON_FORMATS
from gd_visualizer.views.window.dialogs.factories import DIALOGS

EXPORT_NAMES = (
    *(f"scene{suffix}" for suffix in FORMATS),
    *(f"lesson{suffix}" for suffix in LESSON_FORMATS),
)
_VARIABLE_CONTROL_TOOLTIPS = ("Apply this fix; it can be undone", "What this field of the log is")
_PRESENTING_STATES = ("blank", "pointer", "pen", "ink", "derivation line", "presenter window")


class Coverage:
    """The commands and controls are those of the windows built so far, hidden ones included."""

    def __init__(self, output_directory):
        self._output_directory = output_directory
        self.expected_names = {
            "commands": set(),
            "pages": {page.name for page in PAGE_SPECS},
            "controls": set(),
            "dialogs": set(DIALOGS),
            "presenting states": set(_PRESENTING_STATES),
            "exports": set(EXPORT_NAMES),
        }
        self.counts = {category: Counter() for category in self.expected_names}
        self._english_texts = set()

    def record_use(self, category, name):
        self.counts[category][name] += 1

    def list_controls(self, window):
        """Return {widget: name} for the controls in `window` that accept input now."""
        widgets = [w for w in window.findChildren(QWidget) if w.toolTip() and w.accessibleName()]
        widgets = [widget for widget in widgets if widget.window() is window]
        prefix, translations = type(window).__name__, {}
        if get_language() == "en":
            self._english_texts.update(map(_get_label, widgets))
            self.expected_names["controls"].update(f"{prefix}: {_get_label(w)}" for w in widgets)
        else:
            translations = {_(text): text for text in sorted(self._english_texts)}
        return {
            widget: f"{prefix}: {translations.get(label := _get_label(widget), label)}"
            for widget in widgets
            if widget.isVisible() and widget.isEnabled()
        }

    def record_window_state(self, window):
        self.expected_names["commands"].update(window.menu_bar.commands)
        self.counts["dialogs"].update(n for n, d in window.dialogs.items() if d.isVisible())
        for card in window.central_widget.panel_grid.cards:
            self.counts["pages"].update(n for n, panel in card.panels.items() if panel.isVisible())
        if window.session.is_presenting:
            tools = window.tools
            states = {
                "blank": tools.is_blank,
                tools.tool.name.lower() if tools.tool else "no tool": True,
                "ink": tools.strokes,
                "derivation line": window.session.revealed_line_count > 1,
                "presenter window": window.presentation.presenter_window,
            }
            self.counts["presenting states"].update(name for name in states if states[name])

    def list_unreached(self, category):
        if category == "exports":  # a started export counts only once its file is written
            return [name for name in EXPORT_NAMES if not (self._output_directory / name).exists()]
        return sorted(self.expected_names[category] - self.counts[category].keys())

    def format_report(self):
        lines = []
        for category, expected_names in self.expected_names.items():
            names, total = self.list_unreached(category), len(expected_names)
            lines.append(f"{category}: {total - len(names)} of {total} reached")
            lines += (f"  never reached: {name}" for name in names)
        return "\n".join(lines)


def _get_label(widget):
    """Return the accessible name, or the tooltip if that name depends on the state or the data."""
    is_icon_button = isinstance(widget, QAbstractButton) and not widget.text()
    uses_tooltip = is_icon_button or widget.toolTip() in map(_, _VARIABLE_CONTROL_TOOLTIPS)
    return widget.toolTip() if uses_tooltip else widget.accessibleName()
