import numpy as np

from gd_visualizer.data.generators import draw_sample, generate_noisy_line
from gd_visualizer.maths.objectives.distributions import Gaussian
from gd_visualizer.model.scene import OptimizerSettings, Scene
from gd_visualizer.runs.run import run_scene


def test_shuffle_with_same_seed_does_not_sort_rows():
    data = generate_noisy_line(2, 1, 0.5, 1000, seed=0)
    config = run_scene(
        Scene(data, method=OptimizerSettings(epochs=1, batch_size=100, seed=0))
    ).config
    assert np.ptp(data.features[0].values[config.get_batch(0)]) > 2.5


def test_smaller_sample_is_prefix_of_larger_sample():
    small, large = (
        draw_sample(Gaussian(np.empty(0)), (70.0, 9.0), sample_size).target.values
        for sample_size in (5, 500)
    )
    assert small.tolist() == large[:5].tolist()
