"""An even polynomial times exp(-a*x²) over a half line: parts lower its degree, down to the Gaussian integral."""

from typing import NamedTuple

from symint.core.algebra.shapes import calls, coefficients, is_polynomial
from symint.core.expression import HALF, INFINITY, MINUS_INFINITY, PI, ZERO, Expression, X, call, substitute, symbol
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.derivative import derivative
from symint.core.syntax.bounds import Bounds
from symint.presenting.definite.limits import LimitTaker
from symint.presenting.definite.scope import Scope
from symint.presenting.steps import Written, integral, joined, sentence
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral


class Gaussian(NamedTuple):
    """The integrand of `piece` is `polynomial` times `bell`, which is exp(-rate*x²)."""

    piece: Integral
    scope: Scope
    polynomial: Expression
    bell: Expression
    rate: Expression

    def standard_result(self) -> tuple[Expression, list[Written]]:
        """Returns the value and the formula that gives it, for a polynomial that is constant."""
        scope = self.scope
        letter, variable = symbol(scope.free_letter(*"akc")), symbol(scope.variable)
        left = integral(call("exp", -letter * variable**2), Bounds(scope.variable, *self.piece.ends))
        formula = joined("=", [left, Written.of((PI / letter) ** HALF / 2)])
        condition = joined(">", [Written.of(letter), Written.of(ZERO)])
        value = simplify(collect(self.polynomial * (PI / self.rate) ** HALF / 2), scope.case)
        return value, [
            sentence("formula: ", formula, ", where ", condition),
            scope.equation(Written.of(letter), self.rate),
        ]

    def by_parts(self) -> tuple[Expression, Integral, list[Written]]:
        """Returns a factor, the integral that it multiplies, and the working. The term u*v is zero at both ends."""
        scope, constant = self.scope, collect(substitute(self.polynomial, {"x": ZERO}))
        u, v = expand((self.polynomial - constant) / X), collect(-self.bell / (2 * self.rate))
        slope, dv = distribute(derivative(u, "x")), collect(X * self.bell)
        factor, rest = split_constant(distribute(constant + slope / (2 * self.rate)), X)
        first, second = (Written.of(symbol(scope.free_letter(*letters))) for letters in ("ufp", "vgq"))
        given, left = (
            Written(f"{a.text}*{_d(b).text}", rf"{a.latex} \, {_d(b).latex}")
            for a, b in ((first, second), (second, first))
        )
        both = Written(f"{first.text}*{second.text}", f"{first.latex} {second.latex}")
        taker = LimitTaker(scope, *((INFINITY, -1) if self.piece.high is INFINITY else (MINUS_INFINITY, 1)))
        product = scope.write(collect(u * v))
        working = [
            sentence("the integral of ", given, " is ", both, " between the limits, less the integral of ", left),
            scope.equation(first, u),
            scope.equation(_d(second), self._times_dx(dv)),
            scope.equation(_d(first), self._times_dx(slope)),
            scope.equation(second, v),
            sentence(scope.equation(product, ZERO), " at ", scope.equation(X, ZERO)),
            sentence(scope.equation(taker.write(product), ZERO), ", by l'Hopital's rule"),
        ]
        if constant is not ZERO:
            working.insert(0, sentence("the term ", scope.write(collect(constant * self.bell)), " stays as it is"))
        return factor, self.piece.of(collect(rest * self.bell)), working

    def _times_dx(self, factor: Expression) -> Written:
        text, latex = _d(self.scope.write(X))
        return self.scope.times(factor, Written(text, rf"\, {latex}"))


def _d(name: Written) -> Written:
    return Written(f"d{name.text}", f"d{name.latex}")


def gaussian_in(piece: Integral, scope: Scope) -> Gaussian | None:
    bells = [each for each in calls(piece.integrand, "exp") if "x" in each.symbols]
    if tuple(piece.ends) not in ((ZERO, INFINITY), (MINUS_INFINITY, ZERO)) or len(bells) != 1:
        return None
    exponent = coefficients(bells[0].arguments[0], 2)
    if not exponent or exponent[1] is not ZERO or scope.sign(rate := distribute(-exponent[0])) != 1:
        return None
    bell = collect(call("exp", -rate * X**2))
    polynomial = collect(piece.integrand / bells[0] * call("exp", exponent[2]))
    if not is_polynomial(polynomial) or expand(polynomial - substitute(polynomial, {"x": -X})) is not ZERO:
        return None
    return Gaussian(piece, scope, polynomial, bell, rate)
