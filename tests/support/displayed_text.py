"""Evaluates displayed numbers and arithmetic, independently of `gd_visualizer`."""

import re
from math import sqrt

SUPERSCRIPT_TO_ASCII = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def evaluate_expression(text):
    text = re.sub(
        r"(?:([\d.]+)×)?(?<![\d.])10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)",
        lambda match: f"{match[1] or 1}e{match[2].translate(SUPERSCRIPT_TO_ASCII)}",
        text,
    )
    text = re.sub(r"√(\([^)]*\)|[\d.]+)", r"sqrt(\1)", text)
    return eval(text.replace("−", "-").replace("×", "*").replace("²", "**2"), {"sqrt": sqrt})


def compute_last_digit_unit(text):
    mantissa = text.partition("×")[0]
    return (
        10.0 ** -len(mantissa.partition(".")[2])
        * evaluate_expression(text)
        / evaluate_expression(mantissa)
        if evaluate_expression(text)
        else 1e-3
    )
