"""Random values for parameters: of both signs, from 1e-3 to 1e3, and often whole."""

import re
from fractions import Fraction

from tests import oracle

EXPONENTS = ("m", "n")
ATTEMPTS = 200


def parameters_in(text, variable="x"):
    return sorted(set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", text)) - {variable, "pi", "E", "I", "True", "False"})


def meets(setting, condition):
    """A condition is an inequality, or such as `n integer`. Every setting is real."""
    text, _, kind = condition.rpartition(" ")
    if kind == "real":
        return oracle.is_real(text, setting)
    if kind == "integer":
        return (found := oracle.value(text, setting)) is not None and oracle.mpmath.isint(found)
    return oracle.value(condition, setting) == 1


def draw_setting(names, conditions, random):
    """A setting that meets the conditions, or None if none was found."""
    for _ in range(ATTEMPTS):
        setting = {name: _draw(name, random) for name in names}
        if all(meets(setting, condition) for condition in conditions):
            return setting
    return None


def _draw(name, random):
    """A float holds each value exactly, so `a != b` means the same at every precision."""
    if random.random() < (0.6 if name in EXPONENTS else 0.2):
        return Fraction(random.choice([-1, 1]) * random.randint(1, 6))
    return Fraction(random.choice([-1, 1]) * round(10 ** random.uniform(-3, 3) * 2**16), 2**16)
