"""Proposes a telescoping relation for an integral with a whole parameter, and a value that obeys its recurrence."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from symint.core.algebra.ansatz import telescoped
from symint.core.algebra.holonomic import LADDERS, POLYNOMIAL_LADDERS
from symint.core.algebra.shapes import calls, linear_coefficient, varying_nodes
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import ONE, Call, Expression, Power, factors_of, number, split_exponent, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.constants import simplify
from symint.solving.definite.recurrences import Recurrence
from symint.verification.values.certificates import ByTelescoping, Induction, Telescoper
from symint.verification.values.checker import Checker
from symint.verification.values.induction import Family
from symint.verification.values.outcomes import Question
from symint.verification.values.regions import holds
from symint.verification.values.survey import Solver

MAX_SIZE = 160
MAX_ORDER, MAX_CLAIMED_ORDER = 2, 4  # of a recurrence that is to be solved, and of one that only checks a value
MAX_LEAST = 3  # the greatest whole number that is tried as the start of an induction


def has_symbolic_degree(checker: Checker) -> bool:
    """Whether the integrand holds a classical polynomial whose degree is a whole parameter."""
    return any(each.symbols and checker.assumptions.is_integer(each) for each in _degrees(checker.integral.integrand))


def goes_first(checker: Checker) -> bool:
    """Whether a recurrence is the likeliest method, as for a polynomial of a symbolic degree or Dirichlet's kernel."""
    if not (wholes := checker.assumptions.integers):
        return False
    integrand = checker.integral.integrand
    has_harmonic = any(wave.symbols & wholes for wave in calls(integrand, "sin", "cos"))
    awkward = (base for base, count in map(split_exponent, factors_of(integrand)) if count < 0 or base.label == "log")
    is_kernel = has_harmonic and any(calls(base, "sin", "cos") and not base.symbols & wholes for base in awkward)
    return is_kernel or has_symbolic_degree(checker)


def certificates(checker: Checker, solver: Solver, claimed: Expression | None = None) -> Iterator[ByTelescoping]:
    """Yields certificates. `solver` works out the initial values, and `claimed` may be a value to prove."""
    integrand = checker.integral.integrand
    names = [name for name in sorted(checker.assumptions.integers) if _is_an_index(name, integrand)]
    if not names or integrand.size > MAX_SIZE:
        return
    scale = _scale(checker)
    if has_symbolic_degree(checker):
        with suppress(*FAILS):
            family = _family(checker, induction := Induction(scale=scale))
            if telescoper := _telescoper(family, [0]):
                yield ByTelescoping(induction, telescoper)
    for name in names:
        for induction in _inductions(checker, name, scale):
            with suppress(*FAILS):
                family = _family(checker, induction)
                if not (telescoper := _telescoper(family, range(1, 1 + (MAX_CLAIMED_ORDER if claimed else MAX_ORDER)))):
                    break
                for value in _values(checker, family, induction, telescoper, solver, claimed):
                    yield ByTelescoping(induction, telescoper, value)
                break


def _values(
    checker: Checker,
    family: Family,
    induction: Induction,
    telescoper: Telescoper,
    solver: Solver,
    claimed: Expression | None,
) -> Iterator[Expression]:
    """Raises one of `FAILS` if the recurrence does not hold from this start."""
    right_side = family.right_side(telescoper)
    family.conditions()
    old = induction.start + induction.step * symbol(family.name)
    claimed = claimed and collect(substitute(claimed / family.factor, {family.name: old}))
    initial = []
    for index in range(len(telescoper.coefficients) - 1):
        question = Question(family.member(index), family.others, claim=_at(claimed, index, family))
        if (found := checker.settle_related(question, checker.setting, solver).value) is None:
            return
        initial.append(found)
    if claimed is not None:
        yield claimed
    if len(initial) <= MAX_ORDER:
        with suppress(*FAILS):
            recurrence = Recurrence(family, telescoper.coefficients, right_side)
            for value in recurrence.solutions(initial):
                if _starts_with(value, initial, family):
                    yield value


def _at(claimed: Expression | None, index: int, family: Family) -> Expression | None:
    with suppress(*FAILS):
        return claimed and simplify(family.at(claimed, index), family.case)
    return None


def _starts_with(value: Expression, initial: list[Expression], family: Family) -> bool:
    differences = (family.at(value, index) - each for index, each in enumerate(initial))
    return all(family.case.ball(each).contains(0) for each in differences)


def _family(checker: Checker, induction: Induction) -> Family:
    return Family(checker.integral, induction, Case(checker.assumptions, checker.setting))


def _telescoper(family: Family, orders: range | list[int]) -> Telescoper | None:
    for order in orders:
        if found := telescoped(*family.terms(order + 1)):
            return Telescoper(*found)
    return None


def _is_an_index(name: str, integrand: Expression) -> bool:
    """Whether the parameter is in an exponent, a frequency or a degree."""
    for node in varying_nodes(integrand):
        if isinstance(node, Power) and name in node.exponent.symbols:
            return True
        is_shiftable = isinstance(node, Call) and node.label in (*LADDERS, "assoc_legendre", "jn", "yn", "sin", "cos")
        if is_shiftable and name in node.arguments[0].symbols:
            return True
    return False


def _degrees(integrand: Expression) -> list[Expression]:
    ferrers = (distribute(node.arguments[0] - node.arguments[1]) for node in calls(integrand, "assoc_legendre"))
    return [*(node.arguments[0] for node in calls(integrand, *POLYNOMIAL_LADDERS)), *ferrers]


def _scale(checker: Checker) -> Expression:
    """Returns the multiple of x that frees a polynomial's argument of parameters, if the limits allow that."""
    integral, case = checker.integral, Case(checker.assumptions, checker.setting)
    for node in calls(integral.integrand, *POLYNOMIAL_LADDERS):
        slope = linear_coefficient(node.arguments[-1])
        if slope is not None and slope.symbols and case.ball(slope).real > 0:
            return collect(1 / slope)
    return ONE


def _inductions(checker: Checker, name: str, scale: Expression) -> Iterator[Induction]:
    """Yields the least start that makes sense, and then the next, since a recurrence may be singular at first."""
    case, starts = Case(checker.assumptions, checker.setting), []
    for degree in _degrees(checker.integral.integrand):
        if (line := coefficients_in(degree, symbol(name))) and len(line) == 2 and isinstance(line[1].label, int):
            root = distribute(-line[0] / line[1])
            starts.append(root if root.symbols else number(-(-case.approximately(root) // 1)))
    if starts:
        step, start = 1, max(starts, key=case.approximately)
    else:
        step = -1 if checker.setting[name] < 0 else 1
        relations = checker.assumptions.relations
        wholes = (step * each for each in range(step < 0, MAX_LEAST + 1))
        allowed = (each for each in wholes if holds(relations, {**checker.setting, name: Fraction(each)}))
        start = number(next(islice(allowed, 1), step))
    for later in range(2):
        yield Induction(name, distribute(start + step * later), step, scale)
