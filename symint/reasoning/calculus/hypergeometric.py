"""Closed forms of hypergeometric series: a table of base cases, and the contiguous relations that lead on from them.

The formulas are those of the NIST Digital Library of Mathematical Functions, sections 10.8, 13.3, 13.6, 15.4 and 15.5.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations, product

from symint.core.expression import ZERO, Call, Expression, Number, add, call, multiply, nodes, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions import FUNCTIONS, hyper_name
from symint.errors import InputError
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.linear_patterns import match

MAX_SHIFTS, MAX_TERMS = 7, 40

_Z = symbol("z'")
# The parameters above and below the line, the value, and another for negative z, where w = -z.
# fmt: off
_BASES = (
    ("", "", "exp(z)", ""),
    ("a", "", "(1 - z)**-a", ""),
    ("", "a", "gamma(a)*z**((1 - a)/2)*besseli(a - 1, 2*sqrt(z))", "gamma(a)*w**((1 - a)/2)*besselj(a - 1, 2*sqrt(w))"),
    ("1/2", "3/2", "sqrt(pi)*erfi(sqrt(z))/(2*sqrt(z))", "sqrt(pi)*erf(sqrt(w))/(2*sqrt(w))"),
    ("1", "3/2", "sqrt(pi)*exp(z)*erf(sqrt(z))/(2*sqrt(z))", "sqrt(pi)*exp(z)*erfi(sqrt(w))/(2*sqrt(w))"),
    ("a", "a + 1", "a*w**-a*lowergamma(a, w)", ""),
    ("1", "a", "(a - 1)*z**(1 - a)*exp(z)*lowergamma(a - 1, z)", ""),
    ("a", "2*a", "gamma(a + 1/2)*exp(z/2)*(z/4)**(1/2 - a)*besseli(a - 1/2, z/2)",
     "gamma(a + 1/2)*exp(z/2)*(w/4)**(1/2 - a)*besseli(a - 1/2, w/2)"),
    ("1,1", "2", "-log(1 - z)/z", ""),
    ("1/2,1", "3/2", "atanh(sqrt(z))/sqrt(z)", "atan(sqrt(w))/sqrt(w)"),
    ("1/2,1/2", "3/2", "asin(sqrt(z))/sqrt(z)", "asinh(sqrt(w))/sqrt(w)"),
    ("1,1", "3/2", "asin(sqrt(z))/(sqrt(z)*sqrt(1 - z))", "asinh(sqrt(w))/(sqrt(w)*sqrt(1 + w))"),
    ("1/2,1/2", "1", "2*elliptic_k(z)/pi", ""),
    ("a,a + 1/2", "1/2", "((1 + sqrt(z))**(-2*a) + (1 - sqrt(z))**(-2*a))/2", "(1 + w)**-a*cos(2*a*atan(sqrt(w)))"),
    ("a,a + 1/2", "3/2", "((1 + sqrt(z))**(1 - 2*a) - (1 - sqrt(z))**(1 - 2*a))/(2*sqrt(z)*(1 - 2*a))",
     "(1 + w)**(1/2 - a)*sin((2*a - 1)*atan(sqrt(w)))/((2*a - 1)*sqrt(w))"),
    ("a,a + 1/2", "2*a + 1", "(2/(1 + sqrt(1 - z)))**(2*a)", ""),
    ("a,-a", "1/2", "cos(2*a*asin(sqrt(z)))", "cosh(2*a*asinh(sqrt(w)))"),
    ("1,1,1", "2,2", "polylog2(z)/z", ""),
)
# Series from which no contiguous relation leads on. `r` is the root of the modulus of z, and `Z` is Bessel's I or J.
_EXACT = {
    "a + 1/2; a + 1, 2*a + 1": "gamma(a + 1)**2*(r/2)**(-2*a)*Z(a, r)**2",
    "1/2; 1 + a, 1 - a": "gamma(1 + a)*gamma(1 - a)*Z(a, r)*Z(-a, r)",
    "a + 1/2; a + 1, 2*a": "gamma(a)*gamma(a + 1)*(r/2)**(1 - 2*a)*Z(a - 1, r)*Z(a, r)",
    "c, c + 1/2; 2*c, a + 1, 2*c - a": "gamma(a + 1)*gamma(2*c - a)*(r/2)**(1 - 2*c)*Z(a, r)*Z(2*c - a - 1, r)",
}
# The theorems of Kummer, Gauss and Bailey, by the argument and the parameters.
_AT_NUMBERS = {
    "a, b; 1 + a - b; -1": "gamma(1 + a - b)*gamma(1 + a/2)/(gamma(1 + a)*gamma(1 + a/2 - b))",
    "a, b; (a + b + 1)/2; 1/2": "sqrt(pi)*gamma((a + b + 1)/2)/(gamma((a + 1)/2)*gamma((b + 1)/2))",
    "a, 1 - a; b; 1/2": "2**(1 - b)*sqrt(pi)*gamma(b)/(gamma((a + b)/2)*gamma((b - a + 1)/2))",
    # Those of Dixon and Watson.
    "a, b, c; 1 + a - b, 1 + a - c; 1": "gamma(1 + a/2)*gamma(1 + a - b)*gamma(1 + a - c)*gamma(1 + a/2 - b - c)"
        "/(gamma(1 + a)*gamma(1 + a/2 - b)*gamma(1 + a/2 - c)*gamma(1 + a - b - c))",
    "a, b, c; (a + b + 1)/2, 2*c; 1": "sqrt(pi)*gamma(c + 1/2)*gamma((a + b + 1)/2)*gamma(c + (1 - a - b)/2)"
        "/(gamma((a + 1)/2)*gamma((b + 1)/2)*gamma(c + (1 - a)/2)*gamma(c + (1 - b)/2))",
}
# fmt: on
# With f' as `g`: the series with `a` lowered, and with `c` raised. By the number of parameters above the line.
_LOWERED = {1: "(z*g + (c - a - z)*f)/(c - a)", 2: "(z*(1 - z)*g + (c - a - b*z)*f)/(c - a)"}
_RAISED = {1: "c*(f - g)/(c - a)", 2: "c*((1 - z)*g + (c - a - b)*f)/((c - a)*(c - b))"}


def hypergeometric(
    above: Sequence[Expression], below: Sequence[Expression], z: Expression, case: Case
) -> Expression | None:
    """The sum of the series, continued analytically. None if no closed form is known."""
    if len(above) == 2 and len(below) == 1 and not any(map(_is_pole, above)) and case.is_zero(distribute(z - 1)):
        return formula("gamma(c)*gamma(c - a - b)/(gamma(c - a)*gamma(c - b))", a=above[0], b=above[1], c=below[0])
    found = _in_z(list(above), list(below), case.shows_real(z) and case.approximately(z) < 0 and case.sign(z) < 0)
    return found and collect(substitute(found, {_Z.label: z}))


def series_sum(above: Sequence[Expression], below: Sequence[Expression], z: Expression, case: Case) -> Expression:
    """Returns the sum in named functions if it can, and else as `hyper`. Raises `UndecidedError` if it is too long."""
    above, below = [*map(distribute, above)], [*map(distribute, below)]
    for each in list(above):
        if each in below and not _is_pole(each):
            above, below = _less(above, each), _less(below, each)
    if z is ZERO:
        return z + 1
    with suppress(InputError):  # a formula may have a pole at these parameters
        if found := hypergeometric(above, below, z, case) or _by_pattern(above, below, z, case):
            return found
    if (name := hyper_name(len(above), len(below))) not in FUNCTIONS or any(map(_is_pole, below)):
        raise UndecidedError
    return collect(call(name, *above, *below, z))


def has_series(expression: Expression) -> bool:
    """Whether it holds `hyper` or `appellf1`, for which a named function would be better."""
    calls = (node for node in nodes(expression) if isinstance(node, Call))
    return any(node.function.tuples or node.label == "appellf1" for node in calls)


def _by_pattern(above: list[Expression], below: list[Expression], z: Expression, case: Case) -> Expression | None:
    for pattern, text in _AT_NUMBERS.items() if not z.symbols else ():
        if (values := match(pattern, [above, below, [z]])) is not None:
            return collect(formula(text, **values))
    for pattern, text in _EXACT.items():
        if (values := match(pattern, [above, below])) is not None and case.shows_real(z):
            side = 1 if case.approximately(z) > 0 else -1
            text = text.replace("Z", "besseli" if side > 0 else "besselj")
            return collect(formula(text, r=formula("sqrt(u)", u=collect(side * z)), **values))
    return None


def whole_difference(first: Expression, second: Expression) -> int | None:
    return label if isinstance(label := distribute(first - second).label, int) else None


def _is_pole(parameter: Expression) -> bool:
    return isinstance(parameter.label, int) and parameter.label <= 0


def _in_z(above: list[Expression], below: list[Expression], is_negative: bool) -> Expression | None:
    if (count := min((-each.label for each in above if _is_pole(each)), default=MAX_TERMS)) < MAX_TERMS:
        return add(*(_term(above, below, degree) for degree in range(count + 1)))
    for a, c in product(above, below):
        if (excess := whole_difference(a, c)) is not None and 0 <= excess <= MAX_SHIFTS:
            series = _in_z(_less(above, a), _less(below, c), is_negative)
            for step in range(excess):
                series = series and _stepped(series, c + step)
            return series
    routes = sorted(_routes(above, below, is_negative), key=lambda route: route[0])
    found = next(filter(None, (_shifted(*route[1:]) for route in routes)), None)
    return found or _by_partial_fractions(above, below, is_negative)


def _by_partial_fractions(above: list[Expression], below: list[Expression], is_negative: bool) -> Expression | None:
    """Splits a series whose terms are divided by two different lines in the index, as n + 1/2 and n + 1.

    For any two parameters p and q below the line, (q - p)*F is (q - 1)*F(q - 1) less (p - 1)*F(p - 1).
    """
    for p, q in combinations(below, 2):
        gaps = ([whole_difference(p, a), whole_difference(q, b)] for a, b in permutations(above, 2))
        is_rational = any(all(gap in (1, 2, 3) for gap in pair) for pair in gaps)
        if is_rational and p is not q and all(isinstance(each, Number) and not _is_pole(each - 1) for each in (p, q)):
            first, second = (_in_z(above, [*_less(below, each), each - 1], is_negative) for each in (q, p))
            return first and second and collect(((q - 1) * first - (p - 1) * second) / (q - p))
    return None


def _less(parameters: list[Expression], one: Expression) -> list[Expression]:
    index = parameters.index(one)
    return parameters[:index] + parameters[index + 1 :]


def _term(above: list[Expression], below: list[Expression], degree: int) -> Expression:
    rising = [
        (each + step) ** side for step in range(degree) for side, row in ((1, above), (-1, below)) for each in row
    ]
    return multiply(*rising, *[_Z] * degree) / math.factorial(degree)


def _stepped(series: Expression, parameter: Expression) -> Expression:
    """Raises a parameter above the line from this value, or lowers one below the line to this value."""
    return collect(series + _Z * derivative(series, _Z.label) / parameter)


def _routes(
    above: list[Expression], below: list[Expression], is_negative: bool
) -> Iterator[tuple[int, Expression, list[Expression], list[int], int]]:
    """Yields each base case whose parameters differ from these by whole numbers, with the steps from it."""
    for upper, lower, text, for_negative in _BASES:
        texts = [each.split(",") if each else [] for each in (upper, lower)]
        if (len(texts[0]), len(texts[1])) != (len(above), len(below)):
            continue
        for target in ([*order, *below] for order in permutations(above)):
            a = target[(texts[0] + texts[1]).index("a")] if "a" in texts[0] + texts[1] else ZERO
            base = [distribute(formula(each, a=a)) for each in texts[0] + texts[1]]
            shifts = [
                shift for pair in zip(target, base, strict=True) if (shift := whole_difference(*pair)) is not None
            ]
            if len(shifts) == len(base) and (length := sum(map(abs, shifts))) <= MAX_SHIFTS:
                with suppress(InputError):  # the formula divides by zero at this `a`
                    value = collect(formula((is_negative and for_negative) or text, a=a, z=_Z, w=-_Z))
                    yield length, value, base, shifts, len(above)


def _shifted(series: Expression, parameters: list[Expression], shifts: list[int], count: int) -> Expression | None:
    """The first `count` parameters are above the line. None if every way there divides by zero."""
    if not any(shifts):
        return series
    for index, shift in ((index, (each > 0) - (each < 0)) for index, each in enumerate(shifts) if each):
        with suppress(InputError):
            if (step := _contiguous(series, parameters, index, shift, count)) is not None:
                moved = [distribute(each + shift * (place == index)) for place, each in enumerate(parameters)]
                left = [each - shift * (place == index) for place, each in enumerate(shifts)]
                if (found := _shifted(step, moved, left, count)) is not None or sum(map(abs, shifts)) > 3:
                    return found
    return None


def _contiguous(
    series: Expression, parameters: list[Expression], index: int, shift: int, count: int
) -> Expression | None:
    is_above = index < count
    if is_above == (shift > 0):
        return _stepped(series, distribute(parameters[index] - (not is_above)))
    if len(parameters) != count + 1 or count not in _LOWERED:
        return None
    a, b = (parameters[index], parameters[1 - index]) if is_above else (parameters[0], parameters[1])
    text = (_LOWERED if is_above else _RAISED)[count]
    return collect(formula(text, f=series, g=derivative(series, _Z.label), z=_Z, a=a, b=b, c=parameters[-1]))
