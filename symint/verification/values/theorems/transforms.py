"""Works out a convergent integral by Mellin transforms, and checks every hypothesis on the way."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from symint.core.algebra.shapes import varies, varying_nodes
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITY,
    MINUS_INFINITY,
    PI,
    ZERO,
    Call,
    Expression,
    Power,
    X,
    add,
    substitute,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.reasoning.calculus.barnes import S
from symint.reasoning.calculus.cases import EPSILON, FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.convergence import DivergesError, require_convergence
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.hypergeometric import has_series
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.mellin.binomials import by_euler, by_picard, is_appell
from symint.reasoning.calculus.mellin.forms import more_forms, regrouped
from symint.reasoning.calculus.mellin.kernels import CUTOFFS, DELTA, MAX_TERMS, Factors, Kernel, groupings
from symint.reasoning.calculus.mellin.table import BINOMIAL, UP_TO_ONE
from symint.reasoning.calculus.mellin.weights import Moment, readings
from symint.reasoning.calculus.pieces import pieces_of, zeros_of
from symint.reasoning.calculus.poles import differentiated
from symint.verification.values.theorems.convolution import NOTHING, Term, Transformed, against, alone, convolved
from symint.verification.values.theorems.slater import along_the_path
from symint.verification.values.theorems.strips import Strip, are_positive, is_positive


def by_transforms(integral: Integral, case: Case) -> Iterator[Expression]:
    """Yields its value, for each spelling whose terms are a power of x times one or two rows of the table."""
    if integral.ends != (ZERO, INFINITY) and integral.ends not in CUTOFFS:
        return
    _require_real_bases(integral, case, sides=[1])
    seen = set[Expression]()
    for form in more_forms(integral.integrand, lambda: simplified(integral, case).integrand, case):
        if form not in seen and len(terms_of(form)) <= MAX_TERMS:
            seen.add(form)
            with suppress(*FAILS):
                with case.attempt() as findings:
                    products = [Factors(regrouped(term), integral.ends, case) for term in terms_of(form)]
                    _require_real_bases(integral.of(form), case, sides=[1])
                    value = _total(products, integral, case)
                case.adopt(findings)
                yield value


def by_moments(integral: Integral, case: Case) -> Iterator[Expression]:
    """Yields its value, if it is a weight with known moments times at most one row of the table."""
    _require_real_bases(integral, case, sides=[1, -1])
    for moments in readings(integral, case):
        with suppress(*FAILS):
            values = [moment.factor * _of_a_moment(moment, case) for moment in moments]
            yield with_fewer_gammas(simplify(expand(add(*values), powers=False), case), case)


def along_a_vertical_line(integral: Integral, case: Case) -> Iterator[Expression]:
    """Yields the value of a product of gamma functions of a + I*x, if the real axis separates its two sets of poles."""
    if integral.ends == (MINUS_INFINITY, INFINITY):
        _require_real_bases(integral, case, sides=[1, -1])
        strip = Strip.of(integrand := at(integral.integrand, -IMAGINARY_UNIT * S))
        if strip.decay > 0 and are_positive([*strip.upper, *(-each for each in strip.lower)], case):
            yield simplify(2 * PI * along_the_path(integrand, case), case)


def simplified(integral: Integral, case: Case) -> Integral:
    """Returns it with its roots and logarithms taken apart, which is exact if it has no break."""
    return integral.simplified(case) if pieces_of(integral, case) == [integral] else integral


def _require_real_bases(integral: Integral, case: Case, sides: Sequence[int]) -> None:
    """Raises unless each base of a root or a logarithm keeps one of these signs.

    A positive factor may then be taken out of it. To join two roots, their bases must be positive.
    """
    parts = varying_nodes(integral.integrand)
    roots = (node.base for node in parts if isinstance(node, Power) and not isinstance(node.exponent.label, int))
    logarithms = (node.argument for node in parts if isinstance(node, Call) and node.label == "log")
    for base in dict.fromkeys(filter(varies, (*roots, *logarithms))):
        if (base is X and integral.low is ZERO) or integral.plain_sign(base, case) in sides:
            continue
        inside = integral.interior(case)
        if zeros_of(base, integral, case) or not (inside.shows_real(base) and inside.sign(base) in sides):
            raise UndecidedError


def _total(products: Sequence[Factors], integral: Integral, case: Case) -> Expression:
    """Returns the sum of the terms' integrals, which is known to converge.

    A logarithm is a derivative by an exponent. If a term diverges, each gets the factor x**EPSILON. The sum of their
    finite parts is then the transform of the whole integrand, which is continuous at 0.

    An integral may converge at whole orders alone, as when a series ends or loses its first terms. The finite part at
    the orders nearby need not tend to it. So the terms must converge where a parameter has a say, or else their sum.
    """
    if not any(each.logarithms or each.own_logarithms for each in products):
        with suppress(*FAILS):
            with case.attempt() as findings:
                terms = [_of_a_product(each, ZERO, case) for each in products]
                value = with_fewer_gammas(add(*(term.value for term in terms)), case)
                converge = are_positive((gap for term in terms for gap in term.gaps), case)
            if converge and case.ball(value).is_finite():
                case.adopt(findings)
                return value
    terms = [_of_a_product(each, EPSILON, case) for each in products]
    gaps = (expand(gap) for term in terms for gap in term.gaps)
    if not are_positive((gap for gap in gaps if not gap.symbols.isdisjoint(case.setting)), case):
        _require_convergence(integral, case)
    slopes = (
        differentiated(differentiated(term.value, each.logarithms), each.own_logarithms, DELTA)
        for term, each in zip(terms, products, strict=True)
    )
    return _at_zero(substitute(add(*slopes), {DELTA.label: ZERO}), case)


def _require_convergence(integral: Integral, case: Case) -> None:
    try:
        require_convergence(pieces_of(integral, case), case)
    except DivergesError:
        raise UndecidedError from None


def _at_zero(expression: Expression, case: Case) -> Expression:
    found = limit(collect(substitute(expression, {EPSILON.label: X})), ZERO, 1, case)
    if found.kind != "finite" or not case.ball(found.value).is_finite():
        raise UndecidedError
    return with_fewer_gammas(found.value, case)


def _of_a_product(product: Factors, shift: Expression, case: Case) -> Term:
    s = distribute(product.power + 1 + shift)
    for kernels in groupings(product.kernels, 2):
        with suppress(*FAILS):
            value, gaps = _of_kernels(kernels, s, case)
            return Term(product.constant * value, gaps)
    if not is_appell(product.kernels) or EPSILON.label in s.symbols:
        raise UndecidedError
    return Term(product.constant * by_picard(product.kernels, s, case), _gaps_of_binomials(product.kernels, s, case))


def _of_kernels(kernels: Sequence[Kernel], s: Expression, case: Case) -> Term:
    if len(kernels) < 2:
        return alone(kernels[0], s, case) if kernels else NOTHING
    found = []
    for first, second in permutations(kernels):
        with suppress(*FAILS):
            if (value := by_euler(first, second, s, case)) is not None:
                found.append(Term(value, _gaps_of_binomials(kernels, s, case)))
                break
    for first, second in permutations(kernels) if not found or has_series(found[0].value) else ():
        with suppress(*FAILS):
            found.append(convolved(first, second, s, case))
            break
    if not found:
        raise UndecidedError
    value, gaps = min(found, key=lambda term: has_series(term.value))
    return Term(simplify(value, case), gaps)


def _gaps_of_binomials(kernels: Sequence[Kernel], s: Expression, case: Case) -> list[Expression]:
    """Checks that binomials in one power of x have no zero between the limits, as Euler and Picard require."""
    cutoffs = [each for each in kernels if each.name == UP_TO_ONE]
    scales = [distribute(each.scale + len(cutoffs)) for each in kernels if each.name == BINOMIAL]
    if not (all(is_positive(each, case) for each in scales) and are_positive([c.orders[0] + 1 for c in cutoffs], case)):
        raise UndecidedError
    place = s / kernels[0].power
    return [place] if cutoffs else [place, -place - add(*(each.orders[0] for each in kernels))]


def _of_a_moment(moment: Moment, case: Case) -> Expression:
    """Each gamma function above the line in a formula for moments stands for an end, and converges if it is finite."""
    if not moment.core.kernels:
        value, gaps = moment.beside(None), list[Expression]()
        strip = Strip.of(value)
    elif grouped := next(groupings(moment.core.kernels, 1), None):
        strip = Strip.of(transform := moment.beside(grouped[0]))
        value, own = against(grouped[0], Transformed(transform, strip), case)
        gaps = list(own)
    else:
        raise UndecidedError
    if not are_positive([*gaps, *strip.constants], case):
        raise UndecidedError
    return _at_zero(differentiated(simplify(value, case), 1), case) if moment.core.logarithm else value
