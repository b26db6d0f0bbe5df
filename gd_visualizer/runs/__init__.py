"""Running a Scene, and the comparisons, sweeps and geometry derived from a run."""
