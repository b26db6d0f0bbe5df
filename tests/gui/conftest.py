import gc

import pytest
from PySide6.QtCore import QThread
from shiboken6 import isValid
from window_driver import WindowDriver, process_events

from gd_visualizer.views.plotting.items import LabelItem


@pytest.fixture
def home_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def launch(qtbot, home_directory, caplog):
    """Return a function that opens a window with the given command-line arguments."""
    drivers = []

    def launch_window(*arguments):
        drivers.append(WindowDriver(home_directory, arguments=arguments))
        return drivers[-1]

    yield launch_window
    for driver in (driver for driver in drivers if isValid(driver.window)):
        driver.window.close_without_prompt()
        assert not any(thread.isRunning() for thread in driver.window.findChildren(QThread))
        driver.close()
    assert not caplog.get_records("setup") + caplog.get_records("call")


@pytest.fixture
def driver(launch):
    return launch()


@pytest.fixture
def get_drawn_labels():
    """Return a function that lists the text of each visible label inside a plot."""

    def list_labels(plot):
        process_events()
        items = plot.plot_view.view_box.allChildren()
        return [item.text for item in items if isinstance(item, LabelItem) and item.isVisible()]

    return list_labels


@pytest.fixture(autouse=True)
def disable_automatic_gc():
    """As in the app: a collection on a worker thread could destroy a widget off the GUI thread."""
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()
