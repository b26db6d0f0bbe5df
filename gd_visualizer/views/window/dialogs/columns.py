"""The Columns dialog: table preview, column selection and parsing overrides."""

from contextlib import suppress
from dataclasses import asdict, replace

from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.data.readers.default_columns import (
    choose_default_columns,
    choose_sample_column,
    find_frequency_column,
)
from gd_visualizer.data.readers.reader import ENCODINGS
from gd_visualizer.data.readers.selection import NO_FREQUENCY
from gd_visualizer.data.readers.table import AmbiguousColumnError, Table
from gd_visualizer.documents.sources import ColumnSelection, create_scene_from_table
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.sample_problem import is_sample_scene
from gd_visualizer.problems.validation import validate_scene
from gd_visualizer.reports import phrases
from gd_visualizer.state.tasks.task_manager import TaskManager
from gd_visualizer.views.widgets.choice import ChoiceBox, Options
from gd_visualizer.views.widgets.controls import create_button, create_label
from gd_visualizer.views.window.data_importer import DataImporter
from gd_visualizer.views.window.dialogs.base import DialogHost, ToolDialog, configure_dialog_control
from gd_visualizer.views.window.dialogs.scatter_preview import ScatterPreview

_MAX_PREVIEW_ROWS, _MAX_PREVIEW_COLUMNS = 50, 60


class ColumnsDialog(ToolDialog):
    def __init__(self, host: DialogHost, importer: DataImporter, task_manager: TaskManager) -> None:
        super().__init__(host, _("Columns"), 58, 38)
        self._importer, self._task_manager = importer, task_manager
        self._request = importer.get_column_request()
        self._options = self._request.source.options
        current_scene = self.session.scene
        self._is_sample = is_sample_scene(current_scene)
        self._model = current_scene.model if self._is_sample else None
        self._table: Table | None = None
        self.scene: Scene | None = None

        self.preview_table = configure_dialog_control(
            QTableWidget(), _("Table"), _("The first rows, as they are in the file")
        )
        self.preview_table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview_table.setTabKeyNavigation(False)
        self.features = configure_dialog_control(
            QListWidget(), "x", _("Click a column; hold Ctrl to add more")
        )
        self.features.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.features.itemSelectionChanged.connect(self._preview_selection)
        self.target = configure_dialog_control(
            ChoiceBox(), _("Values") if self._is_sample else "y", _("The column to explain")
        )
        self.target.activated.connect(self._preview_selection)
        selection_layout = QFormLayout()
        selection_layout.addRow(self.target.accessibleName(), self.target)
        if not self._is_sample:
            selection_layout.addRow("x", self.features)
        self.frequency = configure_dialog_control(
            ChoiceBox(), _("Frequency"), _("A column that says how often each value occurs")
        )
        self.frequency.activated.connect(self._select_frequency)
        if self._is_sample:
            selection_layout.addRow(self.frequency.accessibleName(), self.frequency)

        overrides_layout = QFormLayout()
        self.override_boxes: dict[str, ChoiceBox] = {}
        for field, name, options in _list_override_options():
            box = self.override_boxes[field] = configure_dialog_control(
                ChoiceBox(), name, _("Override what was worked out")
            )
            box.set_options([(None, _("auto")), *options], asdict(self._options)[field])
            box.activated.connect(lambda index=0, field=field: self._apply_override(field))
            overrides_layout.addRow(name, box)
        self.scatter_preview = ScatterPreview(self.metrics)
        bottom_layout = QHBoxLayout()
        bottom_layout.setSpacing(self.metrics.font_size)
        bottom_layout.addLayout(selection_layout, 4)
        bottom_layout.addWidget(self.scatter_preview, 3)
        self._overrides_panel = QWidget()
        self._overrides_panel.setLayout(overrides_layout)
        overrides_layout.setContentsMargins(0, 0, 0, 0)
        bottom_layout.addWidget(self._overrides_panel, 4)
        self.status_label = create_label("", word_wrap=True)
        self.column_layout.addWidget(self.preview_table, 1)
        self.column_layout.addLayout(bottom_layout)
        self.column_layout.addWidget(self.status_label)
        self._overrides_panel.setHidden(isinstance(self._request.source.content, Dataset))
        self.use_button = create_button(
            _("Use these columns"), _("Show them in the window"), self._apply_selection
        )
        self.use_button.setObjectName("primary")
        self.use_button.setDefault(True)
        self.add_buttons(self.use_button)
        self.finished.connect(lambda: task_manager.cancel_task("preview"))
        self._start_reading()

    def _apply_override(self, field: str) -> None:
        self._options = replace(self._options, **{field: self.override_boxes[field].value})
        self._start_reading()

    def _start_reading(self) -> None:
        source = replace(self._request.source, options=self._options)
        self._request = replace(self._request, source=source)
        self._invalidate_table(_("Reading…"))
        label = _("Reading “{name}”…").format(name=source.title)
        self._task_manager.start_task(
            "preview", label, source.read_table, self._show_table, self._invalidate_table
        )

    def _invalidate_table(self, message: str) -> None:
        self._table = None
        self._set_preview(None, message)

    def _show_table(self, table: Table) -> None:
        self.setWindowTitle(table.title)
        rows, names = table.get_preview_rows(_MAX_PREVIEW_ROWS), table.names[:_MAX_PREVIEW_COLUMNS]
        self.preview_table.clear()
        self.preview_table.setRowCount(len(rows))
        self.preview_table.setColumnCount(len(names))
        self.preview_table.setHorizontalHeaderLabels(names)
        self.preview_table.setVerticalHeaderLabels(
            [str(line) for line in table.line_numbers[: len(rows)]]
        )
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells[:_MAX_PREVIEW_COLUMNS]):
                self.preview_table.setItem(row, column, QTableWidgetItem(text[:200]))
        self.preview_table.resizeColumnsToContents()
        sheet_box = self.override_boxes["sheet"]
        sheet_box.set_options(
            [(name, name) for name in table.sheets] or [(None, _("auto"))], table.options.sheet
        )
        sheet_box.setEnabled(len(table.sheets) > 1)

        usable_names = [name for index, name in enumerate(table.names) if table.is_usable(index)]
        feature_names = [
            name
            for name, column in zip(table.names, table.columns, strict=True)
            if name in usable_names or column.is_category
        ]
        *features, target = self._get_initial_selection(table, feature_names)
        self.target.set_options([(name, name) for name in usable_names], target)
        self.features.clear()
        self.features.addItems(feature_names)
        for row, name in enumerate(feature_names):
            self.features.item(row).setSelected(name in features)
        frequencies: list[tuple[str | None, str]] = [(None, _("auto")), (NO_FREQUENCY, _("None"))]
        self.frequency.set_options(
            frequencies + [(name, name) for name in usable_names], self.frequency.value
        )
        self._table = table
        self._preview_selection()

    def _get_initial_selection(self, table: Table, usable_names: list[str]) -> list[str]:
        """Return the column names to select, with the target last.

        Prefers the previous selection, then the current scene's columns, then the defaults.
        """
        data = self.session.scene.data
        scene_names = _list_source_names(data)
        for names in ([*self._get_selected_features(), self.target.value], scene_names):
            if set(names) <= set(usable_names) and (len(names) > 1 or self._is_sample):
                return names
        try:
            data = create_scene_from_table(table, ColumnSelection(model=self._model)).data
        except InputError:
            with suppress(InputError):  # the rows may be in doubt, although the columns are not
                return _choose_default_names(table, self._is_sample)
            return [*usable_names[:1], *usable_names[-1:]] or [""]
        return [column.name for column in data.columns]

    def _get_selected_features(self) -> list[str]:
        return [
            item.text() for item in sorted(self.features.selectedItems(), key=self.features.row)
        ]

    def _select_frequency(self) -> None:
        names = [name for name, _text in self.target.options if name != self.frequency.value]
        if self.target.value == self.frequency.value and names:
            self.target.set_options(self.target.options, names[0])
        self._preview_selection()

    def _preview_selection(self) -> None:
        if self._table is None:
            return
        try:
            selection = ColumnSelection(
                tuple(self._get_selected_features()),
                self.target.value,
                self._model,
                frequency=self.frequency.value,
            )
            if self._is_sample and selection.frequency is None:
                find_frequency_column(self._table, None)  # raises if the table is ambiguous
            scene = create_scene_from_table(self._table, selection)
            validate_scene(scene)
        except AmbiguousColumnError as ambiguity:
            box = self.override_boxes.get(ambiguity.option, self.frequency)
            box.setFocus()
            hint = _("Choose under “{name}”.").format(name=box.accessibleName())
            self._set_preview(None, f"{ambiguity} {hint}")
            return
        except InputError as error:
            self._set_preview(None, str(error))
            return
        data = scene.data
        sentences = (
            f"{phrases.format_row_count(data)}.",
            data.source,
            phrases.describe_skipped_rows(data),
        )
        self._set_preview(scene, " ".join(filter(None, sentences)))

    def _set_preview(self, scene: Scene | None, message: str) -> None:
        self.scene = scene
        self.scatter_preview.set_data(None if scene is None else scene.data)
        self.status_label.setText(message)
        self.use_button.setEnabled(scene is not None)

    def _apply_selection(self) -> None:
        if self.scene is not None:
            self.close()
            self._importer.show_scene(self._request, self.scene)


def _list_source_names(data: Dataset) -> list[str]:
    """Return the table's name for each column of `data`. Indicators have that of their category."""
    return [data.translate_text(column.category or column.name) for column in data.columns]


def _choose_default_names(table: Table, is_sample: bool) -> list[str]:
    if is_sample:
        return [table.names[choose_sample_column(table, binary=False, frequency_index=None)]]
    feature_indices, target_index = choose_default_columns(table, [], None)
    return [table.names[index] for index in (*feature_indices, target_index)]


def _list_override_options() -> list[tuple[str, str, Options]]:
    """Return (field name, label, options) for each parsing option that can be overridden."""
    separators = [(",", _("Comma")), (";", _("Semicolon")), ("\t", _("Tab")), (" ", _("Spaces"))]
    header_rows = [(line, _("Line {line}").format(line=line)) for line in range(1, 31)]
    date_orders = [("dmy", _("Day first")), ("mdy", _("Month first")), ("ymd", _("Year first"))]
    return [
        ("sheet", _("Sheet"), []),
        ("encoding", _("Encoding"), [(name, name.upper().replace("_", "-")) for name in ENCODINGS]),
        ("separator", _("Separator"), separators),
        ("header_row", _("Header"), [(0, _("None")), *header_rows]),
        ("decimal", _("Decimal mark"), [(".", "1.5"), (",", "1,5")]),
        ("date_order", _("Dates"), date_orders),
        (
            "doubtful_rows",
            _("Doubtful rows"),
            [("include", _("Include")), ("exclude", _("Exclude"))],
        ),
    ]
