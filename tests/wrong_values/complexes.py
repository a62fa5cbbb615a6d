"""Generated integrals with complex parameters or limits, and generated transforms, each judged by mpmath alone."""

from random import Random

import mpmath
import sympy

import symint

# Each line has an integrand and its limits. The parameters a and b are complex.
INTEGRALS = """
    x**{i}*exp(-a*x)*{wave}({k}*x) | 0 | oo
    exp(-(a + {q})*x)*{wave}(b*x) | 0 | oo
    x**(a - 1)*exp(-b*x**{i}) | 0 | oo
    x**(a - 1)/({k} + x)**{i} | 0 | oo
    x**(a - 1)*(1 - x)**{fraction}*log(x)**{bit} | 0 | 1
    x**{bit}*exp(-a**{i}*x**2 + b*x) | -oo | oo
    exp(-x/a)*x**{fraction} | 0 | oo
    exp(-a*x - b/x)/sqrt(x) | 0 | oo
    exp(-I*a*x)*exp(-{k}*Abs(x - {q})) | -oo | oo
    {wave}(a*x)*exp(-{k}*x**2) | 0 | oo
    (exp(-a*x) - exp(-{k}*x))/x | 0 | oo
    exp(-a*x)*sin({k}*x)**{i}/x | 0 | oo
    exp(-a*x)/(x + {k})**{fraction} | 0 | oo
    x**{bit}/(x + a)**{i} | {q} | 4
    (a*x + {k})**{fraction} | 0 | {i}
    log({k}*x + a)*x**{bit} | 0 | {i}
    1/(x**2 + a**2)**{i} | 0 | oo
    x**{fraction}/((x + a)*(x + b)) | 0 | oo
    log(x**2 + a**2)/(x**2 + {k}) | 0 | oo
    1/(a + {q}*cos(x))**{i} | 0 | pi
    x**{fraction} | {k} | a
    sqrt(a**2)*exp(-a*x) | 0 | oo
    {function} | {point} | {point}
    {function} | {point} | {point}
    {function}*x | {point} | {point}
"""
# Each line has a kind and a function. The parameter a is real.
TRANSFORMS = """
    laplace | t**{i}*exp({q}*t)*{wave}({k}*t + {q})**{i}
    laplace | Heaviside(t - {k})*(t + a)**{i}*{wave}(t)
    laplace | t**{fraction}*cosh(a*t)
    laplace | exp(a*t)*erf(sqrt({k}*t))
    laplace | Abs(t - {k})*exp(-a*t)
    fourier | x**{bit}*exp(-{k}*Abs(x - {q}))*{wave}(a*x)
    fourier | (x + {q})*exp(-{k}*x**2 + a*x)
    fourier | Heaviside({k} - Abs(x))*(x + a)**{i}
    inverse_laplace | (s + {q})/((s + a)**{i}*(s**2 + {q}*s + {k}))
    inverse_laplace | s**{bit}/(s**2 + {q}*s + a)**{i}
    inverse_laplace | exp(-{k}*s)*s**{bit}/((s + {q})**2*(s + a))
    inverse_laplace | ({k}*s + a)**({fraction} - 1)
    inverse_laplace | log((s + a)/(s + {q}))
    inverse_laplace | atan({k}/(s + a))
    inverse_laplace | exp(-{k}*sqrt(s + a))/sqrt(s + a)**{bit}
    inverse_laplace | 1/(sqrt(s)**{bit}*(sqrt(s) + {k}))
"""
_CHOICES = {
    "bit": ("0", "1"),
    "i": ("1", "2", "3"),
    "k": ("1", "2", "3", "(1/2)"),
    "q": ("(-2)", "(-1/2)", "1", "(3/2)"),
    "fraction": ("(1/2)", "(-1/2)", "(1/3)", "(-2/3)"),
    "wave": ("sin", "cos"),
    "function": ("log(x)", "sqrt(x)", "1/x", "1/(x**2 + 2)", "atan(x/2)", "x**(1/3)", "1/sqrt(x + 3)", "Abs(x)**2"),
    "point": ("(-1 - I)", "(-2 + I/2)", "(1 + 2*I)", "(1/2 - 3*I)", "(-5 + I)", "(-4 - 2*I)"),
}
SETTINGS, DRAWS = 3, 60
REACH = 60  # Beyond this, an integrand that is judged must be negligible, or decay as a power.


class _Filler(dict):
    def __init__(self, random):
        self._random = random

    def __missing__(self, name):
        return self._random.choice(_CHOICES[name])


def verdict_for(seed, timeout):
    """Returns "right", "wrong", "unchecked" or "unsolved", and an account of the problem."""
    random = Random(seed)
    line = random.choice([*INTEGRALS.strip().splitlines(), *TRANSFORMS.strip().splitlines()])
    parts = line.strip().format_map(_Filler(random)).split(" | ")
    if len(parts) == 3:
        names = [name for name in "ab" if sympy.Tuple(*map(sympy.sympify, parts)).has(sympy.Symbol(name))]
        result = symint.integrate(
            parts[0], ("x", *parts[1:]), assume=[f"{name} complex" for name in names], timeout=timeout, using=["rules"]
        )
    else:
        result = symint.transform(*parts, timeout=timeout)
    account = f"{' | '.join(parts)} => {result}"
    return (judge(parts, result, random) if result.status == "solved" else "unsolved"), account


def judge(parts, result, random, settings=SETTINGS):
    """Compares the value with quadrature, at random settings that its conditions allow."""
    value, conditions = sympy.sympify(result.value), [_condition(each) for each in result.conditions]
    given = sympy.Tuple(*map(sympy.sympify, parts[len(parts) == 2 :]))
    if len(parts) == 3:
        claim, (integrand, low, high), complexes = value, given, "ab"
    elif parts[0] == "fourier":
        claim, integrand, low, high, complexes = value, given[0] * sympy.sympify("exp(-I*k*x)"), -sympy.oo, sympy.oo, ""
    else:
        claim, original = (value, given[0]) if parts[0] == "laplace" else (given[0], value)
        integrand, low, high, complexes = (original * sympy.sympify("exp(-s*t)")).subs("t", "x"), 0, sympy.oo, "s"
        conditions += [sympy.sympify("re(s) > 6")] * (parts[0] != "laplace")
    names = sorted(sympy.Tuple(claim, integrand, low, high, *conditions).free_symbols - {sympy.Symbol("x")}, key=str)
    agreed = 0
    for _ in range(DRAWS if names else 1):
        setting = {name: _draw(random, str(name), complexes, parts[0] == "inverse_laplace") for name in names}
        if not _allows(conditions, setting):
            continue
        integral = [sympy.sympify(each).subs(setting) for each in (integrand, low, high)]
        truth = quadrature(*integral)
        if truth is not None and (claimed := sympy.N(claim.subs(setting), 30)).is_finite:
            if _is_near(complex(claimed), truth):
                agreed += 1
            elif (finer := quadrature(*integral, digits=40)) is not None and _is_near(finer, truth):
                return "wrong"  # Else quadrature had cut off a singular end.
        if agreed == settings:
            break
    return "right" if agreed else "unchecked"


def _is_near(first, second):
    return abs(first - second) <= 1e-5 * (abs(second) + 1e-3)


def _condition(text):
    if text.endswith(" real"):
        return sympy.sympify(f"Eq(im({text.removesuffix(' real')}), 0)")
    return sympy.Ne(*map(sympy.sympify, text.split(" != "))) if " != " in text else sympy.sympify(text)


def _draw(random, name, complexes, is_far):
    real = sympy.Rational(random.randint(-250, 350), 97) + 8 * (is_far and name == "s")
    return real + sympy.I * sympy.Rational(random.randint(-300, 300), 89) * int(
        name in complexes and random.random() < 0.85
    )


def _allows(conditions, setting):
    try:
        return all(each.subs(setting) is sympy.true for each in conditions)
    except TypeError:  # A bound on a symbol itself allows only real values.
        return False


def quadrature(integrand, low, high, digits=15):
    """Returns the integral along the straight path, or None if mpmath's own estimate of its error is not small."""
    function = sympy.lambdify("x", integrand, "mpmath")
    if low.is_finite and high.is_finite:
        start, end = complex(low), complex(high)
        shares = {count / 8 for count in range(9)}
        shares |= {
            -each[0] / (each[1] - each[0])
            for each in ((start.imag, end.imag), (start.real, end.real))
            if each[0] * each[1] < 0
        }
        points = [start + (end - start) * share for share in sorted(shares)]
    else:
        right = [0, 0.5, 1, 1.5, 2, 3, *range(5, REACH, 5), mpmath.inf]
        points = right if low.is_finite else [-each for each in right[:0:-1]] + right
    with mpmath.workdps(digits):
        try:
            truth, error = mpmath.quad(function, points, error=True, maxdegree=5)
        except (ArithmeticError, ValueError):
            return None
    return complex(truth) if abs(truth) < 1e12 and error < 1e-8 * (abs(truth) + 1e-3) else None
