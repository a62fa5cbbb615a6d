"""Finds every place where a function vanishes, or crosses the real axis, strictly between two limits.

The function is reduced to polynomials in one kernel each. Those are solved for the kernel, the kernel for its
argument, and so on inwards. Other zeros are isolated, by enclosures or between the zeros of the derivative. No zero is
ever missed: where these methods fail, `UndecidedError` is raised.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, degree, varies
from symint.core.expression import PI, ZERO, Call, Expression, Sum, X, call, nodes, substitute, terms_of
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import bases, cuts, has_unknown_function, to_primitives
from symint.core.expression.signs import Sign, Signs
from symint.core.numerics.balls import is_nonzero, sign_of
from symint.errors import InputError
from symint.reasoning.assumptions.boundaries import LEVEL, boundaries, univariate
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import is_real, real_and_imaginary, simplify
from symint.reasoning.calculus.integrals import Integral, at, is_approximate, is_between
from symint.reasoning.calculus.isolation import (
    clear_of_approximate_ends,
    enclosure_near,
    has_no_zero,
    is_beside,
    isolated_zeros,
    polynomial_zeros,
    require_no_other_zero,
    sole_zero,
)
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.roots import roots_of

MAX_PLACES = 400
MAX_DERIVATIVES = 3  # whose zeros are sought, to isolate those of a function between them
MAX_SIZE = 200  # nodes of a function whose derivative is taken for that


class EndlessError(UndecidedError):
    """There are too many places to list, or their number depends on a whole parameter."""


def zeros_between(function: Expression, span: Integral, case: Case, crossings: bool = False) -> list[Expression]:
    """Returns the places in no order, perhaps with some others among them.

    The function is made of primitives, and has no step, pole or branch point between the limits.
    """
    return _Finder(span, case).of_product(function, crossings)


def whole_values_between(function: Expression, span: Integral, case: Case) -> list[Expression]:
    """Returns the places where a real function with no break is a whole number."""
    finder = _Finder(span, case)
    return [place for whole in finder.wholes(function) for place in finder.of(distribute(function - whole), False)]


def in_order(places: Sequence[Expression], case: Case) -> list[Expression]:
    ordered = sorted(dict.fromkeys(places), key=case.approximately)
    if len(ordered) > MAX_PLACES:
        raise EndlessError
    kept = ordered[:1]
    for place in ordered[1:]:
        if is_approximate(place) or is_approximate(kept[-1]):
            if not case.is_concrete(place, kept[-1]):
                raise UndecidedError
            is_new: int = not is_beside(place, kept[-1], case)
            if not is_new:  # they are one place only if their functions share a factor
                if not (place in case.vanishing_at and is_approximate(kept[-1])):
                    raise UndecidedError
                require_no_other_zero(case.vanishing_at[place], kept[-1], case)
        elif (is_new := case.compare(place, kept[-1])) < 0:
            raise UndecidedError  # they are too close for their digits to have sorted them
        kept[len(kept) - (not is_new) :] = [place if is_new else min(kept[-1], place, key=is_approximate)]
    return kept


class _Finder:
    def __init__(self, span: Integral, case: Case, depth: int = 0) -> None:
        self._span, self._case, self._depth = clear_of_approximate_ends(span), case, depth
        self._approximate_ends = list(filter(is_approximate, span.ends))
        self._interior = self._span.interior(case)

    def of_product(self, function: Expression, crossings: bool) -> list[Expression]:
        factors = [function] if crossings else bases([function])
        return [place for factor in factors if "x" in factor.symbols for place in self.of(factor, crossings)]

    def of(self, function: Expression, crossings: bool) -> list[Expression]:
        for end in self._approximate_ends:
            require_no_other_zero(function, end, self._case)
        if self._plainly_has_none(function, crossings):
            return []
        if has_unknown_function(function):
            raise UndecidedError
        try:
            with self._case.attempt() as findings:
                term = self._dominated_term(function)
                places = self._solved(function, crossings) if term is None else self.of_product(term, False)
            self._case.adopt(findings)
        except EndlessError:
            raise
        except FAILS:
            places = self._isolated(function) if self._interior.shows_real(function) else self._of_complex(function)
        places = [place for place in places if not self._is_spurious(function, place, crossings)]
        for place in filter(is_approximate, places):
            self._case.vanishing_at.setdefault(place, function)
            require_no_other_zero(function, place, self._case)
        return places

    def _plainly_has_none(self, function: Expression, crossings: bool) -> bool:
        span, case = self._span, self._case
        if isinstance(function, Call) and not (function.function.has_zeros or crossings):
            return True
        if span.plain_sign(function, case):
            return True
        is_concrete = span.is_finite and case.is_concrete(function, *span.ends)
        return is_concrete and has_no_zero(function, span, case, crossings)

    def _dominated_term(self, function: Expression) -> Expression | None:
        """Returns one term of a sum whose terms have one sign. The sum is zero only where that term is."""
        signs = {self._case.assumptions.signs.of(term) for term in terms_of(function)}
        is_one_sided = isinstance(function, Sum) and signs in ({Sign.POSITIVE}, {Sign.NEGATIVE})
        if not (is_one_sided and self._case.is_concrete(function) and all(map(varies, function.arguments))):
            return None
        return min(function.arguments, key=lambda term: (bool(calls(term, "sin", "cos")), term.size))

    def _solved(self, function: Expression, crossings: bool) -> list[Expression]:
        edges = [edge for edge in self._boundaries(function, crossings) if "x" in edge.symbols]
        kernels = (node for node in nodes(*edges) if isinstance(node, Call) and (crossings or "x" in node.symbols))
        if not all(map(self._interior.shows_real, kernels)):
            raise UndecidedError  # the boundaries take each kernel to be real
        return [place for edge in edges for place in self._solve(edge, ZERO)]

    def _boundaries(self, function: Expression, crossings: bool) -> Sequence[Expression]:
        """A real line such as `sqrt(a)*x - b` stays as it is. Eliminating its roots would only add a false zero."""
        if degree(function) == 1 and cuts(function) and self._case.assumptions.signs.is_real(function):
            return [function]
        return boundaries(function, Signs(), crossings)

    def _of_complex(self, function: Expression) -> list[Expression]:
        """Where it vanishes or crosses the real axis, its imaginary part is zero."""
        real, imaginary = real_and_imaginary(function, self._interior)
        part = to_primitives(real if imaginary is ZERO else imaginary)
        if self._depth == MAX_DERIVATIVES:
            raise UndecidedError
        for factor in (each for each in bases([part]) if "x" not in each.symbols):
            self._case.exclude(factor)
        return _Finder(self._span, self._case, self._depth + 1).of_product(part, False)

    def _isolated(self, function: Expression) -> list[Expression]:
        if self._case.is_concrete(function, *self._span.ends):
            with suppress(UndecidedError):
                return isolated_zeros(function, self._span, self._case)
        return self._between_turning_points(function)

    def _between_turning_points(self, function: Expression) -> list[Expression]:
        """By Rolle's theorem, it has one zero between two turning points if its sign changes, and else none."""
        span, case = self._span, self._case
        if self._depth == MAX_DERIVATIVES or function.size > MAX_SIZE:
            raise UndecidedError
        rate = to_primitives(together(primitive_derivative(function, "x")))
        turning = in_order(_Finder(span, case, self._depth + 1).of_product(rate, False), case)
        signs = [self._sign_at_end(function, span.low, 1)]
        signs += [self._sign_at(function, place) for place in turning]
        signs.append(self._sign_at_end(function, span.high, -1))
        if not any(signs):
            raise UndecidedError  # it is zero throughout
        places = [place for place, sign in zip(turning, signs[1:], strict=False) if not sign]
        for (low, first), (high, second) in pairwise(zip([span.low, *turning, span.high], signs, strict=True)):
            if first * second < 0:
                if not case.is_concrete(function, low, high):
                    raise UndecidedError  # no formula gives this zero for all the parameters of a case
                places.append(sole_zero(function, Integral(function, low, high), first, case))
        return places

    def _sign_at(self, function: Expression, place: Expression) -> int:
        if not is_approximate(place):
            return self._case.sign(simplify(at(function, place), self._case))
        if self._case.is_concrete(function) and (side := sign_of(enclosure_near(function, place, self._case).real)):
            return side
        raise UndecidedError

    def _sign_at_end(self, function: Expression, end: Expression, side: int) -> int:
        if (found := limit(function, end, side, self._case)).kind == "oscillating":
            raise UndecidedError
        return self._case.sign(found.value)

    def _is_spurious(self, function: Expression, place: Expression, crossings: bool) -> bool:
        """Eliminating roots and sines brings in zeros of their conjugates."""
        if is_approximate(place):
            is_concrete = self._case.is_concrete(function) and not crossings
            return is_concrete and is_nonzero(enclosure_near(function, place, self._case))
        with suppress(*FAILS):
            if not is_nonzero(self._case.ball(value := at(function, place))):
                return False
            if crossings:
                return not is_real(value, self._case)
            if not self._case.is_concrete(value):
                self._case.exclude(simplify(value, self._case))  # this records the signs on which that depends
            return True
        return False

    def _solve(self, edge: Expression, level: Expression) -> list[Expression]:
        """Returns the zeros of a boundary, in which `LEVEL` stands for the level."""
        generator, coefficients = univariate(edge, "x")
        given = [collect(substitute(each, {LEVEL.label: level})) for each in coefficients]
        try:
            values = roots_of(given, self._case, only_real=True)
        except UndecidedError:
            if generator is not X or not self._case.is_concrete(*given, *self._span.ends):
                raise
            values = polynomial_zeros(given, self._case)
            if any(is_beside(value, end, self._case) for value in values for end in self._span.ends):
                raise
        if isinstance(generator, Call):
            return [place for value in values for place in self._where(generator, value)]
        return [value for value in values if is_between(value, self._span, self._case)]

    def _where(self, kernel: Call, value: Expression) -> Iterator[Expression]:
        """The places at which a kernel has the value."""
        edges = self._boundaries(kernel.argument - LEVEL, crossings=False)
        for level in self._arguments(kernel, value):
            for edge in edges:
                if "x" in edge.symbols and LEVEL.label in edge.symbols:
                    yield from self._solve(edge, simplify(level, self._case))

    def _arguments(self, kernel: Call, value: Expression) -> list[Expression]:
        function, case = kernel.function, self._case
        bounds = [(side, formula(text)) for side, text in zip((1, -1), function.bounds, strict=True) if text]
        if any(case.compare(value, bound) == -side for side, bound in bounds):
            return []
        if value is ZERO and not function.has_zeros:
            return []
        if kernel.label == "cos":
            angle = simplify(call("acos", value), case)
            angles = dict.fromkeys([angle, collect(-angle)])
            turns = {each: self.wholes(collect((kernel.argument - each) / (2 * PI))) for each in angles}
            return [each + 2 * turn * PI for each in angles for turn in turns[each]]
        if not function.inverse:
            raise UndecidedError
        with suppress(InputError):  # the function only nears this value
            return [collect(formula(function.inverse, u=value))]
        return []

    def wholes(self, function: Expression) -> range:
        """The whole numbers among the values of a function, and perhaps those at the limits."""
        span, case = self._span, self._case
        turning = zeros_between(to_primitives(collect(primitive_derivative(function, "x"))), span, case)
        if any(map(is_approximate, turning)):
            raise UndecidedError
        limits = [limit(function, span.low, 1, case), limit(function, span.high, -1, case)]
        values = [each.value for each in limits] + [simplify(at(function, place), case) for place in turning]
        whole_parameters = case.assumptions.integers
        if any(each.kind != "finite" for each in limits) or any(each.symbols & whole_parameters for each in values):
            raise EndlessError
        floors = [case.floor(real_and_imaginary(value, case)[0]) for value in values]
        if max(floors) - min(floors) > MAX_PLACES:
            raise EndlessError
        least = min(values, key=case.approximately)
        return range(min(floors) + (not case.is_zero(distribute(least - min(floors)))), max(floors) + 1)
