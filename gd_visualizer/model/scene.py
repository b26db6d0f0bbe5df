"""The immutable Scene, which determines everything on screen. None means automatic."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Literal

from gd_visualizer.data.dataset import Dataset
from gd_visualizer.data.readers.log_roles import Role
from gd_visualizer.model.models import ModelSettings, RegressionModel
from gd_visualizer.model.tabs import Tab

MAX_PINS = 6
MAX_DRAWS = 1000
ALL_CARDS = 0, 1, 2, 3  # panel indices: the fit, the cost surface, the cost curve and the step
CURVE_CARD = 2


@dataclass(frozen=True)
class OptimizerSettings:
    """How the cost is minimized. A field that is None is chosen automatically."""

    learning_rate: float | None = None
    epochs: int | None = None
    start: tuple[float, ...] | Literal["random"] | None = None
    standardize: bool | None = None
    optimizer: str | None = None
    beta: float | None = None
    batch_size: int | None = None
    decay: bool | None = None
    half_life: float | None = None
    seed: int = 0
    reparameterize: bool | None = None
    schedule: str | None = None  # if None, `decay` and `half_life` select one
    line_search: str | None = None
    noise: float = 0.0  # the standard deviation of the noise in each gradient entry


@dataclass(frozen=True)
class RunSettings:
    """The settings of one run on the scene's data, either the current run or a pinned one."""

    model: ModelSettings
    method: OptimizerSettings


@dataclass(frozen=True)
class Zoom:
    """The limits, in data values, that `plot` shows while its axes measure `axes`."""

    plot: str
    axes: str
    x_limits: tuple[float, float]
    y_limits: tuple[float, float]


@dataclass(frozen=True)
class DisplaySettings:
    """How a run is displayed. No field affects the run."""

    show_line: bool = True
    show_residuals: bool = True
    show_squares: bool = False
    show_next_step: bool = True
    show_gradient_field: bool = False
    show_optimum: bool = True  # the best fit, or the closed form
    show_future_path: bool = True  # the steps after the playback position, and the diagnosis
    show_true_parameters: bool = False
    show_step_parts: bool = False
    show_basins: bool = False
    show_intervals: bool = False  # standard errors, intervals and the confidence band
    draw_count: int = 0  # the number of repeated samples
    threshold: float = 0.5  # the probability above which a classifier predicts 1
    theta_notation: bool = False
    log_cost: bool = True
    log_epochs: bool | None = None
    uniform_timing: bool = False
    prediction_input: tuple[float, ...] | None = None
    feature_index: int = 0
    axes: tuple[int, int] | None = None
    log_interval: int | None = None
    pages: tuple[str, ...] = ()  # page names; a card with none listed shows its first page
    cards: tuple[int, ...] = ALL_CARDS
    epoch: float = 0.0  # the playback position when the scene opens
    zooms: tuple[Zoom, ...] = ()  # at most one for each plot
    surface_angles: tuple[float, float] | None = None  # the 3D azimuth and elevation, in degrees


@dataclass(frozen=True)
class LogSettings:
    """A training log to check against the scene's data."""

    text: str
    roles: tuple[Role, ...] = ()  # of its columns; empty to infer them
    learning_rate: float | None = None  # the rate that the program is said to use


@dataclass(frozen=True)
class Scene:
    data: Dataset
    model: ModelSettings = RegressionModel()
    method: OptimizerSettings = OptimizerSettings()
    view: DisplaySettings = DisplaySettings()
    pins: tuple[RunSettings, ...] = ()
    is_race: bool = False  # every optimizer runs from the same start, in place of `pins`
    log: LogSettings | None = None

    @property
    def tab(self) -> Tab:
        return self.model.tab

    @property
    def runs(self) -> tuple[RunSettings, ...]:
        """The current run, then the pinned ones."""
        return (RunSettings(self.model, self.method), *self.pins)

    def with_method(self, **changes: Any) -> Scene:
        return replace(self, method=replace(self.method, **changes))

    def with_view(self, **changes: Any) -> Scene:
        return replace(self, view=replace(self.view, **changes))

    def with_zoom(self, plot: str, zoom: Zoom | None) -> Scene:
        """Return the scene with `zoom` for `plot`; None restores its default range."""
        zooms = [zoom, *(other for other in self.view.zooms if other.plot != plot)]
        return self.with_view(zooms=tuple(sorted(filter(None, zooms), key=attrgetter("plot"))))

    def with_model(self, model: ModelSettings) -> Scene:
        """Return the scene with `model`.

        If the parameter layout changes, an explicit `start` and `axes` are reset.
        """
        scene = replace(self, model=model)
        if model.parameter_layout == self.model.parameter_layout:
            return scene
        start = "random" if self.method.start == "random" else None
        return scene.with_method(start=start).with_view(axes=None)
