"""The groups into which a text feature divides the rows."""

from dataclasses import dataclass

import numpy as np

from gd_visualizer.data.dataset import Dataset
from gd_visualizer.maths.objectives.objective import Array, Indices


@dataclass(frozen=True, eq=False)
class Groups:
    names: tuple[str, ...]  # the baseline first
    feature_indices: list[int]  # of the indicators of `names[1:]`
    row_groups: Indices  # (m,), indices into `names`

    def get_features(self, group_index: int, features: Array) -> Array:
        """Return a copy of `features` (d,) with the indicators of group `group_index`."""
        features = features.copy()
        features[self.feature_indices] = np.arange(1, len(self.names)) == group_index
        return features


def find_groups(data: Dataset, plotted_index: int) -> Groups | None:
    """Return the groups of the first category other than that of feature `plotted_index`."""
    excluded = "", data.features[plotted_index].category
    category = next((c.category for c in data.features if c.category not in excluded), None)
    indices = [index for index, c in enumerate(data.features) if c.category == category]
    if not indices:
        return None
    columns = [data.features[index] for index in indices]
    row_groups = np.zeros(data.row_count, dtype=np.intp)
    for group_index, column in enumerate(columns, 1):
        row_groups[column.values == 1] = group_index
    levels = columns[0].levels[0], *(column.levels[1] for column in columns)
    return Groups(tuple(map(data.translate_text, levels)), indices, row_groups)
