"""Derives a Laplace transform or its inverse as a course does: by linearity, the two shifts and a short table.

The function's variable is called x here, as it is in the rules.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, factored, is_rational, varies
from symint.core.expression import (
    EULER,
    ONE,
    ZERO,
    Expression,
    Number,
    Sum,
    X,
    add,
    call,
    factors_of,
    multiply,
    number,
    split_coefficient,
    substitute,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, expand, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.presenting.result import Step
from symint.presenting.steps import Written, grouped, joined, sentence, step
from symint.reasoning.calculus.cases import UndecidedError
from symint.solving.transforms.fractions import monic_fractions
from symint.solving.transforms.originals import either_root

MAX_STEPS, MAX_POWER = 60, 12

# Each function of t, and its transform.
_GENERAL_POWER = ("t**n", "gamma(n + 1)/s**(n + 1)")
_UNIT, _EXPONENTIAL = ("1", "1/s"), ("exp(a*t)", "1/(s - a)")
_WAVES = {
    "sin": ("sin(b*t)", "b/(s**2 + b**2)"),
    "cos": ("cos(b*t)", "s/(s**2 + b**2)"),
    "sinh": ("sinh(b*t)", "b/(s**2 - b**2)"),
    "cosh": ("cosh(b*t)", "s/(s**2 - b**2)"),
}
_IDENTITIES = {"sin(u)**2": "(1 - cos(2*u))/2", "cos(u)**2": "(1 + cos(2*u))/2", "sin(u)*cos(u)": "sin(2*u)/2"}
_PRODUCTS = {
    ("sin", "sin"): "(cos(u - v) - cos(u + v))/2",
    ("sin", "cos"): "(sin(u + v) + sin(u - v))/2",
    ("cos", "cos"): "(cos(u - v) + cos(u + v))/2",
}
_ANGLE_SUMS = {"sin": "cos(v)*sin(u) + sin(v)*cos(u)", "cos": "cos(v)*cos(u) - sin(v)*sin(u)"}

_POWER = Written("L{t**n} = n!/s**(n + 1)", r"\mathcal{L}\{t^{n}\} = \frac{n!}{s^{n + 1}}")
_POLE = Written(
    "L^-1{1/(s - a)**n} = t**(n - 1)*exp(a*t)/(n - 1)!",
    r"\mathcal{L}^{-1}\left\{\frac{1}{(s - a)^{n}}\right\} = \frac{t^{n - 1} e^{a t}}{(n - 1)!}",
)
_FIRST_SHIFT = Written("L{exp(a*t)*f(t)} = F(s - a)", r"\mathcal{L}\{e^{a t} f(t)\} = F(s - a)")
_SECOND_SHIFT = Written(
    "L{f(t)*Heaviside(t - a)} = exp(-a*s)*L{f(t + a)}",
    r"\mathcal{L}\{f(t) \, \operatorname{Heaviside}(t - a)\} = e^{-a s} \mathcal{L}\{f(t + a)\}",
)
_TIMES_A_POWER = Written(
    "L{t**n*f(t)} = (-1)**n*Derivative(F(s), (s, n))", r"\mathcal{L}\{t^{n} f(t)\} = (-1)^{n} F^{(n)}(s)"
)
_FIRST_SHIFT_BACK = Written("L^-1{F(s - a)} = exp(a*t)*f(t)", r"\mathcal{L}^{-1}\{F(s - a)\} = e^{a t} f(t)")
_SECOND_SHIFT_BACK = Written(
    "L^-1{exp(-a*s)*F(s)} = f(t - a)*Heaviside(t - a)",
    r"\mathcal{L}^{-1}\{e^{-a s} F(s)\} = f(t - a) \, \operatorname{Heaviside}(t - a)",
)


class _Derivation(ABC):
    """`of` returns the transform and adds its steps. It raises `UndecidedError` if a course's methods do not reach."""

    sign: Written

    def __init__(self, new: Expression, write: Callable[[Expression], Written], taken: Collection[str]) -> None:
        self.steps: list[Step] = []
        self._new, self._write, self._taken = new, write, taken

    @abstractmethod
    def of(self, function: Expression, depth: int = 0) -> Expression: ...

    def conclude(self, function: Expression, found: Expression, answer: Expression) -> None:
        if collect(found) is not collect(answer):
            self._add("simplify", function, answer, 0)

    def _applied(self, written: Written) -> Written:
        return Written(f"{self.sign.text}{{{written.text}}}", rf"{self.sign.latex}\left\{{{written.latex}\right\}}")

    def _add(self, rule: str, function: Expression, after: Expression | Written, depth: int, *working: Written) -> None:
        if len(self.steps) >= MAX_STEPS:
            raise UndecidedError
        right = after if isinstance(after, Written) else self._write(after)
        lines = [each.as_line() for each in working]
        made = step(rule, self._applied(self._write(function)), right, "rules")
        self.steps.append(made | {"depth": depth, "working": lines})

    def _values(self, **values: Expression) -> list[Written]:
        """If the problem has a formula's letter too, an equation such as a = -a would be false."""
        pairs = ((Written(name, name), self._write(value)) for name, value in values.items())
        return [
            (_in_place_of if name.text in self._taken else _equation)(name, value)
            for name, value in pairs
            if name.text != value.text
        ]

    def _entry(self, given: str, found: str) -> Written:
        return _formula(_equation(self._applied(Written.of(formula(given))), Written.of(formula(found))))

    def _by_terms(
        self,
        rule: str,
        function: Expression,
        terms: Sequence[tuple[Expression, Expression]],
        depth: int,
        *working: Written,
    ) -> Expression:
        """Each term is a constant and what it multiplies."""
        text = latex = ""
        for constant, core in terms:
            is_negative = split_coefficient(constant)[0] < 0
            size, applied = collect(-constant) if is_negative else constant, self._applied(self._write(core))
            factor = self._write(size)
            if isinstance(size, Sum):
                factor = grouped(factor)
            sign = (" - " if is_negative else " + ") if text else "-" * is_negative
            text += sign + (applied.text if size is ONE else f"{factor.text}*{applied.text}")
            latex += sign + (applied.latex if size is ONE else rf"{factor.latex} \, {applied.latex}")
        self._add(rule, function, Written(text, latex), depth, *working)
        found = add(*(collect(constant * self.of(core, depth + 1)) for constant, core in terms))
        self._add("put together", function, found, depth)
        return found


class Forward(_Derivation):
    sign = Written("L", r"\mathcal{L}")

    def of(self, function: Expression, depth: int = 0) -> Expression:
        if function is ONE:
            self._add("table", ONE, found := ONE / self._new, depth, self._entry(*_UNIT))
            return found
        factors = factors_of(function)
        steps = [each for each in factors if each.label == "Heaviside" and each.arguments and varies(each)]
        if len(steps) == 1 and split_constant(function, X)[0] is ONE:
            return self._delayed(function, steps[0], depth)
        terms = _terms(function if isinstance(function, Sum) else expand(function, "x"))
        if len(terms) > 1 or terms[0][0] is not ONE:
            return self._by_terms("linearity", function, terms, depth)
        rest = {each: collect(multiply(*(other for other in factors if other is not each))) for each in factors}
        powers = {each: base_and_exponent(each) for each in factors}
        for factor, (base, exponent) in powers.items():
            if base is EULER:
                return self._damped(function, _line(exponent), rest[factor], depth)
        for factor, (base, exponent) in powers.items():
            if base is X and not varies(exponent):
                return self._times_a_power(function, exponent, rest[factor], depth)
        return self._wave(function, depth)

    def _from_table(self, function: Expression, entry: tuple[str, str], depth: int, **values: Expression) -> Expression:
        found = collect(formula(entry[1], s=self._new, **values))
        self._add("table", function, found, depth, self._entry(*entry), *self._values(**values))
        return found

    def _delayed(self, function: Expression, switch: Expression, depth: int) -> Expression:
        slope, constant = _line(switch.arguments[0])
        if slope is not ONE or split_coefficient(constant)[0] > 0:
            raise UndecidedError
        delay, rest = collect(-constant), multiply(*(each for each in factors_of(function) if each is not switch))
        moved = expand(substitute(rest, {"x": X + delay}))
        term = collect(call("exp", -delay * self._new)), moved
        working = _formula(_SECOND_SHIFT), *self._values(a=delay)
        return self._by_terms("second shifting theorem", function, [term], depth, *working)

    def _damped(
        self, function: Expression, line: tuple[Expression, Expression], rest: Expression, depth: int
    ) -> Expression:
        rate, constant = line
        if constant is not ZERO:
            term = call("exp", constant), collect(call("exp", rate * X) * rest)
            return self._by_terms("linearity", function, [term], depth)
        if rest is ONE:
            return self._from_table(function, _EXPONENTIAL, depth, a=rate)
        plain = self.of(rest, depth + 1)
        found = collect(substitute(plain, {self._new.label: self._new - rate}))
        working = self._values(**{"a": rate, "f(t)": rest, "F(s)": plain})
        self._add("first shifting theorem", function, found, depth, _formula(_FIRST_SHIFT), *working)
        return found

    def _times_a_power(self, function: Expression, order: Expression, rest: Expression, depth: int) -> Expression:
        is_whole = isinstance(order.label, int) and 0 < order.label <= MAX_POWER
        # A term of a sum may diverge where the sum does not, so an unknown power must be all that there is.
        converges = order.label > -1 if isinstance(order, Number) else not self.steps
        if rest is ONE and converges and not is_whole:
            return self._from_table(function, _GENERAL_POWER, depth, n=order)
        if not is_whole:
            raise UndecidedError
        if rest is ONE:
            found = collect(math.factorial(order.label) / self._new ** (order.label + 1))
            self._add("table", function, found, depth, _formula(_POWER), *self._values(n=order))
            return found
        found = plain = self.of(rest, depth + 1)
        for _ in range(order.label):
            found = together(-derivative(found, self._new.label))
        working = self._values(**{"n": order, "f(t)": rest, "F(s)": plain})
        self._add("derivative of a transform", function, found, depth, _formula(_TIMES_A_POWER), *working)
        return found

    def _wave(self, function: Expression, depth: int) -> Expression:
        wave = base_and_exponent(factors_of(function)[0])[0]
        if wave.label not in _WAVES or not wave.arguments:
            raise UndecidedError
        frequency, phase = _line(angle := wave.arguments[0])
        if wave is function and phase is ZERO:
            return self._from_table(function, _WAVES[wave.label], depth, b=frequency)
        forms = {collect(formula(left, u=angle)): formula(right, u=angle) for left, right in _IDENTITIES.items()}
        if wave.label in _ANGLE_SUMS:
            forms[wave] = formula(_ANGLE_SUMS[wave.label], u=frequency * X, v=phase)
        if len(factors := factors_of(function)) == 2 and set(factors) <= set(calls(function, "sin", "cos")):
            first, second = sorted(factors, key=lambda each: each.label, reverse=True)
            product = _PRODUCTS[first.label, second.label]
            forms.setdefault(function, formula(product, u=first.arguments[0], v=second.arguments[0]))
        if function not in forms:
            raise UndecidedError
        identity = _equation(self._write(function), self._write(form := collect(forms[function])))
        return self._by_terms("trigonometric identity", function, _terms(expand(form)), depth, identity)


class Inverse(_Derivation):
    sign = Written("L^-1", r"\mathcal{L}^{-1}")

    def of(self, function: Expression, depth: int = 0) -> Expression:
        if not is_rational(function):
            return self._delayed(function, depth)
        whole, fractions = monic_fractions(*factored(function))
        if (
            whole
            or not fractions
            or any(len(below) > 2 or (len(below) == 2 and count > 1) for below, count, _ in fractions)
        ):
            raise UndecidedError
        terms = [_fraction(*each) for each in fractions]
        if len(terms) > 1:
            sum_ = _equation(self._write(function), self._write(add(*(collect(a * b) for a, b in terms))))
            return self._by_terms("partial fractions", function, terms, depth, sum_)
        below, count, above = fractions[0]
        if len(below) == 2:
            return self._over_a_quadratic(function, below, above, depth)
        if terms[0][0] is not ONE:
            return self._by_terms("linearity", function, terms, depth)
        values = {"a": collect(-below[0]), "n": number(count)}
        found = collect(self._new ** (count - 1) * call("exp", values["a"] * self._new) / math.factorial(count - 1))
        self._add("table", function, found, depth, _formula(_POLE), *self._values(**values))
        return found

    def _over_a_quadratic(
        self, function: Expression, below: Sequence[Expression], above: Sequence[Expression], depth: int
    ) -> Expression:
        centre = collect(-below[1] / 2)
        square = expand(below[0] - centre**2)
        if centre is not ZERO:
            level = expand(above[0] + above[1] * centre)
            moved = collect((above[1] * X + level) / (X**2 + square))
            sides = collect(X**2 + below[1] * X + below[0]), collect((X - centre) ** 2 + square)
            plain = self.of(moved, depth + 1)
            found = collect(call("exp", centre * self._new) * plain)
            working = _equation(*map(self._write, sides)), _formula(_FIRST_SHIFT_BACK)
            values = self._values(**{"a": centre, "F(s)": moved, "f(t)": plain})
            self._add("complete the square, and shift", function, found, depth, *working, *values)
            return found
        is_hyperbolic = split_coefficient(square)[0] < 0
        frequency = either_root(collect(-square) if is_hyperbolic else square)
        names, weights = ("cosh", "sinh") if is_hyperbolic else ("cos", "sin"), (above[1], above[0] / frequency)
        waves = {name: weight for name, weight in zip(names, map(collect, weights), strict=True) if weight is not ZERO}
        if list(waves.values()) != [ONE]:
            terms = [(weight, collect(formula(_WAVES[name][1], s=X, b=frequency))) for name, weight in waves.items()]
            return self._by_terms("linearity", function, terms, depth)
        original, image = _WAVES[next(iter(waves))]
        found = collect(formula(original, t=self._new, b=frequency))
        self._add("table", function, found, depth, self._entry(image, original), *self._values(b=frequency))
        return found

    def _delayed(self, function: Expression, depth: int) -> Expression:
        factors = [each for each in factors_of(function) if base_and_exponent(each)[0] is not EULER]
        terms = _terms(function if is_rational(rest := multiply(*factors)) else expand(function, "x", powers=False))
        if len(terms) > 1 or terms[0][0] is not ONE:
            return self._by_terms("linearity", function, terms, depth)
        exponents = [exponent for base, exponent in map(base_and_exponent, factors_of(function)) if base is EULER]
        rate, constant = _line(add(*exponents))
        if constant is not ZERO or split_coefficient(rate)[0] > 0 or not is_rational(rest):
            raise UndecidedError
        plain, later = self.of(rest, depth + 1), collect(self._new + rate)
        found = collect(substitute(plain, {self._new.label: later}) * call("Heaviside", later))
        working = self._values(**{"a": collect(-rate), "F(s)": rest, "f(t)": plain})
        self._add("second shifting theorem", function, found, depth, _formula(_SECOND_SHIFT_BACK), *working)
        return found


def _equation(left: Written, right: Written) -> Written:
    return joined("=", [left, right])


def _in_place_of(name: Written, value: Written) -> Written:
    return sentence(value, " in place of the formula's ", name)


def _formula(equation: Written) -> Written:
    return Written(f"formula: {equation.text}", rf"\text{{formula: }} {equation.latex}")


def _line(expression: Expression) -> tuple[Expression, Expression]:
    """Returns the slope and the constant term."""
    if not (found := coefficients(expression, 1)):
        raise UndecidedError
    return found[0], found[1]


def _terms(function: Expression) -> list[tuple[Expression, Expression]]:
    return [split_constant(each, X) for each in terms_of(function)]


def _fraction(below: Sequence[Expression], count: int, above: Sequence[Expression]) -> tuple[Expression, Expression]:
    """Returns a partial fraction as a constant and what it multiplies."""
    top, bottom = (add(*(each * X**degree for degree, each in enumerate(side))) for side in (above, [*below, ONE]))
    return split_constant(collect(collect(top) / collect(bottom) ** count), X)
