"""Restrictions on the parameters that an answer needs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

from symint.budget import check_time
from symint.core.algebra.factoring import factor
from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.traces import norm
from symint.core.expression import (
    IMAGINARY_UNIT,
    MINUS_ONE,
    ONE,
    Call,
    Expression,
    Number,
    Sum,
    Symbol,
    add,
    call,
    factors_of,
    fold,
    nodes,
    rebuild,
    replace,
    subtract,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.limits import GIVES_UP, UndefinedError
from symint.core.expression.piecewise import with_each_branch
from symint.core.expression.primitives import bases, has_step, poles, to_primitives
from symint.core.expression.signs import Sign, Signs
from symint.core.numerics.balls import Evaluator, sign_of
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.implication import follows
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation, symbol_signs
from symint.verification.claim import Claim
from symint.verification.exact import reduce_with
from symint.verification.numeric import Finding
from symint.verification.surveys import Survey

MAX_INEQUALITIES = 3  # in one restriction, beyond which only "all are positive" is tried
MAX_DIVIDERS = 18
MAX_SIGNS = 3  # in one pole, for each of their values to be tried


def without_implied(conditions: Sequence[Relation], assumptions: Sequence[Relation]) -> list[Relation] | None:
    """Those that the assumptions and the others do not imply. None if they rule one out."""
    kept = list(dict.fromkeys(conditions))
    for condition in kept[::-1]:
        if not condition.is_comparison:
            if Relation(condition.expression, "nonreal") in assumptions:
                return None
            continue
        others = [each for each in kept if each != condition and each.is_comparison]
        if condition.side:  # `a > 0` stays beside `sqrt(a) > b`, which makes no sense without it
            others = [each for each in others if Signs().is_real(each.expression)]
        known = Assumptions.of([*assumptions, *others])
        expression = refine(collect(condition.expression), known) if known.integers else condition.expression
        truth = known.ask(Relation(expression, condition.operator))
        if truth is Truth.FALSE:
            return None
        is_true = truth is Truth.TRUE or (condition.operator == "!=" and _is_off_the_real_line(expression, known))
        if is_true or follows(known, Relation(expression, condition.operator)):
            kept.remove(condition)
    return kept


def _is_off_the_real_line(expression: Expression, known: Assumptions) -> bool:
    """Whether it is p + I*q, for real p and q of which q is known not to be zero."""
    if IMAGINARY_UNIT not in nodes(expression):
        return False
    terms = terms_of(distribute(expression))
    real = [term for term in terms if IMAGINARY_UNIT not in factors_of(term)]
    imaginary = collect(add(*(term / IMAGINARY_UNIT for term in terms if term not in real)))
    are_real = all(known.signs.is_real(to_primitives(each)) for each in (*real, imaginary))
    return are_real and known.ask(Relation(imaginary, "!=")) is Truth.TRUE


def complex_parameters(claim: Claim, relations: Sequence[Relation]) -> frozenset[str]:
    """Returns the claim's parameters that the relations allow to be complex. A bound makes a symbol real."""
    loose = {each.expression.label for each in relations if each.operator in ("complex", "nonreal")}
    loose &= claim.integrand.symbols | claim.candidate.symbols
    loose -= {claim.variable, *(each.expression.label for each in relations if each.operator in ("real", "integer"))}
    bounded = (each.solved()[0] for each in relations if each.side and loose)
    return frozenset(loose - {left.label for left in bounded if isinstance(left, Symbol)})


def realness(claim: Claim, holds_everywhere: bool) -> list[Relation]:
    """That symbols which may be complex are real, unless the claim holds without that, or a bound says so.

    `holds_everywhere` says that F' = f also where f is not real. Then it extends to complex values of the
    parameters in which it is analytic.
    """
    relations = claim.assumptions.relations
    if not (loose := complex_parameters(claim, relations)):
        return []
    # The derivative was taken for real arguments of these functions.
    needed = {name for node in claim.calls if node.function.complex_derivative for name in node.symbols} & loose
    if not holds_everywhere:
        needed = set(loose)
    elif doubtful := (loose - needed) & claim.branching:
        signs = Signs(symbol_signs(relations) | dict.fromkeys(doubtful, Sign.UNKNOWN))
        if not reduce_with(Rewriter(signs), claim.over_the_reals()).proved:
            needed |= doubtful
    return [Relation(symbol(name), "real") for name in sorted(needed)]


def exclusions(claim: Claim, integrand: Expression, candidate: Expression) -> list[Relation]:
    """The isolated values, such as n = -1, at which the candidate is undefined though the integrand is not.

    Those two are as they were written. In primitives, the pole of a branch of `Piecewise` is no longer a factor.
    """
    if not claim.candidate.symbols - {claim.variable}:
        return []
    own = [*_poles(candidate), *_poles_between_steps(candidate, claim.variable), *_poles_at_one(candidate)]
    if not (own := [pole for pole in own if pole.symbols - {claim.variable}]):
        return []
    known = [*_poles(integrand), *_poles_between_steps(integrand, claim.variable), *_poles_at_one(integrand)]
    bounded = ((pole, claim.assumptions.bounds(pole)) for pole in own if pole not in known)
    needed = [pole for pole, interval in bounded if not (interval and interval.is_nonzero)]
    if not needed:
        return []
    excluded = set(parameter_factors(known, claim.variable))
    return [Relation(part, "!=") for part in parameter_factors(needed, claim.variable) if part not in excluded]


def complex_exclusions(
    integrand: Expression, candidate: Expression, variable: str, conditions: Sequence[Relation], names: frozenset[str]
) -> list[Relation]:
    """The further values, such as a**2 = -1, that the candidate excludes if the named symbols may be complex."""
    stated = (to_primitives(each.expression) for each in conditions if each.excludes_zero)
    excluded = set(parameter_factors([*_poles(integrand), *_poles_at_one(integrand), *stated], variable, names))
    singular = [pole for pole in (*_poles(candidate), *_poles_at_one(candidate)) if pole.symbols & names]
    parts = dict.fromkeys(parameter_factors(singular, variable, names))
    own = (part for part in parts if part.symbols & names and part.label != "exp")
    return [Relation(part, "!=") for part in own if part not in excluded]


def _poles(expression: Expression) -> list[Expression]:
    """Without sums of steps, by which `Piecewise` and `sinc` are defined. Their zeros are not isolated values."""
    arguments = [node.arguments[0] for node in nodes(expression) if _is_inverse_cotangent(node)]
    found = _written_poles(expression, *arguments)
    if arguments:
        # As atan(1/u), acot(u) would have a pole where u is zero. That one counts only if it has another source.
        masked, *inner = (fold(each, _with_inverse_tangents) for each in (expression, *arguments))
        apparent = set(bases(map(to_primitives, inner))).difference(_written_poles(masked))
        found = [pole for pole in found if pole not in apparent]
    return [norm(pole) for pole in found if not (isinstance(pole, Sum) and has_step(pole))]


def _written_poles(*expressions: Expression) -> list[Expression]:
    return poles(*(to_primitives(branch) for each in expressions for branch in with_each_branch(each)))


def _is_inverse_cotangent(node: Expression) -> bool:
    return isinstance(node, Call) and node.label in ("acot", "acoth")


def _with_inverse_tangents(node: Expression, arguments: list[Expression]) -> Expression:
    """Writes atan for acot and atanh for acoth. They have the same poles, but other values."""
    if _is_inverse_cotangent(node):
        return call(str(node.label).replace("cot", "tan"), *arguments)
    return rebuild(node, arguments)


def _poles_between_steps(expression: Expression, variable: str) -> Iterator[Expression]:
    """Yields the values that a pole such as a + b*sign(x) takes, since each of them holds on a whole interval."""
    for pole in poles(*map(to_primitives, with_each_branch(expression))):
        calls = (node for node in nodes(pole) if isinstance(node, Call) and variable in node.symbols)
        signs: list[Expression] = [node for node in calls if node.label == "sign"]
        if isinstance(pole, Sum) and 0 < len(signs) <= MAX_SIGNS:
            for sides in product((ONE, MINUS_ONE), repeat=len(signs)):
                with suppress(*GIVES_UP):
                    value = collect(replace(pole, dict(zip(signs, sides, strict=True))))
                    if value.symbols and variable not in value.symbols and not has_step(value):
                        yield norm(value)


def _poles_at_one(expression: Expression) -> Iterator[Expression]:
    """Yields z - 1 for each argument z of a series that may diverge at 1 (DLMF 16.2(iii) and 16.15.1)."""
    for node in (each for each in nodes(expression) if isinstance(each, Call) and each.function.cuts):
        if node.label == "appellf1":
            a, first, second, c, x, y = node.arguments
            margins = [(x, c - a - first), (y, c - a - second)]
        elif node.function.shares_name == "hyper":
            *parameters, z = node.arguments
            above = (len(parameters) + 1) // 2
            margins = [(z, add(*parameters[above:]) - add(*parameters[:above]))]
        else:
            continue
        for z, margin in margins:
            if not (isinstance(known := distribute(margin), Number) and known.label > 0):
                yield to_primitives(z - ONE)


def parameter_factors(
    expressions: Sequence[Expression], variable: str, loose: frozenset[str] = frozenset()
) -> Iterator[Expression]:
    """The irreducible factors that hold parameters, and not the variable. The `loose` parameters may be complex."""
    rewrite = Rewriter()
    for expression in expressions:
        if not expression.symbols - {variable}:
            continue
        try:
            field = Field.of(kernels := rewrite(expression))
            parts = bases(
                base for base, count in factor(field, field.convert(kernels), fully=True).factors() if count > 0
            )
        except UndefinedError:
            continue
        except GIVES_UP:
            parts = [expression]
        for part in parts:
            if part.symbols and variable not in part.symbols:
                match part:
                    case Call("log", argument):
                        yield subtract(argument, ONE)
                    case Sum((Call("exp", argument), Number(-1))) if _is_real(argument, loose):
                        yield from parameter_factors([argument], variable)
                    case Call("gamma"):
                        pass
                    case Call("sign", argument):
                        yield argument
                    case _:
                        yield part


def _is_real(expression: Expression, loose: frozenset[str]) -> bool:
    return expression.symbols.isdisjoint(loose) and Signs().is_real(expression)


def narrowing(claim: Claim, cells: Cells, surveys: Sequence[Survey]) -> list[Relation]:
    """Inequalities that leave out the settings that do not agree, or else leave fewer cells to find."""
    # A restriction to where the integrand is never real would be no answer to anyone's question.
    any_real = any(survey.is_real for survey in surveys)
    passing = {row for row, each in enumerate(surveys) if each.finding is Finding.AGREES and each.is_real == any_real}
    if not passing or not claim.branching:
        return []
    if any(survey.finding is not Finding.AGREES for survey in surveys):
        return _separating(surveys, passing, _dividers(claim, cells), cells.bits)
    setting, signs = surveys[min(passing)].setting, claim.assumptions.signs
    unsigned = [symbol(name) for name in sorted(claim.branching) if not signs.of(symbol(name)).value]
    return [Relation(each, ">" if setting[each.label] > 0 else "<") for each in unsigned]


def _dividers(claim: Claim, cells: Cells) -> list[Expression]:
    """Expressions in the parameters whose signs may decide whether the claim holds, simplest first."""
    names = [symbol(name) for name in sorted(claim.branching)]
    sizes = [combine(*pair) for pair in combinations(names[:3], 2) for combine in (subtract, add)]
    return list(dict.fromkeys([*names, *cells.dividers, *sizes]))[:MAX_DIVIDERS]


def _separating(
    surveys: Sequence[Survey], passing: set[int], dividers: Sequence[Expression], bits: int
) -> list[Relation]:
    """The fewest inequalities that leave out each setting that does not agree, and keep one that passes."""
    evaluate = Evaluator(*dividers)
    signs = [
        [sign_of(ball.real) if ball.imag.contains(0) else 0 for ball in evaluate(survey.setting, bits)]
        for survey in surveys
    ]
    failing = {row for row, survey in enumerate(surveys) if survey.finding is not Finding.AGREES}
    keeps = {
        Relation(divider, operator): {row for row, found in enumerate(signs) if found[column] == side}
        for operator, side in ((">", 1), ("<", -1))
        for column, divider in enumerate(dividers)
    }
    all_positive = tuple(Relation(divider, ">") for divider in dividers if isinstance(divider, Symbol))
    for choices in (*(combinations(keeps, size) for size in range(1, MAX_INEQUALITIES + 1)), [all_positive]):
        best: list[Relation] = []
        most = set[int]()
        for choice in choices:
            check_time()
            kept = set(range(len(surveys))).intersection(*(keeps[relation] for relation in choice))
            if kept & passing > most and not kept & failing:  # a simpler choice gives way only to a wider one
                best, most = list(choice), kept & passing
        if best:
            return best
    return []
