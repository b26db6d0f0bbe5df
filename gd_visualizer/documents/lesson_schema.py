"""The keys of a lesson file, and their conversion to and from the model.

Field names here are the file format, so they must not be renamed. Version 2 is a superset of
version 1: every added key has a default, and both versions decode with these records.
`migration` then restores the defaults of version 1.
"""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import msgspec

from gd_visualizer.data.dataset import Dataset
from gd_visualizer.data.readers.log_roles import Role
from gd_visualizer.data.readers.training_log import MAX_LOG_BYTES
from gd_visualizer.documents.dataset_schema import DatasetRecord
from gd_visualizer.model.exercise import Goal, Question
from gd_visualizer.model.lesson import Slide
from gd_visualizer.model.models import (
    LINE_FAMILY,
    FunctionModel,
    LineModel,
    ModelSettings,
    RegressionModel,
    SampleModel,
    parse_family,
)
from gd_visualizer.model.scene import (
    DisplaySettings,
    LogSettings,
    OptimizerSettings,
    RunSettings,
    Scene,
    Zoom,
)

FORMAT, VERSION = "gd-visualizer-lesson", 2


@dataclass(kw_only=True)
class ModelRecord:
    family: str = ""
    loss: str = "squared"
    delta: float = 1.0
    degree: int = 1
    intercept: bool = True
    cost: str = "mse"
    holdout: float = 0.0
    penalties: dict[str, float] | msgspec.UnsetType = msgspec.UNSET  # omitted when empty
    trials: int | msgspec.UnsetType | None = msgspec.UNSET
    prior: tuple[float, float] | msgspec.UnsetType | None = msgspec.UNSET
    function: str | msgspec.UnsetType = msgspec.UNSET  # if present, only `view_range` is read
    view_range: tuple[tuple[float, float], ...] | msgspec.UnsetType = msgspec.UNSET

    @classmethod
    def from_model(cls, model: ModelSettings) -> ModelRecord:
        if isinstance(model, FunctionModel):
            return cls(function=model.expression, view_range=model.view_range)
        if isinstance(model, SampleModel):
            return cls(
                family=model.distribution,
                trials=model.trials or msgspec.UNSET,
                prior=model.prior or msgspec.UNSET,
            )
        return cls(
            family=LINE_FAMILY if isinstance(model, LineModel) else "",
            loss=model.loss,
            delta=model.delta,
            degree=model.degree,
            intercept=model.intercept,
            cost=model.cost,
            holdout=model.holdout,
            penalties=dict(model.penalties) or msgspec.UNSET,
        )

    def to_model(self) -> ModelSettings:
        if self.function is not msgspec.UNSET:
            return FunctionModel(self.function, self.view_range or ())
        model = parse_family(self.family)
        if isinstance(model, SampleModel):
            trials = None if self.trials is msgspec.UNSET else self.trials
            return replace(model, trials=trials, prior=self.prior or None)
        if not isinstance(model, RegressionModel):
            return model
        return replace(
            model,
            loss=self.loss,
            delta=self.delta,
            degree=self.degree,
            intercept=self.intercept,
            cost=self.cost,
            holdout=self.holdout,
            penalties=tuple(sorted((self.penalties or {}).items())),
        )


@dataclass(kw_only=True)
class MethodRecord:
    rate: float | None = None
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
    schedule: str | None = None
    line_search: str | None = None
    noise: float = 0.0

    @classmethod
    def from_settings(cls, method: OptimizerSettings) -> MethodRecord:
        return cls(
            rate=method.learning_rate,
            epochs=method.epochs,
            start=method.start,
            standardize=method.standardize,
            optimizer=method.optimizer,
            beta=method.beta,
            batch_size=method.batch_size,
            decay=method.decay,
            half_life=method.half_life,
            seed=method.seed,
            reparameterize=method.reparameterize,
            schedule=method.schedule,
            line_search=method.line_search,
            noise=method.noise,
        )

    def to_settings(self) -> OptimizerSettings:
        return OptimizerSettings(
            learning_rate=self.rate,
            epochs=self.epochs,
            start=self.start,
            standardize=self.standardize,
            optimizer=self.optimizer,
            beta=self.beta,
            batch_size=self.batch_size,
            decay=self.decay,
            half_life=self.half_life,
            seed=self.seed,
            reparameterize=self.reparameterize,
            schedule=self.schedule,
            line_search=self.line_search,
            noise=self.noise,
        )


@dataclass(kw_only=True)
class ZoomRecord:
    plot: str
    axes: str = ""
    x: tuple[float, float]
    y: tuple[float, float]


@dataclass(kw_only=True)
class ViewRecord:
    line: bool = True
    residuals: bool = True
    squares: bool = False
    gradient: bool = True
    field: bool = False
    answer: bool = True
    ahead: bool = True
    truth: bool = False
    step_parts: bool = False
    basins: bool = False
    intervals: bool = False
    draws: int = 0
    threshold: float = 0.5
    theta_notation: bool = False
    log_cost: bool = True
    log_epochs: bool | None = None
    even_pace: bool = False
    predict: tuple[float, ...] | None = None
    feature: int = 0
    axes: tuple[int, int] | None = None
    log_every: int | None = None
    pages: tuple[str, ...] = ()
    cards: tuple[int, ...] = (0, 1, 2, 3)
    epoch: float = 0.0
    zooms: Annotated[tuple[ZoomRecord, ...], msgspec.Meta(max_length=100)] = ()
    surface_angles: tuple[float, float] | None = None

    @classmethod
    def from_settings(cls, view: DisplaySettings) -> ViewRecord:
        return cls(
            line=view.show_line,
            residuals=view.show_residuals,
            squares=view.show_squares,
            gradient=view.show_next_step,
            field=view.show_gradient_field,
            answer=view.show_optimum,
            ahead=view.show_future_path,
            truth=view.show_true_parameters,
            step_parts=view.show_step_parts,
            basins=view.show_basins,
            intervals=view.show_intervals,
            draws=view.draw_count,
            threshold=view.threshold,
            theta_notation=view.theta_notation,
            log_cost=view.log_cost,
            log_epochs=view.log_epochs,
            even_pace=view.uniform_timing,
            predict=view.prediction_input,
            feature=view.feature_index,
            axes=view.axes,
            log_every=view.log_interval,
            pages=view.pages,
            cards=view.cards,
            epoch=view.epoch,
            zooms=tuple(
                ZoomRecord(plot=z.plot, axes=z.axes, x=z.x_limits, y=z.y_limits) for z in view.zooms
            ),
            surface_angles=view.surface_angles,
        )

    def to_settings(self) -> DisplaySettings:
        return DisplaySettings(
            show_line=self.line,
            show_residuals=self.residuals,
            show_squares=self.squares,
            show_next_step=self.gradient,
            show_gradient_field=self.field,
            show_optimum=self.answer,
            show_future_path=self.ahead,
            show_true_parameters=self.truth,
            show_step_parts=self.step_parts,
            show_basins=self.basins,
            show_intervals=self.intervals,
            draw_count=self.draws,
            threshold=self.threshold,
            theta_notation=self.theta_notation,
            log_cost=self.log_cost,
            log_epochs=self.log_epochs,
            uniform_timing=self.even_pace,
            prediction_input=self.predict,
            feature_index=self.feature,
            axes=self.axes,
            log_interval=self.log_every,
            pages=self.pages,
            cards=self.cards,
            epoch=self.epoch,
            zooms=tuple(Zoom(z.plot, z.axes, z.x, z.y) for z in self.zooms),
            surface_angles=self.surface_angles,
        )


@dataclass(kw_only=True)
class PinRecord:
    model: ModelRecord
    method: MethodRecord


@dataclass(kw_only=True)
class GoalRecord:
    quantity: str = "score"
    relation: Literal["below", "above"] = "below"
    value: float


@dataclass(kw_only=True)
class QuestionRecord:
    prompt: str
    quantity: str
    epoch: Annotated[float, msgspec.Meta(ge=0)] | None = None
    tolerance: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.01


@dataclass(kw_only=True)
class LogRecord:
    text: Annotated[str, msgspec.Meta(max_length=MAX_LOG_BYTES)]
    roles: tuple[Role, ...] = ()
    rate: Annotated[float, msgspec.Meta(gt=0)] | None = None


@dataclass(kw_only=True)
class SceneRecord:
    data: int  # an index into FileRecord.datasets
    title: str = ""
    caption: str = ""
    translate: bool = False
    plays: bool = False
    skips_run: bool = False
    formulas: bool = True
    notes: str = ""
    goal: GoalRecord | None = None
    question: QuestionRecord | None = None
    model: ModelRecord = field(default_factory=ModelRecord)
    method: MethodRecord = field(default_factory=MethodRecord)
    view: ViewRecord = field(default_factory=ViewRecord)
    pins: tuple[PinRecord, ...] = ()
    race: bool = False
    log: LogRecord | None = None

    @classmethod
    def from_slide(cls, slide: Slide, dataset_index: int) -> SceneRecord:
        scene, log = slide.scene, slide.scene.log
        run, *pins = (
            PinRecord(
                model=ModelRecord.from_model(settings.model),
                method=MethodRecord.from_settings(settings.method),
            )
            for settings in scene.runs
        )
        return cls(
            data=dataset_index,
            title=slide.title,
            caption=slide.caption,
            translate=slide.is_built_in,
            plays=slide.autoplay,
            skips_run=slide.skips_run,
            formulas=slide.has_formulas,
            notes=slide.notes,
            goal=GoalRecord(**vars(slide.goal)) if slide.goal else None,
            question=QuestionRecord(**vars(slide.question)) if slide.question else None,
            model=run.model,
            method=run.method,
            view=ViewRecord.from_settings(scene.view),
            pins=tuple(pins),
            race=scene.is_race,
            log=LogRecord(text=log.text, roles=log.roles, rate=log.learning_rate) if log else None,
        )

    def to_slide(self, data: Dataset) -> Slide:
        pins = tuple(
            RunSettings(pin.model.to_model(), pin.method.to_settings()) for pin in self.pins
        )
        scene = Scene(
            data,
            self.model.to_model(),
            self.method.to_settings(),
            self.view.to_settings(),
            pins,
            self.race,
            LogSettings(self.log.text, self.log.roles, self.log.rate) if self.log else None,
        )
        return Slide(
            scene,
            self.title,
            self.caption,
            is_built_in=self.translate,
            autoplay=self.plays,
            skips_run=self.skips_run,
            has_formulas=self.formulas,
            notes=self.notes,
            goal=Goal(**vars(self.goal)) if self.goal else None,
            question=Question(**vars(self.question)) if self.question else None,
        )


@dataclass(kw_only=True)
class HeaderRecord:
    format: str
    version: int


@dataclass(kw_only=True)
class FileRecord(HeaderRecord):
    scenes: list[SceneRecord]
    datasets: list[DatasetRecord]
    title: str = ""
    translate: bool = False
    notes: dict[str, str] = field(default_factory=dict)  # only in recovery files
