"""The normaliser: `collect` gathers like terms and like factors, and puts them in one order.

Each identity holds on principal branches wherever its left side is defined. Unlike the tree's constructors,
`collect` cancels `u - u` and `u/u`, so the result may be defined where the original was not.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cmp_to_key
from itertools import product, starmap
from typing import Any

from symint.core.expression import (
    EULER,
    HALF,
    IMAGINARY_UNIT,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Rational,
    Sum,
    Symbol,
    add,
    call,
    factors_of,
    fold,
    multiply,
    number,
    power,
    rebuild,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.formulas import special_case
from symint.core.expression.functions import CONNECTIVES, spec_of
from symint.core.expression.limits import TooLargeError
from symint.core.expression.piecewise import without_constant_conditions
from symint.core.expression.sharing import lasting, memo, table
from symint.core.expression.signs import Sign, Signs
from symint.core.expression.values import known_value, may_vanish_on_a_stretch, primes

MAX_TERMS, MAX_EXPONENT = 600, 60


def collect(expression: Expression) -> Expression:
    """A result is remembered as its own collected form, so only the new parts of an expression are visited."""
    known: dict[Expression, Expression] = memo("collected")
    if (result := known.get(expression)) is None:
        result = _remembered(fold(expression, _collect, known))
    return result


def distribute(expression: Expression) -> Expression:
    """Collects, and multiplies a number into a sum. `collect` does that only where the product is itself a term."""
    return _remembered(_sum(collect(expression)))


def replaced(expression: Expression, images: Mapping[Expression, Expression]) -> Expression:
    """Replaces whole nodes of a collected expression, and collects what changes."""
    return fold(expression, recollect, {node: collect(image) for node, image in images.items()})


def recollect(node: Expression, arguments: list[Expression]) -> Expression:
    """A collected node with other arguments, which are collected too."""
    return node if tuple(arguments) == node.arguments else _collect(node, arguments)


def _remembered(collected: Expression) -> Expression:
    memo("collected")[collected] = collected
    return collected


def _collect(node: Expression, arguments: list[Expression]) -> Expression:
    if not arguments:
        return node
    if type(node) is Product:
        return _product(*arguments)
    if type(node) is Sum:
        return _sum(*arguments)
    if type(node) is Power:
        return _power(*arguments)
    return _call(node.label, *arguments) if type(node) is Call else rebuild(node, arguments)


@lasting
def _sum(*terms: Expression) -> Expression:
    if len(terms) == 1 and type(terms[0]) is not Product:
        return terms[0]
    alike: dict[Expression, list[Expression]] = defaultdict(list)  # the coefficients of each core
    for term in terms:
        for coefficient, core in _scaled_cores(term):
            alike[core].append(coefficient)
    totals = [(add(*alike[core]), core) for core in sorted(alike, key=_place)]
    return add(*[multiply(total, core) for total, core in totals if total is not ZERO])


@lasting
def _scaled_cores(term: Expression) -> list[tuple[Expression, Expression]]:
    """A number and a core for each term, once numbers are multiplied into sums."""
    coefficient, core = split_coefficient(term)
    scale = number(coefficient)
    if type(core) is not Sum:
        return [(scale, core)]
    return [(multiply(scale, own), inner) for part in core.arguments for own, inner in _scaled_cores(part)]


@lasting
def _place(core: Expression) -> tuple[Any, ...]:
    """Falling powers of x, then of other things, and constants last."""
    powers = [(base, exponent) for base, exponent in map(split_exponent, factors_of(core)) if "x" in base.symbols]
    degrees = sum(exponent for base, exponent in powers if not base.arguments), sum(exponent for _, exponent in powers)
    return not powers, -degrees[0], -degrees[1], *_rank(core), _by_parts(core)


@cmp_to_key
def _by_parts(first: Expression, second: Expression) -> int:
    """Orders terms with equal digests, such as sin(x)/cos(x) and cos(x)/sin(x), by the first parts that differ."""
    while first.digest == second.digest:
        pairs = zip(first.arguments, second.arguments, strict=False)
        if (pair := next((each for each in pairs if each[0] is not each[1]), None)) is None:
            break
        first, second = pair
    return first.digest - second.digest


@lasting
def _rank(part: Expression) -> tuple[Any, ...]:
    return "x" in part.symbols, sorted(part.symbols) or ["~"], part.size, part.digest


def base_and_exponent(factor: Expression) -> tuple[Expression, Expression]:
    if type(factor) is Power:
        return factor.base, factor.exponent
    if factor is IMAGINARY_UNIT:
        return MINUS_ONE, HALF
    return (EULER, factor.arguments[0]) if type(factor) is Call and factor.label == "exp" else (factor, ONE)


@lasting
def _product(*factors: Expression) -> Expression:
    if len(factors) == 2 and type(factors[0]) is Number and factors[0] is not ZERO and type(factors[1]) is not Power:
        return multiply(*factors)
    numbers: list[Expression] = []
    surds: list[Expression] = []
    merged: dict[Expression, Expression] = {}  # by base
    exponents: dict[Expression, list[Expression]] = {}  # of the bases that repeat
    for factor in factors:
        for part in factor.arguments if type(factor) is Product else (factor,):
            if type(part) is Number:
                numbers.append(part)
                continue
            base, exponent = base_and_exponent(part)
            if type(base) is Number and type(exponent) is Number and base is not ZERO:
                surds.append(part)
            elif base in merged:
                exponents.setdefault(base, [base_and_exponent(merged[base])[1]]).append(exponent)
            else:
                merged[base] = part
    if (scale := multiply(*numbers)) is ZERO:
        return ZERO
    if surds:
        scale = multiply(scale, _surd(*surds))
    is_settled = True
    for base, each in exponents.items():
        merged[base] = part = _power(base, _sum(*each))
        is_settled &= base_and_exponent(part)[0] is base and type(part) is not Product
    return multiply(scale, *sorted(merged.values(), key=_rank)) if is_settled else _product(scale, *merged.values())


@lasting
def _surd(*powers: Expression) -> Expression:
    """A product of roots of numbers, as a number times roots of whole numbers with no factor in common."""
    exponents: dict[int, Rational] = defaultdict(int)
    for base, exponent in ((base.label, exponent.label) for base, exponent in map(base_and_exponent, powers)):
        for prime, count in primes(abs(Fraction(base))):
            exponents[int(prime.label)] += count * exponent
        if base < 0:
            exponents[-1] += exponent
    wholes, radicands = [], defaultdict[tuple[Rational, bool], int](lambda: 1)
    for base, exponent in exponents.items():
        whole, part = divmod(exponent, 1)
        wholes.append(power(number(base), whole))
        if part:
            radicands[part, base < 0] *= base
    roots = [power(number(radicand), part) for (part, _), radicand in sorted(radicands.items())]
    return multiply(*wholes, *(IMAGINARY_UNIT if root.arguments == (MINUS_ONE, HALF) else root for root in roots))


@lasting
def _power(base: Expression, exponent: Expression | Rational) -> Expression:
    exponent = _sum(exponent) if isinstance(exponent, Expression) else number(exponent)
    if exponent is ZERO or base is ONE:
        return ONE
    if exponent is ONE:
        return base
    if base is EULER:
        return _call("exp", exponent)
    if isinstance(base, Symbol):
        return power(base, exponent)
    is_whole, signs = isinstance(exponent.label, int), Signs()
    inner, inner_exponent = base_and_exponent(base)
    if isinstance(base, Number):
        return _product(power(base, exponent))
    if isinstance(base, Product):
        free = [part for part in base.arguments if is_whole or _is_plainly_positive(part)]
        if free:
            rest = multiply(*(part for part in base.arguments if part not in free))
            return _product(*[_power(part, exponent) for part in (*free, rest)])
    elif inner is not base:
        is_positive = (inner is EULER or signs.of(inner) is Sign.POSITIVE) and signs.is_real(inner_exponent)
        if is_whole or is_positive or (isinstance(inner_exponent, Number) and -1 < inner_exponent.label < 1):
            return _power(inner, _product(inner_exponent, exponent))
    elif is_whole and base.label in ("Abs", "sign") and base.arguments and signs.is_real(base.arguments[0]):
        if base.label == "sign" and (exponent.label % 2 or not may_vanish_on_a_stretch(base.arguments[0])):
            return base if exponent.label % 2 else ONE
        if base.label == "Abs" and exponent.label % 2 == 0:
            return _power(base.arguments[0], exponent)
    return power(base, exponent)


def _is_plainly_positive(factor: Expression) -> bool:
    base, exponent = base_and_exponent(factor)
    return (base is EULER or (isinstance(base, Number) and base.label > 0)) and Signs().is_real(exponent)


def looks_negative(expression: Expression) -> bool:
    """True of exactly one of u and -u."""
    return split_coefficient(terms_of(expression)[0])[0] < 0


@lasting
def _call(name: str, argument: Expression, *others: Expression) -> Expression:
    if name == "Piecewise" or name in CONNECTIVES:
        return without_constant_conditions(name, [*map(_sum, (argument, *others))])
    if spec_of(name).special_case and (simpler := special_case(call(name, argument, *others))):
        return collect(simpler)
    if others:
        return call(name, *map(_sum, (argument, *others)))
    argument = _sum(argument)
    if (parity := spec_of(name).parity) and looks_negative(argument):
        mirrored = _call(name, _sum(_product(MINUS_ONE, argument)))
        return mirrored if parity == "even" else _product(MINUS_ONE, mirrored)
    if name == "exp" and any(map(_logarithm_in, terms_of(argument))):
        powers = [
            _power(logarithm.arguments[0], _product(term, _power(logarithm, -1)))
            for term in terms_of(argument)
            if (logarithm := _logarithm_in(term))
        ]
        return _product(*powers, _call("exp", _sum(*(term for term in terms_of(argument) if not _logarithm_in(term)))))
    return call(name, argument) if (value := known_value(name, argument)) is None else collect(value)


def _logarithm_in(term: Expression) -> Expression | None:
    logarithms = [part for part in factors_of(term) if isinstance(part, Call) and part.label == "log"]
    return min(logarithms, key=lambda part: "x" in part.symbols, default=None)


def expand(expression: Expression, within: str | None = None, *, powers: bool = True) -> Expression:
    """Collects, and multiplies out products of sums, and if asked their whole powers. `within` names a symbol that
    those sums must hold. The arguments of functions stay as they are."""
    expression = collect(expression)
    found = _expanded_terms(expression, within, powers, table("expanded", within, powers))
    return expression if found == [expression] else _remembered(_sum(*found))


def _expanded_terms(
    node: Expression, within: str | None, powers: bool, known: dict[Expression, list[Expression]]
) -> list[Expression]:
    if not node.arguments or (within and within not in node.symbols):
        return [node]
    if (found := known.get(node)) is not None:
        return found
    base, exponent = split_exponent(node)
    if type(node) is Sum:
        found = [term for part in node.arguments for term in _expanded_terms(part, within, powers, known)]
    elif type(node) is Product and any(type(split_exponent(part)[0]) is Sum for part in node.arguments):
        found = _multiplied_out([_expanded_terms(part, within, powers, known) for part in node.arguments])
    elif powers and type(base) is Sum and type(exponent) is int and exponent > 1:
        if exponent > MAX_EXPONENT:
            raise TooLargeError
        found = _multiplied_out([_expanded_terms(base, within, powers, known)] * exponent)
    return known.setdefault(node, found or [node])


def _multiplied_out(sums: list[list[Expression]]) -> list[Expression]:
    result: tuple[Expression, ...] = (_product(*(each[0] for each in sums if len(each) == 1)),)
    for following in (each for each in sums if len(each) > 1):
        if len(result) * len(following) > MAX_TERMS:
            raise TooLargeError
        result = terms_of(_sum(*starmap(_product, product(result, following))))
    return list(result)


@lasting
def split_constant(expression: Expression, variable: Symbol) -> tuple[Expression, Expression]:
    """The factors without the variable, and those with it."""
    factors = factors_of(expression)
    constant = multiply(*(part for part in factors if variable.label not in part.symbols))
    return constant, multiply(*(part for part in factors if variable.label in part.symbols))
