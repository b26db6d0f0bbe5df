import numpy as np
import pytest
from samples import SIX_POINTS, make_noisy_dataset, make_sample, run_descent

from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.runs.height_field import HeightField
from gd_visualizer.views.plotting.surface_rendering import Camera, render_surface

COLORS = np.array([[200, 220, 240], [100, 150, 200]])
X, Y = np.meshgrid(*[np.linspace(-0.5, 0.5, 129)] * 2)
BOWL = (X**2 + Y**2) / 0.45**2


@pytest.mark.parametrize("camera", [Camera(20, 30), Camera(-130, 10), Camera(0, 90)])
def test_the_silhouette_is_that_of_the_projected_bowl(camera):
    radii, angles = np.meshgrid(np.linspace(0, 0.45, 200), np.linspace(0, 2 * np.pi, 3000))
    points = np.stack([radii * np.cos(angles), radii * np.sin(angles), (radii / 0.45) ** 2], -1)
    x, y = camera.project_points(points).reshape(-1, 2).T
    bottom, top = np.split(render_surface(BOWL, (0, 1), camera, COLORS, 200).outline, 2)
    for (column_x, low), (_x, high) in zip(bottom[10:-10:20], top[::-1][10:-10:20], strict=True):
        column = y[np.abs(x - column_x) < 5e-4]
        assert (low, high) == pytest.approx((column.min(), column.max()), abs=0.006)


def test_the_far_side_of_a_hill_is_hidden():
    camera = Camera(0, 10)
    image = render_surface(BOWL, (1, 0), camera, COLORS, 200)
    z = 1 - (0.35 / 0.45) ** 2
    points = np.array([[0, -0.35, z], [0, 0.35, z]])
    assert image.find_visible(camera, points).tolist() == [True, False]


@pytest.mark.parametrize(
    "data, model",
    [
        (SIX_POINTS, RegressionModel()),
        (make_noisy_dataset(loss="logistic"), RegressionModel(loss="logistic")),
        (make_sample([75, 80, 90]), SampleModel("gaussian")),
    ],
)
def test_the_surface_is_cut_at_a_closed_contour_above_the_start(data, model):
    run = run_descent(data, model)
    cost_slice = CostSlice.from_run(run, None)
    view_range = tuple(map(tuple, cost_slice.compute_view_range(run, [])))
    field = HeightField(cost_slice, view_range, tuple(run.get_axis_point(0)))
    assert 0 < field.to_heights(run.trace.costs[0]) < 1
    assert min(field.heights[[0, -1]].min(), field.heights[:, [0, -1]].min()) > 1
    (rim,) = field.contours[0].lines
    assert field.to_heights(cost_slice.compute_costs(rim)) == pytest.approx(1, abs=0.01)
