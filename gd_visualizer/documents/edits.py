"""Scene edits that change more than one field. Each returns a new Scene."""

from dataclasses import replace

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import N_, _
from gd_visualizer.data import generators
from gd_visualizer.data.class_labels import (
    decode_class_labels,
    encode_class_labels,
    has_two_classes,
)
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.documents import library
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.models import LineModel, ModelSettings, RegressionModel, SampleModel
from gd_visualizer.model.scene import DisplaySettings, OptimizerSettings, RunSettings, Scene
from gd_visualizer.problems.distribution_specs import (
    DEFAULT_BINARY_MODEL,
    DISTRIBUTION_SPECS,
    create_distribution,
)
from gd_visualizer.problems.loss_specs import DEFAULT_CLASSIFICATION_LOSS, create_loss
from gd_visualizer.problems.page_specs import RACE_PAGE, with_page
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.registry import get_problem_spec
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import (
    MAX_TRIALS,
    is_coin_scene,
    is_sample_scene,
    is_valid_start,
    validate_trials,
    validate_true_parameters,
)
from gd_visualizer.problems.validation import MAX_SEED, validate_scene
from gd_visualizer.runs.run import Run, get_problem

_DEFAULT_SAMPLE_SIZE = 20  # drawn for a distribution that has no example


def create_default_scene(data: Dataset, model: ModelSettings = RegressionModel()) -> Scene:
    """Return a Scene with default settings, since a learning rate is specific to its dataset."""
    feature_index = next((i for i, column in enumerate(data.features) if not column.category), 0)
    view = DisplaySettings(
        show_optimum=not get_problem_spec(model).is_maximization, feature_index=feature_index
    )
    return Scene(data, model.reset_settings(), view=view)


def reset_layout(scene: Scene) -> Scene:
    """Return `scene` with every card shown, each on its first page."""
    return scene.with_view(cards=DisplaySettings.cards, pages=DisplaySettings.pages)


def with_model(scene: Scene, model: ModelSettings) -> Scene:
    """Return `scene` with `model`. A classifier's two numeric labels become 0 and 1, and back."""
    data, scene = scene.data, scene.with_model(model)
    if not isinstance(model, RegressionModel):
        return scene
    if any(
        isinstance(r.model, RegressionModel) and create_loss(r.model).is_classification
        for r in scene.runs
    ):
        return replace(scene, data=encode_class_labels(data))
    return replace(scene, data=decode_class_labels(data))


def can_offer_classification(scene: Scene) -> bool:
    """Return whether `scene` fits a regression loss to an outcome with two values."""
    return (
        type(scene.model) is RegressionModel
        and not create_loss(scene.model).is_classification
        and has_two_classes(scene.data)
    )


def with_classification_loss(scene: Scene) -> Scene:
    """Return `scene` with the default classification loss; unchanged if it is not a regression."""
    if type(scene.model) is not RegressionModel:
        return scene
    return with_model(scene, replace(scene.model, loss=DEFAULT_CLASSIFICATION_LOSS))


def with_adjusted_learning_rate(scene: Scene, run: Run, learning_rate: float | None) -> Scene:
    """Return `scene` with a `learning_rate` that was picked on a scale drawn for `run`.

    Unlike a typed rate, it refers to `run`'s coordinates and optimizer, so those become explicit.
    """
    scene = _freeze_standardization(scene).with_method(learning_rate=learning_rate)
    if run.problem.is_reparameterized and is_sample_scene(scene):
        scene = scene.with_method(reparameterize=True)
    return scene.with_method(optimizer=run.optimizer_name) if run.is_fallback else scene


def with_start(scene: Scene, point: Array) -> Scene:
    """Return `scene` starting at `point`, in axis coordinates, clipped to within the bounds.

    A point outside a function's domain changes nothing.
    """
    low, high = _get_scene_problem(scene).get_bounds().T
    margin = 1e-3 * _get_scene_problem(scene).compute_axis_scales()
    start = np.clip(point, low + margin, high - margin)
    if not _get_scene_problem(scene).is_defined(start):
        return scene
    return _freeze_standardization(scene).with_method(start=tuple(start.tolist()))


def with_seed(scene: Scene, seed: int) -> Scene:
    """Return `scene` with `seed`. A simulated sample is drawn again."""
    seeded = scene.with_method(seed=seed)
    return (
        with_sample(seeded, scene.data.row_count)
        if is_simulated_sample(scene) and 0 <= seed <= MAX_SEED
        else seeded
    )


def with_distribution(scene: Scene, distribution: str) -> Scene:
    """Return a scene for `distribution` with the same data if it is valid, or else an example.

    Raises InputError instead of replacing data that is not an unedited built-in.
    """
    spec, data = DISTRIBUTION_SPECS[distribution], replace(scene.data, true_parameters=())
    is_replaceable = data.is_built_in and not data.is_edited
    trials = spec.default_trials
    if trials is not None and isinstance(scene.model, SampleModel) and scene.model.trials:
        trials = scene.model.trials
    elif trials is not None and is_replaceable:  # no example has a known number of trials
        model = SampleModel(distribution, trials)
        return with_sample(create_default_scene(data, model), _DEFAULT_SAMPLE_SIZE)
    elif trials is not None:
        trials = _guess_trials(data.target.values)
    new_scene = create_default_scene(data, SampleModel(distribution, trials))
    if spec.condition_note:  # the formulas say what is unusual about its maximum
        new_scene = new_scene.with_view(pages=("calculus",))
    try:
        validate_scene(new_scene)
    except InputError:
        if not is_replaceable:
            raise
        if spec.example:
            return library.load_examples()[spec.example]
        return with_sample(new_scene, _DEFAULT_SAMPLE_SIZE)
    return new_scene


def with_trials(scene: Scene, trials: int | None) -> Scene:
    """Return `scene` and its pins with `trials`. A simulated sample is drawn again."""
    model = replace(_get_sample_model(scene), trials=trials)
    validate_trials(model)
    pins = tuple(
        replace(pin, model=replace(pin.model, trials=trials))
        for pin in scene.pins
        if isinstance(pin.model, SampleModel)
    )
    scene = replace(scene, model=model, pins=pins)
    return with_sample(scene, scene.data.row_count) if is_simulated_sample(scene) else scene


def is_simulated_sample(scene: Scene) -> bool:
    return (
        is_sample_scene(scene)
        and bool(scene.data.true_parameters)
        and scene.data.title == generators.SAMPLE_TITLE
    )


def with_start_kind(scene: Scene, is_random: bool) -> Scene:
    """Return `scene` with a random or default start. A repeated random start gets a new seed."""
    seed = scene.method.seed + (is_random and scene.method.start == "random")
    return _freeze_standardization(scene).with_method(
        start="random" if is_random else None, seed=seed
    )


def with_standardize(scene: Scene, standardize: bool) -> Scene:
    """Return `scene` with `standardize` set, and an explicit start converted to the new basis."""
    problem, start = _get_scene_problem(scene), scene.method.start
    if isinstance(problem, RegressionProblem) and isinstance(start, tuple):
        basis = problem.objective.standard_basis
        if standardize != problem.is_standardized and len(start) == basis.column_count:
            start = tuple(
                ((basis.from_data_units if standardize else basis.to_data_units) @ start).tolist()
            )
    return scene.with_method(standardize=standardize, start=start)


def with_line_through(scene: Scene, x: Array, z: Array) -> Scene:
    """Return `scene` starting at the line through (x[0], z[0]) and (x[1], z[1]), in data units."""
    problem = _get_scene_problem(scene)
    if not isinstance(problem, RegressionProblem) or x[0] == x[1]:
        return scene
    slope = (z[1] - z[0]) / (x[1] - x[0])
    parameters = np.zeros(problem.objective.parameter_count)
    if problem.model.intercept:
        parameters[0], parameters[-1] = slope, z[0] - slope * x[0]
    elif x[1]:
        parameters[0] = z[1] / x[1]
    return with_start(scene, problem.objective.basis.from_data_units @ parameters)


def with_rows(scene: Scene, matrix: Array) -> Scene:
    """Return `scene` with its data replaced by `matrix`, of shape (row_count, column_count)."""
    return with_edited_data(scene, scene.data.with_matrix(matrix))


def with_edited_data(scene: Scene, data: Dataset) -> Scene:
    """Return `scene` with `data`, which has the same columns."""
    if is_sample_scene(scene) and scene.method.start is None:
        # The default start depends on the data, and must not move while an observation is dragged.
        scene = with_start(scene, _get_scene_problem(scene).get_default_start())
    # Editing a flip does not change the true φ from which further flips are drawn.
    keeps_true_parameters = is_coin_scene(scene) and not is_simulated_sample(scene)
    data = replace(data, true_parameters=scene.data.true_parameters * keeps_true_parameters)
    return _reset_invalid_start(replace(scene, data=data))


def with_values(scene: Scene, values: Column) -> Scene:
    """Return `scene` with `values` as its sample. Binary values select the Bernoulli model."""
    data = Dataset(N_("My values"), (), replace(values, name="x"), is_built_in=True, is_edited=True)
    if values.kind == "binary" and not is_coin_scene(scene):
        return create_default_scene(data, DEFAULT_BINARY_MODEL)
    return replace(scene, data=data, pins=()).with_method(start=None)


def with_sample(
    scene: Scene, row_count: int, true_parameters: tuple[float, ...] | None = None
) -> Scene:
    """Return `scene` with `row_count` values drawn from its distribution.

    `true_parameters` defaults to the data's, then to the distribution's default.
    """
    model = _get_sample_model(scene)
    distribution = model.distribution
    true_parameters = (
        true_parameters
        or scene.data.true_parameters
        or DISTRIBUTION_SPECS[distribution].default_true_parameters
    )
    validate_true_parameters(model, true_parameters)
    if not 1 <= row_count <= generators.MAX_SAMPLE_SIZE:
        raise InputError(_("A sample can have from 1 to 100,000 observations."))
    data = generators.draw_sample(
        create_distribution(model, np.empty(0)),
        true_parameters,
        row_count,
        scene.method.seed,
    )
    keeps_start = scene.data.true_parameters == true_parameters
    start = scene.method.start if keeps_start else None
    return _reset_invalid_start(replace(scene, data=data).with_method(start=start))


def with_more_flips(scene: Scene, flip_count: int) -> Scene:
    """Return `scene` with `flip_count` flips appended, drawn with the true φ."""
    model = _get_sample_model(scene)
    spec = DISTRIBUTION_SPECS[model.distribution]
    true_parameters = scene.data.true_parameters or spec.default_true_parameters
    row_count = scene.data.row_count
    drawn_flips = generators.draw_sample(
        create_distribution(model, np.empty(0)),
        true_parameters,
        row_count + flip_count,
        scene.method.seed,
    ).target.values
    flips = np.concatenate([scene.data.target.values, drawn_flips[row_count:]])
    extended_scene = with_rows(scene, flips[:, None])
    return replace(
        extended_scene,
        data=replace(
            extended_scene.data, true_parameters=true_parameters, is_edited=scene.data.is_edited
        ),
    )


def pin_run(scene: Scene) -> Scene:
    pin = RunSettings(scene.model, _freeze_standardization(scene).method)
    pins = scene.pins if pin in scene.pins else (*scene.pins, pin)
    return replace(with_race(scene, False), pins=pins)


def with_race(scene: Scene, is_race: bool) -> Scene:
    """Return `scene` with every optimizer running and their table shown, or without."""
    if is_race:
        return with_page(replace(_freeze_standardization(scene), is_race=True), RACE_PAGE)
    pages = tuple(name for name in scene.view.pages if name != RACE_PAGE.name or not scene.is_race)
    return replace(scene, is_race=False).with_view(pages=pages)


def unpin_run(scene: Scene, index: int) -> Scene:
    return replace(scene, pins=scene.pins[:index] + scene.pins[index + 1 :])


def to_line_likelihood(regression_scene: Scene, view: DisplaySettings) -> Scene:
    """Return a LineModel scene with the data of `regression_scene`, reduced to one feature."""
    cost = (
        regression_scene.model.cost
        if isinstance(regression_scene.model, RegressionModel)
        else LineModel.cost
    )
    data, model = regression_scene.data, LineModel(cost=cost)
    if len(data.features) == 1 and regression_scene.model == RegressionModel(cost=cost):
        return Scene(data, model, regression_scene.method, view)
    feature = data.features[regression_scene.view.feature_index]
    return Scene(data.with_columns((feature,), data.target), model, OptimizerSettings(), view)


def _freeze_standardization(scene: Scene) -> Scene:
    """Return `scene` with an automatic `standardize` made explicit.

    Otherwise, setting a learning rate or a start would disable automatic standardization.
    """
    if scene.method.standardize is not None or not get_problem_spec(scene.model).uses_features:
        return scene
    return scene.with_method(standardize=_get_scene_problem(scene).is_standardized)


def _reset_invalid_start(scene: Scene) -> Scene:
    """Return `scene` with the default start if its data has become impossible at its own."""
    model, start = scene.model, scene.method.start
    if not (isinstance(model, SampleModel) and isinstance(start, tuple)):
        return scene
    if DISTRIBUTION_SPECS[model.distribution].distribution_type.is_regular:
        return scene
    return scene if is_valid_start(scene.data, model, start) else scene.with_method(start=None)


def _guess_trials(counts: Array) -> int:
    """Return the smallest power of 10 that no count exceeds, up to MAX_TRIALS."""
    return int(min(10 ** np.ceil(np.log10(counts.max(initial=1))), MAX_TRIALS))


def _get_sample_model(scene: Scene) -> SampleModel:
    if not isinstance(scene.model, SampleModel):
        raise InputError(_("A sample can be drawn only from a distribution."))
    return scene.model


def _get_scene_problem(scene: Scene) -> Problem:
    return get_problem(scene.data, scene.model, scene.method)
