"""Proof by exact algebra.

F' - f is rewritten into kernels and reduced in their field. If it comes to zero, it is zero at every point where
the *guards* are not: the denominators, and the arguments at which a function bends or is undefined. A proof must
therefore also show that each guard vanishes at isolated points only. Being nonzero in the field is not enough
for that (`sqrt(x**2) - x` is, and vanishes for all positive x), so `_vanishes_rarely` asks for more.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from symint.assumptions.cells import Cells
from symint.assumptions.questions import Assumptions
from symint.assumptions.refine import refine
from symint.domains import grouping, polynomials
from symint.domains.factoring import factor
from symint.domains.field import Field, Generator
from symint.domains.kernels import LiteralRewriter, Rewriter
from symint.domains.polynomials import Polynomial, generators_in
from symint.expression import (
    PI,
    ZERO,
    Call,
    Constant,
    Expression,
    Number,
    Power,
    Root,
    Sum,
    Symbol,
    factors_of,
    multiply,
    nodes,
)
from symint.expression.collecting import collect
from symint.expression.derivative import primitive_derivative
from symint.expression.limits import GIVES_UP
from symint.expression.primitives import bases, cuts, poles, to_primitives
from symint.numerics.balls import Evaluator, is_nonzero
from symint.verification.claim import Claim
from symint.verification.contiguity import lowered

MAX_SETTINGS = 32
PLAIN_SIZE = 400  # nodes of a derivative, past which the literal proof goes first


class Reduction(NamedTuple):
    """`residual` equals F' - f wherever no guard is zero. It is None if algebra gave up."""

    proved: bool
    residual: Expression | None = None
    guards: tuple[Expression, ...] = ()


def reduce_difference(claim: Claim, deeply: bool = False) -> Reduction:
    """`deeply` works out the sign of each factor under a root or a modulus, where else only its shape is looked at."""
    is_plain = len(claim.parameters) < 2 and claim.derivative.size < PLAIN_SIZE
    if not (is_plain or deeply) and (literal := _literally(claim)):
        return literal
    rewrite = Rewriter(claim.assumptions.decided_signs if deeply else claim.assumptions.signs)
    reduction = reduce_with(rewrite, claim)
    return (is_plain and not deeply and not reduction.proved and claim.cuts and _literally(claim)) or reduction


def _literally(claim: Claim) -> Reduction | None:
    """A proof that needs no identity between different roots or logarithms."""
    has_angles = any(node.label in ("sin", "cos") for node in claim.calls)
    for rewrite in map(LiteralRewriter, (True, False) if has_angles else (False,)):
        with suppress(*GIVES_UP):
            difference, guards = _difference(claim)
            if grouping.is_zero(rewrite(difference)):
                is_proved = all(_vanishes_rarely(rewrite, guard, claim) for guard in guards)
                return Reduction(True, ZERO, guards) if is_proved else None
    return None


def reduce_with(rewrite: Rewriter, claim: Claim) -> Reduction:
    try:
        difference, guards = _difference(claim)
        difference = rewrite(difference)
        field = Field.of(difference)
        ratio = field.convert(difference)
        residual = ZERO if ratio.numerator.is_zero() else factor(field, ratio, fully=False).expression()
    except GIVES_UP:
        return Reduction(proved=False)
    proved = ratio.numerator.is_zero() and all(_vanishes_rarely(rewrite, guard, claim) for guard in guards)
    return Reduction(proved, residual, guards)


def _difference(claim: Claim) -> tuple[Expression, tuple[Expression, ...]]:
    """F' - f, and its guards."""
    derivative, divisors = lowered(claim.derivative, claim.candidate)
    guards = (*poles(claim.integrand, claim.candidate, derivative), *claim.cuts, *bases(divisors))
    return _with_integers(derivative - claim.integrand, claim.assumptions), tuple(dict.fromkeys(guards))


def _with_integers(difference: Expression, assumptions: Assumptions) -> Expression:
    """sin(pi*n) becomes 0, and cos(pi*n) becomes (-1)**n. The second pass takes (-1)**(2*n) to 1."""
    if not assumptions.integers:
        return difference
    whole = Assumptions.of(assumptions.memberships)
    return to_primitives(refine(refine(collect(difference), whole), whole))


def is_undefined(expression: Expression) -> bool:
    """Whether algebra shows that an expression of primitives has a pole everywhere."""
    rewrite = Rewriter()
    for pole in poles(expression):
        try:
            if Field.of(kernels := rewrite(pole)).convert(kernels).numerator.is_zero():
                return True
        except GIVES_UP:
            continue
    return False


def _vanishes_rarely(rewrite: Rewriter, guard: Expression, claim: Claim) -> bool:
    """Whether the guard is certainly nonzero, for generic parameters and apart from isolated points."""
    match guard:
        case Number(value):
            return value != 0
        case Symbol() | Constant() | Call("exp") | Call("sin" | "cos" | "log", Symbol()):
            return True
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
        if _is_algebraically_nonzero(rewrite(guard)):
            return True
    return _is_nonzero_in_each_cell(guard, claim)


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
    cells, evaluate = Cells(cuts(guard), reals, claim.variable, [guard], MAX_SETTINGS), Evaluator(guard)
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
    return _are_independent(field.generators[index] for index in generators_in(polynomial))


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


def _are_independent(generators: Iterable[Generator]) -> bool:
    """Knows three cases, each over the symbols and at most one transcendental constant: exponentials and cosines
    of distinct monomials with logarithms of symbols (Ax's theorem), one function of a rational function, or none."""
    transcendental = [generator for generator in generators if generator.kind != "symbol"]
    constants = [generator for generator in transcendental if not generator.core.symbols]
    if len(constants) > 1 or not all(map(_is_transcendental_number, constants)):
        return False
    functions = [generator for generator in transcendental if generator.core.symbols]
    if len(functions) == 1:
        kind, core, _ = functions[0]
        if kind == "other" and core.label in ("Abs", "conjugate", "floor"):
            return False
        if kind == "other" and len(core.arguments) > 1 and core.label != "polygamma":
            return False  # some orders make it elementary
        return _is_rational_function(core.arguments[0] if kind == "other" else core) or (
            kind == "exp" and _is_symbolic_logarithm(core)
        )
    return all(
        isinstance(core.arguments[0], Symbol) and core.label == "log" if kind == "other" else _is_monomial(core)
        for kind, core, _ in functions
    )


def _is_symbolic_logarithm(exponent: Expression) -> bool:
    """That of u**p, for a p that is not constant, and a u that is rational or itself such a power."""
    *others, last = sorted(factors_of(exponent), key=lambda part: part.label == "log")
    weight = multiply(*others)
    if not (isinstance(last, Call) and last.label == "log" and weight.symbols and _is_rational_function(weight)):
        return False
    return _is_rational_function(last.argument) or all(
        _is_symbolic_logarithm(each.argument) if isinstance(each, Call) and each.label == "exp" else not each.arguments
        for each in factors_of(last.argument)
    )


def _is_transcendental_number(generator: Generator) -> bool:
    """pi, or by Lindemann's theorem exp, cos or log of a rational number."""
    match generator:
        case Generator("exp" | "cos", Number()) | Generator("other", Call("log", Number())):
            return True
    return generator.kind == "other" and generator.core is PI


def _is_rational_function(expression: Expression) -> bool:
    """The rewriter has cancelled it, so if it holds a symbol it is not constant."""
    return not any(
        isinstance(node, Call | Constant | Root)
        or (isinstance(node, Power) and not isinstance(node.exponent.label, int))
        for node in nodes(expression)
    )


def _is_monomial(expression: Expression) -> bool:
    return _is_rational_function(expression) and not any(isinstance(node, Sum) for node in nodes(expression))
