"""Entry points for reading a file or pasted text into a Table."""

import time
from dataclasses import replace
from pathlib import Path

from gd_visualizer.common.constraints import require_choice
from gd_visualizer.common.errors import InputError, SettingError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.dates import DATE_ORDERS
from gd_visualizer.data.readers.delimited import make_unrecognized_format_error, read_delimited
from gd_visualizer.data.readers.limits import MAX_BYTES, check_byte_count
from gd_visualizer.data.readers.numbers import DECIMAL_SEPARATORS
from gd_visualizer.data.readers.table import ReadOptions, Table
from gd_visualizer.data.readers.table_builder import ProgressCallback
from gd_visualizer.data.readers.training_log import (
    TrainingLogError,
    check_log_size,
    is_training_log,
)

ENCODINGS = ("utf_8", "utf_16", "cp949", "cp1252")
DOUBTFUL_ROW_CHOICES = ("include", "exclude")

_DEFAULT_OPTIONS = ReadOptions()
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_table(
    path: Path, options: ReadOptions = _DEFAULT_OPTIONS, progress: ProgressCallback | None = None
) -> Table:
    """Read the text file or workbook at `path`. Raise InputError if it is not a valid table.

    `progress` is called with the completed fraction in [0, 1], and may raise to cancel.
    """
    options, progress = _validate_options(options), _wrap_progress_callback(progress)
    data = _read_bytes(path)
    if data.startswith(_WORKBOOK_SIGNATURES):
        from gd_visualizer.data.readers.workbook import read_workbook

        table = read_workbook(data, path.name, options, progress)
    else:
        text, encoding = _decode_bytes(data, options.encoding, path.name)
        del data
        _reject_training_log(text, options)
        table = read_delimited(text, path.name, replace(options, encoding=encoding), progress)
    progress(1.0)
    return table


def read_text(
    text: str,
    title: str,
    options: ReadOptions = _DEFAULT_OPTIONS,
    progress: ProgressCallback | None = None,
) -> Table:
    """Read pasted `text` into a Table named `title`. See `read_table` for the other parameters."""
    options, progress = (
        replace(_validate_options(options), encoding=None),
        _wrap_progress_callback(progress),
    )
    check_byte_count(len(text))
    _reject_training_log(text, options)
    table = read_delimited(text, title, options, progress)
    progress(1.0)
    return table


def read_log_text(path: Path) -> str:
    """Return the text of the training log at `path`. Raises InputError."""
    check_log_size(path.stat().st_size if path.is_file() else 0)
    return _decode_bytes(_read_bytes(path), None, path.name)[0]


def _reject_training_log(text: str, options: ReadOptions) -> None:
    """An explicit separator says that `text` is a table, whatever it looks like."""
    if options.separator is None and is_training_log(text):
        raise TrainingLogError(text)


def _wrap_progress_callback(progress: ProgressCallback | None) -> ProgressCallback:
    """Return a callback to call between chunks. It reports to `progress` and yields the GIL.

    The reported fraction never decreases, even when reading restarts on another sheet.
    """
    max_fraction = next_sleep_time = 0.0

    def report_progress(fraction: float) -> None:
        nonlocal max_fraction, next_sleep_time
        max_fraction = max(max_fraction, fraction)
        if not progress:
            return
        progress(max_fraction)
        # numpy releases the GIL so briefly and so often that a waiting thread never acquires it.
        if time.monotonic() > next_sleep_time:
            time.sleep(0.0001)
            next_sleep_time = time.monotonic() + 0.005

    return report_progress


def _validate_options(options: ReadOptions) -> ReadOptions:
    """Return `options` with a separator name such as "tab" resolved, or raise InputError."""
    separator = options.separator and SEPARATOR_NAMES.get(options.separator, options.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n\0'):
        template = _("{name} must be one character other than a quote; got “{value}”.")
        raise SettingError(_("Separator"), "--separator", template, {"value": separator})
    if (options.header_row or 0) < 0:
        template = _("{name} must be a line number from 1, or 0 for no header; got {value}.")
        values = {"value": str(options.header_row)}
        raise SettingError(_("Header"), "--header-row", template, values)
    if options.decimal is not None:
        require_choice(_("Decimal mark"), "--decimal", options.decimal, DECIMAL_SEPARATORS)
    if options.date_order is not None:
        require_choice(_("Dates"), "--date-order", options.date_order, DATE_ORDERS)
    if options.doubtful_rows is not None:
        require_choice(
            _("Doubtful rows"), "--doubtful-rows", options.doubtful_rows, DOUBTFUL_ROW_CHOICES
        )
    return replace(options, separator=separator)


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(_("“{file}” is a folder, not a file.").format(file=path))
        byte_count = path.stat().st_size
        check_byte_count(byte_count)
        with path.open("rb") as file:
            data = file.read(byte_count or MAX_BYTES + 1)  # A pipe reports a size of 0.
    except FileNotFoundError:
        raise InputError(_("There is no file “{file}”.").format(file=path)) from None
    except OSError as error:
        message = _("“{file}” cannot be opened: {reason}.")
        raise InputError(message.format(file=path.name, reason=error.strerror)) from error
    check_byte_count(len(data))
    return data


def _decode_bytes(data: bytes, encoding: str | None, title: str) -> tuple[str, str]:
    """Return (text, encoding). If `encoding` is None, detect it among ENCODINGS."""
    if encoding is None:
        import chardet

        max_bytes = 1000 if data.isascii() else len(data)  # the first accent may come late
        candidates = [*ENCODINGS, "utf_8_sig", "utf_16_le", "utf_16_be"]
        encoding = chardet.detect(
            data, max_bytes=max_bytes, include_encodings=candidates, compat_names=False
        )["encoding"]
        if encoding is None:
            raise make_unrecognized_format_error(title)
    try:
        return data.decode(encoding), encoding
    except LookupError:
        raise InputError(_("There is no encoding “{name}”.").format(name=encoding)) from None
    except ValueError:
        message = _("“{file}” is not written in the encoding {name}; choose one with --encoding.")
        raise InputError(message.format(file=title, name=encoding)) from None
