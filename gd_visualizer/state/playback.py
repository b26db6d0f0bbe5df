"""The playback position in epochs, and its mapping to wall-clock time."""

from dataclasses import dataclass
from math import expm1, floor, inf, log1p
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from gd_visualizer.maths.optimization.trace import Trace
from gd_visualizer.runs.result import Result

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)
_MAX_DURATION_SECONDS, _MAX_STEP_SECONDS = 10.0, 0.7
# Digits that change on every frame are unreadable, and cost more to draw than the moving marks.
_READOUT_INTERVAL_SECONDS = 0.12


@dataclass(frozen=True)
class TimeMapping:
    """Converts between an epoch and a fraction of the playback duration, from 0 to 1.

    Unless `is_uniform`, the mapping is logarithmic: each decade of epochs takes about equal time,
    so that both the fast initial decrease and the slow convergence are visible.
    """

    epochs: float = 0.0
    steps_per_epoch: int = 1
    is_uniform: bool = False

    @classmethod
    def from_result(cls, result: Result) -> TimeMapping:
        return cls(
            result.epochs, result.run.config.steps_per_epoch, result.scene.view.uniform_timing
        )

    @property
    def duration_seconds(self) -> float:
        return min(
            _MAX_DURATION_SECONDS, _MAX_STEP_SECONDS * max(self.epochs * self.steps_per_epoch, 1)
        )

    def to_epoch(self, fraction: float) -> float:
        if self.is_uniform or fraction >= 1:
            return self.epochs * min(fraction, 1)
        return self._epoch_scale * expm1(fraction * log1p(self.epochs / self._epoch_scale))

    def to_fraction(self, epoch: float) -> float:
        if epoch >= self.epochs:
            return 1.0 if self.epochs else 0.0
        if self.is_uniform:
            return epoch / self.epochs
        return log1p(epoch / self._epoch_scale) / log1p(self.epochs / self._epoch_scale)

    @property
    def _epoch_scale(self) -> float:
        """The epoch at which the mapping changes from nearly linear to logarithmic."""
        return 4 / self.steps_per_epoch


class Playback(QObject):
    """Marks follow `epoch`, and all displayed numbers follow `readout_epoch`."""

    position_changed = Signal()  # `epoch`
    readout_changed = Signal()  # `readout_epoch`; always followed by `position_changed`
    state_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.time_mapping = TimeMapping()
        self.speed = 1.0
        self.is_animation = False  # frames of an exported animation are interpolated while paused
        # Not clamped to a shorter run, so that dragging the learning rate preserves the epoch.
        self._requested_epoch = self._readout_epoch = 0.0
        self._is_result_partial = False
        self.is_result_pending = False  # a new result is pending, so `time_mapping` is stale
        self._last_tick_time = self._last_readout_time = 0.0
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance_position)

    @property
    def epoch(self) -> float:
        return min(self._requested_epoch, self.time_mapping.epochs)

    @property
    def readout_epoch(self) -> float:
        """Equal to `epoch`, except that it advances about eight times a second while playing."""
        return min(self._readout_epoch, self.time_mapping.epochs)

    @property
    def progress_fraction(self) -> float:
        return self.time_mapping.to_fraction(self.epoch)

    @property
    def requested_epoch(self) -> float:
        """`epoch` before it is clamped to the result, which may be stale or partial."""
        return self._requested_epoch

    @property
    def is_at_end(self) -> bool:
        """Whether the position is the end of the whole run, even if that is not computed yet."""
        is_complete = not (self._is_result_partial or self.is_result_pending)
        return self._requested_epoch >= (self.time_mapping.epochs if is_complete else inf)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def get_step_position(self, trace: Trace) -> tuple[int, float]:
        """Return the current step of `trace`, and the fraction of the way to the next one.

        The fraction is 0 while paused, so a still picture always shows a real iterate.
        """
        step = trace.get_step_at_epoch(self.epoch)
        if step == trace.last_step or not (self.is_animation or self.is_playing):
            return step, 0.0
        return step, max(self.epoch * trace.config.steps_per_epoch - step, 0.0)

    def set_result(self, result: Result) -> None:
        self.time_mapping = TimeMapping.from_result(result)
        self._is_result_partial = result.progress < 1
        self.is_result_pending = False

    def start_playing(self) -> None:
        if self.progress_fraction >= 1 and not (self._is_result_partial or self.is_result_pending):
            self.seek_epoch(0)
        self._last_tick_time = perf_counter()
        self._timer.start()
        self.state_changed.emit()

    def pause_playing(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self.seek_epoch(
                self._compute_step_epoch(0) if self.progress_fraction < 1 else self._requested_epoch
            )
            self.state_changed.emit()

    def toggle_playing(self) -> None:
        self.pause_playing() if self.is_playing else self.start_playing()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.state_changed.emit()

    def seek_epoch(self, epoch: float) -> None:
        self._requested_epoch = self._readout_epoch = max(epoch, 0)
        self.readout_changed.emit()
        self.position_changed.emit()

    def seek_fraction(self, fraction: float) -> None:
        """With `fraction` >= 1, the position stays at the end when the run's length changes."""
        self.seek_epoch(inf if fraction >= 1 else self.time_mapping.to_epoch(fraction))

    def pause_at_fraction(self, fraction: float) -> None:
        self.pause_playing()
        self.seek_fraction(fraction)

    def advance_steps(self, step_count: int) -> None:
        """Pause, and move by `step_count` optimizer steps; backward if it is negative."""
        self.pause_playing()
        self.seek_epoch(self._compute_step_epoch(step_count))

    def _compute_step_epoch(self, step_offset: int) -> float:
        """Return the epoch of the step that is `step_offset` after the current one."""
        steps_per_epoch = self.time_mapping.steps_per_epoch
        step = floor(self.epoch * steps_per_epoch + 1e-6) + step_offset
        return min(step / steps_per_epoch, self.time_mapping.epochs)

    @Slot()
    def _advance_position(self) -> None:
        now = perf_counter()
        fraction = (
            self.progress_fraction
            + min(now - self._last_tick_time, 0.1) * self.speed / self.time_mapping.duration_seconds
        )
        self._last_tick_time = now
        if self.is_result_pending:
            return
        if fraction >= 1 and not self._is_result_partial:
            self.pause_at_fraction(1)
            return
        self._requested_epoch = self.time_mapping.to_epoch(fraction)
        is_due = now - self._last_readout_time >= _READOUT_INTERVAL_SECONDS
        if is_due and self._compute_step_epoch(0) > self._readout_epoch:
            self._readout_epoch, self._last_readout_time = self._requested_epoch, now
            self.readout_changed.emit()
        self.position_changed.emit()
