"""Replaces a function on a tail by its asymptotic expansion, and bounds the difference.

That serves for a series 1F2 that oscillates, whose waves can then be moved onto rays, and for Bessel's I, whose growth
then cancels that of another factor exactly.
"""

from contextlib import suppress
from fractions import Fraction

from flint import acb, arb

from symint.core.algebra.shapes import calls
from symint.core.expression import ZERO, Call, Expression, X, replace, substitute, symbol
from symint.core.expression.collecting import collect, expand, replaced
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.formulas import fill, formula
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import UNDEFINED
from symint.core.numerics.effort import EXPANSION_COST, Effort
from symint.core.numerics.ends import integral_over, region_beyond
from symint.core.numerics.tails.arithmetic import is_real
from symint.core.numerics.tails.coefficients import UnboundedError, disc
from symint.core.numerics.tails.entire_series import asymptotic_1f2
from symint.core.numerics.tails.expander import Expander
from symint.core.numerics.tails.hypergeometric import growing_bessel, rational_parameters
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.verification.quadrature.phases import for_positive_x, growth_of

LENGTH = 3  # of the expansions
MAX_ORDER = 100

_SERIES, _DEVIATION, _SHARE = symbol("series'"), symbol("deviation'"), symbol("share'")


def with_wave_series(integrand: Expression) -> Expression:
    """Returns the integrand with Anger's and Weber's functions written as series, if their orders are fractions."""
    found = (node for node in calls(integrand, "angerj", "webere") if isinstance(node.argument.label, Fraction))
    # The last branch of each formula is that for an order that is not whole.
    images: dict[Expression, Expression] = {
        node: collect(fill(str(node.function.in_sympy), node).arguments[-2]) for node in found
    }
    return replaced(integrand, images) if images else integrand


def _expansion(node: Call, bits: int, case: Case) -> tuple[Expression, Expression, Expression] | None:
    """Returns a variable, and a value and a bound on its error that hold where that variable is at least 3."""
    argument, parameters = node.arguments[-1], rational_parameters(node)
    if not parameters or growth_of(argument, case) != (1 if node.label == "besseli" else -1):
        return None
    if node.label == "besseli":
        if (text := growing_bessel(parameters[0], min(MAX_ORDER, bits // 2))) is None:
            return None
        between = formula(text, u=argument, B=(1 + _SHARE) / 2)  # it is linear in the share
        return argument, substitute(between, {_SHARE.label: ZERO}), primitive_derivative(between, _SHARE.label)
    if (found := asymptotic_1f2(parameters, min(MAX_ORDER, bits // 3))) is None:
        return None
    phase = for_positive_x(formula("2*sqrt(-u)", u=argument))
    return phase, formula(found.value, w=phase), formula(found.error, w=phase)


class FarSeries:
    """`approximation` is the integrand with one series replaced. Raises `UndecidedError` if none can be."""

    def __init__(self, integrand: Expression, bits: int, case: Case, effort: Effort) -> None:
        primitive, self._effort = to_primitives(integrand), effort
        for node in calls(primitive, "hyper1f2", *["besseli"] * bool(calls(primitive, "besselk"))):
            if found := _expansion(node, bits, case):
                break
        else:
            raise UndecidedError
        self._phase, value, error = map(for_positive_x, found)
        shape = replace(primitive, {node: _SERIES})
        self.approximation = collect(substitute(shape, {_SERIES.label: value}))
        # The terms without the deviation cancel here, so that ball arithmetic need not see that.
        change = expand(shape - substitute(shape, {_SERIES.label: _SERIES + _DEVIATION}), _SERIES.label)
        self._difference = substitute(change, {_SERIES.label: node, _DEVIATION.label: _SHARE * error})

    def difference_from(self, depth: int) -> acb:
        """Returns a ball that holds the integral of the integrand less `approximation`, from 2**depth on."""
        self._effort.spend(EXPANSION_COST)
        region = region_beyond({X.label: depth})
        expander = Expander(region, {_SHARE.label: disc(arb(1), is_real=True)}, LENGTH)
        with suppress(UnboundedError):
            leading = expander.arithmetic.leading(phase := expander(self._phase))
            if is_real(phase) and leading and leading[1].real * region.infimum(leading[0]) >= 3:
                return integral_over(region, expander(self._difference))
        return UNDEFINED
