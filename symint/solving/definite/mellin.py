"""Integrals of a power of x times one or two functions whose Mellin transforms are known.

With one function the integral is its transform, and with two it is their convolution. An integral from 0 to 1, or from
1 on, has a function that is zero elsewhere: that makes the beta function. The transforms are products of gamma
functions (Marichev, Handbook of Integral Transforms of Higher Transcendental Functions, 1983).
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.expression import (
    INFINITY,
    ONE,
    ZERO,
    Call,
    Expression,
    Sum,
    add,
    call,
    factors_of,
    number,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.angles import in_exponentials, products_to_sums
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand
from symint.core.expression.formulas import formula
from symint.errors import InputError
from symint.reasoning.calculus.barnes import S, barnes_integrals
from symint.reasoning.calculus.cases import EPSILON, FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.hypergeometric import hypergeometric
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated
from symint.solving.definite.forms import regrouped, with_lowest_powers
from symint.solving.definite.moves import Context, Moves
from symint.solving.definite.regularisation import MAX_LOGARITHMS, Term, without_epsilon

MAX_TERMS = 24

_DELTA = symbol("delta'")  # added to the exponent of a binomial, whose logarithm its derivatives bring in
_SINE, _COSINE = (
    "sqrt(pi)*2**(s - 1)*gamma((s + 1)/2)/gamma(1 - s/2)",
    "sqrt(pi)*2**(s - 1)*gamma(s/2)/gamma((1 - s)/2)",
)
# Of a function of u, with `n` for its other argument. The poles of gamma(a + s) lie left of the strip where it holds.
_TRANSFORMS = {
    "exp(-u)": "gamma(s)",
    "(1 + u)**n": "gamma(s)*gamma(-n - s)/gamma(-n)",
    "(1 - u)**n": "gamma(s)*gamma(n + 1)/gamma(s + n + 1)",  # up to 1
    "(u - 1)**n": "gamma(-n - s)*gamma(n + 1)/gamma(1 - s)",  # from 1 on
    "log(1 + u)": "gamma(1 + s)*gamma(-s)**2/gamma(1 - s)",
    "sin": _SINE,
    "cos": _COSINE,
    "Si": f"{_SINE}*gamma(-s)/gamma(1 - s)",
    "Ci": f"-{_COSINE}*gamma(s)/gamma(1 + s)",
    "atan": "gamma((1 + s)/2)*gamma((1 - s)/2)*gamma(-s/2)/(4*gamma(1 - s/2))",
    "asinh": "gamma((1 + s)/2)*gamma(-s/2)**2/(4*sqrt(pi)*gamma(1 - s/2))",
    "erf": "gamma((1 + s)/2)*gamma(-s/2)/(2*sqrt(pi)*gamma(1 - s/2))",
    "Ei": "-gamma(s)**2/gamma(s + 1)",  # of -u
    "expint": "gamma(s)*gamma(s + n - 1)/gamma(s + n)",
    "uppergamma": "gamma(s)*gamma(s + n)/gamma(s + 1)",
    "lowergamma": "gamma(-s)*gamma(s + n)/gamma(1 - s)",
    "besselj": "2**(s - 1)*gamma((n + s)/2)/gamma((n - s)/2 + 1)",
    "besseli": "pi*2**(s - 1)*gamma((n + s)/2)/(gamma((n - s)/2 + 1)*gamma((1 + n + s)/2)*gamma((1 - n - s)/2))",
    "bessely": "-2**(s - 1)*gamma((s + n)/2)*gamma((s - n)/2)/(gamma((1 + s - n)/2)*gamma((1 - s + n)/2))",
    "besselk": "2**(s - 2)*gamma((s - n)/2)*gamma((s + n)/2)",
}


class _Kernel(NamedTuple):
    """A function from the table, of scale*x**power."""

    name: str
    scale: Expression
    power: Expression
    order: Expression = ZERO

    def transform(self, s: Expression, case: Case) -> Expression:
        inner = formula(_TRANSFORMS[self.name], s=s / self.power, n=self.order)
        return case.sign(self.power) * self.scale ** (-s / self.power) * inner / self.power


def by_transforms(integral: Integral, context: Context) -> Moves:
    if integral.ends not in ((ZERO, INFINITY), (ZERO, ONE), (ONE, INFINITY)):
        return
    case, seen = context.case, set[Expression]()
    for form in _forms(integral, context):
        if form in seen or len(terms_of(form)) > MAX_TERMS:
            continue
        seen.add(form)
        with suppress(*FAILS):
            products = [_Product(regrouped(term), integral, case) for term in terms_of(form)]
            rule = "Mellin convolution" if any(len(each.kernels) > 1 for each in products) else "Mellin transform"
            if all(len(each.kernels) == 1 and each.kernels[0].name.endswith("**n") for each in products):
                rule = "beta function"
            if all([kernel.name for kernel in each.kernels] == ["exp(-u)"] for each in products):
                rule = "gamma function"
            yield Move(rule, _total(products, case))


def _forms(integral: Integral, context: Context) -> Iterator[Expression]:
    for is_simplified in (False, True):
        with suppress(*FAILS):
            yield (form := context.simplified(integral) if is_simplified else integral.integrand)
            yield expand(form, "x")
            yield expand(with_lowest_powers(form), "x")
            yield products_to_sums(expand(in_exponentials(form), "x"), "x")


def _total(products: list["_Product"], case: Case) -> Expression:
    if not any(each.logarithms or each.own_logarithms for each in products):
        with suppress(*FAILS):
            value = with_fewer_gammas(add(*(each.value(ZERO) for each in products)), case)
            if case.ball(value).is_finite():
                return value
    terms = (
        differentiated(differentiated(each.value(EPSILON), each.logarithms), each.own_logarithms, _DELTA)
        for each in products
    )
    return without_epsilon(substitute(add(*terms), {_DELTA.label: EPSILON}), case)


class _Product:
    """One term of the integrand. Raises `UndecidedError` unless it has at most two functions, both in the table."""

    def __init__(self, term: Expression, integral: Integral, case: Case) -> None:
        self._case, self._ends = case, integral.ends
        self._constant, self._power, self.logarithms, rest = Term.of(term)
        self.kernels: list[_Kernel] = []
        self.own_logarithms = 0  # of a binomial
        factors = [base_and_exponent(factor) for factor in factors_of(rest) if "x" in factor.symbols]
        exponents = [exponent * call("log", base) for base, exponent in factors if "x" not in base.symbols]
        self._add_exponential(expand(add(*exponents), "x"))
        powers = {base: exponent for base, exponent in factors if "x" in base.symbols}
        for base in [base for base in powers if base.label == "log" and base.arguments]:
            self._add_logarithm(base.arguments[0], powers.pop(base), powers)
        for base, exponent in powers.items():
            self._add_power(base, exponent)
        cutoff = {(ZERO, ONE): "(1 - u)**n", (ONE, INFINITY): "(u - 1)**n"}.get(self._ends)  # type: ignore[arg-type]
        if cutoff and cutoff not in (each.name for each in self.kernels):
            self.kernels.append(_Kernel(cutoff, ONE, ONE))
        if len(self.kernels) > 2:
            raise UndecidedError

    def value(self, shift: Expression) -> Expression:
        s, case = distribute(self._power + 1 + shift), self._case
        if len(self.kernels) < 2:  # a power alone adds nothing, since its two halves cancel
            return self._constant * self.kernels[0].transform(s, case) if self.kernels else ZERO
        first, second = self.kernels
        if value := _by_euler(first, second, s, case) or _by_euler(second, first, s, case):
            return self._constant * simplify(value, case)
        for value in barnes_integrals(first.transform(S, case) * second.transform(s - S, case), case):
            return self._constant * simplify(value, case)
        raise UndecidedError

    def _add_exponential(self, exponent: Expression) -> None:
        for power, coefficient in _monomials(exponent).items():
            if power is ZERO:
                self._constant *= call("exp", coefficient)
            else:
                self.kernels.append(_Kernel("exp(-u)", distribute(-coefficient), power))

    def _add_logarithm(self, argument: Expression, count: Expression, powers: dict[Expression, Expression]) -> None:
        if self.own_logarithms or count.label not in range(MAX_LOGARITHMS) or len(found := _monomials(argument)) != 2:
            raise UndecidedError
        if count is ONE and argument not in powers and found.get(ZERO) is ONE and self._ends[1] is INFINITY:
            ((power, scale),) = (each for each in found.items() if each[0] is not ZERO)
            self.kernels.append(_Kernel("log(1 + u)", scale, power))
        else:
            self.own_logarithms, powers[argument] = count.label, powers.get(argument, ZERO) + _DELTA

    def _add_power(self, base: Expression, exponent: Expression) -> None:
        if "x" in exponent.symbols:
            raise UndecidedError
        if isinstance(base, Sum):
            return self._add_binomial(base, exponent)
        if not (isinstance(base, Call) and base.label in _TRANSFORMS and exponent.label in (1, 2)):
            raise UndecidedError
        if len(found := _monomials(base.arguments[-1])) != 1 or any(
            "x" in each.symbols for each in base.arguments[:-1]
        ):
            raise UndecidedError
        ((power, scale),) = found.items()
        side = self._case.sign(scale)
        if base.label in ("besselj", "besseli") and self._case.assumptions.is_integer(base.argument):
            self._constant *= number(side) ** (base.argument * exponent)
        elif base.function.parity is None and side != (-1 if base.label == "Ei" else 1):
            raise UndecidedError
        self._constant *= side**exponent.label if base.function.parity == "odd" else 1
        self.kernels += [_Kernel(base.label, distribute(side * scale), power, base.argument)] * exponent.label
        return None

    def _add_binomial(self, base: Expression, exponent: Expression) -> None:
        case, found = self._case, _monomials(base)
        if len(found) != 2 or exponent.label in range(MAX_TERMS):
            raise UndecidedError
        (low, first), (high, second) = sorted(found.items(), key=lambda each: case.approximately(each[0]))
        if self._ends[0] is ONE and case.sign(first) != case.sign(second) and not case.is_zero(first + second):
            (low, first), (high, second) = (high, second), (low, first)  # the term that outweighs the other goes first
        power, scale = distribute(high - low), collect(second / first)
        name = "(1 + u)**n"
        if self._ends != (ZERO, INFINITY) and case.is_zero(distribute(scale + 1)):
            case.sign(power)
            name, scale, first = ("(1 - u)**n", ONE, first) if self._ends[0] is ZERO else ("(u - 1)**n", ONE, second)
        self._constant *= first**exponent
        self._power = distribute(self._power + expand(low * exponent))
        self.kernels.append(_Kernel(name, scale, power, exponent))


def _by_euler(first: _Kernel, second: _Kernel, s: Expression, case: Case) -> Expression | None:
    """Two binomials in one power of x give one hypergeometric series (DLMF 15.6.1). Slater's theorem needs two."""
    if first.name not in ("(1 - u)**n", "(1 + u)**n") or second.name != "(1 + u)**n" or first.power is not second.power:
        return None
    b, ratio = distribute(s / first.power), collect(second.scale / first.scale)
    if first.name == "(1 - u)**n":
        c, z = distribute(b + first.order + 1), distribute(-ratio)
    else:
        c, z = distribute(-first.order - second.order), together(1 - ratio)
    if EPSILON.label in b.symbols or _DELTA.label in c.symbols | second.order.symbols:
        return None
    with suppress(InputError):  # a pole
        if series := hypergeometric([distribute(-second.order), b], [c], z, case):
            beta = formula("gamma(b)*gamma(c - b)/gamma(c)", b=b, c=c)
            return case.sign(first.power) * first.scale**-b * beta * series / first.power
    return None


def _monomials(expression: Expression) -> dict[Expression, Expression]:
    """The coefficients of a sum of powers of x, by exponent."""
    found = defaultdict(list)
    for constant, power, logarithms, rest in map(Term.of, terms_of(expand(expression, "x"))):
        if logarithms or rest is not ONE:
            raise UndecidedError
        found[power].append(constant)
    return {power: distribute(add(*parts)) for power, parts in found.items() if parts != [ZERO]}
