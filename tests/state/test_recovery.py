import os
from dataclasses import replace

import pytest

from gd_visualizer.documents.document import Document
from gd_visualizer.documents.recovery_file import read_recovery_file, write_recovery_file
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.state.recovery import Recovery, RecoveryOffer


@pytest.fixture
def create_recovery(owner, tmp_path):
    recoveries = []

    def create_owned_recovery():
        recoveries.append(Recovery(tmp_path))
        recoveries[-1].setParent(owner)
        return recoveries[-1]

    yield create_owned_recovery
    for recovery in recoveries:
        recovery.close()


@pytest.fixture
def recovery(create_recovery):
    return create_recovery()


@pytest.fixture
def default_state(scene):
    return WindowState(Workspace.from_scene(scene), Document())


@pytest.fixture
def write_closed_state(tmp_path, scene, lesson):
    """Return a function that writes a closed window's file, newer than the previous one."""

    def write_state(title, has_unsaved_work, kept_scenes=()):
        shown_scene = replace(scene, data=replace(scene.data, title=title))
        workspace = (
            Workspace(replace(lesson, title=title))
            if has_unsaved_work
            else Workspace.from_scene(shown_scene)
        )
        path = tmp_path / f"recovery-{title}.gdv"
        write_recovery_file(WindowState(workspace.add_kept_scenes(kept_scenes), Document()), path)
        mtime = 1_000_000_000 + 10 * len(list(tmp_path.glob("*.gdv")))
        os.utime(path, (mtime, mtime))
        return path

    return write_state


def list_offer_titles(recovery):
    return [offer.title for offer in recovery.offers]


def test_default_state_is_used_without_files(recovery, default_state):
    assert recovery.restore_state(default_state, True) == default_state
    assert recovery.offers == []


@pytest.mark.parametrize(
    ("resumes_unsaved_work", "expected_title", "expected_offers"),
    [(True, "unsaved-2", ["unsaved-1"]), (False, "clean-2", ["unsaved-2", "unsaved-1"])],
)
def test_newest_state_is_restored_and_other_unsaved_work_is_offered(
    recovery,
    default_state,
    write_closed_state,
    resumes_unsaved_work,
    expected_title,
    expected_offers,
):
    for title in ("unsaved-1", "clean-1", "unsaved-2", "clean-2"):
        write_closed_state(title, title.startswith("unsaved"))
    assert recovery.restore_state(default_state, resumes_unsaved_work).title == expected_title
    assert list_offer_titles(recovery) == expected_offers


def test_entered_data_of_other_clean_states_is_kept(
    recovery, default_state, write_closed_state, scene
):
    edited_scene = replace(scene, data=replace(scene.data, title="entered", is_edited=True))
    write_closed_state("older", False, [edited_scene])
    write_closed_state("newer", False)
    state = recovery.restore_state(default_state, True)
    assert state.title == "newer"
    assert [kept_scene.data.title for kept_scene in state.workspace.kept_scenes] == ["entered"]


def test_claimed_file_is_deleted_only_after_a_save(
    recovery, default_state, write_closed_state, create_session
):
    path = write_closed_state("unsaved", True)
    state = recovery.restore_state(default_state, True)
    recovery.watch_session(create_session(state.workspace, state.document))
    assert path.exists()
    recovery.save_now()
    assert not path.exists()
    assert read_recovery_file(recovery.path).title == "unsaved"


def test_unreadable_file_is_neither_offered_nor_deleted(recovery, default_state, session, tmp_path):
    (path := tmp_path / "recovery-damaged.gdv").write_bytes(b"{")
    assert recovery.restore_state(default_state, True) == default_state
    recovery.watch_session(session)
    recovery.save_now()
    assert recovery.offers == [] and path.read_bytes() == b"{"


def test_file_is_locked_until_its_window_closes(create_recovery, default_state, lesson_session):
    running_recovery = create_recovery()
    running_recovery.watch_session(lesson_session)
    running_recovery.save_now()
    assert create_recovery().restore_state(default_state, True) == default_state
    running_recovery.close()
    assert len(create_recovery().restore_state(default_state, True).workspace.lesson.slides) == 3


def test_only_one_window_can_claim_an_offer(create_recovery, default_state, write_closed_state):
    offer = RecoveryOffer(write_closed_state("unsaved", True), "unsaved")
    first_recovery, second_recovery = create_recovery(), create_recovery()
    for recovery in (first_recovery, second_recovery):
        recovery.restore_state(default_state, False)
        assert recovery.offers == [offer]
    assert first_recovery.claim_offer(offer).title == "unsaved"
    assert second_recovery.claim_offer(offer) is None
    assert first_recovery.offers == second_recovery.offers == []


def test_dismissed_offer_keeps_its_file(
    qtbot, recovery, default_state, write_closed_state, session
):
    path = write_closed_state("unsaved", True)
    recovery.restore_state(default_state, False)
    with qtbot.waitSignal(recovery.offers_changed):
        recovery.dismiss_offer(recovery.offers[0])
    recovery.watch_session(session)
    recovery.save_now()
    assert recovery.offers == [] and path.exists()


def test_discard_deletes_own_and_claimed_files(
    recovery, default_state, write_closed_state, session, tmp_path
):
    recovery.watch_session(session)
    recovery.save_now()
    write_closed_state("unsaved", True)
    recovery.restore_state(default_state, True)
    recovery.discard_files()
    assert list(tmp_path.glob("*.gdv")) == []


def test_scene_change_is_autosaved_with_the_position(qtbot, recovery, session, scene):
    recovery.watch_session(session)
    recovery.save_now()
    session.playback.seek_epoch(7)
    session.update_scene(scene.with_view(show_squares=True))
    qtbot.waitUntil(lambda: recovery.is_idle)
    view = read_recovery_file(recovery.path).workspace.scene.view
    assert (view.show_squares, view.epoch) == (True, 7)


def test_failed_autosave_shows_an_error_and_keeps_the_claimed_file(
    qtbot, recovery, default_state, write_closed_state, create_session
):
    path = write_closed_state("unsaved", True)
    state = recovery.restore_state(default_state, True)
    session = create_session(state.workspace, state.document)
    recovery.path.mkdir()  # makes the write fail on every platform, even for root
    recovery.watch_session(session)
    qtbot.waitUntil(lambda: recovery.is_idle)
    assert session.message_is_error and session.message.startswith("Autosave failed.")
    assert path.exists()


def test_failed_autosave_is_silent_if_no_work_can_be_lost(qtbot, recovery, session):
    recovery.path.mkdir()
    recovery.watch_session(session)
    qtbot.waitUntil(lambda: recovery.is_idle)
    assert session.message == ""


def test_close_cancels_autosave(recovery, session, scene):
    recovery.watch_session(session)
    recovery.close()
    session.update_scene(scene.with_view(show_squares=True))
    assert recovery.is_idle and not recovery.path.exists()
