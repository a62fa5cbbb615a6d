"""A generated integral, with whatever its generator knows about it."""

import re
from typing import NamedTuple

PARAMETERS = "abcmn"


class Problem(NamedTuple):
    """The variables are x and y, and each parameter is one of the letters in `PARAMETERS`."""

    integrand: str
    limits: tuple[tuple[str, str, str], ...]
    assume: tuple[str, ...] = ()
    family: str = ""
    # A double integral has an equal single integral in x, in which the inner one was done by a formula.
    reduced: "Problem | None" = None
    # A value that is too small for quadrature to see has a formula from the tables.
    known: str | None = None

    @property
    def parameters(self):
        return sorted(set(re.findall(rf"\b[{PARAMETERS}]\b", " ".join([self.integrand, *sum(self.limits, ())]))))

    def __str__(self):
        ranges = ", ".join(f"{variable} from {low} to {high}" for variable, low, high in self.limits)
        return "; ".join([f"{self.integrand}, {ranges}", *self.assume])


def single(integrand, low, high, *assume, known=None):
    return Problem(integrand, (("x", str(low), str(high)),), assume, known=known)


def substituted(text, replacements):
    """Replaces names in the text, all at once. A replacement that is more than a name or a number gets brackets."""

    def replace(match):
        new = str(replacements.get(match[0], match[0]))
        return new if new.isalnum() or new == match[0] else f"({new})"

    return re.sub(r"\b[A-Za-z_]\w*\b(?!\()", replace, text)
