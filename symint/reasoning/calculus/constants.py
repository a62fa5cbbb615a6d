"""Simplifies values within a case: signs are known there, so roots, logarithms and steps can be taken apart."""

import math
from contextlib import suppress
from fractions import Fraction

from symint.core.algebra.quotients import as_fraction, express, rationalised, together
from symint.core.expression import (
    EULER,
    HALF,
    IMAGINARY_UNIT,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    number,
    split_exponent,
)
from symint.core.expression.arcs import is_arc, without_arcs
from symint.core.expression.collecting import (
    base_and_exponent,
    collect,
    distribute,
    expand,
    looks_negative,
    recollect,
    replaced,
)
from symint.core.expression.formulas import formula
from symint.core.expression.functions import PIECEWISE_NAMES, QUOTIENTS
from symint.core.expression.primitives import definition_of, gamma_argument, to_primitives
from symint.core.expression.values import primes
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.special_values import special_value

SMALL = 60  # nodes
MAX_POWER = 24  # of a complex number that is multiplied out
_PARTS_OF_A_TURN = 240  # the angles that an inverse function's value is compared with
_INVERSES = {"atan": "tan", "asin": "sin", "acos": "cos"}
# The signs of u - v for which each comparison holds.
TRUE_SIGNS = {"Lt": [-1], "Le": [-1, 0], "Gt": [1], "Ge": [0, 1], "Eq": [0], "Ne": [-1, 1]}
_BY_DEFINITION = ("acot", "asec", "acsc", "acoth", "asech", "acsch", "factorial", "binomial", "beta", "lowergamma")


def simplify(expression: Expression, case: Case) -> Expression:
    """Collects, and simplifies the parts that lack x."""
    return refine(fold(expression, _Simplifier(case).visit), Assumptions.of(case.assumptions.memberships))


class _Simplifier:
    def __init__(self, case: Case) -> None:
        self._case = case

    def visit(self, node: Expression, arguments: list[Expression]) -> Expression:
        if not arguments:
            return node
        node = collect(recollect(node, arguments))
        if "x" in node.symbols:
            return node
        with suppress(UndecidedError):
            with self._case.attempt() as findings:
                simpler = self._simpler(node)
            if simpler is not None and (simpler := collect(simpler)) is not node:
                self._case.adopt(findings)
                return fold(simpler, self.visit, {part: part for part in arguments if part is not node})
        return node

    def _simpler(self, node: Expression) -> Expression | None:
        match node:
            case Sum():
                return ZERO if node.size < SMALL and self._case.is_zero(node) else None
            case Power(base, exponent) if not isinstance(exponent.label, int):
                return self._root(base, exponent)
            case Call():
                return self._call(node)
        return None

    def _call(self, node: Call) -> Expression | None:
        name, argument, case = node.label, node.argument, self._case
        if name == "log":
            return self._logarithm(argument)
        if name in ("Abs", "sign"):
            if case.shows_real(argument):
                return case.sign(argument) * (argument if name == "Abs" else ONE)
            modulus = add(*(part**2 for part in real_and_imaginary(argument, case))) ** HALF
            return modulus if name == "Abs" else argument / modulus
        if name == "floor" and not (argument.symbols and case.assumptions.is_integer(argument)):
            return None if argument.symbols else number(case.floor(argument))
        if name == "exp" and IMAGINARY_UNIT in nodes(argument):
            real, angle = real_and_imaginary(argument, case)
            return None if distribute(angle / PI).symbols or PI not in nodes(angle) else _polar(real, angle)
        if name in _INVERSES and isinstance(argument, Call) and argument.label == _INVERSES[name]:
            return self._unwrapped(name, argument.argument)
        if name in _INVERSES:
            return None if argument.symbols else self._angle(name, argument)
        if (
            name in QUOTIENTS
            and (algebraic := without_arcs(node)) is not node
            and not any(map(is_arc, nodes(algebraic)))
        ):
            return algebraic
        if name in QUOTIENTS and not argument.symbols:
            return _in_radicals(name, argument)
        if name in ("besselj", "besseli") and case.assumptions.is_integer(argument):
            if looks_negative(argument):
                return (MINUS_ONE if name == "besselj" else ONE) ** argument * call(name, -argument, node.arguments[1])
            if looks_negative(node.arguments[1]):
                return MINUS_ONE**argument * call(name, argument, -node.arguments[1])
        if name in TRUE_SIGNS:  # their definitions hold sign(u)**2, which `collect` would take to be 1
            return number(int(case.compare(argument, node.arguments[1]) in TRUE_SIGNS[name]))
        if name in PIECEWISE_NAMES or name in _BY_DEFINITION:
            return None if name == "Piecewise" else definition_of(node)
        return special_value(node)

    def _unwrapped(self, name: str, angle: Expression) -> Expression | None:
        """Returns atan(tan(angle)), or the like, for a real angle on the inverse function's principal branch."""
        low, high = (ZERO, PI) if name == "acos" else (-PI / 2, PI / 2)
        if not self._case.approximately(low) <= self._case.approximately(angle) <= self._case.approximately(high):
            return None
        return angle if self._case.compare(angle, low) >= 0 >= self._case.compare(angle, high) else None

    def _positive_parts(self, constant: Expression) -> tuple[list[tuple[Expression, Expression]], int]:
        """Returns a real constant's modulus as powers of positive bases, and its sign."""
        if isinstance(constant, Sum) and constant.size < SMALL:
            factored = together(constant)
            constant = factored if constant.symbols or factored.size <= constant.size + 2 else constant
        parts = [base_and_exponent(factor) for factor in factors_of(constant)]
        if not all(self._case.shows_real(base) and self._case.shows_real(count) for base, count in parts):
            parts = [(constant, ONE)]
        positive, side = list[tuple[Expression, Expression]](), 1
        for base, count in parts:
            if isinstance(count.label, int) and count.label % 2 == 0 and not self._case.assumptions.sign(base).value:
                positive.append((base**2, count / 2))  # the case need not know its sign
            elif self._case.sign(base) < 0:
                if not isinstance(count.label, int):
                    raise UndecidedError
                positive.append((distribute(-base), count))
                side *= (-1) ** (count.label % 2)
            else:
                positive.append((base, count))
        return positive, side

    def _root(self, base: Expression, exponent: Expression) -> Expression | None:
        if base is MINUS_ONE:
            return _polar(ZERO, PI * exponent) if isinstance(exponent, Number) else None
        if base is ZERO:
            return ZERO if self._case.sign(exponent) > 0 else None
        if not base.arguments and not isinstance(base, Number) and self._case.approximately(base) > 0:
            return None  # it stays as it is, so its sign does not matter
        if not self._case.shows_real(base):
            return None
        if (inner := split_exponent(base))[1] == 2 and isinstance(exponent, Number):
            return (self._case.sign(inner[0]) * inner[0]) ** (2 * exponent)
        parts, side = self._positive_parts(base)
        if side > 0 and len(parts) == 1 and parts[0][1] is ONE:
            return _denested(base, self._case) ** (2 * exponent) if _is_nested_root(base, exponent) else None
        return number(side) ** exponent * multiply(*(part ** (count * exponent) for part, count in parts))

    def _logarithm(self, argument: Expression) -> Expression | None:
        if not self._case.shows_real(argument):
            real, imaginary = real_and_imaginary(argument, self._case)
            return call("log", expand(real**2 + imaginary**2)) / 2 + IMAGINARY_UNIT * angle_of(
                real, imaginary, self._case
            )
        if argument is ZERO:
            return None
        parts, side = self._positive_parts(argument)
        terms = [ZERO if side > 0 else IMAGINARY_UNIT * PI]
        for base, count in parts:
            if isinstance(base, Number):
                terms += [count * times * call("log", prime) for prime, times in primes(base.label)]
            else:
                terms.append(count if base is EULER else count * call("log", base))
        return add(*terms)

    def _angle(self, name: str, argument: Expression) -> Expression | None:
        """A rational multiple of pi, if the inverse function's value is one."""
        share = self._case.approximately(call(name, argument) / PI) * _PARTS_OF_A_TURN
        if abs(share - round(share)) > Fraction(1, 2**90):
            return None
        angle = PI * Fraction(round(share), _PARTS_OF_A_TURN)
        return angle if self._case.is_zero(simplify(call(_INVERSES[name], angle), self._case) - argument) else None


def _polar(real: Expression, angle: Expression) -> Expression:
    return formula("exp(r)*(cos(t) + I*sin(t))", r=real, t=angle)


# The sine, by the angle over pi, where `collect` does not know it.
_SINES = {
    Fraction(1, 12): "(sqrt(6) - sqrt(2))/4",
    Fraction(5, 12): "(sqrt(6) + sqrt(2))/4",
    Fraction(1, 10): "(sqrt(5) - 1)/4",
    Fraction(3, 10): "(sqrt(5) + 1)/4",
}
_TANGENTS = {
    Fraction(1, 12): "2 - sqrt(3)",
    Fraction(5, 12): "2 + sqrt(3)",
    Fraction(1, 8): "sqrt(2) - 1",
    Fraction(3, 8): "sqrt(2) + 1",
}


def _in_radicals(name: str, angle: Expression) -> Expression | None:
    """Returns a circular function in radicals. `collect` has put the angle in the first quadrant."""
    if not isinstance(share := collect(angle / PI), Number):
        return None
    table = _TANGENTS if name in ("tan", "cot") else _SINES
    text = table.get(Fraction(share.label) if name in ("sin", "csc", "tan") else Fraction(1, 2) - share.label)
    return None if text is None else formula(text) ** (-1 if name in ("sec", "csc") else 1)


def _is_nested_root(base: Expression, exponent: Expression) -> bool:
    return isinstance(base, Sum) and not base.symbols and getattr(exponent.label, "denominator", 0) == 2


def _denested(base: Expression, case: Case) -> Expression:
    """The square root of a + b*sqrt(c), which is a sum of two roots if a**2 - b**2*c is a square."""
    *surds, a = base.arguments
    if (
        len(surds) == 1
        and isinstance(a, Number)
        and a.label > 0
        and isinstance(norm := expand(a**2 - surds[0] ** 2), Number)
    ):
        above, below = (math.isqrt(abs(part)) for part in norm.label.as_integer_ratio())
        if (root := Fraction(above, below)) ** 2 == norm.label:
            return ((a + root) / 2) ** HALF + case.sign(surds[0]) * ((a - root) / 2) ** HALF
    raise UndecidedError


def angle_of(real: Expression, imaginary: Expression, case: Case) -> Expression:
    """The principal argument of a complex number."""
    if (polar := _polar_angle(real, imaginary, case)) is not None:
        return polar
    if not (side := case.sign(real)):
        return case.sign(imaginary) * PI / 2
    slope = call("atan", without_roots_below(imaginary / real))
    return slope if side > 0 else slope + (case.sign(imaginary) or 1) * PI


def _polar_angle(real: Expression, imaginary: Expression, case: Case) -> Expression | None:
    """Returns the principal argument of r*cos(t) + I*r*sin(t), or of its conjugate, and None for any other number."""
    for cosine in (each for each in factors_of(real) if isinstance(each, Call) and each.label == "cos"):
        radius, angle = collect(real / cosine), cosine.argument
        side = collect(imaginary / (radius * call("sin", angle)))
        if side in (ONE, MINUS_ONE) and angle.symbols and "x" not in angle.symbols and (sign := case.sign(radius)):
            turned = distribute(side * angle + (ZERO if sign > 0 else PI))
            turns = math.ceil(case.approximately(turned / (2 * PI)) - Fraction(1, 2))
            principal = distribute(turned - 2 * turns * PI)
            if case.compare(principal, -PI) > 0 >= case.compare(principal, PI):
                return principal
    return None


def without_roots_below(expression: Expression) -> Expression:
    field, ratio = as_fraction(collect(expression))
    return express(field, rationalised(field, ratio))


def real_and_imaginary(expression: Expression, case: Case) -> tuple[Expression, Expression]:
    """Returns the real and the imaginary part throughout the case, or raises `UndecidedError`."""

    def split(node: Expression) -> tuple[Expression, Expression]:
        if node is IMAGINARY_UNIT:
            return ZERO, ONE
        if IMAGINARY_UNIT not in nodes(node) and case.shows_real(node):
            return node, ZERO
        if isinstance(node, Sum):
            real, imaginary = zip(*map(split, node.arguments), strict=True)
            return distribute(add(*real)), distribute(add(*imaginary))
        if isinstance(node, Product):
            (a, b), (c, d) = split(node.arguments[0]), split(multiply(*node.arguments[1:]))
            return distribute(a * c - b * d), distribute(a * d + b * c)
        if isinstance(node, Power):
            return split_power(node.base, node.exponent)
        if isinstance(node, Call) and len(node.arguments) == 1:
            a, b = split(node.argument)
            if node.label in _COMPLEX_FORMS:
                first, second = (collect(formula(text, a=a, b=b)) for text in _COMPLEX_FORMS[node.label])
                return first, second
            if node.label == "log" and ("x" not in node.symbols or b is ZERO):
                return collect(call("log", expand(a**2 + b**2)) / 2), collect(angle_of(a, b, case))
            if text := _LOGARITHMIC_FORMS.get(node.label):
                return split(formula(text, u=node.argument))
            if definition := definition_of(node):
                return split(definition)
        raise UndecidedError

    def split_power(base: Expression, exponent: Expression) -> tuple[Expression, Expression]:
        if not isinstance(count := exponent.label, int) or abs(count) > MAX_POWER:
            return split(call("exp", exponent * call("log", base)))
        a, b = split(base)
        if count < 0:
            norm = expand(a**2 + b**2) ** count
            a, b = split(expand((a - IMAGINARY_UNIT * b) ** -count))
            return collect(a * norm), collect(b * norm)
        return split(expand((a + IMAGINARY_UNIT * b) ** count))

    return split(collect(expression))


# The real and the imaginary part at a + I*b.
_COMPLEX_FORMS = {
    "exp": ("exp(a)*cos(b)", "exp(a)*sin(b)"),
    "sin": ("sin(a)*cosh(b)", "cos(a)*sinh(b)"),
    "cos": ("cos(a)*cosh(b)", "-sin(a)*sinh(b)"),
    "conjugate": ("a", "-b"),
    "Abs": ("sqrt(a**2 + b**2)", "0"),
}
_LOGARITHMIC_FORMS = {
    "atan": "I*(log(1 - I*u) - log(1 + I*u))/2",
    "atanh": "(log(1 + u) - log(1 - u))/2",
    "asinh": "log(u + sqrt(u**2 + 1))",
}


def is_real(constant: Expression, case: Case) -> bool:
    """Whether it is real throughout the case, or else nowhere in it. Raises `UndecidedError` if neither is shown."""
    if case.shows_real(constant):
        return True
    if case.is_concrete(constant) and not case.ball(constant).imag.contains(0):
        return False
    if case.is_zero(imaginary := simplify(real_and_imaginary(constant, case)[1], case)):
        return True
    case.exclude(imaginary)
    return False


def avoids_cut(cut: Expression, side: int, case: Case) -> bool:
    """Whether a constant is shown to keep off zero, and off the half of the real axis opposite to `side`."""
    if not (ball := case.ball(cut := gamma_argument(cut) or cut)).is_finite():
        return False
    is_beside, is_off_axis = side * ball.real > 0, not ball.imag.contains(0)
    if not (is_beside or is_off_axis) or case.is_concrete(cut):
        return is_beside or is_off_axis
    with suppress(UndecidedError):
        real, imaginary = (cut, ZERO) if case.shows_real(cut) else real_and_imaginary(cut, case)
        is_plain = imaginary is not ZERO and case.assumptions.bounds.keeps_one_sign(to_primitives(imaginary))
        return is_plain or bool(case.sign(real if is_beside else imaginary))
    return False


def in_real_form(value: Expression, case: Case) -> Expression:
    """A real value without `I`, if its parts can be separated. Else as it is."""
    looks_real = [case.ball(node).imag.contains(0) for node in nodes(value) if not case.assumptions.signs.is_real(node)]
    if not all(looks_real) and looks_real[-1]:
        with suppress(*FAILS):
            with case.attempt() as findings:
                real, imaginary = real_and_imaginary(value, case)
                real = simplify(real, case) if case.is_zero(simplify(imaginary, case)) else value
            if real is not value:
                case.adopt(findings)
            return real
    return value


def in_real_waves(expression: Expression, case: Case) -> Expression:
    """Returns the expression with each exponential of a complex function of x in polar form."""
    waves = (each for each in nodes(expression) if each.label == "exp" and "x" in each.symbols)
    polar = {
        wave: collect(_polar(*real_and_imaginary(wave.arguments[0], case)))
        for wave in waves
        if IMAGINARY_UNIT in nodes(wave)
    }
    return replaced(expression, polar)
