from datetime import UTC, datetime
from itertools import pairwise

import numpy as np
import pytest

from gd_visualizer.common.number_format import parse_formatted_number
from gd_visualizer.views.plotting.axis_items import TICK_FONT_SIZE, get_axis_item_type
from gd_visualizer.views.plotting.scales import AxisRange, DateScale, EpochLogScale, LogScale, Scale
from gd_visualizer.views.theme.metrics import StyleMetrics

METRICS = StyleMetrics()
pytestmark = pytest.mark.usefixtures("qapp")


def list_ticks(low, high, scale, length=500, orientation="bottom"):
    axis_range = AxisRange(0, 1, scale=scale).with_limits((low, high))
    item = get_axis_item_type(axis_range)(orientation)
    item.configure(axis_range, METRICS)
    return item.list_ticks(length), axis_range


def list_labels(*arguments, **options):
    return [label for _coordinate, label in list_ticks(*arguments, **options)[0]]


@pytest.mark.parametrize(
    "low, high, scale, expected",
    [
        (-1.1, 2.2, Scale(), ["−1.0", "−0.5", "0.0", "0.5", "1.0", "1.5", "2.0"]),
        (0, 3.2, Scale(is_integer=True), ["0", "1", "2", "3"]),
        (0.9, 11_000, LogScale(), ["1", "10", "100", "1000", "10,000"]),
        (-0.1, 1100, EpochLogScale(), ["0", "1", "10", "100", "1,000"]),
        (8e-4, 2, LogScale(min_value=1e-3, has_zero_tick=True), ["0", "0.01", "0.1", "1"]),
    ],
)
def test_tick_labels(low, high, scale, expected):
    assert list_labels(low, high, scale) == expected


@pytest.mark.parametrize("seed", range(40))
def test_each_label_is_its_ticks_value_and_none_overlap(seed):
    generator = np.random.default_rng(seed)
    span = 10 ** generator.uniform(-12, 12)
    low = span * generator.choice([-0.4, 0.1, 30, 1e4])
    scale = LogScale() if low > 0 and seed % 2 else Scale()
    length = generator.uniform(300, 1500)
    ticks, axis_range = list_ticks(low, low + span, scale, length)
    assert ticks
    for coordinate, label in ticks:
        assert (
            abs(parse_formatted_number(label.replace(",", "")) - scale.invert(coordinate))
            < 1e-6 * span
        )
    get_width = METRICS.get_font_metrics(TICK_FONT_SIZE).horizontalAdvance
    for (left, left_label), (right, right_label) in pairwise(ticks):
        distance = (right - left) / axis_range.span * length
        assert distance > (get_width(left_label) + get_width(right_label)) / 2


@pytest.mark.parametrize("orientation", ["bottom", "left"])
@pytest.mark.parametrize("day_count", [3, 20, 70, 200, 500, 1500, 9000, 200_000])
def test_date_labels_are_the_dates_of_their_ticks(day_count, orientation):
    ticks = list_ticks(19_700, 19_700 + day_count, DateScale(), 600, orientation)[0]
    assert 2 <= len(ticks) <= 15
    for seconds, label in ticks:
        iso_date = datetime.fromtimestamp(seconds, UTC).date().isoformat()
        assert iso_date == f"{label}-01-01"[:10]


def test_dates_beyond_the_calendar_are_labeled_as_numbers():
    assert list_labels(0, 1e9, DateScale())[0] == "0"
