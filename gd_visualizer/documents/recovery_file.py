"""The recovery file: a lesson file with tab and kept scenes appended, and metadata in `notes`."""

import os
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from gd_visualizer.common.errors import InputError
from gd_visualizer.documents import library
from gd_visualizer.documents.document import Document, read_document
from gd_visualizer.documents.edits import reset_layout
from gd_visualizer.documents.lesson_file import decode_lesson, read_lesson_bytes, save_lesson
from gd_visualizer.documents.migration import migrate_version_1_scene
from gd_visualizer.documents.window_state import WindowState
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.model.lesson import Lesson, Slide


def write_recovery_file(state: WindowState, path: Path) -> None:
    workspace, document = state.workspace.end_detour(), state.document
    lesson = workspace.committed_lesson
    notes = {
        "slide_count": str(len(lesson.slides)),
        "tab_scene_count": str(len(workspace.tab_scenes)),
        "index": str(workspace.index - workspace.is_provisional),
        "path": quote(os.fsencode(document.path or "")),  # a path need not be valid UTF-8
        "digest": document.digest,
        "changed": "yes" * (lesson != document.baseline),
    }
    extra_slides = map(Slide, (*workspace.tab_scenes, *workspace.kept_scenes))
    save_lesson(replace(lesson, slides=(*lesson.slides, *extra_slides)), path, notes)


def read_recovery_file(path: Path) -> WindowState | None:
    """Return the state in `path`, reconciled with its document's file; None if it is unreadable."""
    try:
        stored_lesson, notes = decode_lesson(read_lesson_bytes(path), path.name)
        parse = _parse_state if "slide_count" in notes else _migrate_version_1
        workspace, document = parse(stored_lesson, notes)
        if not 0 <= workspace.index < len(workspace.lesson.slides):
            return None
    except InputError, KeyError, ValueError:
        return None
    return _reconcile_with_disk(workspace, document)


def _parse_state(stored_lesson: Lesson, notes: dict[str, str]) -> tuple[Workspace, Document]:
    slide_count, tab_scene_count = int(notes["slide_count"]), int(notes["tab_scene_count"])
    lesson = replace(stored_lesson, slides=stored_lesson.slides[:slide_count])
    extra_scenes = tuple(slide.scene for slide in stored_lesson.slides[slide_count:])
    workspace = Workspace(
        lesson,
        int(notes["index"]),
        tab_scenes=extra_scenes[:tab_scene_count],
        kept_scenes=extra_scenes[tab_scene_count:],
    )
    path = Path(os.fsdecode(unquote_to_bytes(notes["path"]))) if notes["path"] else None
    return workspace, Document(None if notes["changed"] else lesson, path, notes["digest"])


def _migrate_version_1(stored_lesson: Lesson, notes: dict[str, str]) -> tuple[Workspace, Document]:
    """Version 1 held both tabs' scenes, then the kept ones, then a lesson that could be hidden."""
    lesson_start = 2 + max(int(notes["kept"]), 0)
    descent, likelihood, *kept_scenes = (
        slide.scene for slide in stored_lesson.slides[:lesson_start]
    )
    lesson = replace(stored_lesson, slides=stored_lesson.slides[lesson_start:])
    if not (lesson.slides and (notes["slide"] or notes["changed"])):
        current_scene, other_tab_scene = (descent, likelihood)[
            :: 1 if notes["tab"] == "descent" else -1
        ]
        workspace = Workspace.from_scene(current_scene)
        return replace(
            workspace, tab_scenes=(other_tab_scene,), kept_scenes=tuple(kept_scenes)
        ), Document()
    # A tab's scene was separate from its slide, so one that differs is kept beside the lesson.
    known_scenes = [
        *map(migrate_version_1_scene, library.load_examples().values()),
        *(slide.scene for slide in lesson.slides),
    ]
    kept_scenes += (
        scene
        for scene in (descent, likelihood)
        if all(scene.with_view(epoch=other.view.epoch) != other for other in known_scenes)
    )
    workspace = Workspace(lesson, int(notes["slide"] or 0), kept_scenes=tuple(kept_scenes))
    path = Path(notes["path"]) if notes["path"] else None
    return workspace, Document(None if notes["changed"] else lesson, path)


def _reconcile_with_disk(workspace: Workspace, document: Document) -> WindowState:
    """Return the state to resume: an unedited document is read again from its file."""
    lesson = workspace.lesson
    workspace = replace(workspace, tab_scenes=tuple(map(reset_layout, workspace.tab_scenes)))
    if document.is_scratch(lesson):
        return WindowState(workspace.edit_scene(reset_layout(workspace.scene)), document)
    if document.path is None:
        names = (name for name, title in library.LESSONS.items() if title == lesson.title)
        if lesson.is_built_in and (name := next(names, None)):
            built_in_lesson = library.load_built_in_lesson(name)
            if document.baseline is not None:  # unedited, so this release's lesson replaces it
                index = min(workspace.index, len(built_in_lesson.slides) - 1)
                workspace = replace(workspace, lesson=built_in_lesson, index=index)
            document = Document(built_in_lesson)
        return WindowState(workspace, document)
    try:
        lesson_on_disk, document_on_disk = read_document(document.path)
    except InputError:
        return WindowState(workspace, replace(document, is_unreadable=True))
    if document.baseline is not None or lesson_on_disk == lesson:
        index = min(workspace.index, len(lesson_on_disk.slides) - 1)
        return WindowState(replace(workspace, lesson=lesson_on_disk, index=index), document_on_disk)
    return WindowState(
        workspace, document_on_disk if document_on_disk.digest == document.digest else document
    )
