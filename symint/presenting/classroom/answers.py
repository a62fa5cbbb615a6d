"""The forms that an answer takes at the end of a derivation: simplified, without constants, and as a book has it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from symint.core.algebra.quotients import factored_in_kernels, together
from symint.core.algebra.shapes import (
    RATIONAL,
    calls,
    coefficients,
    degree,
    is_polynomial,
    radicals,
    varies,
    varying_nodes,
)
from symint.core.expression import (
    ONE,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    replace,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import family_of, in_sines
from symint.core.expression.collecting import collect, distribute, expand, looks_negative, recollect, split_constant
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Signs
from symint.presenting.classroom.monomials import Identity
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.spelling import shortest, spelled
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.domain import sign_on_domain
from symint.solving.rules.samples import Samples

LENIENCE = 1.3  # A form that is nearer to the derivation may be this many times as long as the shortest.
MAX_RESPELLED = 60  # nodes of an argument
INVERSE_HYPERBOLIC = {"asinh", "acosh", "atanh", "acoth", "asech", "acsch"}


def are_alike(first: Expression, second: Expression) -> bool:
    """Whether they differ only in the order of terms and factors."""

    def shape(node: Expression, inner: list[object]) -> object:
        return (
            type(node),
            node.label,
            frozenset(Counter(inner).items()) if isinstance(node, Sum | Product) else tuple(inner),
        )

    return first is second or fold(first, shape) == fold(second, shape)


def inside_bars(expression: Expression) -> Expression:
    """Returns g for |g|, and anything else as it is."""
    return expression.arguments[0] if expression.label == "Abs" else expression


def certain_side(expression: Expression, integrand: Expression, samples: Samples) -> int:
    """Returns the sign that an expression is proved to have where an integrand is real, or else 0.

    Assumptions on x count only for the exercise itself, since any other integral may be in a new variable.
    """
    values = samples.values(expression)[samples.domain(integrand)]
    if (values.real > 0).any() and (values.real < 0).any():
        return 0
    assumptions = samples.assumptions
    if integrand is not samples.integrand:
        assumptions = Assumptions.of([each for each in assumptions.comparisons if not varies(each.expression)])
    return sign_on_domain(expression, integrand, "x", assumptions).value or 0


def is_proved_real(expression: Expression, integrand: Expression, samples: Samples) -> bool:
    """Whether an expression is real wherever an integrand is."""

    def is_real(node: Expression) -> bool:
        if Signs().is_real(to_primitives(node)):
            return True
        if isinstance(node, Sum | Product) or (isinstance(node, Power) and isinstance(node.exponent.label, int)):
            return all(map(is_real, node.arguments))
        if node.label == "log" or (isinstance(node, Power) and isinstance(node.exponent, Number)):
            return certain_side(node.arguments[0], integrand, samples) > 0
        return bool(family_of(node) or node.label == "exp") and is_real(node.arguments[0])

    return is_real(expression)


class AnswerForms:
    """Writes the answer to one integral in other forms."""

    def __init__(self, integrand: Expression, samples: Samples) -> None:
        self._integrand, self._samples = integrand, samples
        self._own = varying_nodes(integrand)
        self._polisher = Polisher(integrand, samples)

    def with_bars(self, answer: Expression) -> Expression:
        """Returns an answer from the table with its logarithms of absolute values."""
        return self._with_own_signs(self._polisher.real(answer, sampled=False))

    def _with_own_signs(self, answer: Expression) -> Expression:
        """Turns |x - 1| into |1 - x|, if that is how the integrand has it."""
        turned: dict[Expression, Expression] = {
            each: call("Abs", opposite)
            for each in calls(answer, "Abs")
            if each.argument not in self._own and (opposite := distribute(-each.argument)) in self._own
        }
        return replace(answer, turned) if turned else answer

    def simplified(self, answer: Expression) -> Expression:
        """Returns the same function, with constants multiplied in, like terms added, and no needless bars."""
        with suppress(*GIVES_UP):
            return _with_constants_multiplied_in(fold(collect(answer), self._simplified))
        return collect(answer)

    def _simplified(self, node: Expression, arguments: list[Expression]) -> Expression:
        if not varies(node) or node in self._own:
            return node
        if isinstance(node, Call) and node.label in ("Abs", "sign"):
            argument = self._plain(arguments[0])
            side = certain_side(argument, self._integrand, self._samples)
            if node.label == "Abs" and (not side or self._keeps_bars(argument, side)):
                return collect(call("Abs", self._with_rising_lines(argument)))
            return collect(side * (argument if node.label == "Abs" else ONE) if side else call(node.label, argument))
        if isinstance(node, Call) and len(arguments) == 1:
            (argument,) = arguments
            is_undone = (node.label, argument.label) == ("log", "exp")
            if is_undone and is_proved_real(argument.arguments[0], self._integrand, self._samples):
                return argument.arguments[0]
            return collect(call(node.label, self._plain(argument)))
        if isinstance(node, Power):
            return collect(self._plain(arguments[0]) ** arguments[1])
        return recollect(node, arguments)

    def _keeps_bars(self, argument: Expression, side: int) -> bool:
        """Whether a book leaves the bars on something of known sign.

        It writes ln|ln(cos x)|, and not ln(-ln(cos x)). Its odd roots are real, and so may be negative.
        """
        if side < 0 and isinstance(argument, Call):
            return True
        roots = radicals(self._integrand)
        return any(
            count.denominator > 1 and count.numerator % 2 and roots.get(base, 0) % 2
            for base, count in map(split_exponent, varying_nodes(argument))
        )

    def _with_rising_lines(self, argument: Expression) -> Expression:
        """Turns each factor c - x into x - c, as books do between bars, unless it is the integrand's own."""
        factors = []
        for base, count in map(split_exponent, factors_of(argument)):
            line = coefficients(base, 1) if isinstance(base, Sum) and base not in self._own else None
            is_falling = line and looks_negative(line[0]) and count.denominator == 1
            factors.append((distribute(-base) if is_falling else base) ** count)
        return multiply(*factors)

    def _plain(self, inner: Expression) -> Expression:
        """Returns the shortest spelling of an argument or a base, or the integrand's own."""
        has_a_sum = any(isinstance(each, Sum) for each in varying_nodes(inner))
        if inner in self._own or inner.size > MAX_RESPELLED or not has_a_sum:
            return inner
        expanded = expand(inner)
        if own := next((each for each in self._own if _is_quick_to_expand(each) and expand(each) is expanded), None):
            return own
        is_left_expanded = 1 < degree(inner) < RATIONAL
        return shortest([inner, expanded] if is_left_expanded else [inner, expanded, factored_in_kernels(inner)])

    def without_constants(self, answer: Expression) -> tuple[Expression, list[Identity]]:
        """Drops an answer's constant terms, and those within its logarithms. Returns it with the identities used."""
        terms, identities = [], []
        for term in filter(varies, terms_of(answer)):
            weight, core = split_constant(term, X)
            if core.label == "log" and core not in self._own and (found := _without_content(core)):
                identities.append((core, add(*found)))
                core = found[0]
            terms.append(weight * _with_an_even_arcsecant(core))
        return distribute(add(*terms)), identities

    def for_a_book(self, derived: Expression, rival: Expression | None, keeps_functions: bool) -> Expression:
        """Returns the form of an answer that is nearest to its derivation, among those no longer than its rival.

        The rival is the answer that is given without steps, and is itself the last choice. It is left out if it has
        functions that the derivation lacks, and either the caller `keeps_functions` or it would replace the table's
        ln|sec + tan| by an inverse hyperbolic function.
        """
        plain = self.without_constants(derived)[0]
        forms = [plain, *(each for each in self._shorter_forms(plain) if not _new_functions(each, plain))]
        brought = {each.label for each in _new_functions(rival, plain)} if rival else set()
        has_the_tables = any(map(_is_the_tables, calls(plain, "log")))
        if rival and not (brought if keeps_functions else has_the_tables and brought & INVERSE_HYPERBOLIC):
            forms.append(rival)
        sizes = {form: spelled(form).size for form in forms}
        bound = min(LENIENCE * min(sizes.values()), sizes[rival] if rival and rival in sizes else math.inf)
        best = next(form for form in forms if sizes[form] <= bound)
        turned: dict[Expression, Expression] = {
            each: collect(call("Abs", rising))
            for each in (calls(best, "Abs") if keeps_functions else ())
            if collect(rising := self._with_rising_lines(each.argument)) is not collect(each.argument)
        }
        return self._with_own_signs(replace(best, turned) if turned else best)

    def _shorter_forms(self, plain: Expression) -> Iterator[Expression]:
        logarithms = [term for term in terms_of(plain) if split_constant(term, X)[1].label == "log"]
        others = self._polisher.short(add(*(term for term in terms_of(plain) if term not in logarithms)))
        polished = self._polisher.real(self._polisher.short(plain))
        forms = [add(others, *logarithms), others + self.simplified(_joined(logarithms)), polished]
        return map(collect, forms)


def _new_functions(form: Expression, old: Expression) -> set[Expression]:
    """Returns the calls in a form that an old one lacks. Logarithms may be joined, and tan counts as sin/cos."""

    def functions(expression: Expression) -> set[Expression]:
        found = (node for node in varying_nodes(in_sines(collect(expression))) if isinstance(node, Call))
        return {node for node in found if node.label not in ("log", "Abs", "sign", "exp")}

    return functions(form) - functions(old)


def _is_the_tables(logarithm: Expression) -> bool:
    """Whether it is ln|sec + tan| or ln|csc - cot|."""
    terms = terms_of(inside_bars(logarithm.arguments[0]))
    return {split_constant(term, X)[1].label for term in terms} in ({"sec", "tan"}, {"csc", "cot"})


def _is_quick_to_expand(node: Expression) -> bool:
    """Whether it is a short polynomial in which no sum is raised to a power."""
    powers_of_sums = (each for each in varying_nodes(node) if isinstance(each, Power) and isinstance(each.base, Sum))
    return is_polynomial(node) and node.size < MAX_RESPELLED and not any(powers_of_sums)


def _with_constants_multiplied_in(expression: Expression) -> Expression:
    terms = []
    for term in terms_of(distribute(expression)):
        weight, core = split_constant(term, X)
        if isinstance(core, Sum):
            terms += [collect(weight * each) for each in terms_of(_with_constants_multiplied_in(core))]
        else:
            terms.append(_without_opposites(weight) * core)
    return distribute(add(*terms))


def _without_opposites(constant: Expression) -> Expression:
    """Cancels a sum against its negative, as in (s + 2)²/(-s - 2)."""
    powers = dict(map(split_exponent, factors_of(constant)))
    for base, count in powers.items():
        is_negative = isinstance(base, Sum) and count.denominator == 1 and looks_negative(base)
        if is_negative and (opposite := distribute(-base)) in powers:
            return collect(constant / base**count * opposite**count * (-1 if count % 2 else 1))
    return constant


def _without_content(logarithm: Expression) -> tuple[Expression, Expression] | None:
    """Splits ln|c*g| into ln|g| and ln|c|, if g is the shorter for it."""
    (argument,) = logarithm.arguments
    has_bars = isinstance(argument, Call) and argument.label == "Abs"
    inner = argument.arguments[0] if has_bars else argument
    content = split_constant(factored_in_kernels(inner), X)[0]
    content = collect(-content) if looks_negative(content) else content
    if content.symbols and not has_bars:
        return None
    rest = shortest([_with_constants_multiplied_in(inner / content), factored_in_kernels(collect(inner / content))])
    if content is ONE or rest.size >= inner.size:
        return None
    bars = (lambda each: call("Abs", each)) if has_bars else (lambda each: each)
    is_below = (isinstance(content, Number) and content.label < 1) or split_exponent(content)[1] < 0
    constant = -call("log", bars(1 / content)) if is_below else call("log", bars(content))
    return collect(call("log", bars(rest))), collect(constant)


def _with_an_even_arcsecant(term: Expression) -> Expression:
    """sign(x)*asec(x) is asec(|x|), but for a constant on each side."""
    factors = {each.label: each for each in factors_of(term)}
    if len(factors_of(term)) != 2 or factors.keys() != {"sign", "asec"}:
        return term
    (line,), (argument,) = factors["sign"].arguments, factors["asec"].arguments
    ratio = together(argument / line)
    return term if varies(ratio) or looks_negative(ratio) else call("asec", ratio * call("Abs", line))


def _joined(logarithms: list[Expression]) -> Expression:
    """Writes c*ln|a| - c*ln|b| as c*ln|a/b|."""
    groups: dict[Expression, list[tuple[Expression, int]]] = defaultdict(list)
    for term in logarithms:
        weight, logarithm = split_constant(term, X)
        side = -1 if looks_negative(weight) else 1
        groups[distribute(side * weight)].append((logarithm, side))
    terms = []
    for weight, members in groups.items():
        if {side for _, side in members} != {1, -1}:
            terms += [side * weight * logarithm for logarithm, side in members]
            continue
        quotient = multiply(*(inside_bars(logarithm.arguments[0]) ** side for logarithm, side in members))
        terms.append(weight * call("log", call("Abs", quotient)))
    return add(*terms)
