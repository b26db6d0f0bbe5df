import gc

import pytest
from PySide6.QtCore import QObject, QThread
from samples import SIX_POINTS
from shiboken6 import delete

from gd_visualizer.documents.document import Document
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.scene import OptimizerSettings, Scene
from gd_visualizer.runs.result import compute_result
from gd_visualizer.state.session import Session
from gd_visualizer.state.tasks.background_task import stop_tasks
from gd_visualizer.state.tasks.worker import Worker


@pytest.fixture(autouse=True)
def collect_garbage_on_gui_thread():
    """An automatic collection on a background thread could destroy a QObject there."""
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()


@pytest.fixture
def owner(qtbot):
    """A parent QObject. At teardown, its threads are stopped and its children are destroyed."""
    parent = QObject()
    yield parent
    stop_tasks(parent)
    for worker in parent.findChildren(Worker):
        worker.stop()
    assert not any(thread.isRunning() for thread in parent.findChildren(QThread))
    delete(parent)


@pytest.fixture
def scene():
    """A scene that runs for exactly 20 epochs of one step each."""
    return Scene(SIX_POINTS, method=OptimizerSettings(0.01, 20, standardize=False))


@pytest.fixture
def lesson(scene):
    """Three titled slides that differ in their learning rate."""
    return Lesson(
        tuple(
            Slide(scene.with_method(learning_rate=learning_rate), f"Rate {learning_rate}")
            for learning_rate in (0.01, 0.02, 0.03)
        )
    )


@pytest.fixture
def create_session(owner):
    """Return a function that creates a Session whose first result is already computed."""

    def create_owned_session(workspace, document):
        return Session(WindowState(workspace, document), compute_result(workspace.scene), owner)

    return create_owned_session


@pytest.fixture
def session(create_session, scene):
    """A Session on a scratch view of `scene`."""
    return create_session(Workspace.from_scene(scene), Document())


@pytest.fixture
def lesson_session(create_session, lesson):
    """A Session on `lesson`, which is unmodified and has no file."""
    return create_session(Workspace(lesson), Document(lesson))
