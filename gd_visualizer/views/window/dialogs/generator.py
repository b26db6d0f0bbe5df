"""A dialog that generates linear data with noise. Each edit updates the scene."""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.data import generators
from gd_visualizer.data.readers.typed_values import parse_number
from gd_visualizer.documents.edits import create_default_scene
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.validation import MAX_SEED
from gd_visualizer.views.widgets.controls import create_label
from gd_visualizer.views.window.dialogs.base import DialogHost, ToolDialog, configure_dialog_control


class GeneratorDialog(ToolDialog):
    def __init__(self, host: DialogHost) -> None:
        super().__init__(host, _("Generate data"), 20, 16)
        self.move_to_bottom_right()
        form = QFormLayout()
        self.fields: list[QLineEdit] = []
        for name, value in (
            (_("Slope"), "2"),
            (_("Intercept"), "1"),
            (_("Noise"), "0.5"),
            (_("Points"), "30"),
            (_("Outliers"), "0"),
            (_("Seed"), "0"),
        ):
            field = configure_dialog_control(
                QLineEdit(value), name, _("The picture follows as you type")
            )
            field.textEdited.connect(lambda: self._generate_data())
            form.addRow(name, field)
            self.fields.append(field)
        self.error_label = create_label("", "note", word_wrap=True)
        self.column_layout.addLayout(form)
        self.column_layout.addWidget(self.error_label, 1)
        self.add_buttons()
        self._generate_data()

    def _generate_data(self) -> None:
        try:
            slope, intercept, noise, *integer_values = (
                parse_number(field.text()) for field in self.fields
            )
            max_row_count = generators.MAX_GENERATED_ROWS
            range_checks = zip(
                integer_values,
                (1, 0, 0),
                (max_row_count, integer_values[0], MAX_SEED),
                self.fields[3:],
                strict=True,
            )
            for value, low, high, field in range_checks:
                if not (value.is_integer() and low <= value <= high):
                    message = _("“{name}” must be a whole number from {low} to {high}.")
                    raise InputError(
                        message.format(
                            name=field.accessibleName(), low=low, high=format_count(high)
                        )
                    )
            if max(map(abs, (slope, intercept, noise))) > 1e50:
                raise InputError(_("The slope, intercept and noise must be within ±10⁵⁰."))
        except InputError as error:
            self.error_label.setText(str(error))
            return
        self.error_label.clear()
        data = generators.generate_noisy_line(
            slope, intercept, abs(noise), *map(int, integer_values)
        )
        current_scene = self.session.scene
        is_generated_data = (
            current_scene.data.title == data.title and not current_scene.data.is_edited
        )
        if is_generated_data and current_scene.tab == RegressionModel.tab:
            self.session.update_scene(replace(current_scene, data=data))
        else:
            self.session.replace_scene(create_default_scene(data))
