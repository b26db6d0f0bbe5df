"""Figures and the window, which the command makes in its own process.

Qt is then never loaded here, where it could block or crash a notebook's kernel.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from threading import Thread
from typing import Any, Literal, Protocol

from gd_visualizer.cli.display import require_display
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import get_language
from gd_visualizer.documents.lesson_file import encode_lesson
from gd_visualizer.documents.sources import STANDARD_INPUT
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.scene import Scene


class SceneResult(Protocol):
    """Any result of this package's functions."""

    scene: Scene


def export_figure(
    result: SceneResult,
    path: str | os.PathLike[str],
    *,
    size: tuple[int, int] | None = None,
    panel: Literal["fit", "landscape", "curve", "step"] | None = None,
    theme: Literal["light", "dark", "contrast"] = "light",
    epoch: float | None = None,
) -> Path:
    """Write `result` as `gd-visualizer export` does, in the format of `path`'s suffix."""
    options = {
        "out": Path(path),
        "size": size and f"{size[0]}x{size[1]}",
        "panel": panel,
        "theme": theme,
        "at": epoch,
    }
    arguments = [f"--{name}={value}" for name, value in options.items() if value is not None]
    process = _start_command(result.scene, ["export", *arguments], stderr=subprocess.PIPE)
    error_lines = process.communicate()[1].decode(errors="replace").strip().splitlines()
    if process.returncode:
        raise (InputError if process.returncode == 2 else RuntimeError)("".join(error_lines[-1:]))
    return Path(path)


def show_window(result: SceneResult) -> subprocess.Popen[bytes]:
    """Open the app on `result`, and return its process at once. It outlives this program."""
    require_display()
    # In its own session, so that interrupting a kernel does not close the window.
    process = _start_command(result.scene, [], stderr=subprocess.DEVNULL, start_new_session=True)
    Thread(target=process.wait, daemon=True).start()  # reaps it
    return process


def _start_command(scene: Scene, arguments: list[str], **options: Any) -> subprocess.Popen[bytes]:
    command = [
        sys.executable,
        "-P",
        "-m",
        "gd_visualizer",
        *arguments,
        STANDARD_INPUT,
        f"--lang={get_language()}",
    ]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with tempfile.TemporaryFile() as stream:  # unlike a pipe, it never blocks the writer
        stream.write(encode_lesson(Lesson((Slide(scene),))))
        stream.seek(0)
        return subprocess.Popen(
            command, stdin=stream, stdout=subprocess.DEVNULL, env=environment, **options
        )
