"""The shortcut list, and the About dialog with third-party licenses."""

from collections.abc import Mapping

from PySide6.QtGui import QIcon, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QPlainTextEdit, QTreeWidget, QTreeWidgetItem

from gd_visualizer import __version__
from gd_visualizer.common.i18n import _
from gd_visualizer.common.resources import RESOURCES
from gd_visualizer.views.widgets.controls import create_label
from gd_visualizer.views.window.command_types import Command
from gd_visualizer.views.window.dialogs.base import DialogHost, ToolDialog, configure_dialog_control


class KeysDialog(ToolDialog):
    def __init__(self, host: DialogHost, commands_by_name: Mapping[str, Command]) -> None:
        super().__init__(host, _("Keys and mouse"), 44, 40)
        self.shortcut_tree = configure_dialog_control(
            QTreeWidget(), _("Keys and mouse"), _("Every shortcut")
        )
        self.shortcut_tree.setRootIsDecorated(False)
        self.shortcut_tree.setHeaderLabels([_("To do this"), _("Use")])
        rows = [
            (_("Guess a line"), _("Drag the line, or drag across the plot")),
            (_("Add, move or delete a point"), _("Click, drag or right-click")),
            (_("Set the start"), _("Click or drag in the landscape")),
            (_("Zoom or pan a plot"), _("Wheel, or drag with the right button")),
            (_("Go to an epoch"), _("Click in the plot by epoch")),
            (_("Presenting: next line, run or scene"), _("Page Down, → or ↓")),
            (_("Presenting: go back"), _("Page Up, ← or ↑")),
        ]
        native_format = QKeySequence.SequenceFormat.NativeText
        commands = list(commands_by_name.values())
        play_index = commands.index(commands_by_name["play"])  # list playback shortcuts first
        rows += [
            (command.title.rstrip("…"), QKeySequence(command.keys[0]).toString(native_format))
            for command in commands[play_index:] + commands[:play_index]
            if command.keys
        ]
        self.shortcut_tree.addTopLevelItems([QTreeWidgetItem(row) for row in rows])
        self.shortcut_tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.column_layout.addWidget(self.shortcut_tree, 1)
        self.add_buttons()


class AboutDialog(ToolDialog):
    def __init__(self, host: DialogHost) -> None:
        super().__init__(host, _("About GD Visualizer"), 46, 34)
        logo = create_label()
        logo.setPixmap(
            QIcon(str(RESOURCES / "icons" / "app.svg")).pixmap(self.metrics.to_pixels(3.5))
        )
        header_layout = QHBoxLayout()
        header_layout.addWidget(logo)
        header_layout.addWidget(create_label(f"GD Visualizer {__version__}", "title"), 1)
        self.column_layout.addLayout(header_layout)
        for message in (
            _("Watch linear regression learn, and see why maximum likelihood agrees."),
            _("The app makes no network connection. Its Korean translation is model-written."),
        ):
            self.column_layout.addWidget(create_label(message, word_wrap=True))
        self.license_viewer = configure_dialog_control(
            QPlainTextEdit(readOnly=True), _("Licences"), _("Third-party licences and credits")
        )
        license_texts = (
            path.read_text(encoding="utf-8")
            for path in sorted((RESOURCES / "licences").glob("*.txt"))
        )
        self.license_viewer.setPlainText("\n\n".join(license_texts))
        self.column_layout.addWidget(create_label(_("Licences").upper(), "heading"))
        self.column_layout.addWidget(self.license_viewer, 1)
        self.add_buttons()
