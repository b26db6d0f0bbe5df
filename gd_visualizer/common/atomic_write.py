"""Atomic file replacement: after an error or a crash, the existing file is intact."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` on success. Raise InputError on an OSError."""
    resolved_path = Path(os.path.realpath(path))
    temporary_path = resolved_path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        if resolved_path.exists() and not (
            resolved_path.is_file() and os.access(resolved_path, os.W_OK)
        ):
            raise PermissionError(0, _("it is read-only or not a file"))
        with temporary_path.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if resolved_path.exists():
            temporary_path.chmod(resolved_path.stat().st_mode)
        try:
            temporary_path.replace(resolved_path)
        except PermissionError as error:  # both the directory and the file are writable
            reason = _("it may be open in another program, such as Excel; close it there first")
            raise PermissionError(error.errno, reason) from error
    except OSError as error:
        raise InputError(
            _("“{name}” could not be saved: {reason}.").format(
                name=path.name, reason=error.strerror or error
            )
        ) from error
    finally:
        with suppress(OSError):
            temporary_path.unlink()
