"""A window's workspace together with its document."""

from dataclasses import dataclass, replace

from gd_visualizer.common.i18n import _
from gd_visualizer.documents.document import Document
from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.model.scene import Scene


@dataclass(frozen=True)
class WindowState:
    workspace: Workspace
    document: Document

    @property
    def has_unsaved_work(self) -> bool:
        return self.document.has_unsaved_work(self.workspace.committed_lesson)

    @property
    def recovery_only_scenes(self) -> tuple[Scene, ...]:
        """The scenes outside the document that only the recovery file preserves."""
        workspace = self.workspace.end_detour()
        return replace(workspace, tab_scenes=()).keep_scenes(workspace.tab_scenes).kept_scenes

    @property
    def needs_recovery(self) -> bool:
        """Whether work would be lost without a recovery file."""
        scenes = (slide.scene for slide in self.workspace.lesson.slides)
        has_entered_data = self.document.path is None and any(s.data.is_edited for s in scenes)
        return self.has_unsaved_work or has_entered_data or bool(self.recovery_only_scenes)

    @property
    def title(self) -> str:
        """The document's name, as the title bar shows it."""
        lesson, data = self.workspace.lesson, self.workspace.scene.data
        if self.document.path is not None:
            return self.document.path.name
        if lesson.is_single_view:
            return data.translate_text(data.title)
        return lesson.display_title or _("Untitled lesson")

    def replace_document(self, lesson: Lesson, document: Document, index: int = 0) -> WindowState:
        """Return the state with `lesson` open at slide `index`, keeping manually entered data."""
        previous = self.workspace.end_detour()
        scenes = list(previous.tab_scenes)
        if self.document.path is None and not self.has_unsaved_work:
            scenes += (slide.scene for slide in previous.lesson.slides)
        workspace = Workspace(lesson, index, kept_scenes=previous.kept_scenes)
        return WindowState(workspace.keep_scenes(scenes), document)
