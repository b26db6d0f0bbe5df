"""A lesson is a list of scenes, each with a title and a caption."""

from dataclasses import dataclass, replace

from gd_visualizer.common.i18n import _
from gd_visualizer.model.caption import CaptionPart, split_caption
from gd_visualizer.model.exercise import Goal, Question
from gd_visualizer.model.scene import Scene


@dataclass(frozen=True)
class Slide:
    scene: Scene
    title: str = ""
    caption: str = ""
    is_built_in: bool = False  # built-in text is translated; a user's text is not
    autoplay: bool = False  # play on opening, so that a presentation remote is sufficient
    skips_run: bool = False  # "next" moves on without playing, which would reveal the answer
    has_formulas: bool = True  # whether $…$ in `caption` is TeX; false in a version-1 file
    notes: str = ""  # for the speaker; never in a hand-out
    goal: Goal | None = None
    question: Question | None = None

    @property
    def has_extras(self) -> bool:
        return bool(self.notes or self.goal or self.question)

    def translate_text(self, text: str) -> str:
        return _(text) if self.is_built_in and text else text

    def list_caption_parts(self) -> list[CaptionPart]:
        """Return the translated caption as text and formulas."""
        caption = self.translate_text(self.caption)
        return split_caption(caption) if self.has_formulas else [CaptionPart(caption)]

    def to_user_text(self) -> Slide:
        """Return the slide with its text as it is displayed, so that the user can edit it."""
        translate, question = self.translate_text, self.question
        return replace(
            self,
            title=translate(self.title),
            caption=translate(self.caption),
            notes=translate(self.notes),
            question=question and replace(question, prompt=translate(question.prompt)),
            is_built_in=False,
        )

    def with_text(self, title: str, caption: str) -> Slide:
        return replace(self.to_user_text(), title=title, caption=caption)


@dataclass(frozen=True)
class Lesson:
    slides: tuple[Slide, ...] = ()
    title: str = ""
    is_built_in: bool = False

    @property
    def display_title(self) -> str:
        return _(self.title) if self.is_built_in else self.title

    @property
    def is_single_view(self) -> bool:
        """Whether there is only one slide, with no title, caption, notes or exercise."""
        return len(self.slides) == 1 and not any(
            s.title or s.caption or s.has_extras for s in self.slides
        )

    def splice_slides(self, index: int, slides: list[Slide]) -> Lesson:
        """Return the lesson with the slide at `index` replaced by `slides`."""
        return replace(self, slides=(*self.slides[:index], *slides, *self.slides[index + 1 :]))
