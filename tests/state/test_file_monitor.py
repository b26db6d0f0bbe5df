from dataclasses import replace

import pytest

from gd_visualizer.documents.document import read_document, write_document
from gd_visualizer.documents.lesson_file import save_lesson
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.state.file_monitor import FileMonitor
from gd_visualizer.state.tasks.background_task import BackgroundTask


@pytest.fixture
def path(tmp_path, lesson):
    save_lesson(lesson, tmp_path / "lesson.gdv")
    return tmp_path / "lesson.gdv"


@pytest.fixture
def session(create_session, path):
    """A Session on the last slide of the file at `path`."""
    lesson, document = read_document(path)
    return create_session(Workspace(lesson, 2), document)


@pytest.fixture(autouse=True)
def monitor(session):
    return FileMonitor(session)


@pytest.fixture
def run_check(qtbot, monitor):
    """Return a function that schedules a check and waits until its result has been applied."""

    def run_scheduled_check():
        monitor.schedule_check()
        qtbot.waitUntil(lambda: monitor.is_idle and not monitor.findChildren(BackgroundTask))

    return run_scheduled_check


def get_title(session):
    return session.workspace.lesson.title


def test_unmodified_document_is_reloaded_after_each_replacement(qtbot, session, lesson, path):
    for title in ("first", "second"):
        with qtbot.waitSignal(session.document_changed):
            save_lesson(replace(lesson, title=title), path)
        assert (get_title(session), session.workspace.index) == (title, 2)
        assert "was reloaded" in session.message and not session.state.has_unsaved_work


def test_reload_clamps_the_slide_index(run_check, session, lesson, path):
    save_lesson(replace(lesson, slides=lesson.slides[:2]), path)
    run_check()
    assert session.workspace.index == 1


def test_modified_document_is_not_reloaded(run_check, session, lesson, path):
    session.update_scene(session.scene.with_view(show_squares=True))
    save_lesson(replace(lesson, title="external"), path)
    run_check()
    assert get_title(session) == "" and session.scene.view.show_squares
    assert "Your edits are kept" in session.message and session.document.is_changed_on_disk()


def test_file_that_equals_the_edits_marks_them_saved(run_check, session, path):
    session.update_scene(session.scene.with_view(show_squares=True))
    save_lesson(session.workspace.lesson, path)
    run_check()
    assert not session.state.has_unsaved_work
    assert session.history.can_undo and session.message == ""


def test_identical_content_changes_nothing(qtbot, run_check, session, path):
    path.write_bytes(path.read_bytes())
    with qtbot.assertNotEmitted(session.document_changed):
        run_check()
    assert session.message == ""


@pytest.mark.parametrize("is_deleted", [True, False], ids=["deleted", "damaged"])
def test_unreadable_file_is_reported_until_it_is_restored(run_check, session, path, is_deleted):
    content = path.read_bytes()
    path.unlink() if is_deleted else path.write_bytes(b"{")
    run_check()
    assert session.message_is_error and "missing or damaged" in session.message
    assert session.state.has_unsaved_work
    path.write_bytes(content)
    run_check()
    assert session.message == "" and not session.state.has_unsaved_work


def test_reload_is_deferred_while_presenting(run_check, session, lesson, path):
    session.set_presenting(True)
    save_lesson(replace(lesson, title="external"), path)
    run_check()
    assert get_title(session) == ""
    session.set_presenting(False)
    run_check()
    assert get_title(session) == "external"


def test_new_path_is_watched_after_save_as(qtbot, session, lesson, tmp_path):
    new_path = tmp_path / "copy.gdv"
    session.set_document(write_document(session.workspace.lesson, new_path), session.workspace)
    save_lesson(replace(lesson, title="external"), new_path)
    qtbot.waitUntil(lambda: get_title(session) == "external")


def test_closed_monitor_schedules_no_check(monitor):
    monitor.schedule_check()
    monitor.close()
    assert monitor.is_idle
    monitor.schedule_check()
    assert monitor.is_idle
