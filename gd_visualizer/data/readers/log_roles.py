"""What each column of a training log means, guessed from its label."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Literal

type Role = Literal["epoch", "cost", "weight", "bias", "ignored"]
type Guess = Role | Literal["parameter", "unknown"]  # "parameter" is a weight or the bias

# In order of precedence, so that "grad w" and "val_loss" are ignored, and "cost J" is a cost.
_PATTERNS: dict[Guess, str] = {
    "ignored": "grads?|gradients?|dj|dl|d[wbmc]|delta|diff|lr|rate|alpha|α|eta|time|elapsed|acc"
    "|accuracy|valid|validation|test|pred|prediction|hypothesis|rmse|mae|r|batch|total|true"
    "|학습률|시간|정확도|검증|예측|예측값|그래디언트|미분",
    "cost": "costs?|loss(es)?|errors?|err|mse|sse|비용.*|손실.*|오차.*|오류|에러|코스트",
    "bias": "bias|intercept|b|c|y?절편.*|편향.*|바이어스",
    "weight": "weights?|slope|coefs?|coefficients?|w|m|a|가중치.*|기울기.*|계수",
    "parameter": "thetas?|θ|betas?|β|params?|parameters?|파라미터|세타",
    "epoch": "epochs?|iter(ation)?s?|itr?|steps?|i|k|t|n|에포크|에폭|에포치|반복.*|스텝|횟수|단계",
}


@lru_cache(maxsize=1024)
def guess_role(label: str) -> Guess:
    text = unicodedata.normalize("NFKC", label).casefold()
    words = re.findall(r"[^\W\d_]+", text)
    if re.match(r"(val[_ ]|validation)", text):  # but "cost_val" is a cost's value
        return "ignored"
    if words[:1] in (["j"], ["l"], ["e"]):  # also J(w, b)
        return "cost"
    if re.search(r"\b[ab]_?\d$|\bw_?0$", text):  # b0 and b1 are a line's two parameters
        return "parameter"
    for role, pattern in _PATTERNS.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return role
    return "unknown"


def list_role_assignments(
    names: Sequence[str], has_leading_counter: bool, weight_count: int
) -> list[tuple[Role, ...]]:
    """Return the readings of the columns `names` that have no weight or `weight_count` of them.

    With `has_leading_counter`, the first column holds rising integers. The likeliest is first.
    """
    guesses = [guess_role(name) for name in names]
    if has_leading_counter and "epoch" not in guesses:
        guesses[0] = "epoch"
    for role in ("epoch", "cost", "bias"):
        for index in [i for i, guess in enumerate(guesses) if guess == role][1:]:
            guesses[index] = "ignored"
    named = [i for i, guess in enumerate(guesses) if guess in ("weight", "parameter")]
    unknown = [i for i, guess in enumerate(guesses) if guess == "unknown"]
    assignments: dict[tuple[Role, ...], None] = {}
    for columns, bias_end, cost_end in product(
        (named or unknown, sorted(named + unknown), []), (-1, 0, None), (0, -1, None)
    ):
        remaining, roles = list(columns), [_to_fixed_role(guess) for guess in guesses]
        if (
            cost_end is not None
            and remaining
            and remaining[cost_end] in unknown
            and "cost" not in roles
        ):
            roles[remaining.pop(cost_end)] = "cost"
        if bias_end is not None and remaining and "bias" not in roles:
            roles[remaining.pop(bias_end)] = "bias"
        for index in remaining:
            roles[index] = "weight"
        is_complete = len(remaining) == weight_count or not (remaining or named or "bias" in roles)
        if is_complete and (remaining or "cost" in roles):
            assignments[tuple(roles)] = None
    # A reading that ignores more columns would hide whatever is wrong in them.
    ignored_counts = [roles.count("ignored") for roles in assignments]
    limit = min(ignored_counts[:1] if named else ignored_counts, default=0)
    return [roles for roles in assignments if roles.count("ignored") == limit]


def _to_fixed_role(guess: Guess) -> Role:
    return guess if guess in ("epoch", "cost", "bias") else "ignored"
