"""Reads a term of an integrand as a power of x times functions from the table of Mellin transforms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from symint.core.expression import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    number,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, recollect
from symint.core.expression.formulas import fill, formula
from symint.core.expression.functions import ELEMENTARY_NAMES, spec_of
from symint.core.expression.primitives import definition_of
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.mellin.table import (
    AIRY,
    BINOMIAL,
    EXPONENTIAL,
    FROM_ONE,
    GAUSS_AT_ONE,
    LEGENDRE,
    OF_WHOLE_DEGREE,
    PAIRS,
    SPELLINGS,
    TRANSFORMS,
    UP_TO_ONE,
    Pair,
)
from symint.reasoning.calculus.mellin.terms import MAX_LOGARITHMS, Term

MAX_TERMS, MAX_KERNELS, MAX_SPELLINGS = 24, 5, 3
DELTA = symbol("delta'")  # added to the exponent of a binomial, whose logarithm its derivatives bring in
CUTOFFS = {(ZERO, ONE): UP_TO_ONE, (ONE, INFINITY): FROM_ONE}

_ONLY_IN_PAIRS = ("hermite",)


class Kernel(NamedTuple):
    """A function from the table, of u = scale*x**power. A series `hyper` is one of -u."""

    name: str
    scale: Expression
    power: Expression
    orders: tuple[Expression, ...] = ()
    pair: Pair | None = None  # if it is a product of two functions

    @property
    def is_series(self) -> bool:
        return self.name.startswith("hyper") and self.name[5].isdigit() and "(" not in self.name

    def grows(self, case: Case) -> bool:
        """Whether it has no transform, so that only its series can be integrated."""
        if self.pair.grows if self.pair else self.name == "besseli":
            return True
        if self.is_series and any(_ends_a_series(each, case) for each in self.orders[: spec_of(self.name).tuples[0]]):
            return True
        scale = case.ball(self.scale)
        return bool(scale.imag.is_zero() and scale.real < 0)

    def of_u(self, s: Expression) -> Expression:
        """Returns the transform with respect to x**power."""
        if self.is_series:
            count = spec_of(self.name).tuples[0]
            ratios = [call("gamma", each - s) / call("gamma", each) for each in self.orders]
            inner = call("gamma", s) * multiply(*ratios[:count]) / multiply(*ratios[count:])
        elif text := self.pair.transform if self.pair else TRANSFORMS.get(self.name):
            inner = formula(text, s=s, **dict(zip("abcd", self.orders, strict=False)))
        else:
            raise UndecidedError
        return self.scale**-s * inner

    def transform(self, s: Expression, case: Case) -> Expression:
        return case.sign(self.power) * self.of_u(s / self.power) / self.power


def _ends_a_series(parameter: Expression, case: Case) -> bool:
    return case.assumptions.is_integer(parameter) and case.approximately(parameter) <= 0


def _is_a_count(degree: Expression, case: Case) -> bool:
    """Whether it is whole and not negative. Only such a degree makes a polynomial."""
    return case.assumptions.is_integer(degree) and case.sign(distribute(degree + 1)) > 0


class Factors:
    """A term as constant * x**power * log(x)**logarithms * kernels. Raises `UndecidedError` if it is not one.

    On the intervals in `CUTOFFS`, one kernel is a power that is zero elsewhere.
    """

    def __init__(self, term: Expression, ends: tuple[Expression, Expression], case: Case) -> None:
        self._case, self._ends = case, ends
        self.constant, self.power, self.logarithms, rest = Term.of(powers_apart(term))
        self.kernels: list[Kernel] = []
        self.own_logarithms = 0  # of a binomial
        factors = [base_and_exponent(factor) for factor in factors_of(rest) if "x" in factor.symbols]
        exponents = [exponent * call("log", base) for base, exponent in factors if "x" not in base.symbols]
        self._add_exponential(expand(add(*exponents), "x"))
        powers = {base: exponent for base, exponent in factors if "x" in base.symbols}
        for base in [base for base in powers if base.label == "log" and base.arguments]:
            self._add_logarithm(base.arguments[0], powers.pop(base), powers)
        for base, exponent in powers.items():
            if "x" in exponent.symbols:
                raise UndecidedError
            (self._add_binomial if isinstance(base, Sum) else self._add_call)(base, exponent)
        if (cutoff := CUTOFFS.get(ends)) and cutoff not in (each.name for each in self.kernels):  # type: ignore[arg-type]
            self.kernels.append(Kernel(cutoff, ONE, ONE, (ZERO,)))
        if len(self.kernels) > MAX_KERNELS:
            raise UndecidedError

    def _add_exponential(self, exponent: Expression) -> None:
        for power, coefficient in monomials(exponent).items():
            if power is ZERO:
                self.constant *= call("exp", coefficient)
            else:
                self.kernels.append(Kernel(EXPONENTIAL, distribute(-coefficient), power))

    def _add_logarithm(self, argument: Expression, count: Expression, powers: dict[Expression, Expression]) -> None:
        if self.own_logarithms or count.label not in range(MAX_LOGARITHMS) or len(found := monomials(argument)) != 2:
            raise UndecidedError
        if count is ONE and argument not in powers and found.get(ZERO) is ONE and self._ends[1] is INFINITY:
            ((power, scale),) = (each for each in found.items() if each[0] is not ZERO)
            self.kernels.append(Kernel("log(1 + u)", scale, power))
        else:
            self.own_logarithms, powers[argument] = count.label, powers.get(argument, ZERO) + DELTA

    def _add_call(self, base: Expression, exponent: Expression) -> None:
        if not (isinstance(base, Call) and exponent.label in (1, 2)):
            raise UndecidedError
        name, orders = base.label, base.arguments[:-1]
        is_known = name in TRANSFORMS or name in _ONLY_IN_PAIRS or base.function.tuples
        if not is_known or any("x" in each.symbols for each in orders):
            raise UndecidedError
        found = monomials(base.arguments[-1])
        shift = found.pop(ZERO, ZERO)
        if len(found) != 1 or (shift is not ZERO and (name != "hyper2f1" or shift not in (ONE, HALF))):
            raise UndecidedError
        ((power, scale),) = found.items()
        if shift is not ZERO:
            name, factor = GAUSS_AT_ONE if shift is ONE else LEGENDRE, -1 / shift
        else:
            factor = number(-1 if base.function.tuples else self._mirrored(base, exponent, self._case.sign(scale)))
        self.kernels += [Kernel(name, distribute(factor * scale), power, orders)] * exponent.label

    def _mirrored(self, base: Call, exponent: Expression, side: int) -> int:
        """Puts into the constant what the function gains if its argument is multiplied by `side`, and returns that."""
        is_polynomial = base.label == "hermite" and side < 0 and _is_a_count(base.argument, self._case)
        if base.label in ("besselj", "besseli") or is_polynomial:
            self.constant *= number(side) ** (base.argument * exponent)
        elif base.function.parity is None and side != (-1 if base.label == "Ei" else 1):
            raise UndecidedError
        self.constant *= side**exponent.label if base.function.parity == "odd" else 1
        return side

    def _add_binomial(self, base: Expression, exponent: Expression) -> None:
        case, found = self._case, monomials(base)
        if len(found) == 1:
            ((power, scale),) = found.items()
            self.constant, self.power = self.constant * scale**exponent, expand(self.power + power * exponent)
            return
        if len(found) != 2 or exponent.label in range(MAX_TERMS):
            raise UndecidedError
        (low, first), (high, second) = sorted(found.items(), key=lambda each: case.approximately(each[0]))
        if self._ends[0] is ONE and case.sign(first) != case.sign(second) and not case.is_zero(first + second):
            (low, first), (high, second) = (high, second), (low, first)  # the term that outweighs the other goes first
        power, scale = distribute(high - low), collect(second / first)
        name = BINOMIAL
        if self._ends != (ZERO, INFINITY) and case.is_zero(distribute(scale + 1)):
            case.sign(power)
            name, scale, first = (UP_TO_ONE, ONE, first) if self._ends[0] is ZERO else (FROM_ONE, ONE, second)
        self.constant *= first**exponent
        self.power = distribute(self.power + expand(low * exponent))
        alike = (each for each in self.kernels if each[:3] == (name, scale, power))
        if (same := next(alike, None)) is not None:
            self.kernels.remove(same)
        self.kernels.append(Kernel(name, scale, power, (distribute(exponent + same.orders[0]) if same else exponent,)))


def groupings(kernels: Sequence[Kernel], most: int) -> Iterator[list[Kernel]]:
    """Yields the ways to write the product with at most so many kernels. Those that join more of them come first."""
    for (index, first), (other, second) in permutations(enumerate(kernels), 2):
        for pair in PAIRS:
            if (pair.first, pair.second) == (first.name, second.name) and _fits(pair, first, second):
                joined = Kernel("product", first.scale, first.power, first.orders + second.orders, pair)
                rest = (each for place, each in enumerate(kernels) if place not in (index, other))
                yield from groupings([joined, *rest], most)
    if len(kernels) <= most:
        yield list(kernels)


def _fits(pair: Pair, first: Kernel, second: Kernel) -> bool:
    is_plain_cutoff = second.name in CUTOFFS.values() and second.orders == (ZERO,)  # any rising power will do for it
    ratio = distribute(first.power * pair.degree / second.power).label
    if ratio != 1 and not (is_plain_cutoff and not isinstance(ratio, str) and ratio is not None and ratio > 0):
        return False
    orders = dict(zip("abcd", first.orders + second.orders, strict=False))
    gaps = [second.scale - pair.ratio * first.scale**pair.degree, *(formula(each, **orders) for each in pair.requires)]
    return all(expand(gap) is ZERO for gap in gaps)


def powers_apart(expression: Expression) -> Expression:
    """Writes (c*x**p)**e as c**e * x**(p*e), which holds for positive x."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if not isinstance(node, Power) or node.base is X or "x" not in node.base.symbols:
            return node
        constant, power, logarithms, rest = Term.of(node.base)
        if power is ZERO or logarithms or "x" in node.exponent.symbols:
            return node
        return collect((constant * rest) ** node.exponent * X ** expand(power * node.exponent))

    return fold(expression, visit)


def monomials(expression: Expression) -> dict[Expression, Expression]:
    """Returns the coefficients of a sum of powers of x, by exponent."""
    found = defaultdict(list)
    for constant, power, logarithms, rest in map(Term.of, terms_of(expand(expression, "x"))):
        if logarithms or rest is not ONE:
            raise UndecidedError
        found[power].append(constant)
    sums = {power: distribute(add(*parts)) for power, parts in found.items()}
    return {power: total for power, total in sums.items() if total is not ZERO}


def spellings(integrand: Expression, case: Case) -> Iterator[Expression]:
    """Yields other forms of the integrand, in which the functions that the table lacks are written in those it has."""
    seen = {integrand}
    for choice in range(MAX_SPELLINGS):
        if (form := _spelled(integrand, choice, case)) not in seen:
            seen.add(form)
            yield form


def _spelled(integrand: Expression, choice: int, case: Case) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if not isinstance(node := recollect(node, arguments), Call) or "x" not in node.symbols:
            return node
        if node.label in AIRY:
            side = int(case.approximately(node.argument) < 0)
            u = distribute((-1) ** side * node.argument)
            return collect(formula(AIRY[node.label][side], u=u, z=formula("2*u**(3/2)/3", u=u)))
        degrees = node.arguments[: 2 if node.label == "assoc_legendre" else 1]
        if choice == 1 and node.label in OF_WHOLE_DEGREE and all(_is_a_count(each, case) for each in degrees):
            return collect(fill(OF_WHOLE_DEGREE[node.label], node))
        if texts := SPELLINGS.get(node.label):
            return collect(fill(text, node)) if (text := texts[min(choice, len(texts) - 1)]) else node
        if node.label in TRANSFORMS or node.label in ELEMENTARY_NAMES or (definition := definition_of(node)) is None:
            return node
        return fold(collect(definition), visit, {each: each for each in node.arguments})

    return fold(integrand, visit)
