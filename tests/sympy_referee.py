"""Compares a stand-in's result with SymPy's own, at random values of the symbols, with none of symint's code.

Where two transforms or two definite integrals differ, mpmath's quadrature of the defining integral says which is right.
"""

from functools import partial, reduce
from random import Random

import mpmath
import sympy
from sympy.core.function import AppliedUndef
from sympy.integrals.transforms import IntegralTransform

POINTS, TRIES = 4, 40
_UNEVALUATED = (sympy.Integral, IntegralTransform)
_SYMPY_IS_WRONG = "SymPy is wrong"
_FREQUENCIES = {"fourier_transform": -2 * sympy.pi, "inverse_fourier_transform": 2 * sympy.pi}
_ABSCISSAS = (sympy.Rational(17, 3), sympy.Rational(38, 3) + 2 * sympy.I)  # at which an inverse is transformed forward
_HALF_LINE = [0, 1, 2, 4, 8, 16, 32, 64]


def verdict(function, arguments, options, ours, theirs):
    """Returns "agrees", "unevaluated", "unjudged", "wrong" or, only if quadrature sides with ours, "SymPy is wrong".

    A plain symbol gets complex values too, unless the call asks for no conditions.
    """
    if ours == theirs:
        return "agrees"
    if isinstance(theirs, sympy.MatrixBase | sympy.Equality) and type(ours) is type(theirs):
        entries = zip(
            *(each.args if isinstance(each, sympy.Equality) else each for each in (arguments[0], ours, theirs)),
            strict=True,
        )
        return _worst(verdict(function, (given, *arguments[1:]), options, *pair) for given, *pair in entries)
    if isinstance(ours, tuple) != isinstance(theirs, tuple):
        return "unevaluated" if sympy.Tuple(ours).has(*_UNEVALUATED) else "wrong"
    (ours, our_region), (theirs, their_region) = (_with_region(each, function, arguments) for each in (ours, theirs))
    if ours.has(*_UNEVALUATED) and not ours.has(sympy.Piecewise):
        return "unevaluated"
    if function == "integrate":
        whole = sympy.Integral(sympy.sympify(arguments[0]).as_expr(), *arguments[1:])
        variables = [limit[0] for limit in getattr(whole, "limits", ()) if len(limit) == 1]
        ours, theirs = (reduce(_derivative, variables, each) for each in (ours, theirs))
        if variables and len(variables) == len(whole.limits):
            theirs = whole.function  # SymPy's own antiderivative is often wrong off the real axis.
    only_positive = function == "inverse_laplace_transform" or options.get("conds") == "none" or options.get("noconds")
    settle = partial(_settled, function, arguments, ours, theirs)
    return _compared(ours, theirs, sympy.And(our_region, their_region), bool(only_positive), settle)


def _derivative(expression, variable):
    """Takes each floor for a constant."""
    steps = {each: sympy.Dummy() for each in expression.atoms(sympy.floor)}
    return expression.xreplace(steps).diff(variable).xreplace({name: each for each, name in steps.items()})


def _worst(verdicts):
    return max(verdicts, key=["agrees", "unjudged", "unevaluated", _SYMPY_IS_WRONG, "wrong"].index)


def _with_region(result, function, arguments):
    """Returns the value, and the condition under which it is claimed."""
    if not isinstance(result, tuple):
        return sympy.sympify(result).as_expr(), sympy.true
    value, *bounds, condition = result
    if bounds:
        low, high = bounds[0] if function == "mellin_transform" else (bounds[0], sympy.oo)
        condition = sympy.And(condition, sympy.re(arguments[2]) > low, sympy.re(arguments[2]) < high)
    return value, condition


def _compared(ours, theirs, region, only_positive, settle):
    pair = _with_examples(sympy.Tuple(ours, theirs))
    draws, compared, was_left, disputes = Random(0), 0, False, []
    for attempt in range(TRIES):
        names = sorted(pair.free_symbols | region.free_symbols, key=str)
        point = {name: _value_for(name, draws, attempt, only_positive) for name in names}
        try:
            if region.subs(point) is not sympy.true:
                continue
            values = [each.subs(point).doit(integrals=False) for each in pair]
        except (TypeError, ValueError):  # A condition compares a number that is not real.
            continue
        if values[0].has(*_UNEVALUATED):
            was_left = True
            continue
        first, second = (
            sympy.N(each.replace(sympy.exp_polar, sympy.exp) if each is values[0] else each, 25) for each in values
        )
        if not all(each.is_number and each.is_finite for each in (first, second)):
            if not (first.is_finite and second in (sympy.oo, -sympy.oo)):
                continue
            disputes.append(point)
        elif abs(first - second) > 1e-9 * (abs(first) + abs(second)) + 1e-18:
            disputes.append(point)
        if (compared := compared + 1) == POINTS or not point:
            break
    if disputes:
        return settle(disputes)
    return "agrees" if compared else "unevaluated" if was_left else "unjudged"


def _settled(function, arguments, ours, theirs, points):
    """Ours stays wrong unless quadrature sides with it at one of the points, and against it at none."""
    sides = set()
    for point in points:
        try:
            sides.add(_sides_with_ours(function, arguments, ours, theirs, point))
        except (ArithmeticError, NameError, TypeError, ValueError, mpmath.libmp.NoConvergence):
            continue  # The quadrature failed, or mpmath has no value for the integrand, as for an impulse.
    return _SYMPY_IS_WRONG if sides == {True} else "wrong"


def _sides_with_ours(function, arguments, ours, theirs, point):
    if function == "integrate":
        truth = _definite(_with_examples(sympy.Integral(*arguments)), point)
        return _is_near(ours.subs(point), truth) and not _is_near(theirs.subs(point), truth)
    given, variable, to = map(sympy.sympify, arguments[:3])
    given, ours, theirs = _with_examples(sympy.Tuple(given, ours, theirs))
    if function == "inverse_laplace_transform":
        # The two originals differ at the point, so at most one of them has the given transform.
        rest = {name: value for name, value in point.items() if name != to}
        original, image = ours.subs(rest), given.subs(rest)
        return all(
            _is_near(image.subs(variable, each), _quadrature(original * sympy.exp(-each * to), to))
            for each in _ABSCISSAS
        )
    time = sympy.Dummy(positive=True)
    place, (right, left) = to.subs(point), (given.subs(variable, side * time).subs(point) for side in (1, -1))
    if function == "laplace_transform":
        truth = _quadrature(right * sympy.exp(-place * time), time)
    elif function == "mellin_transform":
        truth = _quadrature(right * time ** (place - 1), time)
    else:
        phase = sympy.I * _FREQUENCIES[function] * place * time
        truth = _quadrature(right * sympy.exp(phase) + left * sympy.exp(-phase), time)
    return _is_near(ours.subs(point), truth) and not _is_near(theirs.subs(point), truth)


def _definite(integral, point):
    """Returns a single integral along a segment or a horizontal ray, and raises `ValueError` for any other."""
    ((variable, *ends),) = integral.limits
    low, high = (end.subs(point) for end in ends)
    integrand = integral.function.subs({name: value for name, value in point.items() if name != variable})
    time = sympy.Dummy(positive=True)

    def up_to(end, start):
        """Each half runs on the half line, so that a singular end is approached as a tail is."""
        path = start + sympy.sign(end) * time if end.is_infinite else end + (start - end) * sympy.exp(-time)
        return _quadrature(integrand.subs(variable, path) * path.diff(time), time) if end != start else 0

    finite = [end for end in (low, high) if end.is_finite] or [sympy.S.Zero]
    middle = sum(finite) / len(finite)
    return up_to(high, middle) - up_to(low, middle)


def _quadrature(integrand, variable):
    """Returns the integral from 0 to oo, and raises `ArithmeticError` if the estimate of its error is not small.

    The tail is left out where it is negligible, since a form such as exp(t)*(1 - erf(sqrt(t))) has no digits there.
    """
    function = sympy.lambdify(variable, integrand, "mpmath")
    with mpmath.workdps(20):
        is_short = all(abs(function(mpmath.mpf(end))) < 1e-20 for end in (61.7, 64, 97.3))
        points = _HALF_LINE if is_short else [*_HALF_LINE, 128, 256, 512, mpmath.inf]
        value, error = mpmath.quad(function, points, error=True, maxdegree=5)
    if not error < 1e-9 * abs(value):
        raise ArithmeticError
    return complex(value)


def _is_near(claim, truth):
    return abs(complex(sympy.N(claim, 25)) - truth) < 1e-7 * abs(truth)


def _with_examples(expression):
    """Puts one example for each unknown function, and gives each impulse a shape, so that both have values.

    Floats become exact, since a large phase would lose its digits.
    """
    expression = expression.replace(
        lambda part: isinstance(part, AppliedUndef),
        lambda part: sympy.exp(sum(part.args) / (2 + len(part.name) + ord(part.name[0]) % 5)) + 1,
    )
    expression = expression.xreplace({each: sympy.Rational(str(each)) for each in expression.atoms(sympy.Float)})
    expression = expression.replace(lambda part: isinstance(part, sympy.Order), lambda part: part.expr)
    return expression.replace(
        sympy.SingularityFunction, lambda *parts: sympy.SingularityFunction(*parts).rewrite(sympy.Heaviside)
    )


def _value_for(name, draws, attempt, only_positive):
    """Returns a value that the symbol allows. Half of them are positive, since most conditions need that."""
    is_plain = attempt % 2 == 0 or only_positive
    for _ in range(200):
        value = (
            sympy.Rational(draws.randint(1, 300), draws.choice([97, 331]))
            if not name.is_integer
            else sympy.Integer(draws.randint(0, 5))
        )
        if not is_plain or name.is_nonpositive:
            value *= draws.choice([1, -1])
        if (not is_plain and not name.is_extended_real and not name.is_polar) or name.is_real is False:
            value = value * int(not name.is_imaginary) + sympy.I * sympy.Rational(draws.randint(-200, 200), 89)
        facts = getattr(name, "assumptions0", {}).items()
        if all(getattr(value, f"is_{fact}", None) in (truth, None) for fact, truth in facts if fact != "polar"):
            break
    return value
