"""Decides whether the suffixes in a column of numbers, such as "cm" or "p", change its scale."""

import re
from dataclasses import dataclass, field

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.numbers import is_currency

_UNIT_SYNONYMS = {"h": "hour", "hr": "hour", "min": "minute", "yr": "year", "센티": "cm"}
_MULTIPLIER_PATTERN = re.compile(r"[kK]|[MB]|[mb]n|mil.*|[십백천만억조].*")


@dataclass
class _UnitValues:
    example: str
    line_number: int
    count: int = 0
    low: float = np.inf
    high: float = -np.inf


@dataclass
class UnitTally:
    """The range of the nonzero values that have each unit. The unit of a plain number is ""."""

    units: dict[str, _UnitValues] = field(default_factory=dict)

    def add_values(
        self, unit: str, example: str, line_number: int, count: int, low: float, high: float
    ) -> None:
        key = unit if len(unit) == 1 else unit.casefold()
        key = key.removesuffix("s") if len(key) > 2 else key
        key = _UNIT_SYNONYMS.get(key, key)
        if key not in self.units:
            self.units[key] = _UnitValues(example.strip(), line_number)
        values = self.units[key]
        values.count += count
        values.low, values.high = min(values.low, low), max(values.high, high)

    @property
    def has_majority_unit(self) -> bool:
        counts = [values.count for values in self.units.values()]
        return 2 * max(counts, default=0) >= sum(counts)

    def find_conflict(self, column_name: str) -> InputError | None:
        """Return an error unless every value is evidently on the same scale."""
        ranked = sorted(self.units, key=lambda unit: -self.units[unit].count)
        named_units = [unit for unit in ranked if unit]
        if len(ranked) < 2 or (len(named_units) == 1 and self._is_optional(named_units[0])):
            return None
        first, second = (self.units[unit] for unit in ranked[:2])
        message = _("Column “{column}” mixes units: “{first}”, but “{value}” on line {line}.")
        return InputError(
            message.format(
                column=column_name,
                first=first.example,
                value=second.example,
                line=second.line_number,
            )
        )

    def _is_optional(self, unit: str) -> bool:
        """Return whether values with `unit` have the magnitude of the plain ones, as in 175cm."""
        if is_currency(unit.upper()) or is_currency(unit):
            return True
        minority, majority = sorted((self.units[""], self.units[unit]), key=lambda v: v.count)
        margin = max(majority.high - majority.low, 0.5 * max(majority.high, -majority.low))
        low = majority.low / 4 if majority.low > 0 else majority.low - margin
        is_similar = low <= minority.low and minority.high <= majority.high + margin
        return is_similar and not _MULTIPLIER_PATTERN.fullmatch(unit)
