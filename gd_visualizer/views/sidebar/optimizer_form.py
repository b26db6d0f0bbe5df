"""The Optimizer group: the update rule, the schedule, and the length and start of the run."""

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.data.readers.setting_values import parse_start
from gd_visualizer.documents import edits
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.problems.function_problem import is_function_scene
from gd_visualizer.problems.line_search_specs import LINE_SEARCH_SPECS
from gd_visualizer.problems.optimizer_specs import DEFAULT_OPTIMIZER, OPTIMIZER_SPECS
from gd_visualizer.problems.registry import get_problem_spec
from gd_visualizer.problems.schedule_specs import SCHEDULE_SPECS
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import (
    Form,
    format_editable_number,
    parse_optional_integer,
    parse_optional_number,
)
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.choice import Options
from gd_visualizer.views.widgets.controls import create_button

type RateRule = tuple[str | None, str | None]  # the keys of a schedule and of a line search


class OptimizerForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self._add_update_rule_controls()
        self._add_schedule_controls()
        self._add_run_controls()
        self._add_reparameterization_controls()

    def _add_update_rule_controls(self) -> None:
        self.add_row(
            self.create_choice(
                _("Optimizer"),
                _("The rule that turns a gradient into a step"),
                self._list_optimizers,
                lambda scene: scene.method.optimizer,
                lambda scene, name: scene.with_method(optimizer=name),
            )
        )
        beta_entry = self.create_entry(
            "β",
            _("How much of the past the optimizer remembers, from 0 to just under 1"),
            lambda scene: format_editable_number(scene.method.beta),
            lambda scene, text: scene.with_method(beta=parse_optional_number(text)),
            lambda scene: format_editable_number(_get_default_beta(scene)),
        )
        self.add_labeled_row(
            beta_entry, visible_when=lambda scene: _get_default_beta(scene) is not None
        )
        self.add_row(
            self.create_choice(
                _("Batch size"),
                _("How many rows each step looks at"),
                _list_batch_sizes,
                lambda scene: scene.method.batch_size,
                lambda scene, size: scene.with_method(batch_size=size),
            ),
            visible_when=lambda scene: not is_function_scene(scene),
        )
        noise_entry = self.create_entry(
            _("Noise"),
            _("The standard deviation of the random noise that is added to each gradient"),
            lambda scene: format_editable_number(scene.method.noise or None),
            lambda scene, text: scene.with_method(noise=parse_optional_number(text) or 0.0),
            lambda scene: "0",
        )
        self.add_labeled_row(
            noise_entry,
            visible_when=lambda scene: is_function_scene(scene) or scene.method.noise > 0,
        )

    def _add_schedule_controls(self) -> None:
        self.add_row(
            self.create_choice(
                _("Schedule"),
                _("How each step's rate is set: by a schedule or by a line search"),
                self._list_rate_rules,
                self._get_rate_rule,
                _apply_rate_rule,
            )
        )
        half_life_entry = self.create_entry(
            _("Half-life"),
            _("The number of epochs until the rate has halved"),
            lambda scene: format_editable_number(scene.method.half_life),
            lambda scene, text: scene.with_method(half_life=parse_optional_number(text)),
            lambda scene: format_editable_number(self._half_life),
        )
        self.add_labeled_row(
            half_life_entry, visible_when=lambda scene: self._half_life is not None
        )

    def _add_run_controls(self) -> None:
        self.add_labeled_row(
            self.create_entry(
                _("Epochs"),
                _("How long the run is; leave empty to run until it converges"),
                lambda scene: format_editable_number(scene.method.epochs),
                lambda scene, text: scene.with_method(epochs=parse_optional_integer(text)),
                lambda scene: _("auto"),
            )
        )
        self.add_labeled_row(
            self.create_entry(
                _("Start"),
                _("A number for each parameter, on the landscape's axes"),
                lambda scene: ", ".join(
                    f"{value:.9g}" for value in self.session.result.run.get_axis_point(0)
                ),
                lambda scene, text: self._update_and_rewind(
                    scene.with_method(start=parse_start(text) if text else None)
                ),
            )
        )
        default_start_button = create_button(
            _("Zeros"), _("Start from the default"), lambda: self._reset_start(False)
        )
        self.add_refresh_callback(
            lambda scene: default_start_button.setText(
                _("Zeros") if isinstance(scene.model, RegressionModel) else _("Default")
            )
        )
        self.add_row(
            default_start_button,
            create_button(
                _("Random"),
                _("Start from a point drawn with the seed"),
                lambda: self._reset_start(True),
            ),
        )
        self.add_labeled_row(self.create_seed_entry(), visible_when=_is_randomized)

    def _add_reparameterization_controls(self) -> None:
        reparameterize_checkbox = self.create_checkbox(
            _("Reparameterize"),
            _("Climb the mean, in coordinates that cannot leave the parameters' range"),
            lambda scene: self.session.result.run.problem.is_reparameterized,
            lambda scene, is_checked: scene.with_method(reparameterize=is_checked),
        )
        self.add_row(
            reparameterize_checkbox,
            visible_when=lambda scene: get_problem_spec(scene.model).can_reparameterize,
        )
        self.add_note(
            lambda scene: (
                _(DISTRIBUTION_SPECS[scene.model.distribution].reparameterization.note)
                if isinstance(scene.model, SampleModel)
                and reparameterize_checkbox.isChecked()
                and not scene.method.noise  # the Noise row needs the note's height
                else ""
            )
        )

    def _list_optimizers(self, scene: Scene) -> Options:
        is_ascent = get_problem_spec(scene.model).is_maximization
        names = {
            key: _((is_ascent and spec.ascent_name) or spec.name)
            for key, spec in OPTIMIZER_SPECS.items()
        }
        chosen_name = names[self.session.result.run.optimizer_name]
        automatic_text = (
            _("Auto") if scene.method.optimizer else _("Auto: {name}").format(name=chosen_name)
        )
        options: list[tuple[str | None, str]] = [(None, automatic_text), *names.items()]
        return options

    def _get_rate_rule(self, scene: Scene) -> RateRule:
        method = scene.method
        if method.schedule is None and method.decay is not None:
            return self.session.result.run.schedule_name, method.line_search
        return method.schedule, method.line_search

    def _list_rate_rules(self, scene: Scene) -> Options:
        run, current_rule = self.session.result.run, self._get_rate_rule(scene)
        automatic_text = _("Auto")
        if current_rule == (None, None):
            chosen_name = (run.line_search_spec or run.schedule_spec).name
            automatic_text = _("Auto: {name}").format(name=_(chosen_name))
        options: dict[RateRule, str] = {(None, None): automatic_text}
        options |= {(key, None): _(spec.name) for key, spec in SCHEDULE_SPECS.items()}
        options |= {(None, key): _(spec.name) for key, spec in LINE_SEARCH_SPECS.items()}
        if current_rule not in options:  # a command or a lesson can set both
            schedule, line_search = current_rule
            options[current_rule] = f"{options[None, line_search]}, {options[schedule, None]}"
        return list(options.items())

    @property
    def _half_life(self) -> float | None:
        return self.session.result.run.config.half_life

    def _update_and_rewind(self, scene: Scene) -> None:
        self.session.update_scene(scene, rewinds=True)

    def _reset_start(self, is_random: bool) -> None:
        self._update_and_rewind(edits.with_start_kind(self.session.scene, is_random))


def _apply_rate_rule(scene: Scene, rule: RateRule) -> Scene:
    schedule, line_search = rule
    uses_half_life = schedule is not None and SCHEDULE_SPECS[schedule].schedule.uses_half_life
    half_life = scene.method.half_life if uses_half_life else None
    return scene.with_method(
        schedule=schedule, line_search=line_search, decay=None, half_life=half_life
    )


def _is_randomized(scene: Scene) -> bool:
    method = scene.method
    is_random_run = method.start == "random" or method.batch_size is not None or method.noise > 0
    return is_random_run or scene.view.draw_count > 0


def _get_default_beta(scene: Scene) -> float | None:
    return OPTIMIZER_SPECS[scene.method.optimizer or DEFAULT_OPTIMIZER].optimizer.default_beta


def _list_batch_sizes(scene: Scene) -> Options:
    sizes = {size for size in (1, 2, 4, 8, 16, 32, 128, 1024) if size < scene.data.row_count}
    sizes |= {scene.method.batch_size or 0}
    options: list[tuple[int | None, str]] = [(None, _("All rows per step"))]
    for size in sorted(sizes - {0}):
        text = _("One row per step") if size == 1 else _("{count} rows per step")
        options.append((size, text.format(count=format_count(size))))
    return options
