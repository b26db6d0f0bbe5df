from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF

from gd_visualizer.views.plotting.label_placement import LabelPlacer

BOUNDS, SIZE, CENTER = QRectF(0, 0, 400, 300), QSizeF(60, 20), np.array([200.0, 150.0])


@pytest.fixture
def placer():
    return LabelPlacer(BOUNDS, font_size=16)


def test_the_first_free_side_is_used(placer):
    assert placer.reserve_label_box(CENTER, SIZE, ["above", "below"]).bottom() == 138
    assert placer.reserve_label_box(CENTER, SIZE, ["above", "below"]).top() == 162


def test_a_label_avoids_a_reserved_line(placer):
    placer.reserve_polyline(np.linspace((100, 130), (300, 130), 12))
    assert placer.reserve_label_box(CENTER, SIZE, ["above", "right"]).left() == 212


def test_a_later_anchor_is_used_if_the_first_is_covered(placer):
    placer.reserve_points(CENTER, 100)
    box = placer.reserve_label_box(np.array([CENTER, (50, 40)]), SIZE, ["center"])
    assert box.center().toTuple() == (50, 40)


def test_only_an_optional_label_is_dropped_when_nothing_is_free(placer):
    placer.reserve_points(CENTER, 500)
    assert placer.reserve_label_box(CENTER, SIZE, is_optional=True) is None
    assert placer.reserve_label_box(CENTER, SIZE) is not None


def test_a_mark_is_covered_before_another_label(placer):
    first_box = placer.reserve_label_box(CENTER, SIZE, ["above"])
    placer.reserve_points(CENTER + np.array([0, 40]), 35)
    assert not placer.reserve_label_box(CENTER, SIZE, ["above", "below"]).intersects(first_box)


@pytest.mark.parametrize("seed", range(10))
def test_labels_stay_in_bounds_and_optional_ones_never_overlap(placer, seed):
    anchors = np.random.default_rng(seed).uniform(-50, 450, (30, 2))
    boxes = [placer.reserve_label_box(anchor, SIZE, is_optional=True) for anchor in anchors]
    assert not any(a.intersects(b) for a, b in combinations(filter(None, boxes), 2))
    for anchor in anchors:
        assert BOUNDS.adjusted(-0.01, -0.01, 0.01, 0.01).contains(
            placer.reserve_label_box(anchor, SIZE)
        )
