"""Special functions that parts does not remove: each is integrated by a recurrence of its own, or as a series."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from symint.core.algebra.ansatz import telescoped
from symint.core.algebra.holonomic import LADDERS, Kernels
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls
from symint.core.expression import Expression, add, factors_of, multiply, split_exponent, symbol, terms_of
from symint.core.expression.collecting import collect, expand, replaced
from symint.core.expression.functions.hypergeometric import hyper_name
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import definition_of
from symint.solving.rules.general.table import of_a_line
from symint.solving.rules.moves import Context, Move, Moves, rewritten
from symint.solving.rules.patterns import Rule, Table
from symint.solving.rules.special.products import OVER_X, PRODUCTS

MAX_SIZE = 80

# Each of these is a simple multiple or combination of functions that the rules know better.
_DEFINED = ("hankel1", "hankel2", "jn", "yn", "whitm", "whitw", "pcfd", "pcfu", "struveh", "struvel", "Ynm")


def _is_in_the_table(integrand: Expression, context: Context) -> bool:
    return next(RECURRENCES(integrand, context), None) is not None


def by_its_definition(integrand: Expression, context: Context) -> Moves:
    if (found := calls(integrand, *_DEFINED)) and not _is_in_the_table(integrand, context):
        yield rewritten(replaced(integrand, {each: definition_of(each) or each for each in found}))


def by_undetermined_coefficients(integrand: Expression, context: Context) -> Moves:
    """Tries a combination of the products of each function and its neighbour, with rational coefficients.

    That gives Lommel's integrals, and those of the classical polynomials of any degree with their weights.
    """
    if not calls(integrand, *LADDERS) or integrand.size > MAX_SIZE or _is_in_the_table(integrand, context):
        return
    with suppress(*GIVES_UP):
        kernels = Kernels([integrand], ["x"])
        kernels.derivative(term := kernels(integrand), "x")  # This names the neighbours.
        if found := telescoped(kernels, [term]):
            (scale,), multiple = found
            answer = expand(kernels.restored(multiple) / scale, "x", powers=False)
            yield Move(_by_function(answer))


def _by_function(answer: Expression) -> Expression:
    """Cancels in the coefficient of each product of special functions."""
    named: dict[Expression, Expression] = {
        node: symbol(f"f'{rank}") for rank, node in enumerate(calls(answer, *LADDERS))
    }
    masked, groups = replaced(answer, named), defaultdict(list)
    for name in named.values():
        masked = expand(masked, name.label)
    for term in terms_of(masked):
        own = multiply(*(each for each in factors_of(term) if split_exponent(each)[0] in named.values()))
        groups[own].append(term / own)
    whole = add(*(own * together(collect(add(*parts))) for own, parts in groups.items()))
    return replaced(whole, {name: node for node, name in named.items()})


def _bessel(z: str, up: str, down: str) -> Iterator[Rule]:
    """DLMF 10.6.2, 10.29.2 and 10.22.5. `up` and `down` are the signs of the two recurrences."""
    for way, order, weight, sign in (("raise", "n + 1", "m - n - 1", up), ("lower", "n - 1", "m + n - 1", down)):
        other = f"{z}({order}, b*x)/b"
        leaves = f"{'' if sign else '-'}({weight})*x**(m - 1)*{other}"
        yield Rule(f"{z}.{way}", f"x**m*{z}(n, b*x)", f"{sign}x**m*{other}", f"({weight})/2 is whole", leaves=leaves)
    yield Rule(f"{z}.lommel", f"x*{z}(n, b*x)**2", f"x**2*({z}(n, b*x)**2 - {z}(n - 1, b*x)*{z}(n + 1, b*x))/2")


def _bessel_series(z: str, sign: str) -> Rule:
    series = f"x**(m + 1)*(b*x/2)**n*hyper1f2(p, n + 1, p + 1, {sign}b**2*x**2/4)/(2*p*gamma(n + 1))"
    return Rule(f"{z}.series", f"x**m*{z}(n, b*x)", series, "m + n + 1 > 0 and n + 1 > 0", {"p": "(m + n + 1)/2"})


def _airy(y: str, at_zero: str, slope: str) -> Iterator[Rule]:
    """By its equation y'' = u*y, and its two series (DLMF 9.4)."""
    yield Rule(
        f"{y}.lower",
        f"x**m*{y}(b*x)",
        f"x**(m - 1)*{y}prime(b*x)/b**2 - (m - 1)*x**(m - 2)*{y}(b*x)/b**3",
        where="m - 1 is whole",
        leaves=f"(m - 1)*(m - 2)*x**(m - 3)*{y}(b*x)/b**3",
    )
    series = f"u*hyper1f2(1/3, 2/3, 4/3, u**3/9)*{at_zero} + u**2*hyper1f2(2/3, 4/3, 5/3, u**3/9)*{slope}/2"
    yield Rule(f"{y}.series", f"{y}(a + b*x)", f"({series})/b", let={"u": "a + b*x"})


def _series(above: str, below: str) -> Rule:
    """Term by term, which adds one parameter above and one below."""
    name, longer = (hyper_name(len(above) + more, len(below) + more) for more in (0, 1))
    return Rule(
        f"{name}.series",
        f"x**m*{name}({', '.join(above + below)}, b*x**k)",
        f"x**(m + 1)*{longer}({', '.join(above + 't' + below)}, t + 1, b*x**k)/(m + 1)",
        where=" and ".join(f"-{each} is not whole" for each in ("(m + 1)/k", *below)),
        let={"t": "(m + 1)/k"},
    )


RECURRENCES = Table(
    *_bessel("besselj", up="", down="-"),
    *_bessel("bessely", up="", down="-"),
    *_bessel("besseli", up="", down=""),
    *_bessel("besselk", up="-", down="-"),
    _bessel_series("besselj", "-"),
    _bessel_series("besseli", ""),
    *_airy("airyai", "3**(-2/3)/gamma(2/3)", "(-3**(-1/3))/gamma(1/3)"),
    *_airy("airybi", "3**(-1/6)/gamma(2/3)", "3**(1/6)/gamma(1/3)"),
    of_a_line(
        "legendre.raise", "legendre(n, {u})", "(legendre(n + 1, {u}) - legendre(n - 1, {u}))/(2*n + 1)", "n != -1/2"
    ),
    of_a_line("chebyshevu.raise", "chebyshevu(n, {u})", "chebyshevt(n + 1, {u})/(n + 1)", "n != -1"),
    of_a_line("hermite.raise", "hermite(n, {u})", "hermite(n + 1, {u})/(2*(n + 1))", "n != -1"),
    of_a_line("laguerre.raise", "laguerre(n, {u})", "laguerre(n, {u}) - laguerre(n + 1, {u})"),
    of_a_line("hyperu.lower", "hyperu(p, q, {u})", "hyperu(p - 1, q - 1, {u})/(1 - p)", "p != 1"),
    *(Rule(f"{z}.raise", f"x**m*{z}(n, b*x)", f"x**m*{z}(n + 1, b*x)/b", "m == n + 1") for z in ("struveh", "struvel")),
    Rule(
        "singularity.raise",
        "x**m*SingularityFunction(x, a, n)",
        "x**m*SingularityFunction(x, a, n + 1)/(n + 1)",
        where="m is whole",
        leaves="-m*x**(m - 1)*SingularityFunction(x, a, n + 1)/(n + 1)",
    ),
    of_a_line("expint.raise", "expint(n, {u})", "-expint(n + 1, {u})"),
    Rule("expint.power", "x**m*expint(n, b*x)", "x**(m + 1)*(expint(n, b*x) - expint(-m, b*x))/(m + n)", "m + n != 0"),
    *PRODUCTS,
    *OVER_X,
)

SERIES = Table(
    of_a_line(
        "hyper2f1.lower",
        "hyper2f1(p, q, r, {u})",
        "(r - 1)*hyper2f1(p - 1, q - 1, r - 1, {u})/((p - 1)*(q - 1))",
        where="p != 1 and q != 1 and r != 1",
    ),
    *(
        _series(*letters)
        for letters in (("", "r"), ("", "rs"), ("p", "r"), ("p", "rs"), ("pq", "r"), ("pq", "rs"), ("opq", "rs"))
    ),
)
