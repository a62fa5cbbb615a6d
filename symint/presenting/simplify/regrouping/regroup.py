"""Groups the terms of an antiderivative by their irrational factors, and writes each group in its shortest form.

The result may differ from the answer by a constant on each interval. It is not trusted, and the verifier checks it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from symint.caching import cached_property
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, is_rational, varies, varying_nodes
from symint.core.expression import (
    ONE,
    Call,
    Expression,
    Number,
    Power,
    Product,
    RootSum,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import family_of
from symint.core.expression.collecting import collect, distribute, expand, recollect, split_constant
from symint.core.expression.limits import GIVES_UP, TooLargeError
from symint.core.expression.sharing import lasting
from symint.core.expression.values import exponential_of_inverse
from symint.presenting.simplify.measure import leaves
from symint.presenting.simplify.regrouping.charts import AngleChart, PowerChart, atoms_of
from symint.presenting.simplify.regrouping.gathering import (
    WORTHWHILE,
    compact,
    gathered,
    like_terms_added,
    short_constant,
)
from symint.presenting.simplify.regrouping.half_angles import (
    is_of_half_an_angle,
    logarithm_in_the_whole_angle,
    shows_a_substitution,
)
from symint.presenting.simplify.spelling import spelled

MAX_SIZE, MAX_TERMS = 20_000, 600
MAX_ANGLES = 2
MAX_GATHERED = 400  # leaves. A longer answer is slower to verify with its common factors taken out.
STRIKING = 0.65  # An answer that is not long is regrouped only if that leaves less than this share of its size.
HALF = 0.5  # A form may newly divide by a coefficient of a line only if that leaves less than this share.
SMALL = 16  # leaves of a rational function or an argument, below which no other form is looked for
NOTABLE = 1 / 6  # the least share of the whole that a group must have, for the same
CLOSE = 1.4  # A form that is this many times as long as the shortest may still overtake it by its common factors.

Chart: TypeAlias = AngleChart | PowerChart
Images: TypeAlias = Mapping[Expression, Expression]


def size_of(expression: Expression) -> float:
    """Returns the leaves of a collected expression as it will be printed."""
    return leaves(spelled(expression))


def is_long(answer: Expression, integrand: Expression) -> bool:
    """Whether an answer is long for its integrand."""
    return leaves(answer) > 5 * leaves(integrand) + 50


def _shortest(choices: Iterable[Expression]) -> Expression:
    return min(choices, key=size_of)


def _may_be_a_square(factor: Expression) -> bool:
    base, count = split_exponent(factor)
    return isinstance(count, int) and count > 1 and len(terms_of(base)) == 3 and degree(base) == 2


class Regrouper:
    def __init__(self, integrand: Expression) -> None:
        self._integrand = integrand
        self._own = frozenset(varying_nodes(integrand))  # these keep their spelling
        self._divisors = frozenset[Expression]()  # the constants that the answer at hand already divides by

    @cached_property
    def _angles(self) -> list[AngleChart]:
        return AngleChart.all_of(self._integrand)[:MAX_ANGLES]

    @cached_property
    def _lines(self) -> list[Expression]:
        """The lines that the integrand raises to a high power. One may be written as a quadratic that is its square."""
        factors = (together(each) if _may_be_a_square(each) else each for each in factors_of(self._integrand))
        powers = (split_exponent(part) for each in factors for part in factors_of(each))
        return [base for base, count in powers if count > 2 and isinstance(base, Sum) and degree(base) == 1]

    @cached_property
    def _sums(self) -> list[Expression]:
        given = (node for node in varying_nodes(self._integrand) if isinstance(node, Sum))
        return list(dict.fromkeys([*given, *self._lines]))

    @cached_property
    def _coefficients(self) -> frozenset[Expression]:
        """The factors of the coefficients of those lines."""
        found = (each for line in self._lines for each in coefficients(line, 1) or () if each.symbols)
        return _constant_divisors(collect(1 / multiply(*found)))

    def if_long(self, answer: Expression) -> Expression | None:
        """Returns a much shorter form of an answer that is long for its integrand, if one is found."""
        integrand = self._integrand
        excess = leaves(answer) - 2 * leaves(integrand)
        if is_long(answer, integrand) or (excess > 0 and self._has_half_angles(answer)):
            share = WORTHWHILE
        elif excess > 5 and shows_a_substitution(answer, integrand):
            share = WORTHWHILE if excess > 20 else STRIKING
        elif excess > 2 * leaves(integrand) + 30 or self._may_be_one_term(answer):
            share = STRIKING
        else:
            return None
        short = self.short(answer)
        if is_long(short, integrand) and not self._coefficients <= self._divisors:
            short = min(
                short,
                self.short(answer, self._coefficients),
                key=lambda each: size_of(each) / (1 if each is short else HALF),
            )
        return short if size_of(short) <= share * size_of(answer) else None

    def _may_be_one_term(self, answer: Expression) -> bool:
        """Whether another constant may let it factor. That is so for a sum with parameters that is rational in one
        chart, and for a rational function that comes from a high power of a line."""
        if leaves(answer) > 2 * leaves(self._integrand) + 20 and is_rational(answer) and self._lines:
            return True
        if not (isinstance(answer, Sum) and len(answer.symbols) > 2 and leaves(answer) > 1.6 * leaves(self._integrand)):
            return False
        return is_rational(answer) or any(chart.holds(answer) for chart in self._angles)

    def short(self, answer: Expression, divisors: frozenset[Expression] = frozenset()) -> Expression:
        """Returns the shortest form that is found, which may be the answer itself.

        It may divide by `divisors`, beside the constants that the answer or the integrand divides by.
        """
        best = answer
        with suppress(*GIVES_UP):
            if answer.size <= MAX_SIZE:
                self._divisors = _constant_divisors(answer) | _constant_divisors(self._integrand) | divisors
                kept = {node: node for node in varying_nodes(answer) if node in self._own or _is_rigid(node)}
                best = _shortest([answer, tidy := fold(answer, self._with_short_arguments, kept)])
                self._divisors |= _constant_divisors(tidy)
                best = _shortest([best, self._regrouped(self._without_inverse_exponentials(tidy), drops_constant=True)])
                if WORTHWHILE * size_of(tidy) < size_of(best) <= MAX_GATHERED:
                    best = _shortest([best, compact(tidy, self._own)])
        return best

    def _with_short_arguments(self, node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Power) and not isinstance(node.exponent.label, int):
            return recollect(node, [self._argument(arguments[0]), arguments[1]])
        if not isinstance(node, Call) or family_of(node) or node.label in ("exp", "Abs"):
            return recollect(node, arguments)
        if node.label != "log":
            return recollect(node, list(map(self._argument, arguments)))
        has_bars = arguments[0].label == "Abs"
        inner = arguments[0].arguments[0] if has_bars else arguments[0]
        short = self._argument(inner)
        choices: list[Expression] = [call("log", call("Abs", short) if has_bars else short)]
        if self._has_half_angles(short) and any(chart.holds(short) for chart in self._angles):
            # The square of a function of half the angle is one of the whole angle.
            choices.append(call("log", self._argument(collect(short**2))) / 2)
        if self._has_half_angles(inner):
            choices += filter(None, [logarithm_in_the_whole_angle(inner)])
        return _shortest(map(collect, choices))

    def _has_half_angles(self, expression: Expression) -> bool:
        return any(is_of_half_an_angle(atom, self._integrand) for atom in atoms_of(expression))

    def _argument(self, argument: Expression) -> Expression:
        least = SMALL if self._has_half_angles(argument) else 2 * SMALL
        if leaves(argument) < least or argument in self._own:
            return argument
        return self._regrouped(argument, drops_constant=False) if varies(argument) else short_constant(argument)

    def _without_inverse_exponentials(self, answer: Expression) -> Expression:
        """Writes exp(3*acosh(x)) and its like in x and its root, unless the integrand has them."""
        exponentials = [atom for atom in atoms_of(answer) if atom.label == "exp"]
        if not self._own.isdisjoint(exponentials):
            return answer
        images = {each: exponential_of_inverse(each.arguments[0]) for each in exponentials}
        return _outside(answer, {each: expand(image) for each, image in images.items() if image})

    def _regrouped(self, function: Expression, drops_constant: bool) -> Expression:
        """Returns the shortest form in any chart, with and without the integrand's sums of one function kept whole."""
        atoms, choices = atoms_of(function), [function]
        charts: list[Chart] = [chart for chart in self._angles if any(map(chart.holds, atoms))]
        if not charts or X in atoms:
            charts.append(PowerChart.of(self._sums))
        for chart in charts:
            for inward, outward in _shifts(atoms, self._sums):
                with suppress(*GIVES_UP):
                    form = _outside(self._by_kernels(_outside(function, inward), chart, drops_constant), outward)
                    choices += [form] if _constant_divisors(form) <= self._divisors else []
        if size_of(best := _shortest(choices)) * CLOSE < size_of(function):
            return best
        return _shortest([best, compact(function, self._own)])

    def _by_kernels(self, function: Expression, chart: Chart, drops_constant: bool) -> Expression:
        groups: dict[Expression, list[Expression]] = defaultdict(list)
        for term in _terms(function, chart):
            kernel = collect(multiply(*(_irrational_part(factor, chart) for factor in factors_of(term))))
            groups[kernel].append(collect(term / kernel))
        least = max(SMALL, NOTABLE * leaves(function), 1.5 * leaves(self._integrand) * drops_constant)
        return gathered(
            self._group(kernel, members, chart, least, drops_constant and kernel is ONE)
            for kernel, members in groups.items()
        )

    def _group(
        self, kernel: Expression, members: list[Expression], chart: Chart, least: float, drops_constant: bool
    ) -> Expression:
        """Returns the kernel times the sum of its coefficients, which are rational in the chart."""

        def written(function: Expression) -> Expression:
            whole = collect(kernel * compact(function, self._own))
            if not isinstance(function, Sum) or not any(isinstance(each, Power) for each in factors_of(kernel)):
                return whole
            terms = like_terms_added(collect(kernel * term) for term in function.arguments)
            return _shortest([whole, gathered(compact(term, self._own) for term in terms)])

        function = distribute(add(*(each for each in members if varies(each) or not drops_constant)))
        is_notable = leaves(function) >= (SMALL if self._has_half_angles(function) else least)
        if not (is_notable and varies(function) and chart.holds(function)):
            return written(function)
        radicands = [base for base, _ in map(split_exponent, factors_of(kernel)) if isinstance(base, Sum)]
        choices = [function]
        for forms in chart.forms(function, list(dict.fromkeys([*radicands, *self._sums])), drops_constant):
            # A new constant in a denominator would need a new condition.
            parts = [[each for each in part if _constant_divisors(each) <= self._divisors] for part in forms]
            if not all(parts):
                continue
            finalists = [_finalists(part) for part in parts]
            choices += finalists[0] if len(parts) == 1 else [distribute(add(*(each[0] for each in finalists)))]
        return _shortest(map(written, _finalists(choices)))


def _finalists(forms: Iterable[Expression]) -> list[Expression]:
    """Returns the shortest form, and the next if it comes close."""
    first, *others = sorted(dict.fromkeys(forms), key=size_of)
    return [first, *(each for each in others[:1] if size_of(each) < CLOSE * size_of(first))]


@lasting
def _constant_divisors(expression: Expression) -> frozenset[Expression]:
    """Returns the irreducible constants with parameters that an expression divides by, each with both signs."""
    bases = {base for base, count in map(split_exponent, nodes(expression)) if count < 0 and not varies(base)}
    factors = {split_exponent(each)[0] for base in bases for each in factors_of(together(base)) if each.symbols}
    return frozenset([*factors, *(distribute(-each) for each in factors)])


def _is_rigid(node: Expression) -> bool:
    """Whether a node must keep its spelling. Steps must, so that they agree with each other at their joins."""
    is_step = isinstance(node, Call) and node.label != "Abs" and (node.function.is_step or node.label == "Piecewise")
    return is_step or isinstance(node, RootSum)


def _terms(function: Expression, chart: Chart) -> list[Expression]:
    """Multiplies out the sums that are not rational in a chart."""
    found = []
    for term in terms_of(function):
        sums = [each for each in factors_of(term) if isinstance(each, Sum) and not chart.holds(each)]
        if sums:
            rest = multiply(*(each for each in factors_of(term) if each is not sums[0]))
            found += _terms(distribute(add(*(rest * each for each in sums[0].arguments))), chart)
        else:
            found.append(term)
        if len(found) > MAX_TERMS:
            raise TooLargeError
    return found


def _irrational_part(factor: Expression, chart: Chart) -> Expression:
    """Returns what is left of a factor when the greatest part that is rational in a chart is taken away."""
    if chart.holds(factor):
        return ONE
    if not (isinstance(factor, Power) and not varies(factor.exponent) and chart.holds(factor.base)):
        return factor
    last = terms_of(factor.exponent)[-1]
    return collect(factor.base ** (factor.exponent - last.label // 1)) if isinstance(last, Number) else factor


def _shifts(atoms: Sequence[Expression], sums: Sequence[Expression]) -> Iterator[tuple[Images, Images]]:
    """For a sum such as a + b*log(x), yields the images that let the function stand for it, and those that undo them.

    The last pair changes nothing.
    """
    for total in sums:
        first, *others = filter(varies, terms_of(total))
        weight, function = split_constant(first, X)
        is_kernel = isinstance(function, Call) and not family_of(function) and function.label != "exp"
        if is_kernel and function in atoms and not others:
            yield {total: function, function: collect((function - total + first) / weight)}, {function: total}
            break
    yield {}, {}


def _outside(expression: Expression, images: Images) -> Expression:
    """Replaces nodes, but not within the arguments of functions."""
    if expression in images or not (images and isinstance(expression, Sum | Product | Power) and varies(expression)):
        return images.get(expression, expression)
    return recollect(expression, [_outside(each, images) for each in expression.arguments])
