"""The Display group: overlays, plot axes, the prediction input and the pinned runs."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.setting_values import parse_point
from gd_visualizer.documents import edits
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.function_problem import is_function_scene
from gd_visualizer.problems.optimizer_specs import DEFAULT_OPTIMIZER
from gd_visualizer.problems.page_specs import FIT_PAGE, with_page
from gd_visualizer.problems.registry import count_parameters, get_problem_spec
from gd_visualizer.problems.sample_problem import is_sample_scene
from gd_visualizer.reports import phrases
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.checkbox_grid import CheckboxGrid
from gd_visualizer.views.sidebar.form import (
    Form,
    ScenePredicate,
    format_editable_number,
    parse_optional_integer,
)
from gd_visualizer.views.sidebar.pinned_runs_form import PinnedRunsForm
from gd_visualizer.views.sidebar.threshold_form import ThresholdForm, has_threshold
from gd_visualizer.views.sidebar.uncertainty_form import UncertaintyForm, has_uncertainty_controls
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.choice import ChoiceBox
from gd_visualizer.views.widgets.controls import create_button


class DisplayForm(Form):
    def __init__(
        self, session: Session, style_provider: StyleProvider, pin_run: Callable[[], object]
    ) -> None:
        super().__init__(session, style_provider)
        self._add_overlay_checkboxes()
        self.add_row(ThresholdForm(session, style_provider), visible_when=has_threshold)
        self.add_row(
            UncertaintyForm(session, style_provider), visible_when=has_uncertainty_controls
        )
        self._add_plot_controls()
        race_button = create_button(
            _("Race all"),
            _("Run every optimizer from this start"),
            lambda: self._apply_edit(lambda scene: edits.with_race(scene, not scene.is_race)),
        )
        race_button.setCheckable(True)
        self.add_refresh_callback(lambda scene: race_button.setChecked(scene.is_race))
        pin_button = create_button(
            _("Pin this run"), _("Keep this run in the picture as you change settings"), pin_run
        )
        self.add_row(pin_button, race_button, stretch=(4, 3))
        self.add_row(
            PinnedRunsForm(session, style_provider),
            visible_when=lambda scene: bool(scene.pins) and not scene.is_race,
        )

    def _add_overlay_checkboxes(self) -> None:
        entries: tuple[tuple[QCheckBox, ScenePredicate], ...] = (
            (
                self.create_display_checkbox(
                    _("Residuals"),
                    _("Each point's distance to the line"),
                    lambda view: view.show_residuals,
                    lambda view, is_on: replace(view, show_residuals=is_on),
                ),
                _has_residuals,
            ),
            (
                self.create_display_checkbox(
                    _("Squares"),
                    _("The square on each residual"),
                    lambda view: view.show_squares,
                    lambda view, is_on: replace(view, show_squares=is_on),
                ),
                _has_residuals,
            ),
            (
                self.create_display_checkbox(
                    _("Next step"),
                    _("An arrow to where the next step lands"),
                    lambda view: view.show_next_step,
                    lambda view, is_on: replace(view, show_next_step=is_on),
                ),
                lambda scene: is_function_scene(scene) or _has_contour(scene),
            ),
            (
                self.create_display_checkbox(
                    _("Step parts"),
                    _("Arrows for the gradient, the momentum and the step that they give"),
                    lambda view: view.show_step_parts,
                    lambda view, is_on: replace(view, show_step_parts=is_on),
                ),
                lambda scene: (
                    _has_contour(scene)
                    and (
                        scene.view.show_step_parts
                        or scene.method.optimizer not in (None, DEFAULT_OPTIMIZER)
                    )
                ),
            ),
            (
                self.create_display_checkbox(
                    _("Path ahead"),
                    _("The steps that have not been played yet, and how the run ends"),
                    lambda view: view.show_future_path,
                    lambda view, is_on: replace(view, show_future_path=is_on),
                ),
                lambda scene: True,
            ),
            (
                self.create_display_checkbox(
                    _("Minima and saddles"),
                    _("Mark the points in view where the slope is 0"),
                    lambda view: view.show_optimum,
                    lambda view, is_on: replace(view, show_optimum=is_on),
                ),
                is_function_scene,
            ),
            (
                self.create_display_checkbox(
                    _("Basins"),
                    _("Color each start by the minimum that it reaches"),
                    lambda view: view.show_basins,
                    lambda view, is_on: replace(view, show_basins=is_on),
                ),
                is_function_scene,
            ),
            (
                self.create_display_checkbox(
                    _("Best fit"),
                    _("The exact optimum"),
                    lambda view: view.show_optimum,
                    lambda view, is_on: replace(view, show_optimum=is_on),
                ),
                lambda scene: isinstance(scene.model, RegressionModel),
            ),
            (
                self.create_display_checkbox(
                    _("Answer"),
                    _("Reveal the maximum"),
                    lambda view: view.show_optimum,
                    lambda view, is_on: replace(view, show_optimum=is_on),
                ),
                is_sample_scene,
            ),
            (
                self.create_display_checkbox(
                    _("Truth"),
                    _("Reveal what the sample was drawn from"),
                    lambda view: view.show_true_parameters,
                    lambda view, is_on: replace(view, show_true_parameters=is_on),
                ),
                lambda scene: bool(scene.data.true_parameters),
            ),
        )
        grid = CheckboxGrid(entries)
        self.add_row(grid)
        self.add_refresh_callback(
            lambda scene: grid.lay_out_checkboxes(scene, self.style_provider.metrics)
        )

    def _add_plot_controls(self) -> None:
        prediction_entry = self.create_entry(
            _("Predict at"),
            _("A value of x to predict for; with several features, one for each"),
            _format_prediction_input,
            lambda scene, text: scene.with_view(
                prediction_input=parse_point(text, scene.data) if text else None
            ),
            lambda scene: "x" if len(scene.data.features) == 1 else "x₁, x₂, …",
        )
        self.add_labeled_row(
            prediction_entry, visible_when=lambda scene: get_problem_spec(scene.model).uses_features
        )
        feature_box = self.create_choice(
            _("Feature"),
            _("The feature along the fit panel's x axis"),
            lambda scene: [
                (i, scene.data.translate_text(column.name))
                for i, column in enumerate(scene.data.features)
            ],
            lambda scene: scene.view.feature_index,
            lambda scene, index: with_page(scene.with_view(feature_index=index), FIT_PAGE),
        )
        self.add_labeled_row(feature_box, visible_when=lambda scene: len(scene.data.features) > 1)
        for axis_index, name in enumerate((_("Across"), _("Up"))):
            self.add_labeled_row(
                self._create_axis_choice(axis_index, name),
                visible_when=lambda scene: count_parameters(scene.data, scene.model) > 2,
            )
        self.add_labeled_row(
            self.create_entry(
                _("Log every"),
                _("The number of epochs between the lines of the log"),
                lambda scene: format_editable_number(scene.view.log_interval),
                lambda scene, text: scene.with_view(log_interval=parse_optional_integer(text)),
                lambda scene: _("auto"),
            ),
            visible_when=lambda scene: "log" in scene.view.pages,
        )

    def _create_axis_choice(self, axis_index: int, name: str) -> ChoiceBox:
        def get_displayed_axes() -> tuple[int, ...]:
            result = self.session.result
            return CostSlice.from_run(result.run, result.scene.view.axes).axes

        def set_axis(scene: Scene, parameter_index: int) -> Scene:
            axes = list(get_displayed_axes())
            if axes[axis_index - 1] == parameter_index:
                axes.reverse()
            axes[axis_index] = parameter_index
            return scene.with_view(axes=tuple(axes))

        return self.create_choice(
            name,
            _("The parameter along this axis of the landscape"),
            lambda scene: list(
                enumerate(
                    self.session.result.run.problem.list_axis_titles(scene.view.theta_notation)
                )
            ),
            lambda scene: get_displayed_axes()[-axis_index],
            set_axis,
        )


def _has_contour(scene: Scene) -> bool:
    return count_parameters(scene.data, scene.model) > 1


def _has_residuals(scene: Scene) -> bool:
    return type(scene.model) is RegressionModel and len(scene.data.features) == 1


def _format_prediction_input(scene: Scene) -> str:
    pairs = zip(scene.data.features, scene.view.prediction_input or (), strict=False)
    return ", ".join(
        phrases.format_value(column, value)
        if column.kind == "date"
        else format_editable_number(value)
        for column, value in pairs
    )
