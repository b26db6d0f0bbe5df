from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import Qt
from samples import make_dataset

from gd_visualizer.documents.document import Document
from gd_visualizer.model.tabs import DESCENT_TAB, LIKELIHOOD_TAB
from gd_visualizer.state.tasks.worker import Worker


@pytest.fixture
def other_scene(scene):
    return replace(scene, data=replace(make_dataset([1, 2, 3], [2, 1, 4]), title="other"))


def set_learning_rate(session, learning_rate):
    assert session.update_scene(session.scene.with_method(learning_rate=learning_rate))


def wait_for_result(qtbot, session):
    qtbot.waitUntil(lambda: session.is_result_current)


def queue_result(session, learning_rate):
    """Request a run, and block until its result is in the event queue but not yet delivered."""
    emitted = Event()
    session.findChild(Worker).result_ready.connect(
        lambda result: emitted.set(), Qt.ConnectionType.DirectConnection
    )
    set_learning_rate(session, learning_rate)
    assert emitted.wait(10)


def record_learning_rates(session):
    """Return a list that receives the learning rate of each run that `session` accepts."""
    learning_rates = []
    session.result_changed.connect(
        lambda: learning_rates.append(session.result.run.config.learning_rate)
    )
    return learning_rates


def test_update_changes_the_scene_before_the_result(qtbot, session, scene):
    with qtbot.waitSignal(session.scene_changed):
        set_learning_rate(session, 0.02)
    assert session.result.scene is scene
    assert session.playback.is_result_pending and not session.is_result_current
    wait_for_result(qtbot, session)
    assert session.result.run.config.learning_rate == 0.02
    assert not session.playback.is_result_pending


def test_display_change_reuses_the_run(session, scene):
    run = session.result.run
    session.update_scene(scene.with_view(show_squares=True))
    assert session.is_result_current and session.result.run is run
    assert session.result.scene.view.show_squares


def test_display_change_applies_to_a_pending_result(qtbot, session):
    set_learning_rate(session, 0.02)
    session.update_scene(session.scene.with_view(show_squares=True))
    wait_for_result(qtbot, session)
    assert session.result.scene.view.show_squares


@pytest.mark.parametrize(("rewinds", "expected_epoch"), [(False, 5), (True, 0)])
def test_update_keeps_the_position_unless_it_rewinds(session, scene, rewinds, expected_epoch):
    session.playback.seek_epoch(5)
    session.update_scene(scene.with_method(start=(1.0, 1.0)), rewinds)
    assert (session.playback.epoch, session.scene_generation) == (expected_epoch, 0)


def test_replace_opens_paused_at_the_epoch_of_the_scene(qtbot, session, other_scene):
    session.playback.start_playing()
    session.set_hover(np.zeros(2), 5)
    assert session.replace_scene(other_scene.with_view(epoch=3))
    wait_for_result(qtbot, session)
    assert (session.step, session.playback.is_playing, session.scene_generation) == (3, False, 1)
    assert session.hovered_point is None and session.highlighted_row_index is None


@pytest.mark.parametrize("method_name", ["update_scene", "replace_scene"])
def test_invalid_scene_is_rejected_with_an_error(qtbot, session, scene, method_name):
    with qtbot.assertNotEmitted(session.scene_changed):
        assert not getattr(session, method_name)(scene.with_method(learning_rate=-1))
    assert session.scene is scene and not session.history.can_undo
    assert session.message_is_error and "Learning rate" in session.message
    set_learning_rate(session, 0.02)
    assert session.message == ""


def test_worker_failure_is_shown_and_undo_recovers(qtbot, session, scene):
    # update_workspace does not validate, so the scene reaches the worker.
    session.update_workspace(session.workspace.edit_scene(scene.with_method(optimizer="unknown")))
    wait_for_result(qtbot, session)
    assert session.message_is_error and "unknown" in session.message
    assert session.result.scene is scene and not session.playback.is_result_pending
    session.undo()
    assert session.message == ""
    wait_for_result(qtbot, session)


def test_stale_result_is_ignored(qtbot, session):
    learning_rates = record_learning_rates(session)
    queue_result(session, 0.02)
    set_learning_rate(session, 0.03)
    wait_for_result(qtbot, session)
    assert set(learning_rates) == {0.03}


def test_stale_result_is_accepted_during_a_drag(qtbot, session):
    learning_rates = record_learning_rates(session)
    session.begin_drag()
    queue_result(session, 0.02)
    set_learning_rate(session, 0.03)
    wait_for_result(qtbot, session)
    assert (learning_rates[0], learning_rates[-1]) == (0.02, 0.03)


def test_each_drag_is_one_undo_step(session):
    for learning_rates in ((0.02, 0.03), (0.04, 0.05)):
        session.begin_drag()
        for learning_rate in learning_rates:
            set_learning_rate(session, learning_rate)
        session.end_drag()
    for expected_learning_rate in (0.03, 0.01):
        session.undo()
        assert session.scene.method.learning_rate == expected_learning_rate
    assert not session.history.can_undo


def test_captured_state_has_the_position_only_for_a_single_view(session, lesson_session):
    for each_session, expected_epoch in ((session, 7), (lesson_session, 0)):
        each_session.playback.seek_epoch(7.9)
        assert each_session.capture_state().workspace.scene.view.epoch == expected_epoch
        assert each_session.scene.view.epoch == 0


def test_tab_switch_restores_the_scene_and_position(qtbot, session, scene):
    session.playback.seek_epoch(7)
    for tab in (LIKELIHOOD_TAB, DESCENT_TAB):
        session.switch_tab(tab)
        wait_for_result(qtbot, session)
        assert session.result.scene.tab == tab
    assert (session.scene, session.playback.epoch) == (scene, 7)


def test_opening_a_document_clears_the_history(qtbot, session, lesson):
    set_learning_rate(session, 0.05)
    with qtbot.waitSignals([session.document_opened, session.document_changed]):
        session.open_document(lesson, Document(lesson), 2)
    assert session.scene is lesson.slides[2].scene and not session.history.can_undo


def test_slide_navigation_stays_in_range_and_adds_no_undo_step(lesson_session):
    for offset, expected_index in ((-1, 0), (1, 1), (1, 2), (1, 2)):
        lesson_session.advance_slide(offset)
        assert lesson_session.workspace.index == expected_index
    assert not lesson_session.history.can_undo


def test_undo_selects_the_slide_that_was_edited(lesson_session, lesson):
    set_learning_rate(lesson_session, 0.05)
    lesson_session.select_slide(2)
    lesson_session.undo()
    assert (lesson_session.workspace.index, lesson_session.workspace.lesson) == (0, lesson)


def test_edit_while_presenting_does_not_change_the_lesson(lesson_session, lesson):
    lesson_session.set_presenting(True)
    set_learning_rate(lesson_session, 0.05)
    assert lesson_session.scene.method.learning_rate == 0.05
    assert lesson_session.workspace.lesson == lesson
    lesson_session.set_presenting(False)
    assert lesson_session.scene == lesson.slides[0].scene
    assert not lesson_session.history.can_undo


def test_document_history_is_suspended_while_presenting(lesson_session, lesson):
    set_learning_rate(lesson_session, 0.05)
    lesson_session.set_presenting(True)
    assert not lesson_session.history.can_undo
    lesson_session.set_presenting(False)
    lesson_session.undo()
    assert lesson_session.workspace.lesson == lesson


def test_undo_returns_to_the_detour_that_a_slide_change_ended(lesson_session, lesson):
    lesson_session.set_presenting(True)
    set_learning_rate(lesson_session, 0.05)
    lesson_session.advance_slide(1)
    assert lesson_session.scene == lesson.slides[1].scene
    lesson_session.undo()
    assert (lesson_session.workspace.index, lesson_session.scene.method.learning_rate) == (0, 0.05)


@pytest.mark.parametrize("offset", [-1, 1])
def test_advancing_from_other_data_returns_to_the_slide(
    lesson_session, lesson, other_scene, offset
):
    lesson_session.select_slide(1)
    lesson_session.set_presenting(True)
    lesson_session.replace_scene(other_scene)
    lesson_session.advance_slide(offset)
    assert lesson_session.scene == lesson.slides[1].scene


def test_data_entered_in_a_detour_is_kept(lesson_session, other_scene):
    edited_scene = replace(other_scene, data=replace(other_scene.data, is_edited=True))
    set_learning_rate(lesson_session, 0.05)
    lesson_session.set_presenting(True)
    lesson_session.replace_scene(edited_scene)
    lesson_session.set_presenting(False)
    assert lesson_session.workspace.kept_scenes == (edited_scene,)
    lesson_session.undo()
    assert lesson_session.workspace.kept_scenes == (edited_scene,)


def test_data_entered_between_merged_caption_edits_survives_undo(lesson_session, other_scene):
    def set_caption(caption):
        workspace = lesson_session.workspace
        slide = replace(workspace.slide, caption=caption)
        lesson_session.update_workspace(workspace.edit_slide(slide), merge_key="caption")

    edited_scene = replace(other_scene, data=replace(other_scene.data, is_edited=True))
    set_caption("before")
    lesson_session.set_presenting(True)
    lesson_session.replace_scene(edited_scene)
    lesson_session.set_presenting(False)
    set_caption("after")
    lesson_session.undo()
    assert lesson_session.workspace.kept_scenes == (edited_scene,)


def test_scratch_view_has_no_detour(session):
    session.set_presenting(True)
    set_learning_rate(session, 0.05)
    session.set_presenting(False)
    assert session.scene.method.learning_rate == 0.05 and session.history.can_undo


def test_close_stops_playback_and_the_worker(session):
    set_learning_rate(session, 0.02)
    session.playback.start_playing()
    session.close()
    assert not session.playback.is_playing and not session.findChild(Worker).isRunning()
