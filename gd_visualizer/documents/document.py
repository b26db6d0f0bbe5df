"""A document's file and saved state, which undo never changes."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from gd_visualizer.documents.lesson_file import decode_lesson, read_lesson_bytes, save_lesson
from gd_visualizer.model.lesson import Lesson


@dataclass(frozen=True)
class Document:
    """A lesson's file, and its content when it was last opened or saved.

    Attributes:
        baseline: The lesson as last opened or saved; None if that is unknown.
        path: The absolute path that Save writes to; None until the first save.
        digest: The SHA-256 of the file's bytes when `baseline` was read or written.
        is_unreadable: Whether the file has since been deleted or damaged.
    """

    baseline: Lesson | None = None
    path: Path | None = None
    digest: str = ""
    is_unreadable: bool = False

    def is_scratch(self, lesson: Lesson) -> bool:
        """Return whether `lesson` is a single view with no file, such as an example."""
        was_single_view = self.baseline is None or self.baseline.is_single_view
        return self.path is None and lesson.is_single_view and was_single_view

    def is_modified(self, lesson: Lesson) -> bool:
        """Return whether the title bar marks `lesson` as modified."""
        if self.is_scratch(lesson):
            return lesson.slides[0].scene.data.is_edited
        return self.is_unreadable or lesson != self.baseline

    def has_unsaved_work(self, lesson: Lesson) -> bool:
        """Return whether discarding `lesson` needs confirmation. A scratch lesson never does."""
        if self.path is None and lesson.is_built_in and self.baseline is not None:
            return _list_outline(lesson) != _list_outline(self.baseline)
        return not self.is_scratch(lesson) and self.is_modified(lesson)

    def is_changed_on_disk(self) -> bool:
        """Return whether a file with other content is now at `path`."""
        if self.path is None or not self.path.is_file():
            return False
        return sha256(read_lesson_bytes(self.path)).hexdigest() != self.digest


def read_document(path: Path) -> tuple[Lesson, Document]:
    """Return the lesson in the file at `path`, and its Document. Raises InputError."""
    content = read_lesson_bytes(path)
    lesson, _notes = decode_lesson(content, path.name)
    return lesson, Document(lesson, path.absolute(), sha256(content).hexdigest())


def write_document(lesson: Lesson, path: Path) -> Document:
    """Write `lesson` to `path` atomically, and return its Document. Raises InputError."""
    return Document(lesson, path.absolute(), sha256(save_lesson(lesson, path)).hexdigest())


def _list_outline(lesson: Lesson) -> list[dict[str, object]]:
    """Return the fields of each slide other than its scene, except for slides that have no text.

    Only authoring changes these. A slide inserted by a tab switch has no text.
    """
    return [
        vars(s) | {"scene": None} for s in lesson.slides if s.title or s.caption or s.has_extras
    ]
