"""Writes a Figure's run as an animated GIF."""

from collections.abc import Iterator
from itertools import batched, chain
from math import dist
from typing import BinaryIO

from PIL import Image, ImageColor
from PySide6.QtGui import QImage

from gd_visualizer.state.tasks.background_task import ProgressCallback
from gd_visualizer.views.export.figure import Figure, InvokeOnGuiThread
from gd_visualizer.views.theme.metrics import Theme

_MIN_BACKGROUND_DISTANCE = 11  # in RGB; Pillow matches colors at 6 bits for each channel
_FINAL_FRAME_DELAY_MS = 1500


def write_gif(
    stream: BinaryIO,
    figure: Figure,
    invoke_on_gui_thread: InvokeOnGuiThread,
    progress: ProgressCallback,
    frame_ms: int = 40,
    start_epoch: float = 0.0,
) -> None:
    time_mapping = figure.session.playback.time_mapping
    start = time_mapping.to_fraction(start_epoch)

    def render_frame(fraction: float) -> Image.Image:
        epoch = time_mapping.to_epoch(fraction + start * (1 - fraction))
        invoke_on_gui_thread(lambda: figure.seek_epoch(epoch))
        return to_pillow_image(invoke_on_gui_thread(figure.render_image))

    # One palette for all frames, so that colors do not flicker and only changes are stored.
    figure.session.playback.is_animation = True
    palette = _create_palette(render_frame(0.35), figure.style_provider.metrics.theme)
    interval_count = max(1, round((1 - start) * time_mapping.duration_seconds * 800 / frame_ms))
    frames = []
    for index in range(interval_count + 1):
        progress(0.8 * index / interval_count)
        frame = render_frame(index / interval_count)
        frames.append(frame.quantize(palette=palette, dither=Image.Dither.NONE))
    durations = [frame_ms] * len(frames)
    durations[-1] += _FINAL_FRAME_DELAY_MS

    def iterate_remaining_frames() -> Iterator[Image.Image]:
        for index, frame in enumerate(frames[1:]):
            progress(0.8 + 0.2 * index / len(frames))
            yield frame

    frames[0].save(
        stream,
        "GIF",
        save_all=True,
        append_images=iterate_remaining_frames(),
        duration=durations,
        loop=0,
        optimize=True,
    )


def _create_palette(frame: Image.Image, theme: Theme) -> Image.Image:
    """Return a palette with the exact background colors, so that a GIF blends into its slide."""
    backgrounds = [ImageColor.getrgb(color) for color in (theme.page_color, theme.card_color)]
    palette = frame.quantize(255 - len(backgrounds), Image.Quantize.MAXCOVERAGE)
    colors = (
        color
        for color in batched(palette.getpalette() or (), 3, strict=True)
        if min(dist(color, background) for background in backgrounds) > _MIN_BACKGROUND_DISTANCE
    )
    palette.putpalette(list(chain(*dict.fromkeys(backgrounds), *colors)))
    return palette


def to_pillow_image(image: QImage) -> Image.Image:
    size = image.width(), image.height()
    return Image.frombytes("RGB", size, image.constBits(), "raw", "BGRX", image.bytesPerLine())
