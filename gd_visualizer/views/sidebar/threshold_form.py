"""A classifier's threshold."""

from gd_visualizer.common.i18n import _
from gd_visualizer.model.scene import DisplaySettings, Scene
from gd_visualizer.problems.classification import is_classifier_scene
from gd_visualizer.state.session import Session
from gd_visualizer.views.sidebar.form import Form, format_editable_number, parse_optional_number
from gd_visualizer.views.theme.color_roles import PAGE_COLOR
from gd_visualizer.views.theme.metrics import StyleProvider
from gd_visualizer.views.widgets.controls import configure_control
from gd_visualizer.views.widgets.slider import Slider

_MIN_SLIDER_VALUE, _MAX_SLIDER_VALUE = 0.01, 0.99


class ThresholdForm(Form):
    def __init__(self, session: Session, style_provider: StyleProvider) -> None:
        super().__init__(session, style_provider)
        tooltip = _("A row is predicted positive if its probability is above this")
        entry = self.create_entry(
            _("Threshold"),
            tooltip,
            lambda scene: format_editable_number(scene.view.threshold),
            _with_typed_threshold,
        )
        slider = Slider(style_provider, PAGE_COLOR)
        configure_control(slider, _("Threshold slider"), tooltip)
        slider.sliderPressed.connect(session.begin_drag)
        slider.sliderReleased.connect(session.end_drag)
        slider.fraction_selected.connect(self._select_threshold)
        self.add_refresh_callback(lambda scene: slider.set_fraction(scene.view.threshold))
        self.add_labeled_row(entry)
        self.add_row(slider)

    def _select_threshold(self, fraction: float) -> None:
        threshold = min(max(round(fraction, 2), _MIN_SLIDER_VALUE), _MAX_SLIDER_VALUE)
        self._apply_edit(lambda scene: scene.with_view(threshold=threshold))


def has_threshold(scene: Scene) -> bool:
    return is_classifier_scene(scene)


def _with_typed_threshold(scene: Scene, text: str) -> Scene:
    value = parse_optional_number(text)
    return scene.with_view(threshold=DisplaySettings.threshold if value is None else value)
