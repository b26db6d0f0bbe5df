from dataclasses import replace

import pytest

from gd_visualizer.runs.result import compute_result
from gd_visualizer.state.playback import Playback, TimeMapping


@pytest.fixture
def playback(owner, scene):
    playback = Playback(owner)
    playback.set_result(compute_result(scene))
    return playback


@pytest.mark.parametrize("is_uniform", [False, True])
@pytest.mark.parametrize(("epochs", "steps_per_epoch"), [(1, 1), (20, 3), (1e7, 1)])
def test_to_fraction_inverts_to_epoch(epochs, steps_per_epoch, is_uniform):
    mapping = TimeMapping(epochs, steps_per_epoch, is_uniform)
    for fraction in (0, 0.001, 0.5, 0.999):
        assert mapping.to_fraction(mapping.to_epoch(fraction)) == pytest.approx(fraction)
    assert mapping.to_epoch(1) == mapping.to_epoch(1.5) == epochs
    assert mapping.to_fraction(epochs) == mapping.to_fraction(2 * epochs) == 1


def test_each_decade_of_epochs_takes_about_equal_time():
    first, second, third = map(TimeMapping(1e6).to_fraction, (1e3, 1e4, 1e5))
    assert second - first == pytest.approx(third - second, rel=0.01)


def test_uniform_mapping_is_linear():
    assert TimeMapping(200, is_uniform=True).to_epoch(0.25) == 50


@pytest.mark.parametrize("is_uniform", [False, True])
def test_run_of_zero_epochs_maps_to_zero(is_uniform):
    mapping = TimeMapping(0, is_uniform=is_uniform)
    assert mapping.to_epoch(0.5) == mapping.to_fraction(0) == 0


@pytest.mark.parametrize(
    ("epochs", "steps_per_epoch", "expected_seconds"), [(0, 1, 0.7), (2, 3, 4.2), (1000, 1, 10)]
)
def test_duration_is_proportional_to_steps_within_limits(epochs, steps_per_epoch, expected_seconds):
    assert TimeMapping(epochs, steps_per_epoch).duration_seconds == pytest.approx(expected_seconds)


def test_mapping_is_read_from_the_result(scene):
    result = compute_result(scene.with_method(batch_size=2).with_view(uniform_timing=True))
    assert TimeMapping.from_result(result) == TimeMapping(20, 3, is_uniform=True)


@pytest.mark.parametrize(("epoch", "expected_epoch"), [(-1, 0), (7.5, 7.5), (99, 20)])
def test_seek_is_clamped_to_the_run(qtbot, playback, epoch, expected_epoch):
    with qtbot.waitSignal(playback.position_changed):
        playback.seek_epoch(epoch)
    assert playback.epoch == expected_epoch


def test_epoch_is_restored_after_a_shorter_run(playback, scene):
    playback.seek_epoch(15)
    playback.set_result(compute_result(scene.with_method(epochs=5)))
    assert playback.epoch == 5
    playback.set_result(compute_result(scene))
    assert playback.epoch == 15


def test_position_stays_at_the_end_of_a_longer_run(playback, scene):
    playback.seek_fraction(1)
    playback.set_result(compute_result(scene.with_method(epochs=30)))
    assert playback.epoch == 30


def test_advance_steps_visits_every_mini_batch_step(playback, scene):
    playback.set_result(compute_result(scene.with_method(batch_size=2)))
    playback.start_playing()
    for step in range(1, 61):
        playback.advance_steps(1)
        assert playback.epoch == step / 3
    assert not playback.is_playing


@pytest.mark.parametrize(
    ("epoch", "step_count", "expected_epoch"), [(2.5, 1, 3), (0, -1, 0), (20, 1, 20), (99, -1, 19)]
)
def test_advance_steps_lands_on_a_step_of_the_run(playback, epoch, step_count, expected_epoch):
    playback.seek_epoch(epoch)
    playback.advance_steps(step_count)
    assert playback.epoch == expected_epoch


def test_toggle_emits_each_state_change_once(playback):
    states = []
    playback.state_changed.connect(lambda: states.append(playback.is_playing))
    playback.toggle_playing()
    playback.toggle_playing()
    playback.pause_playing()
    assert states == [True, False]


def test_playback_pauses_at_the_end_and_restarts_from_zero(qtbot, playback):
    playback.set_speed(4)
    playback.seek_fraction(0.98)
    playback.start_playing()
    qtbot.waitUntil(lambda: not playback.is_playing)
    assert playback.epoch == 20
    playback.start_playing()
    assert playback.is_playing and playback.epoch == 0


def test_playback_continues_at_the_end_of_a_partial_result(qtbot, playback, scene):
    playback.set_result(replace(compute_result(scene), progress=0.5))
    playback.seek_epoch(20)
    playback.start_playing()
    qtbot.waitSignal(playback.position_changed).wait()
    assert playback.is_playing and playback.epoch == 20


def test_position_is_fixed_while_a_result_is_pending(qtbot, playback, scene):
    playback.seek_epoch(20)
    playback.is_result_pending = True
    playback.start_playing()
    with qtbot.assertNotEmitted(playback.position_changed, wait=50):
        assert playback.epoch == 20
    playback.set_result(compute_result(scene.with_method(epochs=30)))
    qtbot.waitUntil(lambda: playback.epoch > 20)
