"""The current Workspace, with undo and redo."""

from collections import deque
from collections.abc import Hashable

from gd_visualizer.documents.workspace import Workspace

_UNDO_LIMIT = 200


class History:
    """Assigning to `workspace` changes it without an undo step.

    QUndoStack is not used, since PySide never frees a merged command or the data that it holds.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._undo_steps: deque[tuple[Workspace, Workspace]] = deque(maxlen=_UNDO_LIMIT)
        self._redo_steps: list[tuple[Workspace, Workspace]] = []
        self._merge_key: Hashable = None

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_steps)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_steps)

    def push(self, workspace: Workspace, merge_key: Hashable = None) -> None:
        """Record a change. Consecutive changes with the same `merge_key` are undone together."""
        if workspace == self.workspace:
            return
        previous = self.workspace
        if merge_key is not None and merge_key == self._merge_key:
            before, after = self._undo_steps.pop()
            previous = self._merge_kept_scenes(after, before)
        self._undo_steps.append((previous, workspace))
        self._redo_steps.clear()
        self.workspace, self._merge_key = workspace, merge_key

    def undo(self) -> None:
        if self._undo_steps:
            self._redo_steps.append(self._undo_steps.pop())
            self._apply_step(*reversed(self._redo_steps[-1]))

    def redo(self) -> None:
        if self._redo_steps:
            self._undo_steps.append(self._redo_steps.pop())
            self._apply_step(*self._undo_steps[-1])

    def _apply_step(self, source: Workspace, target: Workspace) -> None:
        self.workspace, self._merge_key = self._merge_kept_scenes(source, target), None

    def _merge_kept_scenes(self, source: Workspace, target: Workspace) -> Workspace:
        """Return `target`, plus the `kept_scenes` added since `source` without an undo step."""
        return target.add_kept_scenes(
            scene for scene in self.workspace.kept_scenes if scene not in source.kept_scenes
        )
