from dataclasses import replace

import pytest

from gd_visualizer.documents.document import Document
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.problems.derivation_pages import DERIVATION_PAGES
from gd_visualizer.problems.page_specs import with_page
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.state.navigation import Move, Navigator


@pytest.fixture
def session(create_session, scene):
    """Presents slides that: play, derive, skip the run, open at the end, autoplay, and play."""
    scenes = [scene.with_method(learning_rate=0.001 * (index + 1)) for index in range(6)]
    lesson = Lesson(
        (
            Slide(scenes[0], "Plays"),
            Slide(with_page(scenes[1], DERIVATION_PAGES[0]), "Derives"),
            Slide(scenes[2], "Skips", skips_run=True),
            Slide(scenes[3].with_view(epoch=20), "Opens at the end"),
            Slide(scenes[4], "Autoplays", autoplay=True),
            Slide(scenes[5].with_view(epoch=3), "Opens at epoch 3"),
        )
    )
    session = create_session(Workspace(lesson), Document(lesson))
    session.set_presenting(True)
    session.playback.set_speed(1e-9)  # no run ends by itself
    return session


@pytest.fixture
def navigator(session, owner):
    return Navigator(session, owner)


@pytest.fixture
def request_moves(session, navigator, qtbot):
    """Return a function that requests all moves at once, and returns the resulting position."""

    def request_and_wait(*directions):
        for direction in directions:
            navigator.request_move(direction)
        qtbot.waitUntil(lambda: navigator.is_idle and session.is_result_current)
        playback = session.playback
        epoch = "playing" if playback.is_playing else playback.epoch
        return session.workspace.index, session.revealed_line_count, epoch

    return request_and_wait


def list_forward_positions(session):
    line_count = count_lines(session.workspace.lesson.slides[1].scene)
    assert line_count > 1
    return [
        *((0, 1, "playing"), (0, 1, 20)),
        *((1, number, 0) for number in range(1, line_count + 1)),
        *((2, 1, 0), (3, 1, 20), (4, 1, "playing"), (4, 1, 20)),
        *((5, 1, 3), (5, 1, "playing"), (5, 1, 20)),
    ]


def test_next_reveals_then_plays_then_changes_scene(session, request_moves):
    expected_positions = list_forward_positions(session)
    assert [request_moves(1) for _position in expected_positions] == expected_positions
    assert session.message == ""
    assert request_moves(1, 1) == expected_positions[-1]
    assert session.message == "The lesson is over." and session.is_presenting
    request_moves(-1)
    assert session.message == ""


def test_requests_during_a_pending_result_have_the_same_effect(session, request_moves):
    for count, expected_position in enumerate(list_forward_positions(session), 1):
        session.select_slide(0)
        assert request_moves(*[1] * count) == expected_position


@pytest.mark.parametrize("is_queued", [False, True])
def test_previous_undoes_each_move(session, request_moves, is_queued):
    line_count = count_lines(session.workspace.lesson.slides[1].scene)
    expected_positions = [
        *((5, 1, 3), (4, 1, 20), (4, 1, 0), (3, 1, 20), (2, 1, 0)),
        *((1, number, 0) for number in range(line_count, 0, -1)),
        *((0, 1, 20), (0, 1, 0), (0, 1, 0)),
    ]
    for count, expected_position in enumerate(expected_positions, 1):
        if is_queued or count == 1:
            session.select_slide(5)
            request_moves(1, 1)
        assert request_moves(*[-1] * (count if is_queued else 1)) == expected_position


def test_a_partial_result_is_played_and_its_end_is_awaited(session, navigator):
    session.result = replace(session.result, progress=0.5)
    session.playback.set_result(session.result)
    session.playback.seek_epoch(session.result.epochs)  # the last epoch computed so far
    moves = []
    for _index in range(3):
        moves.append(navigator.get_next_move())
        navigator.request_move(1)
    assert moves == [Move.PLAY_RUN, Move.JUMP_TO_END, Move.NEXT_SCENE]


def test_a_result_that_never_arrives_does_not_stall_requests(session, navigator, qtbot):
    session.playback.is_result_pending = True
    session.result = replace(session.result, progress=0.0)
    for _index in range(3):
        navigator.request_move(1)
    assert not navigator.is_idle
    qtbot.waitUntil(lambda: navigator.is_idle)
    assert session.workspace.index == 1


def test_selecting_a_slide_discards_queued_requests(session, navigator, request_moves):
    session.select_slide(5)
    navigator.request_move(1)
    session.select_slide(2)
    assert request_moves() == (2, 1, 0)


def test_next_returns_from_a_detour_to_the_selected_slide(session, navigator, request_moves):
    session.switch_tab("likelihood")
    assert navigator.get_next_move() is Move.RETURN_TO_SLIDE
    assert request_moves(1) == (0, 1, 0) and not session.workspace.is_off_slide
