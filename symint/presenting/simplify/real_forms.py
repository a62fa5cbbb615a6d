"""Proposes real forms of an antiderivative that is complex where its integrand is real, the most familiar first."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, is_polynomial, radicals, varies
from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    number,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import PIECEWISE_NAMES
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.signs import Sign, Signs
from symint.core.expression.values import common_measure
from symint.presenting.simplify.absorbing import with_factors_absorbed
from symint.presenting.simplify.half_angles import with_half_angles
from symint.presenting.simplify.phases import Phases
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.polylogarithms import ORDERS, inverted, reflected
from symint.presenting.simplify.real_parts import PartTaker, above_and_below
from symint.presenting.simplify.spelling import length, shortest
from symint.presenting.simplify.units import with_own_roots
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.solving.rules.amplitudes import ELLIPTIC
from symint.solving.rules.samples import Samples

MAX_SIZE = 3_000
FAMILIARITY = 1.25  # a form without `re` may be so many times as long as one with it
_BEYOND_REACH = (*ELLIPTIC, "appellf1")  # the verifier has too few values of these to confirm a real part


class RealForms:
    """None of its forms is trusted: the verifier says which one serves."""

    def __init__(self, answer: Expression, samples: Samples, assumptions: Assumptions, is_wanted: bool) -> None:
        """Unless a real form `is_wanted`, the answer is only made plainer."""
        self._polisher, self._own = Polisher(samples.integrand, samples), set(nodes(samples.integrand))
        self._integrand, self._assumptions = samples.integrand, assumptions
        self._answer = self.plain = collect(answer)
        self._phases = Phases(samples.integrand, assumptions)
        self._is_possible = is_wanted and answer.size <= MAX_SIZE and not calls(answer, *_BEYOND_REACH)
        with suppress(*GIVES_UP):
            if answer.size <= MAX_SIZE and (absorbed := with_factors_absorbed(self.plain, samples)) is not self.plain:
                self.plain = self._polisher.short(absorbed)

    @property
    def is_plainer(self) -> bool:
        return self.plain is not self._answer

    @property
    def lives_on_the_right(self) -> bool:
        """Whether the integrand has a step or a root, and seems to be real only for positive x."""
        has_switch = calls(self._integrand, "sign", "Abs", *PIECEWISE_NAMES) or radicals(self._integrand)
        return bool(has_switch) and not calls(self._answer, *_BEYOND_REACH) and self._phases.side(X) > 0

    def proposals(self) -> Iterator[Expression]:
        """Yields other antiderivatives of the same function, in order of preference."""
        seen = {self._answer}
        with suppress(*GIVES_UP):
            for form in chain(
                self._real_forms() if self._is_possible and not self._phases.is_empty else (), [self.plain]
            ):
                if form not in seen:
                    seen.add(form)
                    yield form

    def without_unit(self) -> Iterator[Expression]:
        """Yields forms without I, for an answer that holds it although the integrand does not."""
        with suppress(*GIVES_UP):
            forms = chain(
                [refine(self.plain, self._assumptions, always=True)], self._with_own_roots(), self.proposals()
            )
            for form in forms:
                if IMAGINARY_UNIT not in nodes(form):
                    yield self._polisher.real(form, sampled=False)

    def _with_own_roots(self) -> Iterator[Expression]:
        if found := with_own_roots(self.plain, self._integrand):
            yield collect(found[0] * self._polisher.short(found[1]))

    def with_half_angles(self) -> Iterator[Expression]:
        """Yields a continuous form if the jumps are those of a root such as sqrt(1 + cos(x))."""
        with suppress(*GIVES_UP):
            if form := with_half_angles(self.plain, self._integrand, self._phases):
                real = self.real_part(form)
                # If the integrand can be real nowhere, `re` may drop a part that varies. The jumps can still go.
                slopes = (derivative(each.argument, "x") for each in calls(real, "re"))
                yield real if all(map(self._phases.stays_real, slopes)) else form

    def real_part(self, form: Expression) -> Expression:
        """Returns the real part of a form whose constants must not change, or else the form itself."""
        with suppress(*GIVES_UP):
            if self._is_possible and not self._phases.is_empty:
                return PartTaker(self._phases).real_part(collect(form), is_exact=True)
        return form

    def _real_forms(self) -> Iterator[Expression]:
        lower = self._with_lower_gammas(self.plain) if calls(self.plain, "uppergamma") else self._answer
        if all(map(self._is_best_lowered, calls(self.plain, "uppergamma"))):
            yield lower
        real = self._real(self.plain)
        moved = (move(self.plain, self._integrand, self._phases) for move in (reflected, inverted))
        familiar = [self._real(self._polisher.short(each)) for each in moved if each is not self.plain]
        if familiar and length(best := shortest(familiar)) <= FAMILIARITY * length(real):
            yield best
        yield real
        yield lower

    def _real(self, answer: Expression) -> Expression:
        real = PartTaker(self._phases).real_part(self._with_real_logarithms(answer))
        real = distribute(add(*filter(varies, terms_of(real))))
        return real if real is answer else shortest([real, self._polisher.short(self._with_logarithms_joined(real))])

    def _with_logarithms_joined(self, answer: Expression) -> Expression:
        """Joins the logarithms of positive things that have the same varying factor, where that is shorter."""
        groups: dict[Expression, list[Expression]] = defaultdict(list)
        for term in terms_of(expand(answer, "x", powers=False)):
            logarithms = [each for each in factors_of(term) if each.label == "log" and each not in self._own]
            is_plain = len(logarithms) == 1 and varies(collect(term / logarithms[0]))
            groups[split_coefficient(collect(term / logarithms[0]))[1] if is_plain else ZERO].append(term)
        parts = groups.pop(ZERO, [])
        for weight, terms in groups.items():
            counts, cores = zip(*(split_coefficient(collect(term / weight)) for term in terms), strict=True)
            unit = common_measure(counts)
            powers = (each.arguments[0] ** int(count / unit) for count, each in zip(counts, cores, strict=True))
            choices = [distribute(add(*terms))]
            if len(terms) > 1 and max(map(abs, counts)) <= 2 * unit:
                choices.append(collect(number(unit) * weight * call("log", together(multiply(*powers)))))
            parts.append(shortest(choices))
        return distribute(add(*parts))

    def _with_lower_gammas(self, answer: Expression) -> Expression:
        """Takes gamma(s) from each uppergamma(s, z) that is not real. What is left is z**s times an entire function."""
        images: dict[Expression, Expression] = {}
        for node in calls(answer, "uppergamma"):
            order, argument = node.arguments
            is_complex = self._phases.is_real(argument) and not self._phases.is_real(node)
            if is_complex and node not in self._own and self._is_usually_off_the_poles(order):
                images[node] = node - call("gamma", order)
        return replaced(answer, images)

    def _is_usually_off_the_poles(self, order: Expression) -> bool:
        """An order with parameters will get the condition that it is positive, which positive ones must meet."""
        if not order.symbols:
            return not isinstance(order.label, int)
        usual = Signs(dict.fromkeys(order.symbols, Sign.POSITIVE))
        return usual.of(order) is Sign.POSITIVE or self._is_positive(order)

    def _is_positive(self, order: Expression) -> bool:
        return self._assumptions.ask(Relation(order, ">")) is Truth.TRUE

    def _is_best_lowered(self, gamma: Call) -> bool:
        """A real part needs no condition on the order. But at a whole exponent it jumps at a multiple zero of z."""
        order, argument = gamma.arguments
        counts = (base_and_exponent(each)[1].label for each in factors_of(argument) if varies(each))
        has_multiple_zero = any(isinstance(count, str) or count > 1 for count in counts)
        return has_multiple_zero or not order.symbols or self._is_positive(order)

    def _with_real_logarithms(self, answer: Expression) -> Expression:
        """Replaces each logarithm and inverse hyperbolic tangent of something real by one that is real.

        Only its derivative matters, unless the integrand holds it, or the derivative of a polylogarithm does.
        """
        images: dict[Expression, Expression] = {}
        paired = [collect(1 - each.argument) for each in calls(answer, *ORDERS)]
        for node in calls(answer, "log", "atanh"):
            if node in self._own or self._phases.is_real(node) or not self._phases.is_real(node.argument):
                continue
            if node.label == "atanh":
                images[node] = self._for_atanh(node.argument)
            elif not any(self._phases.are_proportional(node.argument, each) for each in paired):
                is_negative = self._phases.side(node.argument) < 0
                images[node] = call("log", distribute(-node.argument)) if is_negative else self._log(node.argument)
        return replaced(answer, images)

    def _log(self, argument: Expression) -> Expression:
        return PartTaker(self._phases).log_of_modulus(collect(argument))

    def _for_atanh(self, argument: Expression) -> Expression:
        """atanh(p/q) differs by constants from atanh(q/p), and from log(p + q) - log(q**2 - p**2)/2."""
        if self._phases.side(argument**2 - 1) > 0:
            return collect(call("atanh", 1 / argument))
        above, below = above_and_below(argument)
        choices = [collect(self._log((below + above) / (below - above)) / 2)]
        if is_polynomial(gap := collect(below**2 - above**2)):
            factors = [split_exponent(each) for each in factors_of(together(gap)) if varies(each)]
            root = multiply(*(base ** Fraction(count, 2) for base, count in factors))
            if self._phases.is_real(root):
                choices.append(self._log((below + above) / root))
            else:
                choices.append(collect(self._log((below + above) ** 2 / root**2) / 2))
        return shortest(choices)
