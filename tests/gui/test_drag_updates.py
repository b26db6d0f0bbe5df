"""What a drag defers must be current again once the mouse is released."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QGraphicsItem

from gd_visualizer.views.plotting.filled_contours import FilledContourItem


def test_level_labels_remain_while_the_rate_is_dragged(launch, get_drawn_labels):
    driver = launch("six-points")
    slider, contour_plot = driver.find_control("Learning rate slider"), driver.get_panel(1)
    expected_labels, labels_by_move = get_drawn_labels(contour_plot), []

    def record_labels():
        driver.wait_until_idle()
        labels_by_move.append(get_drawn_labels(contour_plot))

    driver.drag_mouse(slider, QPoint(40, 9), QPoint(90, 9), after_move=record_labels)
    assert len(expected_labels) > 3
    assert labels_by_move[:-1] == [expected_labels] * 4


def test_caches_and_undo_are_restored_after_a_point_is_dragged(launch):
    driver = launch("six-points")
    fit_plot, items = driver.get_panel(0), driver.get_panel(1).plot_view.view_box.allChildren()
    (contours,) = (item for item in items if isinstance(item, FilledContourItem))
    start, original_data, cache_modes = driver.map_to_pixel(fit_plot, 3, 9), driver.scene.data, []

    def record_cache_mode():
        driver.wait_until_idle()
        cache_modes.append(contours.cacheMode())

    driver.drag_mouse(fit_plot, start, start - QPoint(0, 60), after_move=record_cache_mode)
    mode = QGraphicsItem.CacheMode
    assert cache_modes[-2:] == [mode.NoCache, mode.DeviceCoordinateCache]
    assert driver.scene.data != original_data
    driver.press_keys("Ctrl+Z")
    assert driver.scene.data == original_data
