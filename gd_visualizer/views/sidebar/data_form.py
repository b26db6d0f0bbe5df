"""The Data group: controls for opening, entering, sampling and scaling the dataset."""

from collections.abc import Callable, Mapping
from functools import partial
from math import log10

from gd_visualizer.common.i18n import _
from gd_visualizer.data.generators import MAX_SAMPLE_SIZE
from gd_visualizer.data.readers.setting_values import parse_numbers
from gd_visualizer.data.readers.typed_values import parse_values
from gd_visualizer.documents import edits
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.registry import get_problem_spec
from gd_visualizer.problems.sample_problem import is_coin_scene, is_sample_scene
from gd_visualizer.reports import phrases
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form, format_editable_number, parse_optional_integer
from gd_visualizer.views.theme.color_roles import PAGE_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import configure_control, create_button
from gd_visualizer.views.widgets.slider import Slider

_MAX_DISPLAYED_VALUES = 200  # the Values field is left empty for larger samples


class DataForm(Form):
    def __init__(
        self,
        session: Session,
        style_provider: StyleProvider,
        callbacks: Mapping[str, Callable[[], object]],
        can_choose_columns: Callable[[Scene], bool],
    ) -> None:
        super().__init__(session, style_provider)
        self.add_row(
            create_button(_("Open…"), _("Open a data file in this scene"), callbacks["import"]),
            create_button(_("Table"), _("See and edit the values"), callbacks["table"]),
        )
        columns_button = create_button(
            _("Columns…"), _("Choose columns, or how the file is read"), callbacks["columns"]
        )
        self.add_row(columns_button, visible_when=can_choose_columns)
        log_button = create_button(
            _("Log fields…"),
            _("Choose which field of the log is what, or remove the log"),
            callbacks["check-log"],
        )
        self.add_row(log_button, visible_when=lambda scene: scene.log is not None)
        values_entry = self.create_entry(
            _("Values"),
            _("Type or paste the observations, such as 75, 80, 90 or HHTHT"),
            _format_values,
            lambda scene, text: self._replace_scene(edits.with_values(scene, parse_values(text))),
            lambda scene: _("Type values"),
        )
        self.add_row(values_entry, visible_when=is_sample_scene)
        tooltip = _("Toss more coins with a hidden true φ")
        toss_buttons = [
            create_button(
                _("Toss {count}").format(count=flip_count),
                tooltip,
                partial(self._add_coin_flips, flip_count),
            )
            for flip_count in (1, 100)
        ]
        self.add_row(*toss_buttons, visible_when=is_coin_scene)
        self._add_sampling_controls()
        standardize_checkbox = self.create_checkbox(
            _("Standardize x"),
            _("Descend on (x − mean) / deviation; results stay in the data's own units"),
            lambda scene: session.result.run.problem.is_standardized,
            self._set_standardize,
        )
        self.add_row(
            standardize_checkbox,
            visible_when=lambda scene: get_problem_spec(scene.model).uses_features,
        )
        # Last, since its line count can change while the sample size slider is dragged.
        self.add_note(_format_provenance)

    def _add_sampling_controls(self) -> None:
        tooltip = _("Draw a sample of this size from known parameters")
        size_entry = self.create_entry(
            _("Draw a sample"),
            tooltip,
            lambda scene: str(scene.data.row_count) if edits.is_simulated_sample(scene) else "",
            lambda scene, text: self._replace_scene(
                edits.with_sample(scene, parse_optional_integer(text) or 100)
            ),
            lambda scene: _("size"),
        )
        self.add_labeled_row(size_entry, visible_when=is_sample_scene)
        slider = configure_control(
            Slider(self.style_provider, PAGE_COLOR), _("Sample size"), tooltip
        )
        decade_count = log10(MAX_SAMPLE_SIZE / 2)
        slider.sliderPressed.connect(self.session.begin_drag)
        slider.sliderReleased.connect(self.session.end_drag)
        slider.fraction_selected.connect(
            lambda fraction: self._draw_sample(
                round(float(f"{2 * 10 ** (fraction * decade_count):.2g}"))
            )
        )
        self.add_refresh_callback(
            lambda scene: slider.set_fraction(
                log10(max(scene.data.row_count, 2) / 2) / decade_count
            )
        )
        self.add_row(slider, visible_when=edits.is_simulated_sample)
        true_parameters_entry = self.create_entry(
            _("True values"),
            _("The parameters that the sample is drawn from"),
            lambda scene: ", ".join(map(format_editable_number, scene.data.true_parameters)),
            lambda scene, text: edits.with_sample(scene, scene.data.row_count, parse_numbers(text)),
        )
        self.add_labeled_row(
            true_parameters_entry,
            visible_when=lambda scene: (
                edits.is_simulated_sample(scene) and scene.view.show_true_parameters
            ),
        )
        self.add_labeled_row(
            self.create_seed_entry(),
            visible_when=lambda scene: edits.is_simulated_sample(scene) or is_coin_scene(scene),
        )

    def _set_standardize(self, scene: Scene, standardize: bool) -> Scene:
        scene = edits.with_standardize(scene, standardize)
        # The box is cleared to show this optimizer in a narrow valley, so it must not be replaced.
        optimizer_name = scene.method.optimizer or self.session.result.run.optimizer_name
        return scene if standardize else scene.with_method(optimizer=optimizer_name)

    def _add_coin_flips(self, flip_count: int) -> None:
        self._apply_edit(lambda scene: edits.with_more_flips(scene, flip_count))

    def _draw_sample(self, row_count: int) -> None:
        self._apply_edit(lambda scene: edits.with_sample(scene, row_count))


def _format_provenance(scene: Scene) -> str:
    data = scene.data
    summary = " · ".join(
        filter(None, [phrases.format_row_count(data), data.translate_text(data.source)])
    )
    return "\n".join(filter(None, [summary, phrases.describe_skipped_rows(data)]))


def _format_values(scene: Scene) -> str:
    values = scene.data.target.values
    if not is_sample_scene(scene) or len(values) > _MAX_DISPLAYED_VALUES:
        return ""
    if is_coin_scene(scene):
        return "".join("H" if value else "T" for value in values)
    return ", ".join(f"{value:.15g}" for value in values)
