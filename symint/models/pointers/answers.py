"""Writes a known answer with the names of its integrand's parts, for a model to learn."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from symint.core.expression import (
    Call,
    Expression,
    Rational,
    Sum,
    X,
    add,
    call,
    factors_of,
    multiply,
    power,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import derivative
from symint.core.numerics.floats import Values
from symint.models.pointers.filling import readings
from symint.models.pointers.monomials import Monomial, factored_throughout, gathered, powers_in
from symint.models.pointers.parts import TOLERANCE, NamedParts
from symint.models.sketches import UnsketchableError

_IMPLIED = dict.fromkeys(("atan", "acot", "atanh", "acoth"), "atan")
_IMPLIED |= dict.fromkeys(("asin", "acos", "asinh", "acosh", "asec", "acsc"), "asin")


def point_at(named: NamedParts, answer: Expression) -> Expression:
    """Raises `UnsketchableError` if the answer needs a part that the integrand lacks."""
    terms = [term for term in gathered(_Pointer(named).monomials(collect(answer))) if term.symbols]
    if not terms:
        raise UnsketchableError
    return add(*sorted(terms, key=_place))


def _place(node: Expression) -> tuple[list[int], int, int]:
    """Orders terms and factors as the question introduces their parts."""
    return sorted(int(name[1:]) for name in node.symbols - {"x"}), node.size, node.digest


class _Pointer:
    def __init__(self, named: NamedParts) -> None:
        self._named = named
        self._names = [symbol(f"s{index}") for index in range(1, len(named.parts) + 1)]

    def monomials(self, expression: Expression) -> Iterator[Monomial]:
        """A sum that has no name is multiplied out, and so is the logarithm of a product."""
        for term in terms_of(expression):
            powers = powers_in(term := self._respelled(term))
            first = next(iter(powers), X)
            if powers == {first: 1} and first.label == "log" and first not in self._named.functions:
                yield from self._logarithms(first.arguments[0])
                continue
            unnamed = (base for base, count in powers.items() if isinstance(base, Sum) and count in (1, 2, 3))
            if (base := next((each for each in unnamed if not self._name_of(each)), None)) is None:
                yield self._monomial(term)
            else:
                rest = multiply(*(power(other, count) for other, count in powers.items() if other is not base))
                for each in terms_of(base if powers[base] == 1 else expand(power(base, powers[base]), "x")):
                    yield from self.monomials(collect(each * rest))

    def _respelled(self, term: Expression) -> Expression:
        """Takes common factors out of each sum that has a name only in that form."""
        factors = []
        for factor in factors_of(term):
            if isinstance(base := split_exponent(factor)[0], Sum) and "x" in base.symbols and not self._name_of(base):
                sums = [each for each in powers_in(factored_throughout(factor)) if isinstance(each, Sum)]
                factor = factored_throughout(factor) if all(map(self._name_of, sums)) else factor
            factors.append(factor)
        return collect(multiply(*factors))

    def _logarithms(self, argument: Expression) -> Iterator[Monomial]:
        for base in powers_in(self._respelled(argument)):
            yield Monomial(0, call("log", X if base is X else self._base(base)))

    def _monomial(self, term: Expression) -> Monomial:
        powers: dict[Expression, Rational] = powers_in(term)
        factors = [power(self._base(base), count) for base, count in powers.items() if base is not X]
        return Monomial(powers.get(X, 0), multiply(*sorted(factors, key=_place)))

    def _base(self, base: Expression) -> Expression:
        found = self._function(base) if isinstance(base, Call) else self._name_of(base)
        if found is None:
            raise UnsketchableError
        return found

    def _function(self, function: Call) -> Expression | None:
        is_new = function.label in _IMPLIED and function not in self._named.functions
        if is_new and (implied := self._implied(function)):
            return implied
        if function.argument is X:
            return function
        if name := self._name_of(function.argument, exactly=True):
            return call(function.label, name)
        degree, rest = self._monomial(function.argument)
        argument = multiply(power(X, degree), rest) if degree else rest
        (value, *_), wanted = readings(self._named, argument), self._named.values(function.argument)
        return call(function.label, argument) if _are_equal(self._named.values(value), wanted) else None

    def _implied(self, function: Call) -> Expression | None:
        sums = [name for name, part in zip(self._names, self._named.parts, strict=True) if isinstance(part, Sum)]
        choices = [call(_IMPLIED[function.label], call("Z", name)) for name in sums]
        if function.label == "acosh":
            choices += [call("acosh", add(*pair)) for pair in combinations(sums, 2)]
        wanted = self._named.values(derivative(function, "x"))
        for choice in choices:
            rates = (self._named.values(derivative(each, "x")) for each in readings(self._named, choice))
            if any(_are_proportional(rate, wanted) for rate in rates):
                return choice
        return None

    def _name_of(self, part: Expression, exactly: bool = False) -> Expression | None:
        named = self._named
        if part in named.parts:
            return self._names[named.parts.index(part)]
        wanted, is_alike = named.values(part), _are_equal if exactly else _are_proportional
        pairs = zip(self._names, named.parts, strict=True)
        return next((name for name, each in pairs if is_alike(named.values(each), wanted)), None)


def _are_equal(first: Values, second: Values) -> bool:
    with np.errstate(all="ignore"):
        return bool((abs(first / second - 1) < TOLERANCE).all())


def _are_proportional(first: Values, second: Values) -> bool:
    with np.errstate(all="ignore"):
        return _are_equal(first * second[0], second * first[0])
