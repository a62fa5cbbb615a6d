"""Random integrals, typeset in many hands, are read as what they were made from, or refused."""

import re
from random import Random

import pytest

from symint import InputError
from symint.core.syntax.parser import parse_whole
from symint.core.syntax.printing import to_text
from tests import oracle

POINT = {"x": 0.37, "a": 1.21, "b": 0.83, "omega": 1.7, "k_1": 0.59, "nu": 1.3}
LETTERS = {"x": ["x"], "a": ["a"], "b": ["b"], "omega": [r"\omega "], "k_1": ["k_1", "k_{1}", "{k_1}"], "pi": [r"\pi "]}
FUNCTIONS = {
    "sin({})": [r"\sin "],
    "cos({})": [r"\cos "],
    "log({})": [r"\ln ", r"\log "],
    "atan({})": [r"\arctan ", r"\operatorname{arctg}"],
    "sinh({})": [r"\sinh ", r"\mathrm{sh}"],
    "erf({})": [r"\operatorname{erf}", r"\mathrm{erf}", r"{\rm erf}", r"\text{erf}"],
}
SPECIAL = {
    "besselj(0, {})": ["J_0", "J_{0}", r"\mathrm{J}_0", "{J_0}"],
    "bessely(nu + 1, {})": [r"Y_{\nu+1}"],
    "besselk(1, {})": [r"\operatorname{K}_1", r"\mathrm{K}_{1}"],
    "gamma({})": [r"\Gamma "],
    "polylog(2, {})": [r"\operatorname{Li}_2", r"\mathrm{Li}_{2}"],
}
SUM, PRODUCT, POWER, ATOM = range(4)


class Typesetter:
    """Each method returns an expression as text for mpmath and as LaTeX, with how tightly the LaTeX binds."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice

    def bracketed(self, latex):
        left, right = self.pick([("(", ")"), (r"\left(", r"\right)"), (r"\big(", r"\big)"), (r"{\left(", r"\right)}")])
        return left + latex + right

    def at_least(self, level, depth):
        text, latex, own = self.expression(depth)
        return f"({text})", latex if own >= level else self.bracketed(latex)

    def argument(self, latex):
        is_one_token = re.fullmatch(r"\\[a-z]+ |[a-z0-9]", latex)
        return f" {latex}" if is_one_token and self.random.random() < 0.4 else f"{{{latex}}}"

    def expression(self, depth):
        kinds = [self.sum, self.product, self.product, self.fraction, self.power, self.root, self.call, self.special]
        return self.pick(kinds)(depth - 1) if depth and self.random.random() < 0.85 else self.leaf()

    def leaf(self):
        if self.random.random() < 0.25:
            return (number := self.pick(["2", "3", "12", "1.5"])), number, ATOM
        name = self.pick([*LETTERS, "x", "x"])
        return name, self.pick(LETTERS[name]), ATOM

    def sum(self, depth):
        (first, left), (second, right) = self.at_least(SUM, depth), self.at_least(PRODUCT, depth)
        return first + (sign := self.pick(["+", " - "])) + second, left + sign + right, SUM

    def product(self, depth):
        (first, left), (second, right) = self.at_least(PRODUCT, depth), self.at_least(POWER, depth)
        needs_a_sign = right.lstrip("{")[0].isdigit() or (left[-1].isdigit() and "frac" in right[:6])
        joint = self.pick([r" \cdot ", r"\times "] if needs_a_sign else ["", " ", r"\,", r" \cdot "])
        return f"{first}*{second}", left + joint + right, PRODUCT

    def fraction(self, depth):
        (first, above), (second, below) = self.at_least(SUM, depth), self.at_least(SUM, depth)
        forms = [self.pick([r"\frac", r"\dfrac"]) + self.argument(above) + self.argument(below)] * 3
        return f"{first}/{second}", self.pick([*forms, rf"{{{above} \over {below}}}"]), POWER

    def power(self, depth):
        (first, base), (second, exponent) = self.at_least(ATOM, depth), self.at_least(SUM, min(depth, 1))
        if self.random.random() < 0.3:
            first, base = "E", self.pick(["e", r"\mathrm{e}", r"{\rm e}"])
        return f"{first}**{second}", f"{base}^{self.argument(exponent).lstrip(' ')}", POWER

    def root(self, depth):
        text, latex = self.at_least(SUM, depth)
        name, command = self.pick([("sqrt", r"\sqrt"), ("cbrt", r"\sqrt[3]")])
        return name + text, command + self.argument(latex), POWER

    def call(self, depth, table=FUNCTIONS):
        (text, latex), form = self.at_least(SUM, depth), self.pick(list(table))
        name, power = self.pick(table[form]), self.pick(["", "", "^2", "^{3}"])
        return f"{form.format(text)}**{power.strip('^{}') or 1}", name + power + self.bracketed(latex), POWER

    def special(self, depth):
        return self.call(depth, SPECIAL)

    def integral(self):
        text, latex = self.at_least(PRODUCT, 3)
        sign = self.pick([r"\int_0^1", r"\int\limits_{0}^{1}", r"\displaystyle\int^1_0"])
        differential = self.pick([" dx", r"\,dx", r"\,\mathrm{d}x", " d x", r"\text{ d}x", r"{\rm d}x"])
        return text, self.pick(["{}", "${}$", r"\[{}.\]", r"\boxed{{{}}}"]).format(f"{sign} {latex}{differential}")


@pytest.mark.parametrize("start", range(0, 1_200, 300))
def test_an_integral_is_read_or_refused(start, count=300):
    misread, refused = [], []
    for text, latex in (Typesetter(seed).integral() for seed in range(start, start + count)):
        try:
            whole = parse_whole(latex)
        except InputError as error:
            refused.append((latex, error.message))
            continue
        expected, read = (oracle.value(each, POINT, 20) for each in (text, to_text(whole.integrand)))
        if whole.integrand.symbols - POINT.keys() or (expected and not abs(read - expected) <= 1e-9 * abs(expected)):
            misread.append((latex, to_text(whole.integrand)))
    assert misread == []
    assert len(refused) <= 0.05 * count, refused
