"""Proposes the substitution that makes each piece the integral that defines a gamma, beta or zeta function."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies, varying_nodes
from symint.core.expression import INFINITY, MINUS_INFINITY, ZERO, Call, Expression, X, add, factors_of
from symint.core.expression.collecting import base_and_exponent, collect, distribute, split_constant
from symint.core.expression.derivative import derivative
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.limits import limit
from symint.verification.values.certificates import ByDefinitions
from symint.verification.values.checker import Checker
from symint.verification.values.euler import DEFINITIONS, exponents_of

MAX_SIZE, MAX_BASES, MAX_PIECES = 80, 3, 2
_FUNCTIONS = frozenset({"exp", "log", "sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "sech", "tanh"})


def certificates(checker: Checker) -> Iterator[ByDefinitions]:
    pieces = list(checker.pieces or ())
    if not 0 < len(pieces) <= MAX_PIECES or not all(map(_is_plain, pieces)):
        return
    case, whole = Case(checker.assumptions, checker.setting), pieces[0]
    cuts = [pieces]
    is_line = whole.ends == (MINUS_INFINITY, INFINITY)
    if len(pieces) == 1 and (is_line or whole.is_finite):
        middle = ZERO if is_line else distribute((whole.low + whole.high) / 2)
        if at(whole.integrand, 2 * middle - X) is whole.integrand:
            cuts.insert(0, [whole._replace(high=middle), whole._replace(low=middle)])
    for parts in cuts:
        found = []
        for part in parts:
            if (substitution := next(_substitutions(part, case), None)) is None:
                break
            found.append((part, *substitution))
        else:
            yield ByDefinitions(found, checker.outcome.value and checker.of_prepared(checker.outcome.value))


def _is_plain(piece: Integral) -> bool:
    names = {node.label for node in varying_nodes(piece.integrand) if isinstance(node, Call)}
    return piece.integrand.size <= MAX_SIZE and names <= _FUNCTIONS and len(_bases(piece)) <= MAX_BASES


def _bases(piece: Integral) -> list[Expression]:
    factors = (each for each in factors_of(piece.integrand) if each.label != "exp")
    return [base for base, _ in map(base_and_exponent, factors) if varies(base)]


def _substitutions(piece: Integral, case: Case) -> Iterator[tuple[str, Expression]]:
    for name, u in _candidates(piece, case):
        with suppress(*FAILS):
            if exponents_of(piece.integrand, u, DEFINITIONS[name]):
                yield name, u


def _candidates(piece: Integral, case: Case) -> Iterator[tuple[str, Expression]]:
    bases, sample = _bases(piece), piece.sample(case)
    own = add(*(each.arguments[0] for each in factors_of(piece.integrand) if each.label == "exp" and varies(each)))
    inner = [node.argument for base in bases for node in calls(base, "exp")]
    logarithms = [base if base.label == "log" else -base for base in bases if calls(base, "log")]
    for name, argument in (
        *(("gamma", each) for each in (own, *logarithms)),
        *((k, u) for u in inner for k in ("zeta", "eta")),
    ):
        if varies(argument):
            u = split_constant(collect(argument), X)[1] if name == "gamma" else argument
            yield name, u if sample.ball(u).real > 0 else distribute(-u)
    if varies(own) and not any(calls(base, "exp", "cosh", "sech", "sinh") for base in bases):
        return
    ratios = (first / second for first, second in permutations(dict.fromkeys([*bases, X]), 2))
    rates = (derivative(base, "x") / base for base in bases if calls(base, "exp", "cosh"))
    powers = (base**count for count in (1, -1, 2, -2) for base in bases)
    for w in dict.fromkeys(map(collect, (X, *powers, *ratios, *rates))):
        with suppress(*FAILS):
            if (low := limit(w, piece.low, 1, case)).kind == "finite":
                high = limit(w, piece.high, -1, case)
                if high.kind == "finite" and not case.is_zero(width := distribute(high.value - low.value)):
                    yield "beta", together((w - low.value) / width)
