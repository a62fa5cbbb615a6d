"""Integrals of a function of a sinusoid, between two of the places at which that is zero or level."""

from collections.abc import Iterator

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, exponent_of, linear_coefficient, varies
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Expression,
    Sum,
    X,
    add,
    call,
    factors_of,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, in_exponentials
from symint.core.expression.collecting import (
    base_and_exponent,
    collect,
    distribute,
    expand,
    looks_negative,
    split_constant,
)
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import in_real_form, simplify
from symint.reasoning.calculus.hypergeometric import hypergeometric
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.poles import differentiated
from symint.solving.definite.moves import Context, Moves

MAX_TERMS = 16

_WAVES = ("sin", "cos", "sinh", "cosh")


def _exponentials(function: Expression) -> Iterator[tuple[Expression, Expression]]:
    """Yields the coefficient and the exponent of each term of a sum of exponentials."""
    if len(terms := terms_of(expand(in_exponentials(in_exponentials(function), CIRCULAR), "x"))) > MAX_TERMS:
        raise UndecidedError
    for constant, varying in (split_constant(term, X) for term in terms):
        if (exponent := ZERO if varying is ONE else exponent_of(varying)) is None:
            raise UndecidedError
        yield constant, expand(exponent, "x")


def _line_and_wave(exponent: Expression) -> tuple[Expression, Expression]:
    """Returns the slope of the linear terms, and the other terms that vary."""
    slopes = [(linear_coefficient(term), term) for term in terms_of(exponent) if varies(term)]
    return add(*(slope for slope, _ in slopes if slope)), add(*(term for slope, term in slopes if not slope))


def by_anger_and_weber(integral: Integral, context: Context) -> Moves:
    """From 0 to pi, exp(I*(n*x - z*sin(x))) gives pi*(J + I*E), with the functions of Anger and Weber (DLMF 11.10.1).

    From 0 to infinity, exp(-n*x - z*sinh(x)) gives the difference between Anger's function and Bessel's (11.10.15).
    """
    holders = calls(integral.integrand, "exp", "sin", "cos")
    if not any(calls(each.argument, "sin", "cos", "sinh") for each in holders):
        return
    if integral.is_finite:
        width = distribute(integral.high - integral.low)
        try:
            total = width * _mean(integral.integrand, integral.low, width, context.case)
        except UndecidedError:  # It may be one half of an integrand that is even about a limit.
            centre = next((end for end in integral.ends if _is_even(integral.integrand, end)), None)
            if centre is None:
                raise
            total = width * _mean(integral.integrand, centre - width, 2 * width, context.case)
    elif integral.ends == (ZERO, INFINITY) and (inner := calls(integral.integrand, "sinh")):
        if (rate := linear_coefficient(inner[-1].argument)) is None or context.case.sign(rate) < 0:
            return
        terms = _exponentials(at(integral.integrand, X / rate))
        total = add(*(weight * _over_the_half_line(exponent) for weight, exponent in terms)) / rate
    else:
        return
    yield Move("Anger and Weber functions", in_real_form(simplify(expand(total), context.case), context.case))


def _is_even(function: Expression, centre: Expression) -> bool:
    return expand(at(function, centre + X) - at(function, centre - X)) is ZERO


def _mean(function: Expression, start: Expression, width: Expression, case: Case) -> Expression:
    terms = _exponentials(at(function, start + X * width / PI))
    return add(*(weight * _over_half_a_period(exponent, case) for weight, exponent in terms))


def _amplitude(exponent: Expression, unit: str) -> tuple[Expression, Expression, Expression]:
    """Returns c, n and z in c + n*x + z*unit(x)."""
    slope, wave = _line_and_wave(exponent)
    amplitude = together(wave / in_exponentials(in_exponentials(call(unit, X)), CIRCULAR))
    if varies(amplitude):
        raise UndecidedError
    return add(*(term for term in terms_of(exponent) if not varies(term))), slope, amplitude


def _over_half_a_period(exponent: Expression, case: Case) -> Expression:
    """Returns the mean. Changing the signs of both n and z keeps J, and changes the sign of E."""
    shift, slope, amplitude = _amplitude(exponent, "sin")
    order, z = expand(-IMAGINARY_UNIT * slope), expand(IMAGINARY_UNIT * amplitude)
    side = -1 if looks_negative(z) else 1
    order, z = distribute(side * order), distribute(side * z)
    text = "angerj(n, z) + s*I*webere(n, z)"
    if case.assumptions.is_integer(order):
        text = "besselj(n, z) + s*I*webere(n, z)"
        if looks_negative(order):
            text, order = f"(-1)**n*({text})", distribute(-order)
    return call("exp", shift) * formula(text, n=order, z=z, s=ZERO + side)


def _over_the_half_line(exponent: Expression) -> Expression:
    shift, slope, amplitude = _amplitude(exponent, "sinh")
    text = "pi*(struveh(0, z) - bessely(0, z))/2" if slope is ZERO else "pi*(angerj(n, z) - besselj(n, z))/sin(pi*n)"
    return call("exp", shift) * formula(text, n=distribute(-slope), z=distribute(-amplitude))


def by_mehler_and_dirichlet(integral: Integral, context: Context) -> Moves:
    """From 0 to a, cos(n*x)*(cos(x) - cos(a))**p is a Legendre function of cos(a) (DLMF 14.12.1 and 14.12.4).

    The pendulum's period is the case n = 0, p = -1/2. Any sinusoid will do, from where it is level to its next zero.
    """
    for factor in factors_of(integral.integrand) if integral.is_finite else ():
        base, power = base_and_exponent(factor)
        if isinstance(base, Sum) and calls(base, *_WAVES) and not (isinstance(power.label, int) or varies(power)):
            for top, end, side in ((*integral.ends, 1), (*integral.ends[::-1], -1)):
                if _vanishes(at(base, end), context.case) and _vanishes(at(derivative(base, "x"), top), context.case):
                    sinusoid, rest = (at(each, top + side * X) for each in (base, integral.integrand / factor))
                    value = _to_its_zero(sinusoid, power, rest, distribute(side * (end - top)), context.case)
                    yield Move("Mehler-Dirichlet integral", value)
                    return


def _vanishes(constant: Expression, case: Case) -> bool:
    return case.is_zero(simplify(constant, case))


def _to_its_zero(sinusoid: Expression, power: Expression, rest: Expression, end: Expression, case: Case) -> Expression:
    slope = derivative(sinusoid, "x")
    square = together(-differentiated(slope, 2, X) / slope)
    if varies(square) or not (kind := case.sign(square)):
        raise UndecidedError
    height = simplify(together(-2 * kind * at(derivative(slope, "x"), ZERO) / square), case)  # twice the amplitude
    if case.sign(height) <= 0:
        raise UndecidedError
    rate = simplify((kind * square) ** HALF, case)
    if kind > 0 and case.compare(distribute(rate * end), PI) >= 0:
        raise UndecidedError
    half = call("sin" if kind > 0 else "sinh", distribute(rate * end / 2))
    z = simplify(kind * half**2, case)
    weights: dict[Expression, Expression] = {}
    for weight, exponent in _exponentials(rest):
        line, wave = _line_and_wave(exponent)
        if wave is not ZERO:
            raise UndecidedError
        order = expand(line / (rate * IMAGINARY_UNIT if kind > 0 else rate))
        weights[order] = weights.get(order, ZERO) + weight * call("exp", at(exponent, ZERO))
    if not all(_vanishes(weight - weights.get(distribute(-order), ZERO), case) for order, weight in weights.items()):
        raise UndecidedError  # the rest is not even
    terms = (
        weight * (1 if order is ZERO else 2) * _gauss_series(order, power, z, case)
        for order, weight in weights.items()
        if not looks_negative(order)
    )
    front = formula("sqrt(pi)*gamma(p + 1)*h**p*r**(2*p + 1)/gamma(p + 3/2)", p=power, h=height, r=half)
    return front * add(*terms) / rate


def _gauss_series(order: Expression, power: Expression, z: Expression, case: Case) -> Expression:
    above, below = [distribute(HALF - order), distribute(HALF + order)], [distribute(power + HALF + 1)]
    if named := hypergeometric(above, below, z, case):
        return named
    if below == [ONE]:
        return call("legendre", distribute(order - HALF), _doubled(z))
    return call("hyper2f1", *above, *below, z)


def _doubled(z: Expression) -> Expression:
    """Returns 1 - 2*z, as a cosine if z is the square of a sine."""
    for sine in (each for factor in factors_of(z) if (each := base_and_exponent(factor)[0]).label in ("sin", "sinh")):
        if z is collect(sine**2 if sine.label == "sin" else -(sine**2)):
            return call("cos" if sine.label == "sin" else "cosh", distribute(2 * sine.arguments[0]))
    return distribute(1 - 2 * z)
