"""What "next" and "previous" do in a presentation, and the arrow keys outside one."""

from collections import deque
from dataclasses import replace
from enum import Enum, auto

from PySide6.QtCore import QObject, QTimer, Slot

from gd_visualizer.common.i18n import _
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.reports.pacing import has_visible_run, should_play_run
from gd_visualizer.state.session import Session

_RESULT_TIMEOUT_MS = 1000  # after this, a run that is still being computed counts as playable


class Move(Enum):
    REVEAL_LINE = auto()
    PLAY_RUN = auto()
    JUMP_TO_END = auto()
    NEXT_SCENE = auto()
    RETURN_TO_SLIDE = auto()  # from a detour to other data
    END_LESSON = auto()
    HIDE_LINE = auto()
    REWIND_RUN = auto()
    PREVIOUS_SCENE = auto()


class Navigator(QObject):
    """A request that depends on a pending result is queued until that result arrives.

    A sequence of requests therefore has the same effect however quickly it is sent.
    """

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._queued_directions: deque[int] = deque()
        self._queued_generation = session.scene_generation
        self._timeout_timer = QTimer(self, singleShot=True, interval=_RESULT_TIMEOUT_MS)
        self._timeout_timer.timeout.connect(self._handle_timeout)
        # Deferred, since the session emits `result_changed` while it is still opening a scene.
        self._resume_timer = QTimer(self, singleShot=True, interval=0)
        self._resume_timer.timeout.connect(self._process_queue)
        session.result_changed.connect(self._schedule_processing)

    @property
    def is_idle(self) -> bool:
        return not self._queued_directions

    def request_move(self, direction: int) -> None:
        """Perform "next" if `direction` is 1, and "previous" if it is -1."""
        self._discard_stale_requests()
        self._queued_directions.append(direction)
        self._process_queue()

    def cancel_requests(self) -> None:
        self._queued_directions.clear()
        self._timeout_timer.stop()

    def step_line_or_run(self, offset: int) -> None:
        """Move by `offset` lines of the derivation on display, or else by `offset` steps."""
        session = self._session
        if count_lines(session.scene):
            session.set_revealed_line_count(self._revealed_line_count + offset)
        else:
            session.playback.advance_steps(offset)

    def get_next_move(self) -> Move:
        session = self._session
        workspace, playback = session.workspace, session.playback
        if self._revealed_line_count < count_lines(session.scene):
            return Move.REVEAL_LINE
        if workspace.is_off_slide:
            return Move.RETURN_TO_SLIDE
        if playback.is_playing and has_visible_run(session.scene):
            return Move.JUMP_TO_END
        if self._should_play() and not playback.is_at_end:
            return Move.PLAY_RUN
        is_last_slide = workspace.index + 1 == len(workspace.lesson.slides)
        return Move.END_LESSON if is_last_slide else Move.NEXT_SCENE

    def get_previous_move(self) -> Move:
        session = self._session
        playback = session.playback
        if self._revealed_line_count > 1:
            return Move.HIDE_LINE
        if session.workspace.is_off_slide:
            return Move.RETURN_TO_SLIDE
        has_started = playback.is_playing or playback.requested_epoch > self._opening_epoch
        return Move.REWIND_RUN if has_started and self._should_play() else Move.PREVIOUS_SCENE

    @property
    def _revealed_line_count(self) -> int:
        """The session's count, which an edit that hides the derivation does not reset."""
        return min(self._session.revealed_line_count, count_lines(self._session.scene))

    @property
    def _opening_epoch(self) -> float:
        return self._session.workspace.slide.scene.view.epoch

    def _should_play(self) -> bool:
        """Return `should_play_run`, assuming that a pending run has steps."""
        session = self._session
        result = session.result
        if session.playback.is_result_pending:
            result = replace(result, scene=session.scene, progress=0.0)
        elif result.scene is not session.scene:
            return False  # the computation failed
        return should_play_run(session.workspace.slide, result)

    def _depends_on_pending_result(self, move: Move) -> bool:
        """Return whether `move` assumes steps after the opening epoch that may not exist."""
        session = self._session
        if session.is_result_current:
            return False
        has_steps = (
            not session.playback.is_result_pending and session.result.epochs > self._opening_epoch
        )
        return move in (Move.PLAY_RUN, Move.JUMP_TO_END, Move.REWIND_RUN) and not has_steps

    def _discard_stale_requests(self) -> None:
        if self._queued_generation != self._session.scene_generation:
            self.cancel_requests()
            self._queued_generation = self._session.scene_generation

    @Slot()
    def _schedule_processing(self) -> None:
        if self._queued_directions:
            self._resume_timer.start()

    @Slot()
    def _handle_timeout(self) -> None:
        self._process_queue(self._session.scene_generation)

    @Slot()
    def _process_queue(self, timed_out_generation: int | None = None) -> None:
        """Perform queued requests. Those in scene `timed_out_generation` wait for no result."""
        self._discard_stale_requests()
        while self._queued_directions:
            is_forward = self._queued_directions[0] > 0
            move = self.get_next_move() if is_forward else self.get_previous_move()
            has_timed_out = timed_out_generation == self._session.scene_generation
            if self._depends_on_pending_result(move) and not has_timed_out:
                if not self._timeout_timer.isActive():
                    self._timeout_timer.start()
                return
            self._timeout_timer.stop()
            self._queued_directions.popleft()
            self._perform_move(move)
            self._queued_generation = self._session.scene_generation

    def _perform_move(self, move: Move) -> None:
        session = self._session
        playback = session.playback
        if move is not Move.END_LESSON and session.message == _("The lesson is over."):
            session.show_message("")
        match move:
            case Move.REVEAL_LINE:
                self.step_line_or_run(1)
            case Move.HIDE_LINE:
                self.step_line_or_run(-1)
            case Move.PLAY_RUN:
                playback.start_playing()
            case Move.JUMP_TO_END:
                playback.pause_at_fraction(1)
            case Move.REWIND_RUN:
                playback.pause_playing()
                playback.seek_epoch(self._opening_epoch)
            case Move.NEXT_SCENE | Move.RETURN_TO_SLIDE:
                session.advance_slide(1)
            case Move.PREVIOUS_SCENE if session.workspace.index > 0:
                # The scene opens as "next" left it, so that "next" undoes this move.
                session.advance_slide(-1)
                session.set_revealed_line_count(count_lines(session.scene))
                if self._should_play():
                    playback.pause_at_fraction(1)
            case Move.END_LESSON if not session.workspace.lesson.is_single_view:
                session.show_message(_("The lesson is over."))
