from pathlib import Path

from samples import SIX_POINTS

from gd_visualizer.documents.document import write_document
from gd_visualizer.documents.lesson_file import (
    open_lesson,
)
from gd_visualizer.documents.recovery_file import read_recovery_file, write_recovery_file
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.model.scene import Scene

VERSION_1_PATH = Path(__file__).parents[1] / "fixtures" / "version-1" / "minimal.gdv"


def test_a_window_state_round_trips(tmp_path):
    edited_scene = Scene(SIX_POINTS.with_matrix(SIX_POINTS.to_matrix() + 1))
    lesson = open_lesson(VERSION_1_PATH)
    workspace = Workspace(
        lesson, tab_scenes=(Scene(SIX_POINTS),), kept_scenes=(edited_scene,)
    ).move_slide(1)
    state = WindowState(workspace, write_document(lesson, tmp_path / "수업 100%.gdv"))
    write_recovery_file(state, tmp_path / "a.gdv")
    assert read_recovery_file(tmp_path / "a.gdv") == state
