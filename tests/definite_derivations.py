"""Checks each line of a definite integral's derivation with SymPy and mpmath, and with none of symint's code."""

import re
from fractions import Fraction
from itertools import pairwise, permutations
from typing import NamedTuple

import mpmath
import sympy

import symint
from tests import lessons, referee
from tests.derivations import step_holds
from tests.settings import meets, parameters_in

EXACT, QUADRATURE, SINGULAR = 1e-35, 1e-20, 1e-8  # the tolerances, by what a line needs for its digits
_VALUES = [Fraction(each) for each in ("7/4", "3/4", "3", "2", "-5/4", "-1/4")]


def read(text, setting):
    expression = sympy.parse_expr(text, {name: sympy.Symbol(name) for name in "CNOQS"})
    return expression.subs({each: setting[each.name] for each in expression.free_symbols if each.name in setting})


class Figures(NamedTuple):
    every_line_is_true: bool
    by_the_methods_of_a_course: bool
    no_longer_than_the_default: bool


def figures_of(row):
    """Derives a row of definite.csv, and judges the derivation."""
    problem = row["integrand"], (row["variable"], row["lower"], row["upper"])
    options = {"assume": referee.assumptions_of(row), "timeout": 60}
    result, default = (symint.integrate(*problem, steps=steps, **options) for steps in (True, False))
    if result.status not in ("solved", "diverges"):
        return Figures(False, False, default.status == result.status)
    names = parameters_in(" ".join([result.integrand, row["lower"], row["upper"]]).replace("oo", ""), row["variable"])
    values = (dict(zip(names, each, strict=False)) for each in permutations(_VALUES, len(names)))
    setting = next(
        each for each in values if all(meets(each, test) for test in (*options["assume"], *result.conditions))
    )
    is_true = not faults(result, setting) and referee.verdict(row, result) == "right"
    return Figures(is_true, is_in_class(result), len(result.value or "") <= len(default.value or ""))


def is_in_class(result):
    """Whether a derivation uses the methods of a course alone."""
    return all("depth" in step and step["rule"] != "special function" for step in result.steps)


def faults(result, setting=None, convention="principal"):
    """Returns the steps that are false at a setting of the parameters, or that start from no earlier line."""
    setting = {name: sympy.Rational(value) for name, value in (setting or {}).items()}
    inner = {places[0]: [result.steps[each] for each in places] for places in _lessons_in(result.steps)}
    own = [step for step in result.steps if not any(step is each for lesson in inner.values() for each in lesson)]
    judge, wrong, skipped_depth = _Judge(result, own, setting, convention), [], None
    for index, step in enumerate(result.steps):
        depth, case = step.get("depth", 0), step["rule"].removeprefix("the case ")
        if case != step["rule"] and (skipped_depth is None or depth <= skipped_depth):
            skipped_depth = None if meets(judge.fractions, case.replace(" = ", " == ")) else depth
        elif skipped_depth is not None and depth < skipped_depth:
            skipped_depth = None
        if skipped_depth is None and index in inner:
            wrong += judge.faults_of_a_lesson(inner[index])
        elif skipped_depth is None and step in own and not (judge.holds(step) and _follows(step, result.steps[:index])):
            wrong.append(step)
    last = result.steps[-1]
    return wrong + [last] * (last["after"] != (result.value or "diverges"))


def _lessons_in(steps):
    """Returns the derivations of antiderivatives among the steps, each as a list of places."""
    found, depth, line = [], None, ""
    for index, step in enumerate(steps):
        goes_on = step.get("depth") == depth and re.search("[a-z]", step["before"]) and step["before"] in line
        if depth is not None and (step.get("depth", 0) > depth or goes_on):
            found[-1].append(index)
        elif step["before"].startswith("Integral(") and not re.search(r", \(\w+, ", step["before"]):
            found.append([index])
            depth = step.get("depth", 0)
        else:
            depth = None
        line = step["after"] if step.get("depth", 0) == depth else line
    return found


def _follows(step, earlier):
    """Whether a step starts from an earlier line or from a part of one. An integral may also start a chain."""
    return step["before"].startswith("Integral(") or any(step["before"] in each["after"] for each in earlier)


class _Judge:
    def __init__(self, result, steps, setting, convention):
        self._has_real_roots = convention == "textbook"
        self._setting, self._diverges = setting, result.status == "diverges"
        self.fractions = {name: Fraction(str(value)) for name, value in setting.items()}
        lines = [read(step["after"], setting) for step in steps]
        ends = {end for line in lines for each in line.atoms(sympy.Integral) for end in each.limits[0][1:]}
        self._breaks = {each for each in ends if each.is_number and each.is_finite}  # They only help the quadrature.
        self._tolerance, self._integrals = EXACT, {}

    def _read(self, text):
        line = read(text, self._setting)
        if not self._has_real_roots:
            return line
        return line.replace(sympy.Pow, _real_power)

    def faults_of_a_lesson(self, steps):
        if any("depth" not in step for step in steps):
            return [step for step in steps if not step_holds(step, self.fractions)]
        outermost = [step | {"depth": step["depth"] - steps[0]["depth"]} for step in steps]
        return [steps[index] for index, _ in lessons.faults(outermost, self.fractions)]

    def holds(self, step):
        if not all(self._working_holds(line["text"]) for line in step.get("working", ())):
            return False
        if step["after"] in (step["before"], "diverges"):
            return True
        before, after = self._read(step["before"]), self._read(step["after"])
        if step["rule"].startswith("principal value"):
            return _is_symmetric(before, after)
        if self._diverges and step["rule"].startswith(("split", "exchange", "write")):
            return _is_a_split(before, after)
        return self._are_equal(before, after, is_step=True)

    def _working_holds(self, text):
        """Checks the lines that are a definite integral's own: new limits, limits of terms, and inequalities."""
        if found := re.fullmatch(r"(.*) ([<>]=|=) (.*?)(?: [<>] 0)? for (?:(.*) < )?(\w+) ([<>]) (.*)", text):
            left, operator, right, low, name, side, end = found.groups()
            end = read(end, self._setting)
            ends = (end, sympy.oo) if side == ">" else (read(low or "-oo", self._setting), end)
            gaps = (self._read(f"{left} - ({right})").subs(name, x).evalf(40, chop=True) for x in _inside(*ends))
            return all({"=": gap == 0, ">=": gap >= 0, "<=": gap <= 0}[operator] for gap in gaps)
        if text.startswith("Limit(") or (" gives " in text and "->" not in text):
            sides = re.sub(r".* gives \w+ = |, (by|which) .*", "", text).split(" = ")
            return all(self._are_equal(*pair) for pair in pairwise(read(each, self._setting) for each in sides))
        return True

    def _are_equal(self, first, second, is_step=False):
        self._tolerance = EXACT
        limits = [list(each.atoms(sympy.Limit)) for each in (first, second)]
        if len(limits[0]) == len(limits[1]) == 1 and is_step:
            # Lines under one limit must be equal on the way to it, which says more than their limits do.
            pairs = list(zip((first, second), (each[0] for each in limits), strict=True))
            first, second = (line.subs(limit, _on_the_way(limit)) for line, limit in pairs)
        elif not limits[0] and limits[1] and second.has(sympy.Integral):
            return first == second.replace(sympy.Limit, lambda body, name, place, _: body.subs(name, place))
        values = [self._number(each) for each in (first, second)]
        if not all(each.is_finite for each in values):
            return values[0] == values[1] and values[0] in (sympy.oo, -sympy.oo)
        return abs(values[0] - values[1]) <= self._tolerance * (1 + abs(values[0]))

    def _number(self, line):
        line = line.replace(sympy.Subs, lambda body, names, places: body.subs(names[0], places[0]))
        line = line.replace(sympy.Limit, lambda body, name, place, side: sympy.limit(body, name, place, side))
        return line.xreplace({each: self._quadrature(each) for each in line.atoms(sympy.Integral)}).evalf(45)

    def _quadrature(self, integral):
        if len(integral.limits) > 1:
            return integral.doit()
        ((name, low, high),) = integral.limits
        if integral not in self._integrals:
            ends = sorted([low, high])
            places = [ends[0], *sorted(each for each in self._breaks if ends[0] < each < ends[1]), ends[1]]
            is_singular = not all(each.is_finite and integral.function.subs(name, each).is_finite for each in places)
            function = sympy.lambdify(name, integral.function, "mpmath")
            with mpmath.workdps(30):
                value = mpmath.quad(lambda x: _finite(function, x), [_as_mpf(each) for each in places])
                value = sympy.sympify(value) * (1 if ends[0] == low else -1)
            self._integrals[integral] = value, SINGULAR if is_singular else QUADRATURE
        value, tolerance = self._integrals[integral]
        self._tolerance = max(self._tolerance, tolerance)
        return value


def _real_power(base, exponent):
    if not (exponent.is_Rational and exponent.q % 2 and exponent.q > 1):
        return base**exponent
    return sympy.sign(base) ** (exponent.p % 2) * abs(base) ** exponent


def _as_mpf(place):
    return mpmath.mpf(place.evalf(40) if place.is_finite else float(place))


def _finite(function, x):
    """A node of the quadrature may be rounded onto a singular end."""
    try:
        return value if mpmath.isfinite(value := function(x)) else 0
    except ZeroDivisionError:
        return 0


def _inside(low, high):
    low = (high if high.is_finite else 0) - 50 if low.is_infinite else low
    high = low + 100 if high.is_infinite else high
    return [low + (high - low) * sympy.Rational(count, 101) for count in (1, 17, 52, 100)]


def _on_the_way(limit):
    body, name, place, side = limit.args
    return body.subs(name, 23 * sympy.sign(place) if place.is_infinite else place + sympy.Rational(f"{side}1/97"))


def _signed_integrals(line):
    terms = sympy.Add.make_args(sympy.expand_mul(line, deep=False))
    parts = (term.as_independent(sympy.Integral) for term in terms)
    found = [(factor * integral.function, *integral.limits[0]) for factor, integral in parts]
    return sorted(((f, x, a, b) if a < b else (-f, x, b, a) for f, x, a, b in found), key=lambda each: each[2])


def _is_a_split(before, after):
    """Whether the pieces fill the interval, and have the same integrand. It serves where there is no value."""
    ((function, name, low, high),), pieces = _signed_integrals(before), _signed_integrals(after)
    is_filled = [low, *(each[3] for each in pieces)] == [*(each[2] for each in pieces), high]
    gaps = ((function - own).subs(name, x) for own, _, *ends in pieces for x in _inside(*ends))
    return is_filled and all(gap.evalf(40, chop=True) == 0 for gap in gaps)


def _is_symmetric(before, after):
    """Whether the pieces leave out stretches that have the poles for their middles, and fill the rest."""
    body, name, place, _ = after.args
    pieces = _signed_integrals(_on_the_way(after))
    filled = body.replace(
        sympy.Integral,
        lambda f, ends: sympy.Integral(f, (ends[0], *(sympy.limit(each, name, place) for each in ends[1:]))),
    )
    closed = _signed_integrals(filled)
    middles = [(left[3] + right[2]) / 2 for left, right in pairwise(pieces)]
    is_balanced = before.limits[0][1:] != (-sympy.oo, sympy.oo) or pieces[0][2] == -pieces[-1][3]
    return _is_a_split(before, filled) and middles == [each[3] for each in closed[:-1]] and is_balanced
