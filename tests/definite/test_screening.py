"""The quadrature in floats must not spare a wrong value from the slower rules."""

from fractions import Fraction

import pytest

from symint.core.expression import INFINITY, ZERO
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.integrals import Integral
from symint.verification.values.confirmation import Quadratures

SETTING = {"a": Fraction(7, 5)}


@pytest.mark.parametrize(
    ("integrand", "smooth_part", "feature"),
    [
        ("exp(-a*x)", "1/a", "1/10**7"),
        ("exp(-a*x) + sign(x - 3) - sign(x - 3 - 1/10**6)", "1/a", "2/10**6"),
        ("exp(-a*x) + exp(-10**10*(x - 3)**2)", "1/a", "sqrt(pi)/10**5"),
        ("exp(-a*x) + 1/(10**12*(x - 3)**2 + 1)", "1/a", "(pi/2 + atan(3*10**6))/10**6"),
    ],
)
def test_a_value_that_is_off_by_a_narrow_feature_is_contradicted(integrand, smooth_part, feature):
    quadratures = Quadratures([Integral(collect(formula(integrand)), ZERO, INFINITY)])
    with_feature, without = formula(f"{smooth_part} + {feature}"), formula(smooth_part)
    right, wrong = (with_feature, without) if "+" in integrand else (without, with_feature)
    assert quadratures.contradicts(wrong, SETTING)
    assert not quadratures.contradicts(right, SETTING)
