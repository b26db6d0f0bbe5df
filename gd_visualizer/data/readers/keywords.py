"""Keywords for missing values and binary labels."""

import re
from collections.abc import Iterable

_MISSING_PATTERN = re.compile(
    r"[-–—−.…?*_/\s]*|[-+]?(nan|inf|infinity|∞)|n[./]?[ad]\.?|<na>|nat|null|\\n|none|nil|missing"
    r"|unknown|:(\s*[a-z]{1,3})?|#+|#(n/a|[a-z/0]+[!?])|없음|결측|미상|해당\s?없음",
    re.IGNORECASE,
)

# (labels of 0, labels of 1). The coin labels are first so that T alone means tails; together with F
# it means true.
_BINARY_LABEL_SETS = [
    (set(zero_labels.split()), set(one_labels.split()))
    for zero_labels, one_labels in [
        ("t tail tails 뒤 뒷면 뒤면 0", "h head heads 앞 앞면 1"),
        (
            "no n false f 아니오 아니요 거짓 무 부 x × 0",
            "yes y true t 예 네 참 유 여 o ○ ✓ 1",
        ),
        (
            "fail failed failure f lose loss lost l miss 실패 불합격 패",
            "pass passed p success s win won w hit 성공 합격 승",
        ),
        ("off negative neg absent 음성 결석", "on positive pos present 양성 출석"),
    ]
]


def is_missing(cell: str) -> bool:
    return _MISSING_PATTERN.fullmatch(cell) is not None


def encode_known_binary_labels(labels: Iterable[str]) -> dict[str, int] | None:
    """Map each of `labels` to 0 or 1, or return None unless all are in one known label set."""
    casefolded = {label: label.casefold() for label in labels}
    for zero_labels, one_labels in _BINARY_LABEL_SETS:
        if set(casefolded.values()) <= zero_labels | one_labels:
            return {label: int(key in one_labels) for label, key in casefolded.items()}
    return None


def encode_binary_labels(labels: Iterable[str]) -> dict[str, int] | None:
    """Like `encode_known_binary_labels`, but also encode any two labels in alphabetical order."""
    casefolded = {label: label.casefold() for label in labels}
    if known_codes := encode_known_binary_labels(casefolded):
        return known_codes
    distinct_labels = sorted(set(casefolded.values()))
    return (
        {label: distinct_labels.index(key) for label, key in casefolded.items()}
        if len(distinct_labels) == 2
        else None
    )


def get_binary_levels(codes: dict[str, int]) -> tuple[str, ...]:
    """Return the first label of 0 and of 1 in `codes`.

    A code with no label gets the conventional opposite of the other label, or else its digit.
    """
    label_by_code = {code: label for label, code in reversed(codes.items())}
    opposite_labels = {
        "h": "T",
        "t": "H",
        "heads": "tails",
        "tails": "heads",
        "yes": "no",
        "no": "yes",
    }
    opposite_labels |= {"true": "false", "false": "true", "앞": "뒤", "뒤": "앞"}
    opposite_label = opposite_labels.get(next(iter(codes)).casefold())
    return tuple(label_by_code.get(code) or opposite_label or str(code) for code in (0, 1))
