"""The guards of a proof: denominators, and the arguments at which a function bends or is undefined.

An identity of algebra holds wherever no guard is zero. So a proof must also show that each guard vanishes at isolated
points only, or else only where the integrand is undefined. Being nonzero in a field is not enough for that:
`sqrt(x**2) - x` is, and vanishes for all positive x.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache

from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.independence import are_independent
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.polynomials import Polynomial, generators_in
from symint.core.expression import ZERO, Call, Constant, Expression, Number, Symbol, nodes, rename
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import bases, branch_boundaries, poles
from symint.core.numerics.balls import Evaluator, is_nonzero, value_at
from symint.core.numerics.points import PROBES, generic_setting
from symint.core.syntax.names import standard_names
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.calculus.towers import NoTowerError, Tower
from symint.verification.claim import Claim

MAX_SETTINGS = 32
_PLACES = [*PROBES, *(place * Fraction(2) ** bits for bits in (-4, 3) for place in PROBES)]  # some values overflow


def are_harmless(rewrite: Rewriter, guards: Iterable[Expression], claim: Claim) -> bool:
    """Whether each is zero only at isolated points, or only where the integrand is undefined."""
    own = poles(claim.integrand)
    is_defined = cache(lambda: _is_defined_somewhere(claim))
    return all(
        _is_plainly_nonzero(guard)
        or ((guard in own or _divides(rewrite, guard, own)) and is_defined())
        or _vanishes_rarely(rewrite, guard, claim)
        for guard in _without_moduli(guards)
    )


def _without_moduli(guards: Iterable[Expression]) -> Iterator[Expression]:
    """A modulus is zero only where one of its argument's factors is, so those stand for it."""
    for guard in guards:
        yield from bases(guard.arguments) if isinstance(guard, Call) and guard.label == "Abs" else [guard]


def _is_defined_somewhere(claim: Claim) -> bool:
    points = ({**generic_setting(claim.parameters), claim.variable: place} for place in _PLACES)
    return any(value_at(claim.integrand, point, 128).is_finite() for point in points)


def _divides(rewrite: Rewriter, guard: Expression, others: Sequence[Expression]) -> bool:
    """Whether one of the others is zero wherever the guard is. Exponentials have no zeros, so they are left out."""
    with suppress(*GIVES_UP):
        for other in (each for each in sorted(others, key=lambda each: -each.size) if each.arguments):
            field = Field.of(*(both := (rewrite(guard), rewrite(other))))
            mine, theirs = (field.convert(each).numerator for each in both)
            if field.relations or mine.is_zero():
                return False
            rest = mine / polynomials.gcd(mine, theirs)
            if len(rest) == 1 and all(field.generators[index].kind == "exp" for index in generators_in(rest)):
                return True
    return False


def _is_plainly_nonzero(guard: Expression) -> bool:
    match guard:
        case Symbol() | Constant() | Call("exp") | Call("sin" | "cos" | "log", Symbol()):
            return True
    return isinstance(guard, Number) and guard.label != 0


def _vanishes_rarely(rewrite: Rewriter, guard: Expression, claim: Claim) -> bool:
    """Whether the guard is certainly nonzero, for generic parameters and apart from isolated points."""
    if _is_plainly_nonzero(guard) or isinstance(guard, Number):
        return guard is not ZERO
    match guard:
        case Call("gamma", Number(value)):  # it stands for the poles of that function
            return value > 0 or value.denominator > 1
        case Call("gamma" | "sin" | "cos", argument) if _is_nowhere_constant(rewrite, argument):
            return True
        case Call("log", argument) if _vanishes_rarely(rewrite, argument - 1, claim):
            return True
        case Call("asin" | "atan" | "asinh" | "atanh" | "LambertW", argument) if _vanishes_rarely(
            rewrite, argument, claim
        ):
            return True
    with suppress(*GIVES_UP):
        if _is_algebraically_nonzero(rewrite(guard)) or _is_nonzero_in_a_tower(guard, claim):
            return True
    return _is_nonzero_in_each_cell(guard, claim)


def _is_nonzero_in_a_tower(guard: Expression, claim: Claim) -> bool:
    """By Risch's structure theorem, a tower's monomials are algebraically independent on every interval."""
    with suppress(NoTowerError):
        rational = (tower := Tower()).rewrite(rename(guard, standard_names(guard.symbols, claim.variable)))
        field = tower.field(rational)
        return tower.is_exact and field.has_decided_constants and bool(field.of(rational))
    return False


def _is_nowhere_constant(rewrite: Rewriter, expression: Expression) -> bool:
    with suppress(*GIVES_UP):
        return any(
            _is_algebraically_nonzero(rewrite(primitive_derivative(expression, name)))
            for name in sorted(expression.symbols)
        )
    return False


def _is_nonzero_in_each_cell(guard: Expression, claim: Claim) -> bool:
    """The guard is analytic in a cell. By the identity theorem, one value that is not zero is then enough."""
    reals = claim.over_the_reals().assumptions  # a pole at one whole value is only a condition
    cells, evaluate = Cells(branch_boundaries(guard), reals, claim.variable, [guard], MAX_SETTINGS), Evaluator(guard)
    if any(_is_periodic(edge) for edge in cells.edges):
        return False  # there are endlessly many cells
    points = cells.points()
    are_nonzero = (is_nonzero(*evaluate(point, cells.bits)) and cells.are_valid_at(point) for point in points)
    return cells.is_exact and all(are_nonzero)


def _is_periodic(boundary: Expression) -> bool:
    return any(isinstance(node, Call) and node.label == "cos" and node.symbols for node in nodes(boundary))


def _is_algebraically_nonzero(kernels: Expression) -> bool:
    field = Field.of(kernels)
    numerator = field.convert(kernels).numerator
    if numerator.is_zero():
        return False
    monomial = numerator.term_content()
    parts = [field.variables[index] for index in generators_in(monomial) if field.generators[index].kind != "exp"]
    return all(_is_nonzero_function(field, part) for part in (*parts, numerator / monomial))


def _is_nonzero_function(field: Field, polynomial: Polynomial) -> bool:
    """A nonzero polynomial in algebraically independent functions is a nonzero function on every interval."""
    if (coefficient := _of_a_free_symbol(field, polynomial)) is not None:
        return _is_nonzero_function(field, coefficient)
    if (index := min(field.relations.keys() & generators_in(polynomial), default=None)) is not None:
        norm = polynomials.norm(polynomial, field.relations[index], index)
        return not norm.is_zero() and _is_nonzero_function(field, norm)
    return are_independent(field.generators[index] for index in generators_in(polynomial))


def _of_a_free_symbol(field: Field, polynomial: Polynomial) -> Polynomial | None:
    """The shortest coefficient of a symbol, or its exponential, that occurs nowhere else.
    If that is not zero, nor is the whole."""
    own = {index: field.generators[index] for index in generators_in(polynomial)}
    holders = Counter(name for each in own.values() for name in each.core.symbols)
    simple = (
        index for index, each in own.items() if each.kind in ("symbol", "exp", "cos") and isinstance(each.core, Symbol)
    )
    free = (index for index in simple if holders[own[index].core.label] == 1)
    parts = (part for index in free for part in polynomials.coefficients(polynomial, index) if not part.is_zero())
    return min(parts, key=lambda part: (len(generators_in(part)), len(part)), default=None)
