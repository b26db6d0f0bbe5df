"""The `.gdv` format: versioned JSON with the data inside. See docs/lesson-format.md."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np

from gd_visualizer.common.atomic_write import write_atomically
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.data.readers.limits import MAX_ROWS
from gd_visualizer.documents.dataset_schema import DatasetRecord
from gd_visualizer.documents.lesson_schema import (
    FORMAT,
    VERSION,
    FileRecord,
    HeaderRecord,
    SceneRecord,
)
from gd_visualizer.documents.migration import migrate_version_1_slide
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.problems.validation import validate_scene

SUFFIX = ".gdv"
MAX_BYTES = 256 * 2**20
MAX_SLIDES = 1000
MAX_VALUES = MAX_BYTES // len("0.0,")  # in all the datasets; as many as a saved file can hold
# 1,000 scenes, each with six pins and its own dataset of 50 features, stay below half of these.
MAX_OBJECTS = 500_000
MAX_ENTRIES = 2_000_000  # of every array and object, except the values of columns


class _ColumnOutline(msgspec.Struct):
    values: msgspec.Raw


class _DatasetOutline(msgspec.Struct):
    features: list[_ColumnOutline]
    target: _ColumnOutline


class _FileOutline(msgspec.Struct):
    datasets: list[_DatasetOutline] = []


def save_lesson(lesson: Lesson, path: Path, notes: Mapping[str, str] | None = None) -> bytes:
    """Write `lesson` to `path` atomically, and return the bytes written."""
    content = encode_lesson(lesson, notes)
    if len(content) > MAX_BYTES or len(lesson.slides) > MAX_SLIDES:
        raise _make_size_limit_error(path.name)
    _check_entry_counts(content, path.name)  # never save a file that cannot be opened
    with write_atomically(path) as stream:
        stream.write(content)
    return content


def open_lesson(path: Path) -> Lesson:
    return decode_lesson(read_lesson_bytes(path), path.name)[0]


def read_lesson_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise _make_size_limit_error(path.name)
        with path.open("rb") as stream:
            return stream.read(size or MAX_BYTES)  # a pipe reports a size of 0
    except OSError as error:
        raise InputError(
            _("“{name}” could not be opened: {reason}.").format(
                name=path.name, reason=error.strerror or error
            )
        ) from error


def encode_lesson(lesson: Lesson, notes: Mapping[str, str] | None = None) -> bytes:
    """Return JSON with one line per scene and per dataset, so that it is readable and diffable."""
    dataset_indices: dict[Dataset, int] = {}
    scene_records = [
        SceneRecord.from_slide(
            slide, dataset_indices.setdefault(slide.scene.data, len(dataset_indices))
        )
        for slide in lesson.slides
    ]
    dataset_records = map(DatasetRecord.from_dataset, dataset_indices)
    encode = msgspec.json.encode
    header = {"format": FORMAT, "version": VERSION, "title": lesson.title}
    extra_fields = {"translate": lesson.is_built_in} | ({"notes": dict(notes)} if notes else {})
    return b'%b,\n"scenes":[\n%b\n],\n"datasets":[\n%b\n]}\n' % (
        encode(header | extra_fields)[:-1],
        b",\n".join(map(encode, scene_records)),
        b",\n".join(map(encode, dataset_records)),
    )


def decode_lesson(content: bytes, file_name: str) -> tuple[Lesson, dict[str, str]]:
    """Return the lesson in `content` and its notes. Raises InputError that names `file_name`."""
    content = content.removeprefix(b"\xef\xbb\xbf")  # Notepad adds a byte order mark
    with _convert_decode_errors(file_name):
        header = msgspec.json.decode(content, type=HeaderRecord)
        if header.format != FORMAT or header.version < 1:
            raise InputError(_("it is not a lesson file."))
    if header.version > VERSION:
        raise InputError(
            _("“{name}” was saved by a newer GD Visualizer; update the app to open it.").format(
                name=file_name
            )
        )
    _check_entry_counts(content, file_name)
    with _convert_decode_errors(file_name):
        record = msgspec.json.decode(content, type=FileRecord)
        return _build_lesson(record), record.notes


@contextmanager
def _convert_decode_errors(file_name: str) -> Iterator[None]:
    try:
        yield
    except (msgspec.MsgspecError, InputError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            _("“{name}” is damaged or is not a lesson ({reason}).").format(
                name=file_name, reason=str(error)[:200].rstrip(".")
            )
        ) from error


def _count_bytes(content: bytes | msgspec.Raw, byte: bytes) -> int:
    """Count `byte` with numpy, which releases the GIL, in chunks that fit in the CPU cache."""
    array, length = np.frombuffer(content, np.uint8), 2**18
    return sum(
        int(np.count_nonzero(array[i : i + length] == byte[0]))
        for i in range(0, len(array), length)
    )


def _check_entry_counts(content: bytes, file_name: str) -> None:
    """Raise InputError if decoding `content` would build too many objects.

    msgspec checks `max_length` only after it has built a list. Counting braces and commas gives
    an upper bound for every list in the schema without building any.
    """
    message = _("“{name}” has too many scenes, datasets or other entries for a lesson.")
    if _count_bytes(content, b"{") > MAX_OBJECTS:
        raise InputError(message.format(name=file_name))
    with _convert_decode_errors(file_name):
        outline = msgspec.json.decode(content, type=_FileOutline)
    row_counts = [
        _count_bytes(column.values, b",") + 1
        for dataset in outline.datasets
        for column in (*dataset.features, dataset.target)
    ]
    if (value_count := sum(row_counts)) > MAX_VALUES:
        message = _("“{name}” has {count:,} data values, and the limit for a lesson is {limit:,}.")
        raise InputError(message.format(name=file_name, count=value_count, limit=MAX_VALUES))
    if (
        _count_bytes(content, b",") - value_count > MAX_ENTRIES
        or max(row_counts, default=0) > MAX_ROWS
    ):
        raise InputError(message.format(name=file_name))


def _build_lesson(record: FileRecord) -> Lesson:
    if not 0 < len(record.scenes) <= MAX_SLIDES:
        raise InputError(_("it must have from 1 to 1,000 scenes."))
    datasets = [dataset_record.to_dataset() for dataset_record in record.datasets]
    slides = []
    for scene_record in record.scenes:
        if not 0 <= scene_record.data < len(datasets):
            raise InputError(_("a scene's data is missing."))
        slide = scene_record.to_slide(datasets[scene_record.data])
        if record.version == 1:
            slide = migrate_version_1_slide(slide)
        validate_scene(slide.scene)
        slides.append(slide)
    return Lesson(tuple(slides), record.title, record.translate)


def _make_size_limit_error(file_name: str) -> InputError:
    return InputError(
        _("“{name}” is past the limit for a lesson: 256 MB and 1,000 scenes.").format(
            name=file_name
        )
    )
