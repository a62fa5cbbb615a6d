"""The leading term of a function on one side of a point, for an answer whose roots change their signs there.

Unlike a full expansion, it asks only for the signs that decide a branch, and leaves all other constants as they are.
What it finds is not trusted: the verifier checks each form that is built from it.
"""

from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, varies
from symint.core.expression import (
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
    X,
    add,
    call,
    factors_of,
    multiply,
    number,
    split_coefficient,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, expand, looks_negative, recollect, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import UndefinedError
from symint.core.expression.signs import Sign
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.solving.rules.moves import filled

LOGARITHM = symbol("logarithm'")  # of the distance from the point
LEGENDRE = {"elliptic_f": "elliptic_k", "legendre_e": "elliptic_e", "elliptic_pi": None}  # with the complete ones
MAX_DERIVATIVES = 2
_UNKNOWN = symbol("unknown'")  # the coefficient of a function that is only known to tend to zero
_SLOWLY = Fraction(1, 1_000)  # the order that such a function is given
_QUOTIENTS = {"tan": "sin(u)/cos(u)", "cot": "cos(u)/sin(u)", "sec": "1/cos(u)", "csc": "1/sin(u)"}
_IN_LOGARITHMS = {"atanh": "(log(1 + u) - log(1 - u))/2", "acoth": "(log(1 + 1/u) - log(1 - 1/u))/2"}  # at 1 and -1
_DILOGARITHMS: dict[Expression, str] = {ONE: "pi**2/6", MINUS_ONE: "-pi**2/12"}
_LIKE_THEIR_ARGUMENT = ("sin", "asin", "atan", "sinh", "asinh", "tanh", "atanh", "LambertW")  # at zero


class UnknownSignError(Exception):
    """The leading term depends on the sign of a constant."""

    def __init__(self, constant: Expression) -> None:
        self.constant = constant


class Leading(NamedTuple):
    """The coefficient times a power of the distance. The coefficient may be a polynomial in `LOGARITHM`."""

    coefficient: Expression
    order: Fraction = Fraction(0)

    @property
    def limit(self) -> Expression:
        if self.order < 0 or (not self.order and _UNKNOWN.label in self.coefficient.symbols):
            raise UndefinedError
        return ZERO if self.order else self.coefficient


class Side:
    """The right (1) or the left (-1) of a place. Its methods raise `UndefinedError` where they find no term.

    If it `splits_every_root`, it asks for the sign of each radicand, so that a coefficient holds I unless it is real.
    """

    def __init__(self, place: Expression, side: int, known: Assumptions, *, splits_every_root: bool = False) -> None:
        self._place, self._side, self._known, self._splits_every_root = place, side, known, splits_every_root
        self._found: dict[Expression, Leading] = {}
        self._derivatives = 0

    def limit(self, function: Expression) -> Expression:
        """The result may hold `LOGARITHM`, in terms that cancel if the limit is finite."""
        return refine(collect(add(*(self.leading(term).limit for term in terms_of(function)))), self._known)

    def leading(self, node: Expression) -> Leading:
        if not varies(node):
            return Leading(node)
        if node not in self._found:
            found = self._of_node(node)
            self._found[node] = self._by_its_slope(node, found.order) if found.coefficient is ZERO else found
        return self._found[node]

    def _of_node(self, node: Expression) -> Leading:
        if node is X:
            return Leading(self._place)
        if node.label in _QUOTIENTS:
            return self.leading(filled(_QUOTIENTS[node.label], u=node.arguments[0]))
        parts = list(map(self.leading, node.arguments))
        if isinstance(node, Product):
            orders = (each.order for each in parts)
            return Leading(collect(multiply(*(each.coefficient for each in parts))), sum(orders, Fraction(0)))
        if isinstance(node, Sum):
            order = min(each.order for each in parts)
            total = collect(add(*(each.coefficient for each in parts if each.order == order)))
            return Leading(ZERO if together(refine(total, self._known)) is ZERO else self._gathered(total), order)
        if isinstance(node, Power) and isinstance(node.exponent, Number):
            return self._power(parts[0], Fraction(node.exponent.label))
        line = coefficients(_in_the_logarithm(parts[0].limit), 1) if node.label == "exp" else None
        if line and isinstance(line[0], Number):
            return Leading(collect(call("exp", line[1])), Fraction(line[0].label))
        if node.label in ("re", "im"):
            positive, rest = self._split(parts[0].coefficient)
            return Leading(collect(positive * part_of(str(node.label), rest)), parts[0].order)
        if any(LOGARITHM.label in each.coefficient.symbols and each.order <= 0 for each in parts):
            raise UndefinedError
        if parts[-1].order and (found := self._at_zero_or_infinity(node, parts[-1])):
            return found
        limits = [each.limit for each in parts]
        if node.label in _IN_LOGARITHMS and together(refine(limits[0] ** 2 - 1, self._known)) is ZERO:
            return self.leading(filled(_IN_LOGARITHMS[node.label], u=node.arguments[0]))
        if _is_dilogarithm(node) and limits[-1] in _DILOGARITHMS:
            return Leading(filled(_DILOGARITHMS[limits[-1]]))
        return Leading(legendre(str(node.label), limits) if node.label in LEGENDRE else recollect(node, limits))

    def _by_its_slope(self, node: Expression, order: Fraction) -> Leading:
        """Applies l'Hôpital's rule to a function that tends to zero."""
        if order < 0:
            raise UndefinedError
        if not order and self._derivatives < MAX_DERIVATIVES:
            self._derivatives += 1
            try:
                coefficient, rate = self.leading(collect(derivative(node, "x")))
                if rate > -1 and not _is_inexact(coefficient):
                    return Leading(together(self._side * coefficient / number(rate + 1)), rate + 1)
            except UndefinedError:
                pass
            finally:
                self._derivatives -= 1
        return Leading(_UNKNOWN, order + _SLOWLY)

    def _power(self, base: Leading, count: Fraction) -> Leading:
        exponent = number(count)
        if count.denominator == 1 or not (base.order or self._splits_every_root):
            positive, rest = self._split(base.coefficient)
            return Leading(collect(positive**exponent * rest**exponent), base.order * count)
        sign = self._sign(base.coefficient)
        return Leading(collect(sign**exponent * collect(sign * base.coefficient) ** exponent), base.order * count)

    def _gathered(self, total: Expression) -> Expression:
        """Takes the positive roots that every term has out of a sum."""
        terms = terms_of(total)
        roots = [self._roots(term) for term in terms]
        if len(terms) == 1 or roots[0] is ONE or len(set(roots)) > 1:
            return total
        return collect(roots[0] * add(*(term / roots[0] for term in terms)))

    def _roots(self, product: Expression) -> Expression:
        powers = map(split_exponent, factors_of(self._split(product)[0]))
        return collect(multiply(*(base ** (count % 1) for base, count in powers)))

    def _split(self, constant: Expression) -> tuple[Expression, Expression]:
        """Returns its positive factors with parameters, which may cancel against others, and the rest."""
        factors = (each for each in factors_of(constant) if each.symbols and not _is_inexact(each))
        positive = multiply(*(each for each in factors if self._known.sign(each) is Sign.POSITIVE))
        return collect(positive), collect(constant / positive)

    def _at_zero_or_infinity(self, node: Expression, argument: Leading) -> Leading | None:
        """Returns the leading term of a call whose last argument tends to one of those, if a rule is needed for it."""
        coefficient, order = argument
        is_dilogarithm = _is_dilogarithm(node)
        if order > 0 and (node.label in _LIKE_THEIR_ARGUMENT or is_dilogarithm):
            return argument
        at_zero, at_infinity = node.label == "acsch", node.label in ("atan", "asinh") or is_dilogarithm
        if not (node.label in ("Abs", "sign", "log") or (at_zero if order > 0 else at_infinity)):
            return None
        sign = self._sign(coefficient)
        size = collect(sign * coefficient)
        values = {"s": sign, "g": _logarithm(size) + number(order) * LOGARITHM}  # g is the logarithm of the modulus
        match node.label:
            case "Abs":
                return Leading(size, order)
            case "sign":
                return Leading(sign)
            case "atan":
                return Leading(collect(sign * PI / 2))
            case "asinh" | "acsch":
                return Leading(filled("s*(log(2) - g)" if at_zero else "s*(log(2) + g)", **values))
            case "log":
                return Leading(filled("g + log(s)", **values))
        return Leading(filled("-pi**2/6 - (g + log(-s))**2/2", **values))

    def _sign(self, constant: Expression) -> Expression:
        if _is_inexact(constant) or (sign := self._known.sign(constant)) is Sign.UNKNOWN:
            raise UndefinedError
        if sign.value:
            return number(sign.value)
        result: Expression = ONE
        for base, count in map(split_exponent, factors_of(together(constant))):
            if isinstance(count, int) and count % 2:
                if not (side := self._known.sign(base).value):
                    raise UnknownSignError(base)
                result = result if side > 0 else collect(MINUS_ONE * result)
        return result


def _is_dilogarithm(node: Expression) -> bool:
    return isinstance(node, Call) and node.function.family == ("polylog", 2)


def _is_inexact(coefficient: Expression) -> bool:
    return not coefficient.symbols.isdisjoint((LOGARITHM.label, _UNKNOWN.label))


def _logarithm(size: Expression) -> Expression:
    """Returns the logarithm of a positive product as a sum, so that equal ones are written alike."""
    scale, rest = split_coefficient(together(size))
    twos = [(each & -each).bit_length() - 1 for each in (scale.numerator, scale.denominator)]
    odd = abs(Fraction(scale)) / Fraction(2) ** (twos[0] - twos[1])
    powers = [(number(2), twos[0] - twos[1]), (number(odd), 1), *map(split_exponent, factors_of(rest))]
    return collect(add(*(number(count) * call("log", call("Abs", base)) for base, count in powers)))


def _in_the_logarithm(coefficient: Expression) -> Expression:
    return expand(replaced(coefficient, {LOGARITHM: X}))


def part_of(name: str, constant: Expression) -> Expression:
    """Returns the real or the imaginary part, with numbers and the logarithm of the distance taken out of it."""
    if LOGARITHM.label in constant.symbols:
        terms = (split_constant(term, LOGARITHM) for term in terms_of(expand(constant)))
        return collect(add(*(part_of(name, each) * power for each, power in terms)))
    count, rest = split_coefficient(constant)
    return collect(number(count) * call(name, rest))


def legendre(name: str, arguments: list[Expression]) -> Expression:
    """Returns an elliptic integral with a positive amplitude, and as a complete one where that has its own name."""
    *before, angle, modulus = arguments
    if looks_negative(angle):
        return collect(-legendre(name, [*before, collect(-angle), modulus]))
    complete = LEGENDRE[name] if angle is collect(PI / 2) else None
    return collect(call(complete, modulus) if complete else call(name, *arguments))
