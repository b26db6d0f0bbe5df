"""What the status line says about a run, and the settings that would fix it."""

from dataclasses import dataclass

from gd_visualizer.model.scene import OptimizerSettings


@dataclass(frozen=True)
class Diagnosis:
    # One of computing, empty, guess, endless, flat, converged, zigzag, crawl, jitter and diverged;
    # for a function, also saddle, maximum, plateau, unbounded and undefined.
    kind: str
    message: str
    fix_label: str = ""
    fix: OptimizerSettings | None = None
    needs_penalty: bool = False  # the fix is a penalty, instead of other optimizer settings
