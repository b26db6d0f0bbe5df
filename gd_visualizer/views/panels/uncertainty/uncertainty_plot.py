"""The base of the plots of one parameter's uncertainty, which do not depend on playback."""

from PySide6.QtGui import QPainter

from gd_visualizer.problems.uncertainty_pages import get_parameter_index
from gd_visualizer.runs.uncertainty.factory import describe_missing_inference, get_inference
from gd_visualizer.runs.uncertainty.inference import Inference
from gd_visualizer.state.session import Session
from gd_visualizer.views.panels.uncertainty.empty_state import paint_empty_state
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, ViewRange
from gd_visualizer.views.theme.metrics import StyleProvider


class UncertaintyPlot(InteractivePlot):
    """Shows the parameter at `fixed_index` or, if that is None, the one that the scene selects.

    Subclasses implement `compute_content_range` and `draw_content`. Neither is called if
    `describe_missing_content` returns a sentence, which is then shown instead.
    """

    is_animated = False
    empty_state_text = ""

    def __init__(
        self, session: Session, style_provider: StyleProvider, fixed_index: int | None = None
    ) -> None:
        super().__init__(session, style_provider)
        self.fixed_index = fixed_index
        if fixed_index is not None:
            self.zoom_name += f"-{fixed_index + 1}"

    def compute_content_range(self) -> ViewRange:
        raise NotImplementedError

    def draw_content(self, layer: Layer) -> None:
        raise NotImplementedError

    def describe_missing_content(self) -> str:
        problem = self.run.problem
        return "" if get_inference(problem) else describe_missing_inference(problem)

    @property
    def inference(self) -> Inference:
        inference = get_inference(self.run.problem)
        assert inference is not None
        return inference

    @property
    def parameter_index(self) -> int:
        if self.fixed_index is None:
            return get_parameter_index(self.result.scene)
        return self.fixed_index

    @property
    def symbol(self) -> str:
        return self.run.problem.list_symbols(self.view.theta_notation)[self.parameter_index]

    @property
    def parameter_title(self) -> str:
        return f"{self.symbol} ({self.run.problem.describe_parameters()[self.parameter_index]})"

    def describe_axes(self) -> str:
        return self.run.problem.list_symbols()[self.parameter_index]

    def redraw(self) -> None:
        self.empty_state_text = self.describe_missing_content()
        self.can_zoom = not self.empty_state_text
        self.plot_view.setHidden(self.style_provider.is_figure or bool(self.empty_state_text))
        super().redraw()
        if self.empty_state_text:
            self.update()

    def paint(self, painter: QPainter) -> None:
        painter.save()  # an export leaves the transform of its last item
        super().paint(painter)
        painter.restore()
        if self.empty_state_text:
            paint_empty_state(self, painter, self.empty_state_text)

    def compute_default_range(self) -> ViewRange:
        if self.empty_state_text:
            return AxisRange(0, 1), AxisRange(0, 1)
        return self.compute_content_range()

    def draw_static(self, layer: Layer) -> None:
        if not self.empty_state_text:
            self.draw_content(layer)
