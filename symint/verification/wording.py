"""Writes conditions as a person would. The new ones hold for exactly the same real parameters as the old."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import ceil, floor

from symint.core.algebra.quotients import together
from symint.core.expression import (
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Sum,
    Symbol,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, looks_negative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import has_step, has_unknown_function, poles, to_primitives
from symint.core.expression.signs import Signs
from symint.reasoning.assumptions.implication import MAX_SIZE, conjugate_by, implies, square_roots
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation, is_linear
from symint.verification.conditions import without_implied

MAX_CONDITIONS = 16
MAX_ROUNDS = 3
MAX_QUARTERS = 8  # of a turn, among which the bound of an angle is sought

_WITH_THE_ARGUMENTS_SIGN = ("sinh", "tanh", "asinh", "atan", "erf", "erfi")


def plainest(conditions: Sequence[Relation], assumptions: Sequence[Relation]) -> list[Relation]:
    """Returns conditions that, beside the assumptions, say the same as these.

    One on a symbol that may be complex stays as it is, since a bound on such a symbol also says that it is real.
    """
    loose = frozenset(each.expression.label for each in assumptions if each.operator in ("complex", "nonreal"))
    own = [each for each in conditions if _may_be_reworded(each) and each.expression.symbols.isdisjoint(loose)]
    if len(conditions) > MAX_CONDITIONS:
        return list(conditions)
    real = [each for each in assumptions if each.expression.symbols.isdisjoint(loose)]
    with suppress(*GIVES_UP):
        plain = _with_sines(reworded(own, real))
        others = [each for each in conditions if each not in own]
        return _with_moduli(conditions if plain == own else [*plain, *others], loose)
    return list(conditions)


def reworded(conditions: Sequence[Relation], assumptions: Sequence[Relation]) -> list[Relation]:
    """Replaces one condition after another by plainer ones, which are equivalent to it where the others hold."""
    kept = _without_conjugates(conditions)
    for _ in range(MAX_ROUNDS):
        before = list(kept)
        for condition in sorted(before, key=lambda each: each.expression.size):
            if condition not in kept or _is_plain(condition, assumptions) or not _may_be_reworded(condition):
                continue
            others = [each for each in kept if each != condition and Signs().is_real(to_primitives(each.expression))]
            new, spent = _Rewording(known := Assumptions.of([*assumptions, *others]), kept).of(condition)
            if new != [condition]:  # the old one did not hold where it was undefined
                defined = (Relation(pole, "!=") for pole in poles(to_primitives(condition.expression)) if pole.symbols)
                new += [each for each in defined if not implies(known.given(*new), each)]
            place = kept.index(condition)
            kept = list(dict.fromkeys(each for each in (*kept[:place], *new, *kept[place + 1 :]) if each != spent))
        if kept == before:
            break
        kept = needed if (needed := without_implied(kept, assumptions)) is not None else kept
    return kept


def _without_conjugates(conditions: Sequence[Relation]) -> list[Relation]:
    """Two real numbers such as sqrt(u) + b and sqrt(u) - b are positive just if their sum and their product are."""
    kept = list(conditions)
    strict = (each for each in conditions if each.side and each.excludes_zero and _may_be_reworded(each))
    for pair in combinations([each for each in strict if square_roots(each.expression)], 2):
        first, second = (each.side * each.expression for each in pair)
        total, is_real = expand(first + second), Signs().is_real(to_primitives(expand(first - second)))
        if is_real and not isinstance(total, Sum) and square_roots(total) and all(each in kept for each in pair):
            kept = [each for each in kept if each not in pair]
            kept += [Relation(total, ">"), Relation(expand(first * second), ">")]
    return list(dict.fromkeys(kept))


def _may_be_reworded(condition: Relation) -> bool:
    expression = condition.expression
    if not (condition.is_comparison and expression.size < MAX_SIZE):
        return False
    return not (has_unknown_function(expression) or has_step(to_primitives(expression)))


def _is_plain(condition: Relation, assumptions: Sequence[Relation]) -> bool:
    is_whole = any(Relation(each, "integer") in assumptions for each in nodes(condition.expression))
    return not condition.excludes_zero or (is_linear(condition.expression) and not is_whole)


class _Rewording:
    def __init__(self, known: Assumptions, conditions: Sequence[Relation]) -> None:
        self._known, self._conditions = known, conditions

    def of(self, condition: Relation) -> tuple[list[Relation], Relation | None]:
        """Returns the conditions that take its place, and another one whose place they take too, if there is one."""
        if is_linear(condition.expression):
            return [self._at_a_whole_bound(condition)], None
        if bounds := self._by_its_angle(condition):
            return bounds, None
        if condition.side and (plainer := self._signed(condition)) != [condition]:
            return plainer, None
        if condition.side:  # one that can fail only by an equality, as `cos(t) < 1` can, is an exclusion
            is_exclusion = self._known.sign(condition.expression).value == condition.side
            return [condition._replace(operator="!=") if is_exclusion else condition], None
        factor = distribute(condition.expression)
        for radicand in square_roots(factor) if isinstance(factor, Sum) else ():
            mirrored = conjugate_by(radicand, factor)
            twins = (each for each in self._conditions if not each.side and each != condition)
            twin = next((each for each in twins if _are_multiples(each.expression, mirrored)), None)
            if twin or implies(self._known, Relation(mirrored, "!=")):
                norm = expand(factor * mirrored)
                if norm is not ZERO and len(square_roots(norm)) < len(square_roots(factor)):
                    # The twin must not be among the facts by which a factor of the norm is left out.
                    others = Assumptions.of(each for each in self._known.relations if each != twin)
                    return _Rewording(others, ())._nonzero(norm), twin
        return self._nonzero(condition.expression, condition), None

    def _sign(self, expression: Expression) -> int:
        """Returns the strict sign that it is known to have, or else 0."""
        side = self._known.sign(expression).value or 0
        return side if side and implies(self._known, Relation(expression, "> <"[1 - side])) else 0

    def _at_a_whole_bound(self, condition: Relation) -> Relation:
        """Returns `n >= 1` for `n > 1/2`, and `n >= 0` for `n > -1`."""
        left, operator, bound = condition.solved()
        if not (condition.side and self._known.is_integer(left) and isinstance(bound, Number)):
            return condition
        nearest = floor(bound.label) + 1 if operator == ">" else ceil(bound.label) - 1
        is_plainer = nearest == 0 or isinstance(bound.label, Fraction)
        return Relation(distribute(left - nearest), f"{operator}=") if is_plainer else condition

    def _by_its_angle(self, condition: Relation) -> list[Relation]:
        """Returns `t < pi/2` for `cos(t) > 0` if t is between 0 and pi, or else nothing."""
        waves = [node for node in nodes(to_primitives(condition.expression)) if node.label in ("sin", "cos")]
        angles = {node.arguments[0] for node in waves if node.arguments}
        if len(angles) != 1 or not is_linear(angle := angles.pop()) or len(condition.expression.symbols) > 1:
            return []
        quarters = self._known.bounds(to_primitives(expand(2 * angle / PI)))
        if not quarters or not quarters.high - quarters.low < MAX_QUARTERS:
            return []
        for count in range(ceil(quarters.low), floor(quarters.high) + 1):
            line = _over_pi(angle - count * PI / 2)
            for operator in ("<", ">") if condition.side else ("!=",):
                sides = (self._known.given(Relation(line, side)) for side in operator.replace("!=", "<>"))
                bound = Relation(line, operator)
                if implies(self._known.given(condition), bound) and all(implies(each, condition) for each in sides):
                    return [bound]
        return []

    def _nonzero(self, expression: Expression, given: Relation | None = None) -> list[Relation]:
        """Returns that each factor is not zero, or the given condition if those are no plainer."""
        powers = list(map(split_exponent, factors_of(together(expression))))
        if given and any(node.label == "gamma" for node in nodes(expression)):
            return [given]
        # Where a denominator is zero the condition does not hold, so that is excluded too.
        bases = [base for base, _ in powers if base.symbols]
        factors = [self._with_its_sign(base) for base in bases if not implies(self._known, Relation(base, "!="))]
        if given and isinstance(expression, Call) and len(factors) > 1:
            return [given]
        if given and factors == bases and len(bases) == 1 and bases[0].size >= expression.size:
            return [given]
        return [Relation(_upright(each), "!=") for each in factors]

    def _signed(self, condition: Relation) -> list[Relation]:
        """Leaves out the factors whose signs are known, and puts plainer ones for the others."""
        side, further, kept, is_changed = condition.side, list[Relation](), list[Expression](), False
        powers = [split_exponent(each) for each in factors_of(together(condition.expression))]
        doubtful = [(base, count) for base, count in powers if not self._is_real(base**count)]
        if len(doubtful) > 1 or any(count.denominator != 2 or not self._is_real(base) for base, count in doubtful):
            return [condition]
        for base, count in powers:
            if not isinstance(count, int):
                # With one imaginary square root among real factors, the product would have no sign.
                further += [] if self._sign(base) > 0 else [Relation(base, ">")]
            elif sign := self._sign(base):
                side *= sign ** abs(count)
            elif count % 2 == 0 or base.label == "Abs":
                further.append(Relation(base.arguments[0] if base.label == "Abs" else base, "!="))
            else:
                kept.append(plainer := self._with_its_sign(base))
                if plainer is base and count > 0:
                    continue
            is_changed |= bool(base.symbols)
        if not is_changed or (not kept and side < 0):
            return [condition]
        if not kept:
            return further
        product = distribute(multiply(*kept)) if len(kept) == 1 else collect(multiply(*kept))
        return [*further, Relation(product, "> <"[1 - side])]

    def _is_real(self, expression: Expression) -> bool:
        return self._known.sign(expression).value is not None

    def _with_its_sign(self, factor: Expression) -> Expression:
        """Returns a plainer expression that has the sign of the factor, or else the factor itself."""
        if isinstance(factor, Call) and len(factor.arguments) == 1 and self._is_real(factor.argument):
            if factor.label in _WITH_THE_ARGUMENTS_SIGN:
                return factor.argument
            if factor.label == "log" and self._sign(factor.argument) > 0:
                return distribute(factor.argument - 1)
        if not isinstance(factor, Sum):
            return factor
        terms = terms_of(factor)
        positive, negative = ([each for each in terms if self._sign(each) == side] for side in (1, -1))
        if positive and negative and len(positive) + len(negative) == len(terms):
            # The logarithm and the square rise with a positive argument.
            above, below = add(*positive), distribute(-add(*negative))
            if len(terms) == 2 and any(_is_exponential(each) for side in (above, below) for each in factors_of(side)):
                logarithms = [self._logarithm(side) for side in (above, below)]
                if logarithms[0] is not None and logarithms[1] is not None:
                    return distribute(logarithms[0] - logarithms[1])
            if square_roots(factor) and not square_roots(squares := expand(above**2 - below**2)):
                return min(factor, distribute(together(squares)), key=lambda each: each.size)
        return factor

    def _logarithm(self, product: Expression) -> Expression | None:
        powers = list(map(base_and_exponent, factors_of(product)))
        if all(self._sign(base) > 0 and self._is_real(exponent) for base, exponent in powers):
            return add(*(exponent * call("log", base) for base, exponent in powers))
        return None


def _is_exponential(factor: Expression) -> bool:
    return bool(base_and_exponent(factor)[1].symbols)


def _are_multiples(first: Expression, second: Expression) -> bool:
    return any(expand(first + side * second) is ZERO for side in (1, -1))


def _upright(expression: Expression) -> Expression:
    return distribute(-expression) if looks_negative(expression := distribute(expression)) else expression


def _over_pi(line: Expression) -> Expression:
    """Returns a positive multiple of a line, without the factor pi if each term has it."""
    return min(distribute(line), expand(line / PI), key=lambda each: each.size)


def _with_sines(conditions: Sequence[Relation]) -> list[Relation]:
    """Returns `sin(t) != 0` in place of `cos(t) != 1` and `cos(t) != -1`, and the other way round."""
    ends: dict[Expression, list[Relation]] = {}
    for each in conditions:
        wave, operator, bound = each.solved()
        is_end = operator == "!=" and isinstance(bound, Number) and abs(bound.label) == 1
        if isinstance(wave, Call) and wave.label in ("sin", "cos") and is_end and Signs().is_real(wave):
            ends.setdefault(wave, []).append(each)
    images: dict[Relation, Relation] = {}
    for wave, found in ends.items():
        other = Relation(call("sin" if wave.label == "cos" else "cos", *wave.arguments), "!=")
        if other in conditions or len({each.solved()[2] for each in found}) == 2:
            images |= dict.fromkeys(found, other)
    return list(dict.fromkeys(images.get(each, each) for each in conditions))


def _with_moduli(conditions: Sequence[Relation], loose: frozenset[str]) -> list[Relation]:
    """Returns `Abs(u) < w` in place of `u < w` and `u > -w`, where u is one term and w lacks its symbols."""
    kept = list(conditions)
    bounds = [each for each in conditions if each.side and _is_real_by_its_terms(each.expression, loose)]
    for first, second in combinations(bounds, 2):
        if first in kept and second in kept and first.excludes_zero == second.excludes_zero:
            for both in _as_one_modulus(first, second):
                kept[kept.index(first)] = both
                kept.remove(second)
                break
    return kept


def _is_real_by_its_terms(expression: Expression, loose: frozenset[str]) -> bool:
    cores = (split_coefficient(term)[1] for term in terms_of(expression))
    return all(each.symbols.isdisjoint(loose) or (each.label == "re" and each.arguments) for each in cores)


def _as_one_modulus(first: Relation, second: Relation) -> Iterator[Relation]:
    mine, theirs = (
        {core: each.side * Fraction(weight) for weight, core in map(split_coefficient, terms_of(each.expression))}
        for each in (first.mapped(distribute), second.mapped(distribute))
    )
    for core in (each for each in mine if each.symbols and mine[each] * theirs.get(each, 0) < 0):
        rests = [
            distribute(add(*(side[each] / abs(side[core]) * each for each in side if each is not core)))
            for side in (mine, theirs)
        ]
        is_apart = core.symbols.isdisjoint(rests[0].symbols) and all(isinstance(u, Symbol) for u in factors_of(core))
        if rests[0] is rests[1] and is_apart and core is not ONE:
            yield Relation(distribute(rests[0] - call("Abs", core)), ">" if first.excludes_zero else ">=")
