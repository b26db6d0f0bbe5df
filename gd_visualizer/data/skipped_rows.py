"""The lines of a file that a Dataset does not use."""

from dataclasses import dataclass
from typing import Literal, get_args

type SkipReason = Literal[
    "missing", "text", "code", "aggregate", "other_table", "malformed", "hidden", "excluded"
]
type LineKind = Literal["header", "comment", "blank"] | SkipReason

SKIP_REASONS: tuple[SkipReason, ...] = get_args(SkipReason.__value__)
MAX_LISTED_ROWS = 1000  # for each reason; further rows are only counted


@dataclass(frozen=True)
class SkippedRow:
    line_number: int  # in the file, from 1; 0 if unknown
    reason: SkipReason
    position: int = 0  # the number of used rows before it
    values: tuple[float | None, ...] = ()  # one for each column, with None where missing

    @property
    def is_complete(self) -> bool:
        return bool(self.values) and None not in self.values
