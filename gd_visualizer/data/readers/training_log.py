"""Reads the progress that a training loop printed, as columns of numbers with their precision."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.log_roles import guess_role

MAX_LOG_BYTES, MAX_LOG_LINES = 10_000_000, 100_000
_MAX_COLUMNS, _MAX_LINE_LENGTH, _INSPECTED_CHARACTERS = 200, 20_000, 6000

_NOISE = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]"  # terminal colors
    r"|(?<!\d\d)(?:"  # skips the rest quickly in a diverging run's long numbers
    r"\d{4}-\d\d-\d\d|\d\d?:\d\d:\d\d(?:[.,]\d+)?"  # a logger's timestamp
    r"|(?:grad_fn|requires_grad|dtype|device|shape)=(?:\([^()\n]*\)|[^\s,)]+)"
    r"|(?:np\.|tf\.)?(?:float\d\d|int\d\d|[Tt]ensor|array|matrix)(?=\()|Parameter containing:\s*)"
)
_NUMBER = re.compile(
    r"(?<![A-Za-z_θβ\d.])([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf(?:inity)?)\b))"
    r"(?: ?/ ?\d+| of \d+)?"  # the total after an epoch
)
_INDEXED_NAME = re.compile(r"(?<=[A-Za-zθβ])\[(\d\d?)\](?=\s*[:=])")
_GROUPED_INTEGER = re.compile(r"(?<=[\s/\[(])\d{1,3}(?:,\d{3})+(?![.\d]|,\d)")
_LINE_BREAK_IN_ARRAY = re.compile(r"(?<=[\d.,\]])[ \t]*\n(?= +[-\[\d.][^\n\[]*\]| +\[)")
_WORD = re.compile(r"[^\W\d]\w*")

type _Record = dict[tuple[str, int], str]  # a number's text, by its label and its index under it


@dataclass(frozen=True, eq=False)
class TrainingLog:
    names: tuple[str, ...]  # of the c columns; empty for a number with no label
    values: NDArray[np.float64]  # (r, c); nan and inf as printed
    tolerances: NDArray[np.float64]  # (r, c), half a unit of the last printed digit
    is_table: bool  # only numbers, as in a data file

    @property
    def has_leading_counter(self) -> bool:
        """Whether the first column holds rising integers."""
        column, is_integer = self.values[:, 0], (self.tolerances[:, 0] == 0.5).all()
        return bool(is_integer and (np.diff(column) >= 0).all() and column[-1] > column[0])


class TrainingLogError(InputError):
    """`text` was opened as data, but is a training log."""

    def __init__(self, text: str) -> None:
        super().__init__(_("This is a training log, not data; use “gd-visualizer check” for it."))
        self.text = text


def is_training_log(text: str) -> bool:
    """Return whether `text` is what a loop printed. A table is data, whatever its header."""
    head = text[:_INSPECTED_CHARACTERS]
    try:
        log = parse_log(head if head == text else head.rpartition("\n")[0])
    except InputError:
        return False
    if log.is_table or not any(log.names):
        return not log.is_table and log.has_leading_counter and not head.lstrip().startswith("[")
    roles = {guess_role(name) for name in log.names} - {"ignored", "unknown"}
    return len(roles | ({"epoch"} if log.has_leading_counter else set())) > 1 and (
        "cost" in roles or len(roles) > 2
    )


def check_log_size(byte_count: int, line_count: int = 0) -> None:
    if byte_count > MAX_LOG_BYTES or line_count > MAX_LOG_LINES:
        raise InputError(_("A log can have at most 100,000 lines and 10 MB; print fewer epochs."))


def parse_log(text: str) -> TrainingLog:
    """Return the numbers that recur in `text`. Raises InputError if fewer than two lines do."""
    check_log_size(len(text), text.count("\n"))
    text = _NOISE.sub("", "\n".join(text.removeprefix("\ufeff").replace("−", "-").splitlines()))
    text = _LINE_BREAK_IN_ARRAY.sub(" ", _INDEXED_NAME.sub(r"\1", text))
    records, header = _split_records([line[:_MAX_LINE_LENGTH] for line in text.splitlines()])
    keys = _select_keys(records)
    rows = [[record[key] for key in keys] for record in records if record.keys() >= {*keys}]
    if len(rows) < 2 or not keys:
        raise InputError(
            _("No log was found: it needs two or more lines like “epoch 10: cost 0.5, W 1.2”.")
        )
    label_counts = Counter(label for label, _index in keys)
    names = [
        f"{label}[{index}]" if label and label_counts[label] > 1 else label for label, index in keys
    ]
    is_unlabeled = not any(names)
    if is_unlabeled and len(keys) - 1 <= len(header) <= len(keys):
        names = [""] * (len(keys) - len(header)) + header  # pandas leaves its index unnamed
    values = np.array(rows, dtype=np.float64)
    tolerances = list(map(_compute_tolerances, zip(*rows, strict=True), values.T, strict=True))
    return TrainingLog(
        tuple(names), values, np.array(tolerances).T, is_unlabeled and "[" not in text
    )


def _split_records(lines: list[str]) -> tuple[list[_Record], list[str]]:
    """Return the records, and the names in the last line of words before a line of numbers.

    If epochs are labeled, a record runs from one to the next. Otherwise each line is a record.
    """
    header: list[str] = []
    line_records, last_text = [], ""
    for line in lines:
        if record := _parse_line(line):
            if last_text and all(not label for label, _index in record):
                header = header or _split_header(last_text)
            line_records.append(record)
            last_text = ""
        elif _WORD.search(line):
            last_text = line
    epoch_flags = [any(guess_role(label) == "epoch" for label, _index in r) for r in line_records]
    if sum(epoch_flags) < 2 or sum(epoch_flags) < len(line_records) / 20:
        return line_records, header
    records: list[_Record] = []
    for record, has_epoch in zip(line_records, epoch_flags, strict=True):
        if has_epoch:
            records.append(record)
        elif records:
            records[-1] |= {k: text for k, text in record.items() if k[0] and k not in records[-1]}
    return records, header


def _parse_line(line: str) -> _Record:
    if "," in line:
        if "." not in line and (";" in line or "\t" in line):
            line = line.replace(",", ".")  # a table with decimal commas
        else:
            line = _GROUPED_INTEGER.sub(lambda match: match[0].replace(",", ""), line)
    record: _Record = {}
    parts, label, index = _NUMBER.split(line), "", -1
    for gap, number in zip(parts[: 2 * _MAX_COLUMNS : 2], parts[1::2], strict=False):
        new_label = _extract_label(gap)
        if not new_label and guess_role(label) in ("epoch", "cost"):
            label, index = "", len(record)  # these have one number, so the next is not theirs
        label, index = (new_label, 0) if new_label else (label, index + 1)
        record.setdefault((label, index), number)
    return record


@lru_cache(maxsize=1024)
def _extract_label(gap: str) -> str:
    """Return the last few words of the text `gap` before a number, after any list separator."""
    gap = re.sub(r"\([^()]*,[^()]*\)", "", gap)  # an argument list, as in J(w, b)
    clauses = [words for clause in re.split(r"[,;|]", gap) if (words := _WORD.findall(clause))]
    return " ".join(clauses[-1][-3:])[-40:] if clauses else ""


def _split_header(line: str) -> list[str]:
    cells = re.split(r"[,;\t|]", line.strip("|# ")) if re.search(r"[,;\t|]", line) else line.split()
    return [cell.strip(' "')[:40] for cell in cells]


def _select_keys(records: list[_Record]) -> list[tuple[str, int]]:
    """Return the keys of the usual record, without those that only some records have."""
    shapes = Counter(tuple(record) for record in records)

    def rank_shape(shape: tuple[tuple[str, int], ...]) -> tuple[bool, int, int]:
        roles = {guess_role(label) for label, _index in shape} - {"epoch", "ignored", "unknown"}
        return shapes[shape] > 1, len(roles), shapes[shape] * len(shape)

    best = max(shapes, key=rank_shape, default=())
    known = {key for key in best if guess_role(key[0]) not in ("ignored", "unknown") or not key[0]}
    matches = [{*shape} for shape in shapes if known <= {*shape}]
    return [key for key in best if all(key in shape for shape in matches)]


def _compute_tolerances(texts: tuple[str, ...], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return half a unit of each number's last digit, allowing for omitted trailing zeros."""
    mantissas, _separators, exponents = np.strings.partition(np.strings.lower(texts), "e")
    decimal_counts = np.strings.str_len(np.strings.partition(mantissas, ".")[2])
    is_plain = exponents == ""
    powers = np.where(is_plain, "0", exponents).astype(np.float64).clip(-300, 300) - decimal_counts
    is_nonzero = np.isfinite(values) & (values != 0)
    magnitudes = np.floor(np.log10(np.abs(np.where(is_nonzero, values, 1e-300))))
    digit_count = (magnitudes - powers)[is_nonzero].max(initial=0)
    # The format has either a fixed number of decimals or of digits; the looser reading is safe.
    fixed_power = -decimal_counts[is_plain].max(initial=0)
    return np.asarray(
        0.5 * 10 ** np.minimum(powers, np.maximum(fixed_power, magnitudes - digit_count))
    )
