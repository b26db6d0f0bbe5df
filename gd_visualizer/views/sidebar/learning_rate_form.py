"""The learning rate's text field and log slider, which marks the best rate and stability limit."""

from math import ceil, log, log10

from PySide6.QtCore import Qt

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_epoch_count, format_number
from gd_visualizer.documents import edits
from gd_visualizer.model.scene import Scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form, format_editable_number, parse_optional_number
from gd_visualizer.views.theme.color_roles import MODEL_COLOR, OPTIMUM_COLOR, PAGE_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import (
    Readout,
    configure_control,
    create_button,
    create_label,
)
from gd_visualizer.views.widgets.slider import Slider


class LearningRateForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        self.add_heading(_("Learning rate"))
        entry = self.create_entry(
            _("Learning rate"),
            _("Type a rate, or clear the box to let the app choose"),
            lambda scene: format_editable_number(
                scene.method.learning_rate or session.result.run.config.learning_rate
            ),
            lambda scene, text: scene.with_method(learning_rate=parse_optional_number(text)),
        )
        entry.setObjectName("rate")
        auto_button = create_button(
            _("Auto"), _("Let the app choose a rate that converges"), self._toggle_auto
        )
        auto_button.setCheckable(True)
        self.add_refresh_callback(
            lambda scene: auto_button.setChecked(scene.method.learning_rate is None)
        )
        # With a schedule or a line search, the entry is only the rate from which they start.
        label = create_label("α =", "caption")
        self.add_refresh_callback(
            lambda scene: label.setText(
                "α =" if session.result.run.config.has_constant_rate else "α₀ ="
            )
        )
        self.add_row(label, entry, auto_button, stretch=(0, 1, 0))

        self.slider = Slider(style_provider, PAGE_COLOR)
        configure_control(
            self.slider, _("Learning rate slider"), _("Drag to change the rate, even as it plays")
        )
        self.slider.sliderPressed.connect(session.begin_drag)
        self.slider.sliderReleased.connect(session.end_drag)
        self.slider.fraction_selected.connect(self._select_learning_rate)
        self._slider_range = session.result.run.learning_rate_range
        self.add_row(self.slider)
        self._captions = [
            Readout(style_provider, 0.85, color, Qt.AlignmentFlag.AlignRight)
            for color in (OPTIMUM_COLOR, MODEL_COLOR)
        ]
        for caption in self._captions:
            caption.background = PAGE_COLOR
            self.add_row(caption)
        self.add_refresh_callback(self._refresh_slider)

    def _refresh_slider(self, scene: Scene) -> None:
        run = self.session.result.run
        if not self.slider.isSliderDown():
            self._slider_range = run.learning_rate_range
        low, high = self._slider_range
        # With momentum the search takes longer than a frame, and its minimum is too sharp to hit.
        best_rate = None if run.config.optimizer.state_names else run.best_learning_rate
        limit = run.stability_limit
        fractions = [
            None if rate is None else (log(rate) - log(low)) / (log(high) - log(low) or 1)
            for rate in (scene.method.learning_rate or run.config.learning_rate, limit, best_rate)
        ]
        self.slider.set_fraction(fractions[0] or 0, fractions[1], fractions[2])
        # In an ill-conditioned problem the two rates are nearly equal and need more digits.
        relative_gap = 1 - best_rate / limit if best_rate and limit else 1
        digits = max(4, 1 + ceil(-log10(max(relative_gap, 1e-8))))
        best_text = _("{length}: best at {rate}").format(
            length=format_epoch_count(run.epoch_count), rate=format_number(best_rate or 0, digits)
        )
        limit_text = _("diverges above {rate}").format(rate=format_number(limit or 0, digits))
        for caption, rate, text in zip(
            self._captions, (best_rate, limit), (best_text, limit_text), strict=True
        ):
            # An empty caption keeps its height, so that the groups below it do not move.
            caption.set_text("" if rate is None or run.problem.is_empty else text)

    def _select_learning_rate(self, fraction: float) -> None:
        low, high = self._slider_range
        self._adjust_learning_rate(float(f"{low * (high / low) ** fraction:.2g}"))

    def _toggle_auto(self) -> None:
        if self.session.scene.method.learning_rate is None:
            self._adjust_learning_rate(self.session.result.run.config.learning_rate)
        else:
            self._apply_edit(lambda scene: scene.with_method(learning_rate=None))

    def _adjust_learning_rate(self, learning_rate: float) -> None:
        run = self.session.result.run
        self._apply_edit(lambda scene: edits.with_adjusted_learning_rate(scene, run, learning_rate))
