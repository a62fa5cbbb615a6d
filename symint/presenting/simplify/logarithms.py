"""Chooses the form of an answer's logarithms: joined or apart, as inverse functions, and with or without bars."""

from collections import defaultdict
from itertools import product

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import (
    calls,
    degree,
    is_rational,
    varies,
    varying_nodes,
)
from symint.core.expression import (
    ZERO,
    Call,
    Expression,
    RootSum,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    number,
    rebuild,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import (
    collect,
    distribute,
    looks_negative,
    split_constant,
)
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Sign, Signs
from symint.core.expression.values import common_measure
from symint.core.numerics.floats import Values
from symint.presenting.simplify.spelling import shortest, simplest, spellings
from symint.reasoning.calculus.domain import sign_on_domain
from symint.solving.rules.classical import is_classical
from symint.solving.rules.moves import filled
from symint.solving.rules.samples import Samples, is_real


class LogarithmWriter:
    def __init__(self, integrand: Expression, samples: Samples) -> None:
        self._integrand, self._samples = integrand, samples
        self._own = varying_nodes(integrand)  # these keep their spelling
        self._is_numeric = is_rational(integrand) and integrand.symbols == {"x"}  # so its signs are quickly decided

    def real(self, answer: Expression, *, sampled: bool = True) -> Expression:
        """Puts `Abs` into the logarithms that the answer brought in, where their arguments can be negative.

        If `sampled`, an argument with one sign at every sample needs none. Otherwise only its shape can show that.
        """

        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            if not self._is_new(node, "log", "Ci", "Chi") or Signs().of(arguments[0]) is Sign.POSITIVE:
                return rebuild(node, arguments)
            if sampled and (side := self._side(node.arguments[0])):
                return call(node.label, distribute(-arguments[0]) if side < 0 else arguments[0])
            is_complex = not is_real(self._on_domain(node.arguments[0])).all()
            is_obscure = self._samples.is_generic or not is_classical(self._integrand)
            if is_obscure and not (is_complex or Signs().is_real(to_primitives(arguments[0]))):
                # Away from the samples it may be complex, where `Abs` would make the answer wrong.
                return call("log", arguments[0] ** 2) / 2 if node.label == "log" else rebuild(node, arguments)
            return call(node.label, arguments[0] if is_complex else collect(call("Abs", arguments[0])))

        if not calls(answer, "log", "Ci", "Chi") or calls(answer, "polylog2"):
            return answer
        kept: dict[Expression, Expression] = {node: node for node in varying_nodes(answer) if isinstance(node, RootSum)}
        answer = fold(answer, visit, kept)
        # As a term by itself, even one of the integrand's own logarithms can take an `Abs`.
        own = () if sampled else calls(self._integrand, "log")
        given: dict[Expression, Expression] = {each: call("log", call("Abs", each.argument)) for each in own}
        terms = (split_constant(term, X) for term in terms_of(answer))
        return add(*(multiply(weight, given.get(core, core)) for weight, core in terms)) if given else answer

    def _on_domain(self, expression: Expression) -> Values:
        values = self._samples.values(expression)[self._samples.domain(self._integrand, whole_exponents=False)]
        return values[np.isfinite(values)]

    def _is_constant(self, expression: Expression) -> bool:
        """Returns whether it is constant at the samples. A logarithm's imaginary part jumps, so its slope is used."""
        if len(values := self._on_domain(expression).real) <= 4 or np.ptp(values) >= 1e-9:
            return False
        return bool(np.median(abs(self._on_domain(derivative(expression, "x")))) < 1e-9)

    def _side(self, expression: Expression) -> int:
        """Returns 1 or -1 if it has that sign at every sample of the domain, and else 0."""
        values = self._on_domain(expression)
        signs = set(np.sign(values.real)) - {0}
        return int(signs.pop()) if len(signs) == 1 and is_real(values).all() else 0

    def _certain_side(self, expression: Expression) -> int:
        """Returns its proved sign on the domain, or 0. A proof is sought only if the samples show one sign."""
        if not self._side(expression):
            return 0
        return sign_on_domain(expression, self._integrand, "x", self._samples.assumptions).value or 0

    def _is_new(self, node: Expression, *names: str) -> bool:
        return isinstance(node, Call) and node.label in names and varies(node) and node not in self._own

    def _of_logarithms(self, terms: list[Expression]) -> Expression:
        """Returns a sum of logarithms with their arguments factored or whole, whichever is shorter."""
        if len(terms) > 1 and calls(add(*terms), "sin", "cos", "tan") and self._is_constant(add(*terms)):
            return ZERO  # by an identity between a whole angle and its half
        if not terms:
            return ZERO
        whole, split = defaultdict[Expression, list[Expression]](list), defaultdict[Expression, list[Expression]](list)
        for weight, logarithm in (split_constant(term, X) for term in terms):
            whole[argument := _without_content(logarithm.arguments[0])].append(weight)
            for base, count in map(
                split_exponent, factors_of(argument if degree(argument) < 3 else together(argument))
            ):
                split[base] += [collect(weight * count)] if varies(base) else []
        choices = [
            {base: simplest(distribute(add(*weights))) for base, weights in each.items()} for each in (whole, split)
        ]
        return shortest(map(self._joined, choices[: 1 + (choices[0] != choices[1])]))

    def _joined(self, weights: dict[Expression, Expression]) -> Expression:
        """c*log(a) - c*log(b) is c*log(a/b), or 2*c*atanh((a - b)/(a + b)) where a/b has one sign."""
        groups: dict[Expression, list[Expression]] = defaultdict(list)
        for base, weight in weights.items():
            is_negative = looks_negative(weight)
            groups[distribute(-weight) if is_negative else weight].append(collect(base ** (-1 if is_negative else 1)))
        return distribute(
            add(*(self._of_one_weight(weight, each) for weight, each in groups.items() if weight is not ZERO))
        )

    def _of_one_weight(self, weight: Expression, factors: list[Expression]) -> Expression:
        powers = list(map(split_exponent, factors))
        choices = [distribute(add(*(collect(weight * count * call("log", base)) for base, count in powers)))]
        if len(factors) == 1:
            return choices[0]
        sides = [[base ** (count * side) for base, count in powers if count * side > 0] for side in (1, -1)]
        above, below = (simplest(collect(multiply(*side))) for side in sides)
        joined = shortest(spellings(collect(above / below)))
        choices.append(collect(weight * call("log", joined)))
        if all(sides) and (side := self._certain_side(joined) if self._is_numeric else self._side(joined)):
            tangent = together(filled("(a - s*b)/(a + s*b)", a=above, b=below, s=number(side)))
            choices.append(collect(2 * weight * call("atanh", tangent)))
        for first, second in product(*sides) if len(factors) > 2 else ():
            if not isinstance(distribute(first - second), Sum):  # such as 1 + u and 1 - u
                pair = [first, collect(second**-1)]
                if not set(pair) <= set(factors):
                    continue
                rest = [each for each in factors if each not in pair]
                choices.append(distribute(self._of_one_weight(weight, pair) + self._of_one_weight(weight, rest)))
                break
        return shortest(choices)


def _without_content(argument: Expression) -> Expression:
    argument = split_constant(argument, X)[1]
    content = common_measure(split_coefficient(term)[0] for term in terms_of(argument))
    return distribute(argument / number(content)) if isinstance(argument, Sum) else argument
