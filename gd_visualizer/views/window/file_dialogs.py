"""Non-blocking file dialogs and confirmation dialogs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gd_visualizer.common.i18n import _
from gd_visualizer.state.preferences import Preferences
from gd_visualizer.state.session import Session

type ButtonSpec = tuple[str, QMessageBox.ButtonRole, Callable[[], object]]  # label, role, callback


class FileDialogs:
    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self._window, self._session, self._preferences = window, session, preferences

    def choose_input_path(self, on_chosen: Callable[[Path], object]) -> None:
        patterns = "*.csv *.tsv *.txt *.log *.dat *.data *.xlsx *.xls *.ods *.gdv"
        supported_files_label, all_files_label = _("Data and lessons"), _("All files")
        dialog = self._create_dialog(
            _("Open"), f"{supported_files_label} ({patterns});;{all_files_label} (*)"
        )
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: on_chosen(Path(name)))
        dialog.open()

    def choose_output_path(
        self, title: str, format_name: str, suffix: str, on_chosen: Callable[[Path], object]
    ) -> None:
        """Call `on_chosen` with a path that ends in `suffix` and is new or may be overwritten."""

        def handle_selected_file(name: str) -> None:
            path = Path(name)
            if path.suffix.lower() != suffix:
                # "week 1.2" lacks `suffix`; the dialog did not confirm overwriting the full name.
                path = path.with_name(path.name + suffix)
                if path.exists():
                    message = _("“{name}” already exists; choose it to replace it.")
                    self._session.show_error(message.format(name=path.name))
                    return
            on_chosen(path)

        dialog = self._create_dialog(title, f"{format_name} (*{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix[1:])
        dialog.fileSelected.connect(handle_selected_file)
        dialog.open()

    def exit_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() & ~Qt.WindowState.WindowFullScreen)

    def show_confirmation(self, text: str, button_specs: Sequence[ButtonSpec]) -> None:
        """Show `text` with `button_specs` and a Cancel button. The first button is the default."""
        self.exit_full_screen()  # a modal box must never cover a presentation
        message_box = QMessageBox(
            QMessageBox.Icon.NoIcon, "GD Visualizer", text, parent=self._window
        )
        message_box.setTextFormat(Qt.TextFormat.PlainText)
        callbacks = {
            message_box.addButton(label, role): callback for label, role, callback in button_specs
        }
        message_box.setDefaultButton(next(iter(callbacks)))
        message_box.addButton(_("Cancel"), QMessageBox.ButtonRole.RejectRole)

        def handle_finished() -> None:
            message_box.deleteLater()
            for button, callback in callbacks.items():
                if button is message_box.clickedButton():
                    callback()

        message_box.finished.connect(handle_finished)
        message_box.open()

    def _create_dialog(self, title: str, name_filter: str) -> QFileDialog:
        paths = [*filter(None, [self._session.document.path]), *self._preferences.recent_paths]
        dialog = QFileDialog(
            self._window, title, str(paths[0].parent) if paths else "", name_filter
        )
        dialog.resize(self._window.size() * 0.65)
        dialog.finished.connect(dialog.deleteLater)
        return dialog
