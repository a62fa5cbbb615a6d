"""Writes a raw antiderivative as a teacher would. It may change by a constant on each interval, and the verifier
checks whatever comes out."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import product

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import (
    ALGEBRAIC,
    calls,
    degree,
    is_polynomial,
    is_rational,
    radicals,
    varies,
    varying_nodes,
)
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    number,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import family_of, in_single_angles
from symint.core.expression.collecting import (
    collect,
    distribute,
    expand,
    looks_negative,
    recollect,
    replaced,
    split_constant,
)
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.tidy import with_common_factor
from symint.core.expression.values import exponential_of_inverse
from symint.presenting.simplify.logarithms import LogarithmWriter
from symint.presenting.simplify.spelling import length, shortest, simplest, spellings
from symint.solving.rules.amplitudes import ELLIPTIC, terms_by_function
from symint.solving.rules.formal import constant_root
from symint.solving.rules.moves import filled
from symint.solving.rules.samples import are_close

MAX_SIZE, MAX_FLATTENED = 3_000, 40
# Each function at I*u, in its twin at u.
_AT_IMAGINARY_ARGUMENTS = {
    name: f"I*{twin}(u)"
    for pair in (("atan", "atanh"), ("asin", "asinh"), ("erf", "erfi"), ("Si", "Shi"))
    for name, twin in (pair, pair[::-1])
}
_MODULI = (ONE, X * call("sign", X))


class Polisher(LogarithmWriter):
    def short(self, answer: Expression) -> Expression:
        """Returns the shortest of a few spellings of the answer, without its constant term."""
        with suppress(*GIVES_UP):
            if answer.size <= MAX_SIZE:
                kept, rest = _with_steps_apart(fold(answer, self._tidy))
                terms = list(filter(varies, terms_of(_with_hyperbolic_integrals(expand(rest, "x", powers=False)))))
                logarithms = [term for term in terms if self._is_new(split_constant(term, X)[1], "log")]
                others = [term for term in terms if term not in logarithms]
                return distribute(kept + self._of_logarithms(logarithms) + _grouped(others))
        return answer

    def _tidy(self, node: Expression, arguments: list[Expression]) -> Expression:
        if not varies(node) or node in self._own:
            return node
        if isinstance(node, Power) and not isinstance(node.exponent.label, int):
            return self._root_as_given(self._as_given(arguments[0], radicals(self._integrand)), arguments[1])
        if self._is_new(node, "hyper2f1", "appellf1"):
            return collect(call(node.label, *(_argument(each) if varies(each) else each for each in arguments)))
        if isinstance(node, Sum):
            return flattened(recollect(node, arguments))
        if not isinstance(node, Call) or len(arguments) > 1:
            return recollect(node, arguments)
        if node.label == "exp" and calls(node, "LambertW") and (algebraic := exponential_of_inverse(arguments[0])):
            return collect(algebraic)
        argument = self._as_given(arguments[0], (each.argument for each in calls(self._integrand, node.label)))
        if (node.label, argument.label) in (("atan", "tan"), ("atanh", "tanh")) and isinstance(argument, Call):
            return argument.argument
        if turned := with_real_argument(node.label, argument):
            return turned
        if node.label == "sign" and (side := self._certain_side(argument)):
            return number(side)
        if not family_of(node):
            return collect(call(node.label, argument if argument in self._own else _argument(argument)))
        is_of_inverse = degree(argument) > ALGEBRAIC and isinstance(split_coefficient(argument)[1], Call)
        value = collect(call(node.label, argument))
        if not is_of_inverse:
            return value
        value = in_single_angles(value)
        roots = (node for node in varying_nodes(value) if isinstance(node, Power))
        return replaced(value, {each: self._root_as_given(*each.arguments) for each in roots})

    def _root_as_given(self, radicand: Expression, exponent: Expression) -> Expression:
        """Writes a root with the integrand's own radicand, such as sqrt(9 - x**2)/3 for sqrt(1 - x**2/9)."""
        if exponent.label in (0.5, -0.5, 1.5, -1.5) and is_rational(radicand) and radicand not in self._own:
            for given, modulus in product((each for each in radicals(self._integrand) if degree(each) == 2), _MODULI):
                ratio = together(radicand * modulus**2 / given)
                if not varies(ratio) and self._samples.usual_sign(ratio) > 0:
                    scale = constant_root(ratio, 2, self._samples) / modulus
                    return collect(scale ** int(2 * exponent.label) * given**exponent)
        return collect(radicand**exponent)

    def _as_given(self, expression: Expression, given: Iterable[Expression]) -> Expression:
        """Returns the part of the integrand that has the same values, if a substitution has only respelled one."""
        if expression not in self._own:
            domain = self._samples.domain(self._integrand)
            for each in given:
                if are_close(self._samples.values(expression), self._samples.values(each))[domain].all():
                    return each
        return expression


def with_real_argument(name: str, argument: Expression) -> Expression | None:
    """Returns a function of I*u as I times its twin at u, or None if it has no twin or its argument has no factor I."""
    if name not in _AT_IMAGINARY_ARGUMENTS or IMAGINARY_UNIT not in factors_of(argument):
        return None
    return filled(_AT_IMAGINARY_ARGUMENTS[name], u=argument / IMAGINARY_UNIT)


def flattened(total: Expression) -> Expression:
    """Multiplies out a short sum such as 2*a - (a + b*x), which a shift leaves behind, if its terms then cancel."""
    if not isinstance(total, Sum) or total.size > MAX_FLATTENED:
        return total
    is_shifted_quadratic = len(total.arguments) > 2 and degree(total) == 2  # such as (x - 1)**2 + 2*x - 2
    opened = expand(total, "x") if is_shifted_quadratic else total
    return min(total, expand(total, powers=False), opened, key=lambda each: each.size)


def _argument(expression: Expression) -> Expression:
    return shortest(spellings(expression)) if expression.size > 5 else expression


def _with_hyperbolic_integrals(total: Expression) -> Expression:
    """Writes Ei(u) ± Ei(-u) as twice Chi(u) or Shi(u), which changes it by a constant on each interval."""
    for rising in (found := calls(total, "Ei")):
        falling = call("Ei", distribute(-rising.argument))
        if falling in found and not looks_negative(rising.argument):
            even, odd = (collect(call(name, rising.argument)) for name in ("Chi", "Shi"))
            joined = expand(replaced(total, {rising: even + odd, falling: even - odd}), "x", powers=False)
            total = min(total, joined, key=lambda each: len(terms_of(each)))
    return total


def _with_steps_apart(answer: Expression) -> tuple[Expression, Expression]:
    """Returns the terms that hold a sign, and the others, if an elliptic integral holds one.

    The factors of the first kind do not survive being multiplied out, since the square of a sign is 1.
    """
    if not any(calls(each, "sign") for each in calls(answer, *ELLIPTIC)):
        return ZERO, answer
    groups: dict[Expression | None, list[Expression]] = defaultdict(list)
    for term in terms_by_function(answer, *ELLIPTIC):
        groups[multiply(*calls(term, *ELLIPTIC)) if calls(term, "sign") else None].append(term)
    rest, algebraic = (distribute(add(*groups.pop(key, []))) for key in (None, ONE))
    integrals = distribute(add(*(with_common_factor(distribute(add(*each))) for each in groups.values())))
    return with_common_factor(integrals) + algebraic, rest


def _grouped(terms: list[Expression]) -> Expression:
    """Brings together the terms that share their logarithms and inverse functions, if that is shorter."""
    groups: dict[Expression, list[Expression]] = defaultdict(list)
    for term in terms:
        groups[multiply(*filter(_is_kernel, factors_of(term)))].append(term)
    parts = []
    for kernel, members in groups.items():
        if len(members) == 1 and members[0].size < 14 and not is_polynomial(members[0]):
            parts += members
            continue
        joined = _coefficient([collect(member / kernel) for member in members], drops_constant=kernel is ONE)
        parts.append(shortest([distribute(add(*members)), collect(kernel * joined)]))
    whole = distribute(add(*parts))
    return factored if length(factored := with_common_factor(whole)) < 0.8 * length(whole) else whole


def _is_kernel(factor: Expression) -> bool:
    base = split_exponent(factor)[0]
    return varies(base) and isinstance(base, Call) and not family_of(base) and base.label != "exp"


def _coefficient(terms: list[Expression], drops_constant: bool) -> Expression:
    """Adds terms with the same irrational factors into one fraction, and all terms into one if that is shorter."""

    def simplified(*members: Expression) -> Expression:
        best = simplest(distribute(add(*members)))
        if not drops_constant:
            return best
        expanded = expand(best) if degree(best) < 5 else best
        return shortest([distribute(add(*filter(varies, terms_of(expanded)))), best])

    groups: dict[Expression, list[Expression]] = defaultdict(list)
    for term in terms:
        powers = ((base, count) for base, count in map(split_exponent, factors_of(term)) if varies(base))
        groups[
            collect(multiply(*(collect(base ** (count % 1 if is_rational(base) else count)) for base, count in powers)))
        ].append(term)
    apart = distribute(add(*(simplified(*members) for members in groups.values())))
    if len(groups) == 1 or (with_common_factor(apart) is apart and apart.size < 14):
        return apart
    return min(apart, simplified(apart), key=lambda each: length(each) * (1 if each is apart else 1.15))
