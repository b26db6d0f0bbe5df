"""The state that the views read, and their only interface for changing it."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal, Slot

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.documents.document import Document
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.model.scene import Scene
from gd_visualizer.model.tabs import Tab
from gd_visualizer.problems.validation import validate_scene
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.runs.result import Result, make_cache_key
from gd_visualizer.state.history import History
from gd_visualizer.state.playback import Playback
from gd_visualizer.state.tasks.worker import Worker

# The computation before a drag's first picture. At epoch 0, a partial run only shortens the path.
_PREVIEW_SECONDS, _START_PREVIEW_SECONDS = 0.007, 0.002


class Session(QObject):
    """`scene` is the requested Scene. `result` is the latest Result, whose Scene may be older."""

    scene_changed = Signal()
    scene_committed = Signal()  # like `scene_changed`, but a drag emits it only when it ends
    result_changed = Signal()
    document_changed = Signal()  # the path or the saved state
    document_opened = Signal()  # another document replaced the previous one
    hover_changed = Signal()
    revealed_lines_changed = Signal()
    message_changed = Signal()

    def __init__(self, state: WindowState, result: Result, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history, self.document = History(state.workspace), state.document
        self.is_presenting = False
        self._suspended_history: History | None = None  # the document's, during a detour
        self.playback = Playback(self)
        self.result = result
        self.message = ""  # replaces the diagnosis until the next scene change
        self.message_is_error = False
        self.hovered_point: Array | None = None  # the cost-surface point under the cursor
        self.highlighted_row_index: int | None = None
        self.is_dragging = False
        self.revealed_line_count = 1  # of a derivation; like the playback position, it is no edit
        # Incremented when another scene opens, but not by an edit. Plots then choose a new range.
        self.scene_generation = 0
        self.initial_cards = self.scene.view.cards  # the layout that Esc restores in a lesson
        self._drag_count = 0
        self._requested_key: Hashable = (
            make_cache_key(result.scene) if result.progress == 1 else None
        )
        self._has_failed = False
        self._last_epoch_by_tab: dict[Tab, float] = {}
        self._worker = Worker(self)
        self._worker.result_ready.connect(self._handle_result)
        self._worker.failed.connect(self._handle_failure)
        self.playback.set_result(result)
        self.playback.seek_epoch(self.scene.view.epoch)
        self._handle_scene_change()

    @property
    def workspace(self) -> Workspace:
        return self.history.workspace

    @property
    def scene(self) -> Scene:
        return self.workspace.scene

    @property
    def state(self) -> WindowState:
        return WindowState(self.workspace, self.document)

    @property
    def is_scratch(self) -> bool:
        return self.document.is_scratch(self.workspace.lesson)

    @property
    def step(self) -> int:
        """The iterate that every displayed number belongs to."""
        return self.result.run.trace.get_step_at_epoch(self.playback.readout_epoch)

    @property
    def is_result_current(self) -> bool:
        """Whether the computation for `scene` has finished or failed."""
        return self._has_failed or (self.result.progress == 1 and self.result.scene is self.scene)

    def capture_scene(self) -> Scene:
        """Return `scene` with `view.epoch` set to the playback position, floored to a step."""
        steps_per_epoch = self.playback.time_mapping.steps_per_epoch
        step = int(self.playback.epoch * steps_per_epoch + 1e-6)
        return self.scene.with_view(epoch=step / steps_per_epoch)

    def capture_state(self) -> WindowState:
        """Return `state`, with the playback position recorded if it is a single view."""
        workspace = self.workspace
        if workspace.lesson.is_single_view and not self.playback.is_result_pending:
            workspace = workspace.edit_scene(self.capture_scene())
        return WindowState(workspace, self.document)

    def update_scene(self, scene: Scene, rewinds: bool = False, merge_key: Hashable = None) -> bool:
        """Edit the current scene, and return whether `scene` is valid. If not, show an error.

        With `rewinds`, playback pauses at epoch 0, as after a change of the start point.
        Consecutive edits with equal `merge_key`s are one undo step.
        """
        if not self._validate_scene(scene):
            return False
        self._push_workspace(self.workspace.edit_scene(scene), merge_key)
        if rewinds and (self.playback.is_playing or self.playback.requested_epoch):
            self.playback.pause_at_fraction(0)
        return True

    def replace_scene(self, scene: Scene, keeps_playback: bool = False) -> bool:
        """Show a scene with other data, and return whether it is valid. If not, show an error.

        Unless `keeps_playback`, it opens paused at its own epoch.
        """
        if not self._validate_scene(scene):
            return False
        if keeps_playback:
            self._push_workspace(self.workspace.replace_scene(scene))
        else:
            self._open_workspace(self.workspace.replace_scene(scene), is_undoable=True)
        return True

    def update_workspace(self, workspace: Workspace, merge_key: Hashable = None) -> None:
        """Edit the slides or the kept data. Consecutive equal `merge_key`s are one undo step."""
        if workspace.scene is self.scene:
            self._push_workspace(workspace, merge_key)
        else:
            self._open_workspace(workspace, is_undoable=True)

    def open_document(self, lesson: Lesson, document: Document, index: int = 0) -> None:
        """Replace the document, without confirmation. This clears the undo history."""
        workspace = self.state.replace_document(lesson, document, index).workspace
        self.history, self._suspended_history = History(self.workspace), None
        self.document = document
        self._last_epoch_by_tab.clear()
        self.document_opened.emit()
        self._open_workspace(workspace, is_undoable=False)
        self._update_detour()
        self.document_changed.emit()

    def set_document(self, document: Document, workspace: Workspace) -> None:
        """Record a new path or saved state, and `workspace` without an undo step."""
        self.document, self.history.workspace = document, workspace
        self._update_detour()
        self.document_changed.emit()
        self._handle_scene_change()

    def set_presenting(self, is_presenting: bool) -> None:
        self.is_presenting = is_presenting
        self._update_detour()

    def switch_tab(self, tab: Tab) -> None:
        workspace = self.workspace
        if tab == self.scene.tab:
            return
        self._last_epoch_by_tab[self.scene.tab] = self.playback.epoch
        if self.is_scratch or self.is_presenting:
            self.replace_scene(workspace.get_tab_scene(tab))
            self.playback.seek_epoch(self._last_epoch_by_tab.get(tab, self.scene.view.epoch))
        else:
            self._open_workspace(workspace.switch_to_tab(tab), is_undoable=False)

    def select_slide(self, index: int) -> None:
        if 0 <= index < len(self.workspace.lesson.slides):
            # While presenting, undo returns to the detour that this ends.
            self._open_workspace(self.workspace.select_slide(index), self.is_presenting)
            if self.workspace.slide.autoplay:
                self.playback.start_playing()

    def advance_slide(self, offset: int) -> None:
        """Move by `offset` slides, or return to the selected slide from a detour to other data."""
        workspace = self.workspace
        self.select_slide(workspace.index + (0 if workspace.is_off_slide else offset))

    def undo(self) -> None:
        self._navigate_history(self.history.undo)

    def redo(self) -> None:
        self._navigate_history(self.history.redo)

    def begin_drag(self) -> None:
        self._drag_count += 1
        self.is_dragging = True

    def end_drag(self) -> None:
        if self.is_dragging:
            self.is_dragging = False
            self.scene_committed.emit()
            self.result_changed.emit()  # view ranges were fixed during the drag; refit them

    def set_hover(
        self, hovered_point: Array | None = None, highlighted_row_index: int | None = None
    ) -> None:
        if (
            hovered_point is not None
            or self.hovered_point is not None
            or highlighted_row_index != self.highlighted_row_index
        ):
            self.hovered_point, self.highlighted_row_index = hovered_point, highlighted_row_index
            self.hover_changed.emit()

    def set_revealed_line_count(self, line_count: int) -> None:
        self.revealed_line_count = max(1, min(line_count, count_lines(self.scene)))
        self.revealed_lines_changed.emit()

    def show_message(self, message: str, is_error: bool = False) -> None:
        if message or self.message:
            self.message, self.message_is_error = message, is_error
            self.message_changed.emit()

    def show_error(self, message: str) -> None:
        self.show_message(message, is_error=True)

    def close(self) -> None:
        self.playback.pause_playing()
        self._worker.stop()

    def _push_workspace(self, workspace: Workspace, merge_key: Hashable = None) -> None:
        self.history.push(workspace, self._drag_count if self.is_dragging else merge_key)
        self._handle_scene_change()

    def _validate_scene(self, scene: Scene) -> bool:
        try:
            validate_scene(scene)
        except InputError as error:
            self.show_error(str(error))
            return False
        return True

    def _navigate_history(self, undo_or_redo: Callable[[], None]) -> None:
        self.end_drag()
        index = self.workspace.index
        undo_or_redo()
        if self.workspace.index == index:
            self._handle_scene_change()
        else:
            self._open_workspace(self.workspace, is_undoable=False)

    def _open_workspace(self, workspace: Workspace, is_undoable: bool) -> None:
        """Show the scene of `workspace` paused at its opening epoch."""
        has_new_kept_scenes = len(workspace.kept_scenes) > len(self.workspace.kept_scenes)
        self.end_drag()
        self.playback.pause_playing()
        self.scene_generation += 1
        self.revealed_line_count = 1
        self.initial_cards = workspace.scene.view.cards
        if is_undoable:
            self.history.push(workspace)
        self.history.workspace = workspace
        self._handle_scene_change()
        self.playback.seek_epoch(workspace.scene.view.epoch)
        if has_new_kept_scenes and not self.is_presenting:
            self.show_message(
                _("The data that you entered is kept at the end of the list of datasets.")
            )

    def _update_detour(self) -> None:
        """While presenting, edits go to a detour with its own history. A scratch view has none."""
        workspace, needs_detour = self.workspace, self.is_presenting and not self.is_scratch
        if needs_detour and self._suspended_history is None:
            self._suspended_history, self.history = self.history, History(workspace.begin_detour())
            self._handle_scene_change()
        elif not needs_detour and self._suspended_history is not None:
            self.history, self._suspended_history = self._suspended_history, None
            if workspace.scene == workspace.slide.scene:
                self.history.workspace = workspace.end_detour()
                self._handle_scene_change()
            else:
                self._open_workspace(workspace.end_detour(), is_undoable=False)

    @Slot()
    def _handle_scene_change(self) -> None:
        """Request a run if the cache key of `scene` has changed, and emit `scene_changed`."""
        cache_key = make_cache_key(self.scene)
        if cache_key != self._requested_key:
            self._requested_key, self._has_failed = cache_key, False
            preview_seconds = _PREVIEW_SECONDS if self.playback.epoch else _START_PREVIEW_SECONDS
            self._worker.request_run(self.scene, preview_seconds if self.is_dragging else 0)
            self.playback.is_result_pending = not self.is_dragging
        elif cache_key == make_cache_key(self.result.scene):
            self._handle_result(self.result)
        self.show_message("")
        self.scene_changed.emit()
        if not self.is_dragging:
            self.scene_committed.emit()

    @Slot(object)
    def _handle_result(self, result: Result) -> None:
        if make_cache_key(result.scene) == self._requested_key:
            result = result if result.scene is self.scene else replace(result, scene=self.scene)
        elif not self.is_dragging:
            return  # stale; accepted only during a drag, so that the plots keep updating
        if result.run.problem is not self.result.run.problem:
            self.hovered_point = self.highlighted_row_index = None
        self.result = result
        self.playback.set_result(result)
        self.result_changed.emit()

    @Slot(object, str)
    def _handle_failure(self, scene: Scene, message: str) -> None:
        if make_cache_key(scene) == self._requested_key:
            self._has_failed, self.playback.is_result_pending = True, False
            self.show_error(message)
