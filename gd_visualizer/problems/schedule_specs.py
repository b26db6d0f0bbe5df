"""The name and script code of each learning-rate schedule."""

from dataclasses import dataclass

from gd_visualizer.common.i18n import N_
from gd_visualizer.maths.optimization import schedules
from gd_visualizer.maths.optimization.schedules import Schedule


@dataclass(frozen=True)
class ScheduleSpec:
    """`code` is the rate at `epoch`, with the fields {rate}, {half_life} and {epochs}."""

    schedule: Schedule
    name: str
    code: str


# The key is the value of --schedule and of the lesson file's `schedule`.
SCHEDULE_SPECS = {
    "constant": ScheduleSpec(schedules.CONSTANT, N_("Constant rate"), "{rate}"),
    "step": ScheduleSpec(
        schedules.STEP, N_("Step decay"), "{rate} * 0.5 ** np.floor(epoch / {half_life})"
    ),
    "exponential": ScheduleSpec(
        schedules.EXPONENTIAL, N_("Exponential decay"), "{rate} * 0.5 ** (epoch / {half_life})"
    ),
    "inverse-time": ScheduleSpec(
        schedules.INVERSE_TIME, N_("Inverse-time decay"), "{rate} / (1 + epoch / {half_life})"
    ),
    "cosine": ScheduleSpec(
        schedules.COSINE, N_("Cosine decay"), "{rate} * (1 + np.cos(np.pi * epoch / {epochs})) / 2"
    ),
}


def get_schedule_key(schedule: Schedule) -> str:
    return next(key for key, spec in SCHEDULE_SPECS.items() if spec.schedule is schedule)
