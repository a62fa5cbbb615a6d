"""Proves the value of an integral by a differential equation in a real parameter, from that parameter's zero on.

The integrand must be an entire function of the parameter a, and have an integrable bound as a runs through a sector
around the positive axis. The integral is then analytic there, may be differentiated under the sign, and is continuous
at a = 0. So it obeys the equation that a telescoping relation gives. If a value obeys it too, their difference solves
the homogeneous equation, and is zero if it vanishes at a = 0 faster than any other solution does.
"""

from collections.abc import Callable, Sequence

from symint.core.algebra.holonomic import Kernels, cancels
from symint.core.algebra.shapes import varies
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    INFINITY,
    ONE,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    factors_of,
    multiply,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import has_unknown_function, poles, to_primitives
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import Case, Findings, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.convergence import converges_absolutely
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.limits import Limit, limit
from symint.reasoning.calculus.pieces import breaks_of, has_steps
from symint.verification.values.certificates import Telescoper
from symint.verification.values.induction import Family, equality
from symint.verification.values.outcomes import Check, Outcome, weakest

MAX_ORDER = 2
# Each is an entire function of its last argument.
ENTIRE = ("exp", "sin", "cos", "sinh", "cosh", "erf", "erfc", "besselj", "besseli")
_ODD = ("sin", "sinh", "erf")


class Flow(Family):
    """The integral as a function of one real parameter, which is made positive. `case` holds all its positive values.

    `remainders` are further integrands that take part in the relation, ahead of the derivatives.
    """

    def __init__(self, given: Integral, name: str, remainders: Sequence[Expression], outer: Case) -> None:
        self.name, self.remainders, a = name, remainders, symbol(name)
        is_real = outer.assumptions.signs.is_real(a) and name not in outer.assumptions.integers
        if not is_real or name in given.low.symbols | given.high.symbols or not (side := outer.sign(a)):
            raise UndecidedError
        if has_steps(given.integrand) or has_unknown_function(*given):
            raise UndecidedError
        self.index = distribute(side * a)
        self.factor, integrand = split_constant(given.integrand, X)
        self.integral = given.of(substitute(integrand, {name: self.index}))
        self.others = Assumptions.of(
            each for each in outer.assumptions.relations if name not in each.expression.symbols
        )
        self.case = Case(self.others.given(Relation(a, ">")), {**outer.setting, name: abs(outer.setting[name])})

    def derivatives(self, function: Expression, count: int) -> list[Expression]:
        """Returns the function and its first derivatives by the parameter, so many in all."""
        found = [function]
        while len(found) < count:
            found.append(collect(derivative(found[-1], self.name)))
        return found

    def member(self, index: int) -> Integral:
        """Returns the integral of this derivative, where the parameter is zero."""
        return self.integral.of(self.at(self.derivatives(self.integral.integrand, index + 1)[-1], 0))

    def terms(self, count: int) -> tuple[Kernels, list[Expression]]:
        kernels = Kernels([self.integral.integrand, *self.remainders], ["x", self.name])
        terms = list(map(kernels, (*self.remainders, self.integral.integrand)))
        while len(terms) < count:
            terms.append(kernels.derivative(terms[-1], self.name))
        kernels.close("x")
        return kernels, terms

    def require_dominated(self, count: int) -> None:
        """Raises `UndecidedError` unless the integrand and its first derivatives, so many in all, have their bounds."""
        for integrand in self.derivatives(self.integral.integrand, count):
            for term in terms_of(expand(integrand, self.name)):
                fixed, factors = self._entire_factors(term)
                arguments = (part for node, _ in factors for part in self._parts(node.arguments[-1]))
                for piece in self.pieces(fixed, *arguments):
                    for end, side in zip(piece.ends, (1, -1), strict=True):
                        bound = multiply(fixed, *(self._bound(node, end, side) ** times for node, times in factors))
                        if not converges_absolutely(collect(bound), end, side, self.case):
                            raise UndecidedError

    def _entire_factors(self, term: Expression) -> tuple[Expression, list[tuple[Call, int]]]:
        """Returns the factors without the parameter, and the calls with it. Its own whole powers are left out."""
        fixed, moving = [], []
        for factor in factors_of(term):
            base, count = split_exponent(factor)
            if self.name not in factor.symbols:
                fixed.append(factor)
            elif not (isinstance(count, int) and count > 0):
                raise UndecidedError
            elif base is not symbol(self.name):
                if not (isinstance(base, Call) and base.label in ENTIRE):
                    raise UndecidedError
                if not all(isinstance(order.label, int) for order in base.arguments[:-1]):
                    raise UndecidedError
                moving.append((base, count))
        return multiply(*fixed), moving

    def _parts(self, argument: Expression) -> tuple[Expression, Expression, Expression]:
        """Returns u, v and the power of the parameter in u + v*a**k."""
        found = coefficients_in(argument, symbol(self.name)) or []
        if len(found) < 2 or any(each is not ZERO for each in found[1:-1]):
            raise UndecidedError
        return collect(found[0]), collect(found[-1]), symbol(self.name) ** (len(found) - 1)

    def _bound(self, node: Call, end: Expression, side: int) -> Expression:
        """Returns a function of which the call is a bounded multiple near the end.

        That holds while a**k has a real part of 0 or more, and a modulus of at most the case's a**k. As that is any
        positive number, the whole sector is covered.
        """
        start, rate, power = self._parts(node.arguments[-1])
        far = limit(rate, end, side, self.case)
        own = call("exp", start) if node.label == "exp" else ONE
        if node.label != "exp" and limit(start, end, side, self.case).kind != "finite":
            raise UndecidedError
        if far.kind == "finite":
            return rate if node.label in _ODD and start is ZERO and far == Limit("finite") else own
        if far.kind != "infinite":
            raise UndecidedError
        if not self.case.assumptions.signs.is_real(to_primitives(rate)) or node.label in ("erf", "erfc"):
            raise UndecidedError
        direction = self.case.sign(far.value)
        # What is left are functions of the exponential type 1, and only the exponential itself can be damped.
        return own if node.label == "exp" and direction < 0 else own * call("exp", direction * rate * power)

    def require_solution(self, value: Expression, telescoper: Telescoper, right_side: Expression) -> None:
        """Raises `UndecidedError` unless the value is analytic for a > 0, and obeys the equation."""
        coefficients = telescoper.coefficients[len(self.remainders) :]
        kernels = Kernels([value, right_side], [self.name])
        terms = [kernels(value)]
        while len(terms) < len(coefficients):
            terms.append(kernels.derivative(terms[-1], self.name))
        difference = add(*(each * term for each, term in zip(coefficients, terms, strict=True))) - kernels(right_side)
        if not cancels(difference):
            raise UndecidedError
        below = (kernels.restored(pole) ** -1 for pole in poles(to_primitives(difference)))
        for function in (value, right_side, 1 / coefficients[-1], *below):
            self.require_defined(function)
            span = Integral(self._of_x(function), ZERO, INFINITY)
            if has_steps(span.integrand) or (varies(span.integrand) and breaks_of(span, self.case)):
                raise UndecidedError

    def require_uniqueness(self, coefficients: Sequence[Expression]) -> None:
        """Raises `UndecidedError` unless zero is at worst a regular singular point, with no exponent above order - 1.

        Each solution of the homogeneous equation, but zero, then has a derivative below that order which does not
        vanish there. A polynomial of degree 1 or 2 has no root on the right if none of its coefficients is negative.
        """
        a, order = symbol(self.name), len(coefficients) - 1
        if not 1 <= order <= MAX_ORDER or not all(
            coefficients_in(each, a) for each in coefficients if each is not ZERO
        ):
            raise UndecidedError
        p = [self.at_zero(a ** (order - rank) * each / coefficients[-1]) for rank, each in enumerate(coefficients[:-1])]
        if any(self.case.sign(distribute(each)) < 0 for each in (p if order == 1 else [p[1] + 1, p[0] + p[1]])):
            raise UndecidedError

    def at_zero(self, function: Expression) -> Expression:
        """Returns its finite limit as the parameter falls to zero."""
        if (found := limit(self._of_x(function), ZERO, 1, self.case)).kind != "finite":
            raise UndecidedError
        return found.value

    def _of_x(self, function: Expression) -> Expression:
        return collect(substitute(function, {self.name: X}))


def proved_by_equation(
    flow: Flow, telescoper: Telescoper, value: Expression, related: Callable[[Integral, Assumptions], Outcome]
) -> tuple[Expression, list[Relation], Check]:
    """Returns the value of the given integral, its conditions and its verdict, or raises one of `FAILS`.

    `related` returns the outcome that the verifier gave to an integral.
    """
    checks: list[Check] = []

    def known(integral: Integral, assumptions: Assumptions) -> Expression:
        outcome = related(integral, assumptions)
        if outcome.value is None or outcome.check == "recognised":
            raise UndecidedError
        flow.case.adopt(Findings(list(outcome.conditions)))
        checks.append(outcome.check)
        return outcome.value

    weights, coefficients = (
        telescoper.coefficients[: len(flow.remainders)],
        telescoper.coefficients[len(flow.remainders) :],
    )
    if not value.symbols <= flow.case.setting.keys():
        raise UndecidedError
    flow.require_uniqueness(coefficients)
    flow.require_dominated(order := len(coefficients) - 1)
    pairs = zip(weights, flow.remainders, strict=True)
    rest = [each * known(flow.integral.of(part), flow.case.assumptions) for each, part in pairs if each is not ZERO]
    value = refine(collect(value), flow.case.assumptions)
    flow.require_solution(value, telescoper, simplify(flow.right_side(telescoper) - add(*rest), flow.case))
    for index, slope in enumerate(flow.derivatives(value, order)):
        checks.append(equality(flow.at_zero(slope), known(flow.member(index), flow.others), flow))
    return flow.factor * substitute(value, {flow.name: flow.index}), flow.conditions(), weakest(*checks)
