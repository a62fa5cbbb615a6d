"""The last step of an improper integral: its limit, with the limit of each term beside it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import (
    INFINITIES,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    number,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, looks_negative, recollect, split_constant
from symint.core.expression.derivative import derivative
from symint.presenting.definite.chain import Chain, Ending
from symint.presenting.definite.scope import Scope, listed
from symint.presenting.limit_notation import limit_of, quotient
from symint.presenting.steps import Written, sentence
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.limits import Limit, limit

MAX_TERMS = 6  # whose limits are listed
MAX_ROUNDS = 4  # of l'Hopital's rule


class LimitTaker:
    """Takes limits at one place, from one side. The scope's variable is the one that tends to the place."""

    def __init__(self, scope: Scope, place: Expression, side: int) -> None:
        self._scope, self._place, self._side = scope, place, side

    def write(self, body: Written) -> Written:
        return limit_of(body, self._scope.variable, self._scope.shown(self._place), self._side)

    def of(self, function: Expression) -> Limit:
        return limit(function, self._place, self._side, self._scope.case)

    def value(self, found: Limit) -> Expression:
        return distribute(found.value) if found.kind == "finite" else INFINITIES[self._scope.case.sign(found.value) > 0]

    def ending(self, chain: Chain, function: Expression, factor: Expression = ONE) -> Ending:
        """Ends a chain that has reached a factor times the limit of this function."""
        found, working = self.of(function), list(self._working(function))
        found = found._replace(value=collect(factor * found.value))
        if found.kind == "finite":
            return Ending(self.value(found), "take the limit", working)
        if found.kind == "oscillating":
            swings = sentence(self._scope.write(function), " oscillates")
            return Ending(None, "the limit does not exist, so the integral diverges", [swings])
        chain.then("take the limit", self._scope.write(self.value(found)), working)
        return Ending(None, "the limit is infinite, so the integral diverges")

    def _working(self, function: Expression) -> Iterator[Written]:
        scope, function = self._scope, self._nearby(function)
        for terms in (terms_of(expand(function, "x", powers=False)), terms_of(function)):
            if (lines := self._of_terms(list(filter(varies, terms)), function)) is not None:
                yield from lines
                break
        relations = scope.relations_on(function)
        signed = {each.expression for each in relations if each.side}
        if relations := [each for each in relations if each.operator != "!=" or each.expression not in signed]:
            yield sentence("given that ", listed(relations))

    def _nearby(self, function: Expression) -> Expression:
        """Writes each modulus and sign as it is near the place."""

        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            node = recollect(node, arguments)
            if not (isinstance(node, Call) and node.label in ("Abs", "sign") and varies(node)):
                return node
            if not (side := self._side_of(node.argument)):
                return node
            return distribute(side * node.argument) if node.label == "Abs" else number(side)

        return fold(function, visit)

    def _side_of(self, function: Expression) -> int:
        """Returns the sign that a function keeps near the place, or 0 if none is known."""
        found = self._scope.surely(partial(self.of, call("sign", function)))
        return (found.value is ONE) - (found.value is MINUS_ONE) if found and found.kind == "finite" else 0

    def _of_terms(self, terms: list[Expression], whole: Expression) -> list[Written] | None:
        """Returns the limit of each term. Infinite terms may cancel, and their own limits then explain nothing."""
        scope = self._scope
        limits = {term: found for term in terms if (found := scope.surely(partial(self.of, term)))}
        if not len(limits) == len(terms) <= MAX_TERMS:
            return None
        lines: list[Written] = []
        if len(unsettled := [term for term in terms if limits[term].kind != "finite"]) > 1:
            if (line := self._of_logarithms(unsettled)) is None:
                return None
            lines, terms = [line], [term for term in terms if term not in unsettled]
        for term in (each for each in terms if limits[each].kind != "oscillating"):
            side = -1 if looks_negative(term) else 1
            value = self.value(limits[term]._replace(value=collect(side * limits[term].value)))
            term = collect(side * term)
            is_squeezed = value is ZERO and self._is_a_damped_wave(term)
            forms = [] if is_squeezed else self._by_lhopital(term)
            line = scope.equation(*map(self.write, (scope.write(term), *forms)), value)
            if is_squeezed or forms:
                lines.append(sentence(line, ", by the squeeze theorem" if is_squeezed else ", by l'Hopital's rule"))
            elif term is not whole:
                lines.append(line)
        return lines

    def _of_logarithms(self, terms: list[Expression]) -> Written | None:
        """Joins infinite logarithms into one, whose argument has a limit."""
        parts = [split_coefficient(term) for term in terms]
        insides = [core.argument for _, core in parts if isinstance(core, Call) and core.label == "log"]
        if len(insides) < len(terms) or any(self._side_of(each) != 1 for each in insides):
            return None
        scope, unit = self._scope, min(abs(Fraction(weight)) for weight, _ in parts)
        powers = (inside ** number(weight / unit) for inside, (weight, _) in zip(insides, parts, strict=True))
        single = multiply(number(unit), call("log", together(multiply(*powers))))
        if not (found := scope.surely(partial(self.of, single))) or found.kind == "oscillating":
            return None
        return scope.equation(*(self.write(scope.write(each)) for each in (add(*terms), single)), self.value(found))

    def _swinging(self, term: Expression) -> list[Expression]:
        """Returns the sines and cosines in a term whose angles grow without bound."""
        return [each for each in calls(term, "sin", "cos") if self.of(each.argument).kind != "finite"]

    def _is_a_damped_wave(self, term: Expression) -> bool:
        """Whether it is a bounded wave times a factor that vanishes."""

        def decide() -> bool:
            swinging, powers = self._swinging(term), map(split_exponent, factors_of(term))
            waves = [base**count for base, count in powers if base in swinging and count > 0]
            return bool(waves) and self.of(collect(term / multiply(*waves))) == Limit("finite", ZERO)

        return bool(self._scope.surely(decide))

    def _by_lhopital(self, term: Expression) -> list[Written]:
        """Returns the forms that lead from 0 times infinity to a plain limit, if quotients of derivatives do."""
        forms, write = list[Written](), self._scope.write
        with self._scope.case.attempt(), suppress(*FAILS):
            # The rule needs a denominator whose derivative has no zeros near the place.
            for _ in range(0 if self._swinging(term) else MAX_ROUNDS + 1):
                if (parts := self._indeterminate(term)) is None:
                    return forms and [*forms, write(term)]
                quotients = [_as_a_quotient(*each) for each in (parts, parts[::-1])]
                slopes = {pair: [collect(derivative(each, "x")) for each in pair] for pair in quotients}
                results = {pair: collect(above / below) for pair, (above, below) in slopes.items()}
                pair = min(quotients, key=lambda each: results[each].size)
                if self.of(term := results[pair]).kind == "oscillating":
                    break
                forms += [quotient(*map(write, pair)), quotient(*map(write, slopes[pair]))]
        return []

    def _indeterminate(self, term: Expression) -> tuple[Expression, Expression] | None:
        """Splits a product into a factor that grows without bound and one that vanishes, if it can be."""
        large = multiply(*(each for each in factors_of(term) if varies(each) and self.of(each).kind == "infinite"))
        small = collect(term / large)
        return (large, small) if varies(large) and self.of(small) == Limit("finite", ZERO) else None


def _as_a_quotient(first: Expression, second: Expression) -> tuple[Expression, Expression]:
    """Returns a numerator and a denominator for their product. A constant factor stays above."""
    scale, core = split_constant(second, X)
    return collect(scale * first), collect(1 / core)
