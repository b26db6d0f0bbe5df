import numpy as np
import pytest
from PySide6.QtCore import QRectF

from gd_visualizer.views.plotting import geometry
from gd_visualizer.views.plotting.scales import AxisRange, LogScale
from gd_visualizer.views.plotting.view_transform import ViewTransform

RECT = QRectF(10, 20, 300, 200)


@pytest.mark.parametrize("seed", range(10))
def test_clipping_agrees_with_dense_sampling(seed):
    segments = np.random.default_rng(seed).uniform(-400, 700, (60, 4))
    parts = dict(zip(*geometry.clip_segments(segments, RECT, margin=0)[::-1], strict=True))
    for index, segment in enumerate(segments):
        samples = np.linspace(segment[:2], segment[2:], 20_001)
        inside = samples[((samples >= (10, 20)) & (samples <= (310, 220))).all(axis=1)]
        if len(inside):
            assert parts[index] == pytest.approx([*inside[0], *inside[-1]], abs=0.1)
        else:
            assert index not in parts


def test_clipping_keeps_axis_parallel_and_very_long_segments():
    segments = np.array([[-1e12, 50, 1e12, 50], [40, -1e9, 40, 100], [0, 0, 0, 500]])
    parts, row_indices = geometry.clip_segments(segments, RECT, margin=0)
    assert row_indices.tolist() == [0, 1]
    assert parts == pytest.approx(np.array([[10, 50, 310, 50], [40, 20, 40, 100]]), abs=0.01)


@pytest.mark.parametrize(
    "offset, expected", [(0, [(0, 3), (3, 4), (6, 10)]), (5, [(1, 3), (3, 5), (7, 10)])]
)
def test_dashes_continue_across_segments(offset, expected):
    segments = geometry.connect_points(geometry.stack_points([0, 3, 10], 0))
    dashes = geometry.split_into_dashes(segments, np.array([4.0, 2.0]), offset)[0]
    assert dashes[:, [0, 2]] == pytest.approx(np.array(expected))


def test_decimation_keeps_every_turn_of_a_zigzag():
    zigzag = geometry.stack_points(np.arange(50) * 0.1, np.arange(50) % 2 * 30)
    line = geometry.stack_points(np.arange(1000) * 0.1, 0)
    assert len(geometry.decimate_polyline(zigzag, 5)) == 50
    assert len(geometry.decimate_polyline(line, 5)) == 21


@pytest.mark.parametrize("low, span", [(0, 5), (1.7e9, 10), (0, 1e90), (-3e-40, 1e-39)])
def test_any_range_maps_to_pixels_and_to_a_regular_view_box_range(low, span):
    y_range = AxisRange(-2, 2, scale=LogScale())
    transform = ViewTransform(RECT, (AxisRange(low, low + span), y_range))
    point = np.array([low + span / 4, 10])
    pixel = transform.to_pixels(point)
    assert pixel == pytest.approx([85, 70])
    assert transform.to_data(pixel) == pytest.approx(point)
    assert transform.view_to_pixels(transform.pixels_to_view(pixel)) == pytest.approx(pixel)
    assert 1 < transform.view_rect.width() < 1000


def test_non_finite_points_map_to_finite_pixels_out_of_view():
    transform = ViewTransform(RECT, (AxisRange(0, 1), AxisRange(0, 1)))
    pixels = transform.to_pixels(np.array([[np.inf, 0], [0.5, -1e308], [np.nan, 0]]))
    assert np.isfinite(pixels).all()
    assert not any(map(transform.contains_pixel, pixels))


@pytest.mark.parametrize("is_symmetric", [True, False])
@pytest.mark.parametrize("coordinate", [-1e30, -7, 1.01, 2.4, 3.7, 55, 1e200])
def test_an_expanded_range_includes_the_coordinate(coordinate, is_symmetric):
    expanded = AxisRange(0, 1).expand_to(coordinate, is_symmetric)
    assert expanded.low < min(coordinate, 0) <= max(coordinate, 1) < expanded.high
    assert expanded.span < 12 * abs(coordinate)
