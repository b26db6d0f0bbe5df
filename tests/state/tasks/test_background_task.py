from threading import get_ident

import pytest
from shiboken6 import isValid

from gd_visualizer.common.errors import InputError
from gd_visualizer.state.tasks.background_task import BackgroundTask, stop_tasks


@pytest.fixture
def callbacks():
    """The (callback name, argument) of each call of a task's callbacks."""
    return []


@pytest.fixture
def start_task(owner, callbacks):
    return lambda function: BackgroundTask(
        owner,
        function,
        lambda result: callbacks.append(("success", result)),
        lambda message: callbacks.append(("failure", message)),
    )


def wait_until_deleted(qtbot, task):
    qtbot.waitUntil(lambda: not isValid(task))


def run_until_cancelled(progress):
    while True:
        progress(0.25)


def test_function_runs_in_the_background_and_callback_on_the_gui_thread(qtbot, owner):
    thread_ids = []
    task = BackgroundTask(
        owner,
        lambda progress: get_ident(),
        lambda thread_id: thread_ids.extend([thread_id, get_ident()]),
        pytest.fail,
    )
    wait_until_deleted(qtbot, task)
    function_thread_id, callback_thread_id = thread_ids
    assert function_thread_id != callback_thread_id == get_ident()


@pytest.mark.parametrize("result", [42, None])
def test_result_is_passed_to_the_success_callback(qtbot, start_task, callbacks, result):
    wait_until_deleted(qtbot, start_task(lambda progress: result))
    assert callbacks == [("success", result)]


@pytest.mark.parametrize(
    ("error", "expected_text", "is_logged"),
    [
        (InputError("Row 3 is empty."), "Row 3 is empty.", False),
        (MemoryError(), "not enough memory", True),
        (ValueError("bad shape"), "ValueError: bad shape", True),
    ],
)
def test_exception_is_passed_to_the_failure_callback(
    qtbot, caplog, start_task, callbacks, error, expected_text, is_logged
):
    def raise_error(progress):
        raise error

    wait_until_deleted(qtbot, start_task(raise_error))
    [(callback_name, message)] = callbacks
    assert callback_name == "failure" and expected_text in message
    assert bool(caplog.records) == is_logged


def test_progress_is_emitted_until_cancel_interrupts_the_function(qtbot, start_task, callbacks):
    task = start_task(run_until_cancelled)
    with qtbot.waitSignal(task.progress_changed) as blocker:
        pass
    assert blocker.args == [0.25]
    task.cancel()
    wait_until_deleted(qtbot, task)
    assert callbacks == []


def test_cancel_suppresses_an_undelivered_result(qtbot, start_task, callbacks):
    task = start_task(lambda progress: 42)
    task.wait()
    task.cancel()
    wait_until_deleted(qtbot, task)
    assert callbacks == []


def test_stop_tasks_joins_every_task_of_the_owner(owner, start_task):
    tasks = [start_task(run_until_cancelled) for _ in range(2)]
    stop_tasks(owner)
    assert all(task.isFinished() for task in tasks)
