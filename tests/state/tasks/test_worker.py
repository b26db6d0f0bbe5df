from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from gd_visualizer.runs.result import compute_result
from gd_visualizer.state.tasks.worker import Worker


@pytest.fixture
def worker(owner):
    return Worker(owner)


@pytest.fixture
def results(worker):
    """The results that `worker` has delivered to the GUI thread."""
    delivered_results = []
    worker.result_ready.connect(
        lambda result: delivered_results.append(result), Qt.ConnectionType.QueuedConnection
    )
    return delivered_results


@pytest.fixture
def run_scene(qtbot, worker, results):
    """Return a function that requests a scene and returns its final result."""

    def wait_for_final_result(scene):
        worker.request_run(scene)
        qtbot.waitUntil(lambda: any(r.scene is scene and r.progress == 1 for r in results))
        return results[-1]

    return wait_for_final_result


@pytest.fixture
def long_scene(scene):
    """A scene with millions of steps that has no closed-form shortcut."""
    return scene.with_method(optimizer="adam", batch_size=1, epochs=500_000)


def test_result_equals_the_synchronous_result(run_scene, scene):
    expected_parameters = compute_result(scene).run.get_parameters(20)
    assert list(run_scene(scene).run.get_parameters(20)) == list(expected_parameters)


def test_finished_run_is_reused_when_it_is_pinned(run_scene, scene):
    first_result = run_scene(scene)
    pinned_scene = replace(scene.with_method(learning_rate=0.02), pins=scene.runs)
    assert run_scene(pinned_scene).pins[0] is first_result.run


def test_new_request_cancels_a_long_run(qtbot, worker, results, run_scene, scene, long_scene):
    worker.request_run(long_scene)
    qtbot.waitUntil(lambda: bool(results))
    run_scene(scene)
    assert all(result.progress < 1 for result in results if result.scene is long_scene)


def test_last_of_many_requests_is_completed_last(worker, run_scene, scene):
    for seed in range(1, 50):
        worker.request_run(scene.with_method(seed=seed))
    assert run_scene(scene).scene is scene


def test_worker_continues_after_a_failure(qtbot, worker, run_scene, scene):
    invalid_scene = scene.with_method(optimizer="unknown")
    with qtbot.waitSignal(worker.failed) as blocker:
        worker.request_run(invalid_scene)
    failed_scene, message = blocker.args
    assert failed_scene is invalid_scene and "unknown" in message
    assert run_scene(scene).scene is scene


def test_stop_interrupts_a_long_run(qapp, qtbot, worker, results, long_scene):
    worker.request_run(long_scene)
    qtbot.waitUntil(lambda: bool(results))
    worker.stop()
    qapp.processEvents()
    assert worker.isFinished() and results[-1].progress < 1


def test_request_restarts_a_stopped_worker(worker, run_scene, scene):
    for seed in (1, 2):
        worker.stop()
        assert run_scene(scene.with_method(seed=seed)).scene.method.seed == seed
