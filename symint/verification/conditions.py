"""Restrictions on the parameters that an answer needs."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from symint.assumptions.relations import Relation, symbol_signs
from symint.budget import check_time
from symint.domains.factoring import factor
from symint.domains.field import Field
from symint.domains.kernels import Rewriter
from symint.errors import InputError
from symint.expression import ONE, ZERO, Call, Expression, Symbol, add, substitute, subtract, symbol, terms_of
from symint.expression.limits import GIVES_UP, UndefinedError
from symint.expression.primitives import bases, poles
from symint.expression.signs import Signs
from symint.numerics.balls import Evaluator, sign_of
from symint.verification.claim import Claim
from symint.verification.numeric import Finding, Survey

MAX_INEQUALITIES = 3  # in one restriction, beyond which only "all are positive" is tried


def exclusions(claim: Claim) -> list[Relation]:
    """The isolated values, such as n = -1, at which the candidate is undefined though the integrand is not."""
    if not claim.candidate.symbols - {claim.variable}:
        return []
    known = poles(claim.integrand) + [
        bound.expression for bound in claim.assumptions if bound.operator not in ("<=", ">=")
    ]
    needed = [pole for pole in poles(claim.candidate) if pole not in known]
    if not needed:
        return []
    excluded = set(_parameter_factors(known, claim.variable))
    signed = symbol_signs(bound for bound in claim.assumptions if bound.operator in ("<", ">"))
    signs = Signs(signed)

    def never_zero(expression: Expression) -> bool:
        """Its terms have one sign, and one of them is a product of things that are never zero."""
        return bool(signs.of(expression).value) and any(
            all(not base.symbols or base.label in ("exp", *signed) for base in bases([term]))
            for term in terms_of(expression)
        )

    factors = dict.fromkeys(_parameter_factors(needed, claim.variable))
    return [Relation(part, "!=") for part in factors if part not in excluded and not never_zero(part)]


def _parameter_factors(expressions: Sequence[Expression], variable: str) -> Iterator[Expression]:
    """The irreducible factors that hold parameters, and not the variable."""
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
                    case Call("sign", argument):
                        yield argument
                    case _:
                        yield part


def dividers(claim: Claim) -> list[Expression]:
    """Expressions in the parameters whose signs may decide whether the claim holds, simplest first."""
    names = [symbol(name) for name in sorted(claim.branching)]
    inner: list[Expression] = []
    for edge in claim.edges:
        try:
            inner += _parameter_factors([substitute(edge, {claim.variable: ZERO})], claim.variable)
        except InputError:  # the edge has a pole at 0
            continue
    sizes = [combine(*pair) for pair in combinations(names[:3], 2) for combine in (subtract, add)]
    return list(dict.fromkeys([*names, *inner, *sizes]))


def separating(surveys: Sequence[Survey], dividers: Sequence[Expression], bits: int) -> list[Relation] | None:
    """The fewest inequalities that leave out each setting that differs, and keep one that agrees."""
    evaluate = Evaluator(*dividers)
    signs = [
        [sign_of(ball.real) * ball.imag.contains(0) for ball in evaluate(survey.setting, bits)] for survey in surveys
    ]
    failing = {row for row, survey in enumerate(surveys) if survey.finding is Finding.DIFFERS}
    # A restriction to where the integrand is never real would be no answer to anyone's question.
    any_real = any(survey.real for survey in surveys)
    passing = {
        row for row, survey in enumerate(surveys) if survey.finding is Finding.AGREES and survey.real == any_real
    }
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
    return None
