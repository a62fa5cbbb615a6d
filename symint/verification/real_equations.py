"""Shows that taking real parts within an antiderivative leaves its derivative as it was.

Let F = A + Σ c*re(h), and let G = A + Σ c*h have the derivative f. Suppose that for some k, all of k'/k, each c/k and
(f - A')/k are real. Then H = Σ (c/k)*h obeys H' + (k'/k)*H = (f - A')/k, which is a linear equation with real
coefficients. So the imaginary part of H obeys the homogeneous one, k*im(H) is constant on intervals, and F' = G' = f.
"""

from collections.abc import Iterator
from contextlib import suppress

from flint import acb

from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.quotients import together
from symint.core.expression import (
    ONE,
    Expression,
    Sum,
    factors_of,
    multiply,
    nodes,
    replace,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import bases, branch_boundaries, cuts, poles
from symint.core.expression.signs import Sign
from symint.core.numerics.balls import Evaluator
from symint.reasoning.assumptions.cells import Cells
from symint.verification.alternation import alternating_powers
from symint.verification.claim import Claim
from symint.verification.guards import are_harmless
from symint.verification.special_cases import case_of, vanishing_coefficients


def without_real_parts(claim: Claim) -> Claim | None:
    """Returns the claim for G, if the claim for F is shown to follow from it. A real part is (h + conjugate(h))/2."""
    found = [node for node in claim.calls if node.label == "conjugate" and claim.variable in node.symbols]
    if not found or not set(found).isdisjoint(nodes(claim.integrand, *(each.argument for each in found))):
        return None
    with suppress(*GIVES_UP):
        names = {node: symbol(f"conjugate'{index}") for index, node in enumerate(found)}
        frozen = replace(claim.candidate, dict(names.items()))
        weights = [collect(primitive_derivative(frozen, name.label)) for name in names.values()]
        # A derivative does not show what a step depends on, so the cuts are looked at too.
        is_linear = set(names.values()).isdisjoint(nodes(*weights, *branch_boundaries(frozen)))
        rest = distribute(replace(claim.candidate, {node: -node.argument for node in found}))
        # (-1)**floor(u) is not real by its shape. It is 1 or -1 on each interval, and so has no say in a weight.
        units: dict[Expression, Expression] = dict.fromkeys(alternating_powers(frozen), ONE)
        weights = [multiply(*(units.get(factor, factor) for factor in factors_of(each))) for each in weights]
        if is_linear and _Realness(claim).holds(weights, rest):
            whole = replace(claim.candidate, {node: node.argument for node in found})
            return Claim.of(claim.integrand, whole, claim.variable, claim.assumptions.relations)
    return None


class _Realness:
    """Decides by algebra that the coefficients of the equation are real, wherever the claim must hold."""

    def __init__(self, claim: Claim) -> None:
        self._claim, self._signs = claim, claim.assumptions.signs
        self._integrand = collect(claim.integrand)
        self._guards: list[Expression] = []  # the algebra holds where none of these is zero
        self._needs_a_real_integrand = False

    def holds(self, weights: list[Expression], rest: Expression) -> bool:
        """`weights` are the c, and `rest` is A. Tries the first weight's own roots for k, and then 1."""
        roots = multiply(*(each for each in factors_of(weights[0]) if not self._signs.is_real(each)))
        return any(self._holds_with(scale, weights, rest) for scale in dict.fromkeys([roots, multiply()]))

    def _holds_with(self, scale: Expression, weights: list[Expression], rest: Expression) -> bool:
        claim, variable = self._claim, self._claim.variable
        self._guards, self._needs_a_real_integrand = bases([scale]), False
        rates = (primitive_derivative(factor, variable) / factor for factor in factors_of(scale))
        if not all(map(self._is_real, (*rates, *(weight / scale for weight in weights)))):
            return False
        # If k'/k and a term over k are real, then so is the term's derivative over k.
        terms = (term for term in self._terms(rest) if variable in term.symbols)
        others = [term for term in terms if not self._is_real(term / scale)]
        right = self._integrand - sum((primitive_derivative(term, variable) for term in others), start=0)
        return (
            self._is_real(right / scale)
            and are_harmless(Rewriter(self._signs), dict.fromkeys(self._guards), claim)
            and (not self._needs_a_real_integrand or _is_real_for_each_setting(claim))
        )

    def _terms(self, expression: Expression) -> Iterator[Expression]:
        """Yields its terms, with those sums multiplied out that are not real by their shape."""
        for term in terms_of(distribute(expression)):
            sums = (each for each in factors_of(term) if isinstance(each, Sum) and not self._signs.is_real(each))
            if (inner := next(sums, None)) is None:
                yield term
                continue
            for part in inner.arguments:
                yield from self._terms(term / inner * part)

    def _is_real(self, expression: Expression) -> bool:
        """A real multiple of the integrand counts too, since it is real wherever the integrand is."""
        if self._is_always_real(expression):
            return True
        is_multiple = self._is_always_real(expression / self._integrand)
        self._needs_a_real_integrand |= is_multiple
        return is_multiple

    def _is_always_real(self, expression: Expression) -> bool:
        for form in self._real_forms(collect(expression)):
            self._guards += poles(form)
            return True
        return False

    def _real_forms(self, expression: Expression) -> Iterator[Expression]:
        """Yields spellings of it that are real by their shape, or one of its square that is positive."""
        if self._signs.is_real(expression):
            yield expression
        roots = multiply(*(each for each in factors_of(expression) if not self._signs.is_real(each)))
        if self._signs.is_real(joined := together(roots)):
            yield joined * collect(expression / roots)
        if all(split_exponent(each)[1].denominator <= 2 for each in factors_of(joined)) and (
            self._signs.of(square := together(joined**2)) is Sign.POSITIVE
        ):
            yield square * collect(expression / roots)


def _is_real_for_each_setting(claim: Claim) -> bool:
    """Returns whether the integrand is real on some interval, for all values of the parameters.

    Nothing is then claimed where it is not real. A few whole numbers need not meet every cell, so the numbers between
    them count too. So does a border between cells, such as a = 0 for sqrt(a**2 - x**2).
    """
    for scope in (claim, claim.over_the_reals()) if claim.assumptions.integers else (claim,):
        cells = _cells(scope)
        lines = _values(scope, cells)
        are_real = (cells.is_exact and any(ball.is_finite() and ball.imag.is_zero() for ball in each) for each in lines)
        if not (all(are_real) and cells.settings and cells.is_exact):
            return False
    branching = frozenset[str]().union(*(cut.symbols for cut in cuts(claim.integrand))) - {claim.variable}
    borders = (locus.values for locus in vanishing_coefficients(claim)) if branching else ()
    cases = (case_of(claim, values) for values in borders if values and not branching.isdisjoint(values))
    return not any(map(_is_seen_never_to_be_real, filter(None, cases)))


def _is_seen_never_to_be_real(claim: Claim) -> bool:
    lines = (list(each) for each in _values(claim, _cells(claim)))
    return any(balls and not any(ball.imag.contains(0) for ball in balls) for balls in lines)


def _cells(claim: Claim) -> Cells:
    integrand = claim.integrand
    return Cells(branch_boundaries(integrand), claim.assumptions, claim.variable, [integrand], compared=[integrand])


def _values(claim: Claim, cells: Cells) -> Iterator[Iterator[acb]]:
    """Yields, for each setting, the integrand's value in each piece of the line."""
    evaluate = Evaluator(claim.integrand)
    for setting in cells.settings:
        pieces = cells.pieces(cells.line(setting), setting)
        points = [{**setting, claim.variable: piece.inside(cells.random)} for piece in pieces]
        yield (evaluate(point, cells.bits)[0] for point in points)
