"""Creates and edits the scene of a typed function."""

from dataclasses import replace

import numpy as np

from gd_visualizer.common.i18n import N_
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.maths.expressions.parser import parse_expression
from gd_visualizer.model.models import FunctionModel
from gd_visualizer.model.scene import RunSettings, Scene
from gd_visualizer.runs.run import get_problem

_TYPED_TITLE = N_("My function")


def create_function_dataset(title: str = _TYPED_TITLE) -> Dataset:
    """Return the dataset of a function's scene, which has only a title."""
    return Dataset(title, (), Column("f", np.empty(0)), is_built_in=True)


def create_function_scene(expression: str) -> Scene:
    return Scene(create_function_dataset(), FunctionModel(expression))


def with_expression(scene: Scene, expression: str) -> Scene:
    """Return `scene` with the function `expression`. Raises ExpressionError.

    The start, the view and the pinned runs are kept if it has as many variables as before,
    except for a start outside its domain.
    """
    variable_count, old_model = len(parse_expression(expression).variables), scene.model
    if not isinstance(old_model, FunctionModel):
        return create_function_scene(expression)
    if expression == old_model.expression:
        return scene
    if variable_count != len(parse_expression(old_model.expression).variables):
        old_model = FunctionModel(expression)
        scene = replace(scene, pins=()).with_method(start=None).with_view(zooms=(), axes=None)
    if isinstance(start := scene.method.start, tuple):
        model = replace(old_model, expression=expression)
        if not get_problem(create_function_dataset(), model, scene.method).is_defined(
            np.array(start)
        ):
            scene = scene.with_method(start=None)
    return with_function_model(
        replace(scene, data=create_function_dataset()), replace(old_model, expression=expression)
    )


def with_function_model(scene: Scene, model: FunctionModel) -> Scene:
    return replace(scene, model=model, pins=tuple(RunSettings(model, p.method) for p in scene.pins))
