"""Finds a differential equation in a real parameter by creative telescoping, and solves one of the first order."""

from collections.abc import Iterator
from contextlib import suppress

from symint.core.algebra.ansatz import telescoped
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import degree, is_polynomial, varies, varying_nodes
from symint.core.expression import (
    ZERO,
    Call,
    Expression,
    X,
    call,
    factors_of,
    multiply,
    split_exponent,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.fundamental import by_search
from symint.solving.rules.samples import Samples
from symint.solving.search.quick import FAR
from symint.verification.values.certificates import ByEquation, ByTheorems, Telescoper
from symint.verification.values.checker import Checker
from symint.verification.values.differentiation import ENTIRE, MAX_ORDER, Flow
from symint.verification.values.outcomes import Question
from symint.verification.values.survey import Solver

MAX_SIZE = 80
MAX_REMAINDERS = 4
EFFORT = 400  # rules tried for each antiderivative by the parameter


def certificates(
    checker: Checker, solver: Solver, claimed: Expression | None = None
) -> Iterator[ByEquation | ByTheorems]:
    """Yields certificates. `solver` works out the initial values, and `claimed` may be a value to prove."""
    integrand = checker.integral.integrand
    if integrand.size > MAX_SIZE:
        return
    entire = (node for node in varying_nodes(integrand) if isinstance(node, Call) and node.label in ENTIRE)
    names = frozenset[str]().union(*(node.arguments[-1].symbols for node in entire))
    for name in sorted(names - {"x", *checker.assumptions.integers}):
        with suppress(*FAILS):
            yield from _in_parameter(checker, name, solver, claimed)


def _in_parameter(
    checker: Checker, name: str, solver: Solver, claimed: Expression | None
) -> Iterator[ByEquation | ByTheorems]:
    plain = Flow(checker.integral, name, (), Case(checker.assumptions, checker.setting))
    plain.require_dominated(1)
    plain.conditions()
    choices = [((), 1), (_remainders(plain.integral.integrand), 1), *([((), MAX_ORDER)] if claimed else [])]
    for remainders, order in dict.fromkeys(choices):
        flow = Flow(checker.integral, name, remainders, outer := Case(checker.assumptions, checker.setting))
        kernels, terms = flow.terms(len(remainders) + order + 1)
        if found := telescoped(kernels, terms):
            break
    else:
        return
    telescoper, setting = Telescoper(*found), flow.case.setting
    weights, coefficients = found[0][: len(remainders)], found[0][len(remainders) :]
    right_side = flow.right_side(telescoper)
    initial = [
        checker.settle_related(Question(flow.member(k), flow.others), setting, solver).value for k in range(order)
    ]
    for weight, part in zip(weights, remainders, strict=True):
        if weight is not ZERO:
            outcome = checker.settle_related(Question(flow.integral.of(part), flow.case.assumptions), setting, solver)
            if outcome.value is None:
                return
            right_side -= weight * outcome.value
    if None in initial:
        return
    if claimed is not None:
        yield ByEquation(name, remainders, telescoper, collect(substitute(claimed / flow.factor, {name: flow.index})))
    if order == 1 and checker.outcome.value is None:
        value = _first_order(flow, coefficients[0] / coefficients[1], right_side / coefficients[1], initial[0] or ZERO)
        yield ByEquation(name, remainders, telescoper, value)
        whole = collect(flow.factor * substitute(value, {name: flow.index}))
        yield ByTheorems(whole, [(checker.integral, Move("differential equation", whole))], outer.findings.conditions)


def _remainders(integrand: Expression) -> tuple[Expression, ...]:
    """Returns the integrand without its polynomial denominator, times each power of x below that one's degree."""
    powers = map(split_exponent, factors_of(integrand))
    below = multiply(*(base**-k for base, k in powers if isinstance(k, int) and k < 0 and is_polynomial(base)))
    if not varies(below) or degree(below) > MAX_REMAINDERS:
        return ()
    return tuple(collect(integrand * below * X**count) for count in range(int(degree(below))))


def _first_order(flow: Flow, rate: Expression, source: Expression, initial: Expression) -> Expression:
    """Returns the solution of y' + rate*y = source that starts at `initial`."""
    rate, source = (together(substitute(simplify(each, flow.case), {flow.name: X})) for each in (rate, source))
    factor = collect(call("exp", expand(_antiderivative(rate, flow))))
    rise = _antiderivative(expand(source * factor), flow)
    starts = [limit(each, ZERO, 1, flow.case) for each in (factor, rise)]
    if any(each.kind != "finite" for each in starts):
        raise UndecidedError
    value = distribute(rise - starts[1].value + initial * starts[0].value) / factor
    return collect(substitute(value, {"x": symbol(flow.name)}))


def _antiderivative(integrand: Expression, flow: Flow) -> Expression:
    if integrand is ZERO:
        return ZERO
    samples = Samples(integrand, [*flow.others.relations, Relation(X, ">")])
    if (found := by_search(FAR, EFFORT)(integrand, samples)) is None:
        raise UndecidedError
    return found
