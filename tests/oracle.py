"""An mpmath check that shares no code with symint: Python evaluates the text, and differences give the slope."""

import ast
import operator
import re
from fractions import Fraction
from functools import cache, lru_cache
from itertools import dropwhile

import mpmath

DIGITS = 150
PLACES = [Fraction(place) for place in ["0.3713", "0.8291", "1.2917", "2.7193", "4.1311", "7.5377", "23.117"]]
PLACES += [-place for place in PLACES]

_CIRCULAR = ["sin", "cos", "tan", "cot", "sec", "csc"]
FUNCTIONS = ["exp", "log", "sqrt", "cbrt", "sign"] + [
    f"{inverse}{name}{hyperbolic}" for name in _CIRCULAR for inverse in ("", "a") for hyperbolic in ("", "h")
]
_OTHERS = ["floor", "erf", "erfc", "erfi", "fresnels", "fresnelc", "Ei", "li", "Si", "Ci", "Shi", "Chi"]
_OTHERS += ["sinc", "gamma", "factorial", "binomial", "polygamma", "expint", "airyai", "airybi", "hermite", "legendre"]
_OTHERS += [f"bessel{kind}" for kind in "jyik"] + ["re", "im", "arg", "atan2", "loggamma", "beta", "zeta"]
# These are the functions that SymPy lacks, by mpmath's names.
BEYOND_SYMPY = ["struveh", "struvel", "angerj", "webere", "hyperu", "whitm", "whitw", "pcfd", "pcfu", "legenq"]
_OTHERS += [*BEYOND_SYMPY, "hankel1", "hankel2", "gegenbauer", "jacobi", "betainc"]
_IN_FLOATS = {
    "exp",
    "log",
    "sqrt",
    "sign",
    "floor",
    "atan",
    "sinh",
    "cosh",
    *_CIRCULAR,
}  # `mpmath.fp` lacks some others
UNDEFINED = ArithmeticError, ValueError, TypeError  # the last is for comparing numbers that are not real


def _real_root(argument, degree=3):
    """Returns the real root of a real number. symint's form of it keeps the direction of any other."""
    return mpmath.sign(argument) * mpmath.root(abs(argument), int(degree))


def owens_t(height, slope):
    def density(t):
        return mpmath.exp(-(height**2) * (1 + t * t) / 2) / (1 + t * t)

    return mpmath.quad(density, [0, slope]) / (2 * mpmath.pi)


def _lerchphi(z, s, a):
    """Sums the series where it falls quickly, since mpmath's own quadrature is slow."""
    if not 0 < abs(z) < 0.8:
        return mpmath.lerchphi(z, s, a)
    count = int(abs(a) + 10 * abs(s) - 1.2 * mpmath.mp.prec / mpmath.log(abs(z), 2)) + 2
    return mpmath.fsum(z**index / (a + index) ** s for index in range(count))


def _spherical(bessel):
    return lambda order, z: mpmath.sqrt(mpmath.pi / 2) * bessel(order + mpmath.mpf(1) / 2, z) / mpmath.sqrt(z)


def _sum(term, first, last):
    """Adds up a finite sum, or an infinite one that falls quickly. Any other is extrapolated, to 25 digits at most."""
    if last < first - 1:
        raise ValueError("the bounds are reversed")
    total, negligible = 0, 0
    for count in range(int(last - first) + 1 if last < mpmath.inf else 300):
        total += (latest := term(first + count))
        negligible = negligible + 1 if abs(latest) < mpmath.eps * abs(total) else 0
        if negligible == 8 and last == mpmath.inf:
            return total
    if last < mpmath.inf:
        return total
    with mpmath.workdps(min(mpmath.mp.dps, 25)):
        return mpmath.nsum(term, [first, last], method="richardson+levin", strict=True)


def named(name):
    """Returns mpmath's function for one of symint's names."""
    return _names(mpmath.mp)[name]


@cache
def _names(context):
    functions = {name: getattr(context if name in _IN_FLOATS else mpmath, name.lower()) for name in FUNCTIONS + _OTHERS}
    return functions | {
        "Abs": abs,
        "cbrt": _real_root,
        "real_root": _real_root,
        "Max": max,
        "Min": min,
        "Heaviside": lambda argument, at_zero=0.5: context.mpf(at_zero if argument == 0 else int(argument > 0)),
        "DiracDelta": lambda argument, order=0: context.zero if argument else context.nan,
        "ceiling": context.ceil,
        "conjugate": context.conj,
        "polylog": lambda order, argument: context.polylog(order if order % 1 else int(order), argument),
        "airyaiprime": lambda argument: mpmath.airyai(argument, derivative=1),
        "airybiprime": lambda argument: mpmath.airybi(argument, derivative=1),
        "chebyshevt": mpmath.chebyt,
        "chebyshevu": mpmath.chebyu,
        "laguerre": lambda degree, argument: mpmath.hyp1f1(-degree, 1, argument),  # as SymPy has it below degree 0
        "assoc_laguerre": mpmath.laguerre,
        "assoc_legendre": mpmath.legenp,
        "Ynm": mpmath.spherharm,
        "jn": _spherical(mpmath.besselj),
        "yn": _spherical(mpmath.bessely),
        "owens_t": owens_t,
        "lerchphi": _lerchphi,
        "betainc_regularized": lambda *arguments: mpmath.betainc(*arguments, regularized=True),
        "KroneckerDelta": lambda first, second: context.mpf(first == second),
        "SingularityFunction": lambda x, start, order: (
            (x - start) ** order if x >= start and order >= 0 else context.zero
        ),
        "elliptic_k": mpmath.ellipk,
        "elliptic_f": mpmath.ellipf,
        "elliptic_e": mpmath.ellipe,
        "elliptic_pi": mpmath.ellippi,
        "hyper": mpmath.hyper,
        "appellf1": mpmath.appellf1,
        "uppergamma": mpmath.gammainc,
        "lowergamma": lambda order, argument: mpmath.gammainc(order, 0, argument),
        "LambertW": mpmath.lambertw,
        "RootSum": lambda polynomial, body: sum(map(body, _roots(polynomial))),
        "Sum": _sum,
        "Eq": operator.eq,
        "Ne": operator.ne,
        "pi": context.pi,
        "E": context.e,
        "I": context.j,
        "EulerGamma": context.euler,
        "Catalan": context.catalan,
        "oo": context.inf,
        "nan": context.nan,
        "mpf": context.mpf,
    }


def with_bound_index(call):
    """Turns the call `Sum(f, (j, a, b))` into `Sum(lambda j: f, a, b)`."""
    term, (index, *bounds) = call.args[0], call.args[1].elts
    return ast.Call(
        call.func, [ast.Lambda(ast.arguments([], [ast.arg(index.id)], None, [], [], None, []), term), *bounds], []
    )


class _Branches(ast.NodeTransformer):
    """Makes `Piecewise` evaluate only the branch that applies, and only as much of a condition as decides it.

    The term of a `Sum` becomes a function of its index.
    """

    def visit_BinOp(self, node):
        junction = {ast.BitAnd: ast.And, ast.BitOr: ast.Or}.get(type(self.generic_visit(node).op))
        return ast.BoolOp(junction(), [node.left, node.right]) if junction else node

    def visit_Call(self, node):
        if self.generic_visit(node).func.id == "Sum":
            return with_bound_index(node)
        if node.func.id != "Piecewise":
            return node
        result = ast.Name("nan", ast.Load())
        for branch, condition in (piece.elts for piece in reversed(node.args)):
            result = ast.IfExp(condition, branch, result)
        return result


@lru_cache(maxsize=1024)
def _compiled(text):
    text = re.sub(r"\), [zw]\)", "))", text) if "RootSum" in text else text
    text = re.sub(r"RootSum\(([^,]*), Lambda\((\w+), ", r"RootSum(lambda \2: \1, (lambda \2: ", text)
    text = re.sub(r"(?<![\w.])(\d+\.?\d*(e[-+]?\d+)?)", r"mpf('\1')", text)
    return compile(ast.fix_missing_locations(_Branches().visit(ast.parse(text, mode="eval"))), "<expression>", "eval")


def function(text, setting, context=mpmath.mp):
    """The text as a function of x, which is NaN where it is undefined. `mpmath.fp` makes it one of floats."""
    code = _compiled(text)
    names = _names(context) | {name: context.mpf(each.numerator) / each.denominator for name, each in setting.items()}

    def at(x):
        names["x"] = x
        try:
            return eval(code, names)
        except UNDEFINED:
            return context.nan

    return at


_known_roots = {}


def _roots(polynomial):
    key = mpmath.mp.dps, polynomial(mpmath.mpf(2) / 7), polynomial(mpmath.mpf(3))
    if key not in _known_roots:
        _known_roots[key] = _find_roots(polynomial)
    return _known_roots[key]


def _find_roots(polynomial):
    """Its coefficients come from its values at the 49th roots of unity."""
    with mpmath.workdps(2 * mpmath.mp.dps):
        circle = mpmath.unitroots(49)
        values = list(map(polynomial, circle))
        coefficients = [mpmath.fdot(values, (each**-power for each in circle)) / 49 for power in range(49)]
    noise = max(map(abs, coefficients)) * mpmath.eps
    coefficients = [mpmath.chop(each, noise) for each in reversed(coefficients)]
    return mpmath.polyroots(list(dropwhile(lambda each: not each, coefficients)), maxsteps=500, extraprec=200)


def _exact(number):
    if isinstance(number, mpmath.mpf | mpmath.mpc):
        return number
    return mpmath.mpf(Fraction(number).numerator) / Fraction(number).denominator


def value(text, point, digits=DIGITS):
    """None where the expression is undefined."""
    with mpmath.workdps(digits):
        try:
            names = _names(mpmath.mp) | {name: _exact(number) for name, number in point.items()}
            result = +eval(_compiled(text), names)
        except UNDEFINED:
            return None
        return result if mpmath.isfinite(result) else None


def slope(text, point, variable="x", digits=DIGITS):
    with mpmath.workdps(digits):
        step = mpmath.mpf(10) ** -(digits // 3)
        places = (point | {variable: _exact(point[variable]) + side} for side in (-step, step))
        before, after = (value(text, place, digits) for place in places)
        return (after - before) / (2 * step)


def is_real(text, point):
    result = value(text, point)
    return result is not None and abs(mpmath.im(result)) <= abs(result) * mpmath.mpf(10) ** -100


def differs(integrand, candidate, point, variable="x"):
    """Whether the candidate is undefined at the point, or its slope is not the integrand."""
    # A function that grows or turns very fast needs a second look, with a far smaller step.
    return all(_differs(integrand, candidate, point, variable, digits) for digits in (DIGITS, 8 * DIGITS))


def _differs(integrand, candidate, point, variable, digits):
    with mpmath.workdps(digits):
        step = mpmath.mpf(10) ** -(digits // 3)
        before, after = (
            value(candidate, point | {variable: _exact(point[variable]) + side}, digits) for side in (-step, step)
        )
        if before is None or after is None:
            return True
        expected = value(integrand, point, digits)
        return abs((after - before) / (2 * step) - expected) > (1 + abs(expected) + abs(after)) * mpmath.mpf(10) ** -45


def is_antiderivative(integrand, candidate, variable="x", **parameters):
    points = [parameters | {variable: place} for place in PLACES]
    defined = [point for point in points if value(integrand, point) is not None]
    real = [point for point in defined if is_real(integrand, point)]
    return not any(differs(integrand, candidate, point, variable) for point in real or defined)


def same_value(first, second, point):
    with mpmath.workdps(DIGITS):
        left, right = value(first, point), value(second, point)
        return left is None or (right is not None and abs(left - right) <= (1 + abs(left)) * mpmath.mpf(10) ** -40)
