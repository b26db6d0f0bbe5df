import pytest

from gd_visualizer.common.errors import InputError
from gd_visualizer.state.tasks.task_manager import TaskManager


@pytest.fixture
def manager(owner):
    return TaskManager(owner)


@pytest.fixture
def events():
    """The (label, callback name, *arguments) of each call of a task's callbacks."""
    return []


@pytest.fixture
def start_task(manager, events):
    return lambda kind, label, function: manager.start_task(
        kind,
        label,
        function,
        lambda result: events.append((label, "success", result)),
        lambda message: events.append((label, "failure", message)),
        lambda: events.append((label, "finished")),
    )


def run_until_cancelled(progress):
    while True:
        progress(0.25)


def raise_input_error(progress):
    raise InputError("Unreadable.")


@pytest.mark.parametrize(
    ("function", "expected_event"),
    [(lambda progress: 42, ("success", 42)), (raise_input_error, ("failure", "Unreadable."))],
    ids=["success", "failure"],
)
def test_task_is_current_until_it_ends(
    qtbot, manager, start_task, events, function, expected_event
):
    current_tasks = []
    manager.changed.connect(lambda: current_tasks.append(manager.current_task))
    start_task("read", "Reading", function)
    qtbot.waitUntil(lambda: ("Reading", "finished") in events)
    assert events == [("Reading", *expected_event), ("Reading", "finished")]
    assert current_tasks == [("Reading", 0), None]


def test_task_of_the_same_kind_cancels_the_previous_one(qtbot, start_task, events):
    start_task("read", "Old", run_until_cancelled)
    start_task("read", "New", lambda progress: 42)
    qtbot.waitUntil(lambda: len(events) == 3)
    assert set(events) == {("Old", "finished"), ("New", "success", 42), ("New", "finished")}


def test_each_task_has_its_own_progress_and_the_newest_is_current(qtbot, manager, start_task):
    start_task("read", "Reading", run_until_cancelled)
    qtbot.waitUntil(lambda: manager.current_task == ("Reading", 0.25))
    start_task("write", "Writing", lambda progress: run_until_cancelled(lambda _: progress(0.75)))
    qtbot.waitUntil(lambda: manager.current_task == ("Writing", 0.75))
    manager.cancel_task()
    assert manager.current_task == ("Reading", 0.25)


def test_cancel_by_kind_leaves_other_tasks_running(qtbot, manager, start_task, events):
    start_task("read", "Reading", run_until_cancelled)
    start_task("write", "Writing", run_until_cancelled)
    manager.cancel_task("read")
    qtbot.waitUntil(lambda: events == [("Reading", "finished")])
    assert manager.current_task[0] == "Writing"


@pytest.mark.parametrize("kind", [None, "read"])
def test_cancel_without_a_task_does_nothing(qtbot, manager, kind):
    with qtbot.assertNotEmitted(manager.changed):
        manager.cancel_task(kind)


def test_callback_can_start_a_task_of_the_same_kind(qtbot, manager, start_task, events):
    def start_next_task(result):
        start_task("read", "Next", lambda progress: result + 1)

    manager.start_task("read", "First", lambda progress: 1, start_next_task, pytest.fail)
    qtbot.waitUntil(lambda: events == [("Next", "success", 2), ("Next", "finished")])
