"""A generated integral, with whatever its generator knows about it."""

import re
from typing import NamedTuple

PARAMETERS = "abcdmn"


class Problem(NamedTuple):
    """The variables are x, y and z, the index of a sum is j, and each parameter is a letter in `PARAMETERS`."""

    integrand: str
    limits: tuple[tuple[str, str, str], ...]
    assume: tuple[str, ...] = ()
    family: str = ""
    # A double integral has an equal single integral in x, in which the inner one was done by a formula.
    reduced: "Problem | None" = None
    # A value that is too small for quadrature to see has a formula from the tables.
    known: str | None = None
    # Unless this holds, a series in the integrand diverges on a part of the range.
    exists: str = "True"
    # These inequalities bound a region. The limits then only name its variables.
    over: tuple[str, ...] = ()
    # This kind of transform of the integrand is asked for, in place of its integral.
    transform: str | None = None
    is_slow: bool = False  # symint needs several seconds for it.

    @property
    def parameters(self):
        text = " ".join([self.integrand, *sum(self.limits, ()), *self.over])
        return sorted(set(re.findall(rf"\b[{PARAMETERS}]\b", text)))

    def __str__(self):
        ranges = ", ".join(f"{variable} from {low} to {high}" for variable, low, high in self.limits)
        task = self.transform or (self.over and f"over {', '.join(self.over)}") or ranges
        return "; ".join([f"{self.integrand}, {task}", *self.assume])


def single(integrand, low, high, *assume, known=None):
    return Problem(integrand, (("x", str(low), str(high)),), assume, known=known)


def substituted(text, replacements):
    """Replaces names in the text, all at once. A replacement that is more than a name or a number gets brackets."""

    def replace(match):
        new = str(replacements.get(match[0], match[0]))
        return new if new.isalnum() or new == match[0] else f"({new})"

    return re.sub(r"\b[A-Za-z_]\w*\b(?!\()", replace, text)
