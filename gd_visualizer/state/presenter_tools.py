"""The pointer, the pen's ink and the blank screen. None of them is an edit or an undo step."""

from enum import Enum, auto

from PySide6.QtCore import QObject, Signal, Slot

from gd_visualizer.state.session import Session

type Point = tuple[float, float]  # fractions of the annotated area's width and height


class Tool(Enum):
    POINTER = auto()
    PEN = auto()


class PresenterTools(QObject):
    changed = Signal()  # `tool`, `is_blank`, or whether `strokes` is empty

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.tool: Tool | None = None
        self.is_blank = False
        self.strokes: list[list[Point]] = []
        self._layout_key = self._get_layout_key()
        session.scene_changed.connect(self._clear_stale_ink)

    def toggle_tool(self, tool: Tool) -> None:
        # During a drag the plot holds the mouse grab, and would go on editing the scene.
        if not self._session.is_dragging:
            self.select_tool(None if tool is self.tool else tool)

    def select_tool(self, tool: Tool | None) -> None:
        self.tool = tool
        self.changed.emit()

    def set_blank(self, is_blank: bool) -> None:
        if is_blank:
            self._session.playback.pause_playing()
        self.is_blank = is_blank
        self.changed.emit()

    def begin_stroke(self, point: Point) -> None:
        self.strokes.append([point])
        if len(self.strokes) == 1:
            self.changed.emit()

    def extend_stroke(self, point: Point) -> None:
        self.strokes[-1].append(point)

    def clear_ink(self) -> None:
        self.strokes = []
        self.changed.emit()

    def reset_state(self) -> None:
        self.tool, self.is_blank = None, False
        self.clear_ink()

    def _get_layout_key(self) -> tuple[int, tuple[int, ...]]:
        return self._session.scene_generation, self._session.scene.view.cards

    @Slot()
    def _clear_stale_ink(self) -> None:
        if (layout_key := self._get_layout_key()) != self._layout_key:
            self._layout_key = layout_key
            self.clear_ink()
