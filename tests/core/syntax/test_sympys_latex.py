"""The LaTeX that SymPy prints for an integral is read back as the same integral, or refused."""

import random

import pytest
import sympy

import symint
from symint.core.syntax.sympy_bridge import to_sympy
from symint.verification.problem import read_problem
from tests import referee
from tests.support import data_rows

FILES = ("dlmf.csv", "applied.csv", "definite.csv")


def integral_of(row):
    limits = [(sympy.Symbol(name), *map(referee.read, map(str, ends))) for name, *ends in referee.limits_of(row)]
    return sympy.Integral(referee.read(row["integrand"]), *limits)


def plain_name(symbol):
    """SymPy typesets `a0` like `a_0`, and `lamda` like `lambda`."""
    return str(symbol).replace("_", "").replace("lambda", "lamda")


def parts_of(integrand, limits):
    """Moves any inner integral's limits to the others."""
    while inner := next(iter(integrand.atoms(sympy.Integral)), None):
        integrand, limits = integrand.xreplace({inner: inner.function}), [*inner.limits, *limits]
    return [integrand, *(part for limit in limits for part in limit)]


def is_same(first, second, limits):
    """Compares two expressions at points inside the limits, where an odd root's radicand has its real sign."""
    first, second = (
        each.xreplace({s: sympy.Symbol(plain_name(s)) for s in each.free_symbols}) for each in (first, second)
    )
    if first == second:
        return True
    draws = random.Random(0)
    for _ in range(6):
        names = sorted(first.free_symbols | second.free_symbols | sympy.Tuple(*limits).free_symbols, key=str)
        point = {sympy.Symbol(plain_name(each)): sympy.Rational(draws.randint(50, 250), 101) for each in names}
        for variable, *ends in limits[::-1]:
            low, high = (sympy.Max(-9, sympy.Min(9, sympy.re(end.subs(point)))) for end in ends)
            point[sympy.Symbol(plain_name(variable))] = low + (high - low) * sympy.Rational(draws.randint(1, 96), 97)
        values = [each.subs(point).evalf(20) for each in (first, second)]
        if values[0] != values[1] and not (values[0].is_number and values[1].is_number and referee.agree(*values, 12)):
            return False
    return True


def outcome_of(integral):
    try:
        problem = read_problem(sympy.latex(integral), None, ())
    except symint.InputError:
        try:
            read_problem(integral, None, ())
        except symint.InputError as error:
            return (
                "lacks a function"
                if "does not know" in error.message and "Integral" not in error.message
                else "refused"
            )
        return "refused"
    limits = [(sympy.Symbol(name), to_sympy(low, {}), to_sympy(high, {})) for name, low, high in problem.limits]
    read, meant = parts_of(to_sympy(problem.integrand, {}), limits), parts_of(integral.function, integral.limits)
    is_right = len(read) == len(meant) and all(is_same(*pair, limits) for pair in zip(read, meant, strict=True))
    return "read" if is_right else "misread"


@pytest.mark.slow
def test_the_outside_rows():
    outcomes = {row["id"]: outcome_of(integral_of(row)) for name in FILES for row in data_rows(name)}
    counts = {kind: list(outcomes.values()).count(kind) for kind in ("read", "refused", "lacks a function", "misread")}
    print(counts, [name for name, outcome in outcomes.items() if outcome != "read"])
    assert [name for name, outcome in outcomes.items() if outcome == "misread"] == []
    assert counts["read"] >= 0.95 * (counts["read"] + counts["refused"])


@pytest.mark.parametrize(
    "integrand",
    """
    fresnels(x)*fresnelc(x + 1)**2; besseli(n, x + 1)*besselk(0, x - 2)**2; legendre(n, 2*x + 1)*chebyshevt(n, x)**2
    Heaviside(x - 1/2)*theta*(x + 1); delta*(x + 1)*K*(x + 2); T_0*(1 - x)
    hyper((), (n,), x)**2*hyper((a, b), (n,), x/4)
    airyaiprime(x)**2*airybi(x); expint(n, x + 1)**2*lowergamma(a, x); elliptic_f(x, m/4)*elliptic_pi(n/4, x, m/4)
    atan2(y, x)*LambertW(x); jn(n, x)*yn(n, x); assoc_laguerre(n, a, x)**2*jacobi(n, a, b, x); exp(I*x)*beta(a, x)
    Mod(3*x, 2)*frac(x); appellf1(a, b, n, m, x/4, y/4); polylog(a, x)**2*zeta(a + 1, x); x*Integral(y, (y, 0, x))
    """.replace("\n", ";")
    .strip("; ")
    .split(";"),
)
def test_each_kind_of_function(integrand):
    assert outcome_of(sympy.Integral(referee.read(integrand.strip()), (sympy.Symbol("x"), 0, 1))) == "read"


def test_sympys_complete_elliptic_integrals_are_refused_since_they_take_the_parameter():
    x = sympy.Symbol("x")
    assert outcome_of(sympy.Integral(sympy.elliptic_k(x), (x, 0, 1))) == "refused"
