"""The state that undo restores: a document's scenes, the selection, and scenes outside it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gd_visualizer.documents import library
from gd_visualizer.documents.edits import reset_layout, to_line_likelihood
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.models import LineModel, RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.model.tabs import Tab


@dataclass(frozen=True)
class Workspace:
    """Only `lesson` is ever written to a lesson file.

    Attributes:
        lesson: The document's content, with at least one slide.
        index: The selected slide.
        detour: While presenting, the scene that is shown and edited instead of that slide's.
        is_provisional: Whether the selected slide was inserted by a tab switch and is unedited.
            It is removed when another slide is selected.
        tab_scenes: The scene to return to on each tab that is not shown.
        kept_scenes: Replaced scenes whose data was entered manually and exists nowhere else.
    """

    lesson: Lesson
    index: int = 0
    detour: Scene | None = None
    is_provisional: bool = False
    tab_scenes: tuple[Scene, ...] = ()
    kept_scenes: tuple[Scene, ...] = ()

    @classmethod
    def from_scene(cls, scene: Scene) -> Workspace:
        return cls(Lesson((Slide(scene),)))

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.index]

    @property
    def scene(self) -> Scene:
        """The scene on screen."""
        return self.detour or self.slide.scene

    @property
    def is_off_slide(self) -> bool:
        """Whether the detour has other data or another tab, which the caption does not describe."""
        current_scene, slide_scene = self.scene, self.slide.scene
        return (current_scene.tab, current_scene.data.title) != (
            slide_scene.tab,
            slide_scene.data.title,
        )

    @property
    def committed_lesson(self) -> Lesson:
        """`lesson` without a provisional slide."""
        return self.lesson.splice_slides(self.index, []) if self.is_provisional else self.lesson

    def list_scenes(self) -> list[Scene]:
        """Return the scenes on screen, on the other tabs and in the lesson."""
        return [self.scene, *self.tab_scenes, *(slide.scene for slide in self.lesson.slides)]

    def edit_scene(self, scene: Scene) -> Workspace:
        """Return the workspace with `scene` as an edited version of the one on screen."""
        if self.detour is not None:
            return replace(self, detour=scene)
        return self if scene == self.scene else self.edit_slide(replace(self.slide, scene=scene))

    def replace_scene(self, scene: Scene) -> Workspace:
        """Return the workspace with an unrelated `scene` on screen, keeping edited data."""
        tab_scenes = [other for other in self.tab_scenes if other.tab != scene.tab]
        if scene.tab != self.scene.tab:
            tab_scenes = [other for other in tab_scenes if other.tab != self.scene.tab]
            tab_scenes.append(self.scene)
        kept_scenes = (
            s for s in self.kept_scenes if not (s.data.is_edited and s.data == scene.data)
        )
        workspace = replace(
            self.edit_scene(scene), tab_scenes=tuple(tab_scenes), kept_scenes=tuple(kept_scenes)
        )
        return workspace.keep_scenes([self.scene, *self.tab_scenes])

    def keep_scenes(self, scenes: Iterable[Scene]) -> Workspace:
        """Return the workspace with those `scenes` kept whose edited data is not already in it."""
        datasets = {scene.data for scene in self.list_scenes()}
        edited_scenes = (scene for scene in scenes if scene.data.is_edited and scene.data.row_count)
        return self.add_kept_scenes(scene for scene in edited_scenes if scene.data not in datasets)

    def add_kept_scenes(self, scenes: Iterable[Scene]) -> Workspace:
        """Return the workspace with `scenes` kept, replacing any with the same data and tab."""
        scenes_by_key = {(scene.data, scene.tab): scene for scene in (*self.kept_scenes, *scenes)}
        return replace(self, kept_scenes=tuple(scenes_by_key.values()))

    def get_tab_scene(self, tab: Tab) -> Scene:
        """Return the scene that `tab` shows, showed last, or starts with."""
        if self.scene.tab == tab:
            return self.scene
        scene = next((s for s in self.tab_scenes if s.tab == tab), library.get_default_scene(tab))
        if isinstance(scene.model, LineModel) and isinstance(self.scene.model, RegressionModel):
            return to_line_likelihood(self.scene, scene.view)
        return scene

    def switch_to_tab(self, tab: Tab) -> Workspace:
        """Return the workspace at the nearest slide on `tab`, or else at a provisional one."""
        slides = self.lesson.slides
        if indices := [index for index, slide in enumerate(slides) if slide.scene.tab == tab]:
            return self.select_slide(min(indices, key=lambda index: abs(index - self.index)))
        # User data in that tab's previous scene must not be added to this document implicitly.
        reusable_scenes = (
            s for s in self.tab_scenes if s.data.is_built_in or isinstance(s.model, LineModel)
        )
        cleared = replace(
            self, tab_scenes=tuple(s for s in reusable_scenes if not s.data.is_edited)
        )
        inserted = cleared.insert_slide(Slide(reset_layout(cleared.get_tab_scene(tab))))
        return replace(inserted.keep_scenes(self.tab_scenes), is_provisional=True)

    def select_slide(self, index: int) -> Workspace:
        """Return the workspace at slide `index`, with any detour restarted from that slide."""
        selected = replace(self.end_detour(), index=index)
        if self.is_provisional and index != self.index:
            selected = replace(selected, lesson=self.committed_lesson, is_provisional=False)
            selected = replace(selected, index=index - (index > self.index))
        return selected if self.detour is None else selected.begin_detour()

    def begin_detour(self) -> Workspace:
        return replace(self, detour=self.slide.scene)

    def end_detour(self) -> Workspace:
        if self.detour is None:
            return self
        return replace(self, detour=None, tab_scenes=()).keep_scenes(
            [*self.tab_scenes, self.detour]
        )

    def edit_slide(self, slide: Slide) -> Workspace:
        return self._set_lesson(self.lesson.splice_slides(self.index, [slide]), self.index)

    def insert_slide(self, slide: Slide) -> Workspace:
        """Return the workspace with `slide` selected, after the one that is selected now."""
        return self._set_lesson(
            self.lesson.splice_slides(self.index, [self.slide, slide]), self.index + 1
        )

    def delete_slide(self) -> Workspace:
        """Return the workspace without the selected slide, unless it is the only one."""
        lesson = self.lesson.splice_slides(self.index, [])
        if not lesson.slides:
            return self
        return self._set_lesson(lesson, min(self.index, len(lesson.slides) - 1))

    def move_slide(self, target_index: int) -> Workspace:
        slides = list(self.lesson.slides)
        if target_index == self.index or not 0 <= target_index < len(slides):
            return self
        slides.insert(target_index, slides.pop(self.index))
        return self._set_lesson(replace(self.lesson, slides=tuple(slides)), target_index)

    def _set_lesson(self, lesson: Lesson, index: int) -> Workspace:
        return replace(self, lesson=lesson, index=index, is_provisional=False)
