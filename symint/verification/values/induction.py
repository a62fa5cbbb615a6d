"""Proves the value of an integral by a telescoping relation, and by induction on a whole parameter.

If c[0]*f(n) + ... + c[r]*f(n + r) is the derivative of Q, and Q has finite limits at every break and end, then the
integrals obey that recurrence, with the rise of Q on its right side. Where c[r] is not zero, the integral of f(n + r)
converges at each of those places because the r before it do. So r initial values settle convergence and the value for
the whole range. A relation with one term needs no induction: it is how Sturm and Liouville show orthogonality.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from symint.core.algebra.holonomic import POLYNOMIAL_LADDERS, Kernels, cancels
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    INFINITIES,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    X,
    add,
    factors_of,
    fold,
    multiply,
    nodes,
    number,
    rebuild,
    substitute,
    symbol,
)
from symint.core.expression.angles import products_to_sums
from symint.core.expression.collecting import collect, distribute, replaced, split_constant
from symint.core.expression.formulas import fill, special_case
from symint.core.expression.primitives import has_unknown_function, poles, to_primitives
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, Findings, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral, is_approximate, order
from symint.reasoning.calculus.limits import Limit, limit
from symint.reasoning.calculus.orthogonal import (
    by_monomial,
    growth,
    is_polynomial_call,
    smooth_parts,
    value_at_argument,
)
from symint.reasoning.calculus.pieces import breaks_of, cut_at, has_steps
from symint.verification.values.certificates import Induction, Telescoper
from symint.verification.values.comparison import compare
from symint.verification.values.outcomes import Check, Outcome, weakest

_FERRERS = "(-2)**v*gamma(v + 1/2)*(1 - w**2)**(v/2)*gegenbauer(u - v, v + 1/2, w)/sqrt(pi)"


class Family:
    """The given integral is `factor` times `integral`, once `index` is put in for the parameter of the induction.

    `case` holds every whole value of that parameter from 0 up, whatever is assumed about it. What the family needs of
    the given parameters is recorded in `outer`. Raises one of `FAILS` if the integral forms no such family.
    """

    def __init__(self, given: Integral, induction: Induction, outer: Case) -> None:
        self.name, start, step, scale = induction
        if has_steps(given.integrand) or has_unknown_function(*given) or varies(scale) or outer.sign(scale) <= 0:
            raise UndecidedError
        self.factor, integrand = _scaled(_with_gegenbauer(given, outer), scale, outer)
        low, high = (end if end in INFINITIES else collect(end / scale) for end in given.ends)
        self.index: Expression = ZERO
        self.case = Case(outer.assumptions, outer.setting)
        self.others = outer.assumptions  # what is assumed of the other parameters
        if self.name:
            n = symbol(self.name)
            self.index = distribute(step * (n - start))
            is_whole = step in (1, -1) and outer.assumptions.is_integer(self.index)
            if not is_whole or self.name in start.symbols | low.symbols | high.symbols or varies(start):
                raise UndecidedError
            if outer.sign(distribute(self.index + 1)) <= 0:
                raise UndecidedError
            integrand = collect(substitute(integrand, {self.name: start + step * n}))
            relations = outer.assumptions.relations
            self.others = Assumptions.of(each for each in relations if self.name not in each.expression.symbols)
            setting = {**outer.setting, self.name: max(outer.approximately(self.index), Fraction(5))}
            self.case = Case(self.others.given(Relation(n, "integer"), Relation(n, ">=")), setting)
        self.integral = Integral(integrand, low, high)

    def shifted(self, expression: Expression, steps: int) -> Expression:
        return collect(substitute(expression, {self.name: symbol(self.name) + steps})) if steps else expression

    def at(self, expression: Expression, index: int) -> Expression:
        """Returns it at one whole number, with each polynomial written out."""

        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            node = rebuild(node, arguments)
            is_named = isinstance(node, Call) and node.label in POLYNOMIAL_LADDERS
            return (special_case(node) if isinstance(node, Call) and is_named else None) or node

        return collect(fold(collect(substitute(expression, {self.name: number(index)})), visit))

    def member(self, index: int) -> Integral:
        return self.integral.of(self.at(self.integral.integrand, index))

    def terms(self, count: int) -> tuple[Kernels, list[Expression]]:
        """Returns the first shifts of the integrand, in kernels. A certificate is written in the same ones."""
        shifts = [self.shifted(self.integral.integrand, steps) for steps in range(count)]
        kernels = Kernels(shifts, ["x"])
        terms = list(map(kernels, shifts))
        kernels.close("x")
        return kernels, terms

    def right_side(self, telescoper: Telescoper) -> Expression:
        """Checks the relation between the integrands, and returns the rise of its certificate."""
        coefficients, certificate = telescoper
        kernels, terms = self.terms(len(coefficients))
        allowed = self.case.setting.keys()
        if (len(terms) > 1) != bool(self.name) or not all(each.symbols <= allowed for each in coefficients):
            raise UndecidedError
        if not certificate.symbols <= {"x", *allowed, *kernels.named}:
            raise UndecidedError
        left = add(*(coefficient * term for coefficient, term in zip(coefficients, terms, strict=True)))
        if not cancels(difference := left - kernels.derivative(certificate, "x")):
            raise UndecidedError
        self.case.exclude(coefficients[-1])
        named = {name: each for name, each in kernels.named.items() if each.node.label in POLYNOMIAL_LADDERS}
        if not all(is_polynomial_call(each.node, self.case) for each in named.values()):
            raise UndecidedError
        below = poles(to_primitives(difference), to_primitives(certificate))
        if any(pole.symbols & named.keys() for pole in below):
            raise UndecidedError
        parts = by_monomial(collect(kernels.restored(certificate, named)), named)
        # The algebra holds, and the certificate is analytic, between the breaks of all of these.
        pieces = self.pieces(
            *smooth_parts(self.integral.integrand, self.case),
            *parts.values(),
            *(kernels.restored(pole) ** -1 for pole in below),
            *(kernel.node for name, kernel in kernels.named.items() if name not in named),
        )
        rise = []
        for end, side in (each for piece in pieces for each in zip(piece.ends, (1, -1), strict=True)):
            for monomial, coefficient in parts.items():
                bound = growth(monomial, named, end, side, self.case)
                if (found := limit(collect(coefficient * bound), end, side, self.case)).kind != "finite":
                    raise UndecidedError
                if self.case.cancels(found.value, is_singular=False):
                    continue
                if bound is not ONE:
                    raise UndecidedError
                places = {
                    name: limit(named[name].node.arguments[-1], end, side, self.case) for name in monomial.symbols
                }
                if any(place != Limit("finite", place.value) for place in places.values()):
                    raise UndecidedError
                values = {name: value_at_argument(named[name], each.value, self.case) for name, each in places.items()}
                self.require_defined(*values.values())
                rise.append(-side * found.value * substitute(monomial, values))
        self.require_defined(*rise)
        total = collect(add(*rise))
        if self.name and any(node.label in ("sin", "cos") and self.name in node.symbols for node in nodes(total)):
            total = products_to_sums(total, self.name)  # Halves of a whole number of turns may then cancel.
        return simplify(total, self.case)

    def pieces(self, *functions: Expression) -> list[Integral]:
        """Returns the stretches on which all of them are analytic. Those must be the same for the whole range."""
        self.require_defined(*functions)
        order(self.integral.high, self.integral.low, self.case)
        if any(map(has_steps, functions)):
            raise UndecidedError
        spans = dict.fromkeys(self.integral.of(each) for each in functions if varies(each))
        places = [place for span in spans for place in breaks_of(span, self.case)]
        if any(self.name in place.symbols or is_approximate(place) for place in places):
            raise UndecidedError
        return cut_at(places, self.integral, self.case)

    def require_defined(self, *expressions: Expression) -> None:
        """Excludes the zeros of each denominator that lacks x."""
        parts = (part for each in expressions for part in smooth_parts(each, self.case))
        for pole in poles(*map(to_primitives, parts)):
            if not varies(pole):
                self.case.exclude(pole)

    def require_solution(self, value: Expression, telescoper: Telescoper, right_side: Expression) -> None:
        """Raises `UndecidedError` unless the value is defined throughout, and obeys the recurrence."""
        shifts = [self.shifted(value, steps) for steps in range(len(telescoper.coefficients))]
        kernels = Kernels([*shifts, right_side], [self.name])
        terms = (each * kernels(shift) for each, shift in zip(telescoper.coefficients, shifts, strict=True))
        difference = add(*terms) - kernels(right_side)
        named = [each.node for each in kernels.named.values() if each.node.label in POLYNOMIAL_LADDERS]
        if has_steps(substitute(value, {self.name: X}) if self.name else ZERO):
            raise UndecidedError
        if not (cancels(difference) and all(is_polynomial_call(node, self.case) for node in named)):
            raise UndecidedError
        self.require_defined(value, *(kernels.restored(pole) ** -1 for pole in poles(to_primitives(difference))))

    def conditions(self) -> list[Relation]:
        """Returns conditions on the other parameters, under which all that `case` decided holds for the whole range."""
        found = list(self.case.findings.conditions)
        others = Case(self.others, {name: each for name, each in self.case.setting.items() if name != self.name})
        others.adopt(Findings([each for each in found if self.name not in each.expression.symbols]))
        known = self.case.assumptions.given(*others.findings.conditions)
        for relation in (each for each in found if self.name in each.expression.symbols):
            if known.ask(relation) is Truth.TRUE:
                continue
            # A polynomial keeps the sign of its constant term from 0 up, if no other coefficient has the other sign.
            if not (coefficients := coefficients_in(relation.expression, symbol(self.name))):
                raise UndecidedError
            first, *rest = map(others.sign, coefficients)
            if not first or -first in (*rest, relation.side):
                raise UndecidedError
        return others.findings.conditions


def proved_value(
    family: Family,
    telescoper: Telescoper,
    value: Expression | None,
    related: Callable[[Integral, Assumptions], Outcome],
) -> tuple[Expression, list[Relation], Check]:
    """Returns the value of the given integral, its conditions and its verdict, or raises one of `FAILS`.

    `value` is that of the family, and is not needed for a relation with one term. `related` returns the outcome that
    the verifier gave to an integral.
    """
    right_side = family.right_side(telescoper)
    if not family.name:
        return family.factor * right_side / telescoper.coefficients[0], family.conditions(), "proved"
    if value is None or not value.symbols <= family.case.setting.keys():
        raise UndecidedError
    family.require_solution(value, telescoper, right_side)
    checks: list[Check] = []
    for index in range(len(telescoper.coefficients) - 1):
        outcome = related(family.member(index), family.others)
        if outcome.value is None or outcome.check == "recognised":
            raise UndecidedError
        family.case.adopt(Findings(list(outcome.conditions)))
        checks += [outcome.check, equality(family.at(value, index), outcome.value, family)]
    whole = family.factor * substitute(value, {family.name: family.index})
    return whole, family.conditions(), weakest(*checks)


def equality(first: Expression, second: Expression, family: Family) -> Check:
    """Returns how two constants were shown to be equal, or raises `UndecidedError`."""
    with suppress(*FAILS):
        kernels = Kernels([first, second], [])
        if cancels(kernels(first) - kernels(second)) or family.case.is_zero(simplify(first - second, family.case)):
            return "proved"
    found = compare(first, second, family.others.given(*family.conditions()))
    if not found.is_equal or found.conditions:
        raise UndecidedError
    return "proved" if found.verdict == "proved" else "numeric"


def _with_gegenbauer(given: Integral, case: Case) -> Expression:
    """Returns the integrand with each associated Legendre function of a whole order as a root times a polynomial."""
    images: dict[Expression, Expression] = {}
    for node in calls(given.integrand, "assoc_legendre"):
        degree, rank, argument = node.arguments
        is_wave = argument.label in ("sin", "cos") and case.assumptions.signs.is_real(argument)
        is_inside = is_wave or (
            argument is X and order(given.low, MINUS_ONE, case) >= 0 >= order(given.high, ONE, case)
        )
        if not (is_inside and _are_natural([rank, degree - rank], case)):
            raise UndecidedError
        images[node] = collect(fill(_FERRERS, node))
    return replaced(given.integrand, images)


def _are_natural(expressions: Iterable[Expression], case: Case) -> bool:
    return all(case.assumptions.is_integer(each) and case.sign(distribute(each + 1)) > 0 for each in expressions)


def _scaled(integrand: Expression, scale: Expression, case: Case) -> tuple[Expression, Expression]:
    """Returns the constant factor and the rest of the integrand, once x is replaced by a positive multiple of x."""
    if scale is not ONE:
        factors: Sequence[Expression] = factors_of(collect(scale * substitute(integrand, {"x": scale * X})))
        integrand = collect(multiply(*(_with_constant_apart(each, case) for each in factors)))
    return split_constant(integrand, X)


def _with_constant_apart(factor: Expression, case: Case) -> Expression:
    if not (isinstance(factor, Power) and varies(factor.base)) or isinstance(factor.exponent.label, int):
        return factor
    constant, rest = split_constant(together(factor.base), X)
    is_apart = not isinstance(constant, Number) and case.sign(constant) > 0
    return constant**factor.exponent * rest**factor.exponent if is_apart else factor
