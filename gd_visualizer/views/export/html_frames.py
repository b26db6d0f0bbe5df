"""Chooses the frames that the web page can show of a scene."""

from dataclasses import dataclass

from gd_visualizer.common.i18n import _
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.reports.pacing import has_visible_run
from gd_visualizer.reports.phrases import format_playback_position
from gd_visualizer.state.playback import TimeMapping
from gd_visualizer.views.export.scene_pages import ScenePage

_INTERVAL_COUNT = 40  # a run with no more steps than this has a frame for each
_SPEED = 1.8  # relative to the window, which has more frames to show
_LINE_SECONDS = 2.5


@dataclass(frozen=True)
class Frame:
    epoch: float
    line_count: int  # of the derivation; 0 if there is none
    label: str
    delay_seconds: float  # after the previous frame, while playing


def list_frames(page: ScenePage) -> tuple[list[Frame], int]:
    """Return the frames, and the index of the one that the scene opens at.

    As with a presentation remote, a derivation's lines come first, and then its run if it plays.
    """
    result = page.result
    opening_epoch, line_count = (
        _floor_epoch(page, result.scene.view.epoch),
        count_lines(result.scene),
    )
    frames = [
        Frame(
            opening_epoch,
            number,
            _("line {number} / {total}").format(number=number, total=line_count),
            _LINE_SECONDS,
        )
        for number in range(1, line_count + 1)
    ]
    epochs = _list_epochs(page) if has_visible_run(result.scene) else [opening_epoch]
    if line_count:
        epochs = [epoch for epoch in epochs if epoch > opening_epoch and page.plays_run]
    mapping = TimeMapping.from_result(result)
    for epoch in epochs:
        fraction = mapping.to_fraction(epoch) - mapping.to_fraction(
            frames[-1].epoch if frames else 0
        )
        delay_seconds = fraction * mapping.duration_seconds / _SPEED
        frames.append(
            Frame(epoch, line_count, format_playback_position(result, epoch), delay_seconds)
        )
    return frames, 0 if line_count else epochs.index(opening_epoch)


def _list_epochs(page: ScenePage) -> list[float]:
    """Return the epochs of real iterates, among them the opening one and the question's."""
    result, question = page.result, page.slide.question
    mapping = TimeMapping.from_result(result)
    step_count = round(mapping.epochs * mapping.steps_per_epoch)
    if step_count <= _INTERVAL_COUNT:
        epochs = [step / mapping.steps_per_epoch for step in range(step_count + 1)]
    else:
        epochs = [mapping.to_epoch(i / _INTERVAL_COUNT) for i in range(_INTERVAL_COUNT + 1)]
    epochs.append(result.scene.view.epoch)
    if question and question.epoch is not None:
        epochs.append(question.epoch)
    return sorted({_floor_epoch(page, epoch) for epoch in epochs})


def _floor_epoch(page: ScenePage, epoch: float) -> float:
    """Return the epoch of the last step at or before `epoch`."""
    steps_per_epoch = page.result.run.config.steps_per_epoch
    if epoch >= page.result.epochs:
        return page.result.epochs
    return int(epoch * steps_per_epoch + 1e-6) / steps_per_epoch
