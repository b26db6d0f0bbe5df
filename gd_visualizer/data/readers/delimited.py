"""Reader for delimited text. Regular chunks are parsed with numpy, the others row by row."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.columns import ColumnChunk
from gd_visualizer.data.readers.formats import has_mixed_magnitudes, infer_decimal_separator
from gd_visualizer.data.readers.layout import detect_layout
from gd_visualizer.data.readers.limits import MAX_ROWS, check_shape
from gd_visualizer.data.readers.splitting import (
    detect_separator,
    iterate_chunks,
    read_head_records,
    split_rows,
)
from gd_visualizer.data.readers.table import ReadOptions, Table
from gd_visualizer.data.readers.table_builder import (
    PREVIEW_ROW_COUNT,
    ROW_PHASE_FRACTION,
    ProgressCallback,
    TableBuilder,
)

_NON_TEXT_PATTERN = re.compile(r"[\x01-\x08\x0e-\x19\ue000-\uf8ff]")


def read_delimited(
    text: str, title: str, options: ReadOptions, progress: ProgressCallback
) -> Table:
    prefix = text[:4000].replace("\0", "")
    if len(_NON_TEXT_PATTERN.findall(prefix)) > 1 + len(prefix) / 100:
        raise make_unrecognized_format_error(title)
    if len(text) > 2 * MAX_ROWS:
        _check_row_count(text, progress)
    remaining_chunks = iterate_chunks(text, (options.header_row or 0) - 1)
    line_number, chunk, progress_fraction = next(remaining_chunks, (1, "", 1.0))
    # With long comments or lines, one chunk may have too few rows for layout detection.
    for _attempt in range(10):
        if chunk.count("\n") - chunk.count("\n#") < 10:
            _line_number, next_chunk, progress_fraction = next(
                remaining_chunks, (0, "", progress_fraction)
            )
            chunk += next_chunk
    if not chunk.strip() and not options.header_row:
        raise InputError(_("“{file}” is empty.").format(file=title))
    separator = options.separator or detect_separator(chunk, line_number)
    layout = detect_layout(
        read_head_records(chunk, line_number, separator), options.header_row, separator
    )
    builder = TableBuilder(layout, replace(options, separator=separator, sheet=None))
    float_indices: frozenset[int] | None = None
    for item in chain(_split_first_chunk(line_number, chunk, layout.first_line), remaining_chunks):
        line_number, chunk, progress_fraction = item
        if float_indices is None and builder.row_count >= PREVIEW_ROW_COUNT:
            float_indices = _find_float_columns(builder)
        column_chunks = (
            None
            if float_indices is None or builder.end_line
            else _parse_chunk_with_numpy(chunk, line_number, builder, separator, float_indices)
        )
        if column_chunks:
            builder.add_column_chunks(column_chunks)
        else:
            builder.add_rows(split_rows(chunk, line_number, separator))
        progress(ROW_PHASE_FRACTION * progress_fraction)
    builder.line_count = line_number - 1 + chunk.count("\n")
    return builder.build_table(title, progress)


def _split_first_chunk(
    line_number: int, chunk: str, first_line: int
) -> list[tuple[int, str, float]]:
    """Split `chunk` after the rows that set the columns' formats, which are parsed one by one."""
    line_count = first_line - line_number + 2 * PREVIEW_ROW_COUNT
    rest = chunk.split("\n", line_count)[-1]
    if not rest or '"' in chunk:  # a quoted cell may span lines
        return [(line_number, chunk, 0.0)]
    return [(line_number, chunk[: -len(rest)], 0.0), (line_number + line_count, rest, 0.0)]


def make_unrecognized_format_error(title: str) -> InputError:
    message = _("“{file}” is neither a workbook nor text in a known encoding; try --encoding.")
    return InputError(message.format(file=title))


def _check_row_count(text: str, progress: ProgressCallback) -> None:
    """Raise InputError before parsing if the line count of `text` exceeds the row limit."""
    row_count, block_length = 0, 4_000_000
    for start in range(0, len(text), block_length):
        row_count += text.count("\n", start, start + block_length)
        check_shape(row_count - 1000, 1)  # Allow for title and comment lines.
        progress(0.0)


def _find_float_columns(builder: TableBuilder) -> frozenset[int]:
    """Return the indices of numeric columns whose decimal separator is ".", as numpy requires."""
    default_separator, float_indices = builder.infer_defaults().decimal_if_point, set()
    for index, column_chunk in enumerate(builder.blocks[0]):
        sample = column_chunk.text[:2000].rsplit("\n", 1)[0]
        if re.fullmatch(r"[-+.\deE\s]+", sample) and not re.search(r"\d-|\.\d+\.", sample):
            float_indices |= (
                {index}
                if (
                    infer_decimal_separator([sample])
                    or (not has_mixed_magnitudes(sample) and default_separator)
                )
                == "."
                else set()
            )
    return frozenset(float_indices)


def _parse_chunk_with_numpy(
    chunk: str,
    line_number: int,
    builder: TableBuilder,
    separator: str,
    float_indices: frozenset[int],
) -> list[ColumnChunk] | None:
    """Return the columns of `chunk`, or None unless every line is a data row of the right length.

    `line_number` is that of the first line. Columns in `float_indices` are parsed as floats if
    possible; the others remain text.
    """
    if "#" in chunk and re.search(r'\n[ \t"]*#', "\n" + chunk):
        return None
    if chunk.isspace() or ('"' in chunk and (separator + ' "' in chunk or chunk.count('"') % 2)):
        return None
    lines = chunk.split("\n")
    lines.pop()
    line_numbers = np.arange(line_number, line_number + len(lines), dtype=np.int32)
    if not all(lines):
        line_numbers, lines = (
            line_numbers[np.array(list(map(bool, lines)))],
            list(filter(None, lines)),
        )
    for numeric_indices in dict.fromkeys([float_indices, frozenset[int]()]):
        if not numeric_indices and _has_non_data_rows(chunk, builder, separator):
            return None
        try:
            rows = np.loadtxt(
                lines,
                dtype=[
                    (str(i), float if i in numeric_indices else object)
                    for i in range(builder.column_count)
                ],
                delimiter=None if separator == " " else separator,
                comments=None,
                quotechar='"',
                ndmin=1,
            )
        except ValueError:
            continue
        if len(rows) != len(lines):
            return None
        if any(
            "." not in builder.blocks[0][index].text and _has_thousandths(rows[str(index)])
            for index in numeric_indices
        ):
            continue
        return [
            ColumnChunk(line_numbers, numbers=rows[str(index)].copy())
            if index in numeric_indices
            else ColumnChunk(line_numbers, "\n".join(rows[str(index)].tolist()))
            for index in range(builder.column_count)
        ]
    return None


def _has_thousandths(values: NDArray[np.float64]) -> bool:
    """Return whether `values` may come from cells like 1.250, whose point may group thousands."""
    fractional = values[values != np.floor(values)] * 1000
    return bool(len(fractional)) and bool(np.allclose(fractional, fractional.round(), rtol=1e-12))


def _has_non_data_rows(chunk: str, builder: TableBuilder, separator: str) -> bool:
    """Return whether `chunk` may contain a blank row or a repeated header, which are ignored."""
    if "\n\n" in "\n" + chunk:  # another table may follow
        return True
    names = list(filter(None, builder.layout.header.cells))
    if names and all(name in chunk for name in names):
        return True
    return re.search(rf'\n[-=" \t{re.escape(separator)}]++\n', "\n" + chunk) is not None
