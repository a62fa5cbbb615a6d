"""One-sided limits, by Gruntz's algorithm (On Computing Limits in a Symbolic Manipulation System, 1996).

Every limit is made one at plus infinity. The exponential that varies most rapidly there becomes the small quantity
of a series, whose leading coefficient varies more slowly, and is treated in the same way.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar

from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITIES,
    INFINITY,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    number,
    rebuild,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import cut_sides, own_cuts, own_poles, to_primitives
from symint.core.numerics.balls import is_nonzero
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import avoids_cut, real_and_imaginary, simplify
from symint.reasoning.calculus.expansions import Site, far_form, far_from_the_axis, near_form
from symint.reasoning.calculus.flats import has_flat_sign
from symint.reasoning.calculus.leading_terms import far_series, near_series
from symint.reasoning.calculus.series import Expander, Series, TooFewTermsError

Outcome = TypeVar("Outcome")

COUNTS = (2, 4, 7, 12)  # of terms in each series, raised while they all cancel
MAX_DEPTH = 12
MAX_POLE = 100  # the farthest pole of the gamma function that is expanded

_OF_REAL_ARGUMENTS = ("floor", "Ei", "Ci", "asin")  # their forms for large arguments hold on the real axis only


class Limit(NamedTuple):
    kind: Literal["finite", "infinite", "oscillating"]
    value: Expression = ZERO  # if it is infinite, a number in its direction


def limit(expression: Expression, point: Expression, side: int, case: Case) -> Limit:
    """Returns the limit at the point from the right (side 1) or the left (-1), or raises `UndecidedError`."""
    if point not in INFINITIES and is_continuous_at(expression, point, case):
        return plain_limit(expression, point, case)
    at_infinity = substitute(to_primitives(expression), {"x": approach(point, side)})
    return _with_enough_terms(lambda count: _Asymptotics(case, count).limit(at_infinity))


def plain_limit(expression: Expression, point: Expression, case: Case) -> Limit:
    """Returns the limit at a point at which the expression is continuous."""
    return Limit("finite", simplify(substitute(expression, {"x": point}), case))


def series(expression: Expression, order: int, case: Case) -> dict[Expression, Expression]:
    """Returns the coefficients at 0 from the right, by exponent and up to `order`. They may hold log(x)."""
    small = substitute(to_primitives(expression), {"x": call("exp", -X)})

    def attempt(count: int) -> dict[Expression, Expression]:
        asymptotics = _Asymptotics(case, count)
        found = asymptotics.expander(-X)(asymptotics.prepared(small))
        terms = {exponent: value for exponent, value in found.terms.items() if case.approximately(exponent) <= order}
        if any(case.approximately(each) <= order for each in found.errors) or asymptotics.has_remainder(
            *terms.values()
        ):
            raise TooFewTermsError
        return {exponent: replaced(value, {X: -call("log", X)}) for exponent, value in terms.items()}

    return _with_enough_terms(attempt)


def dominant_coefficient(expression: Expression, point: Expression, side: int, case: Case) -> Expression:
    """Returns the constant in the term that outweighs the others as x tends to the point from one side."""
    far = substitute(to_primitives(expression), {"x": approach(point, side)})
    return _with_enough_terms(lambda count: _Asymptotics(case, count).coefficient(far))


def approach(point: Expression, side: int) -> Expression:
    """Returns a function that tends to the point from one side as x grows."""
    return X if point is INFINITY else -X if point in INFINITIES else point + side / X


def is_continuous_at(expression: Expression, point: Expression, case: Case) -> bool:
    """Whether its shape shows it to be continuous there, throughout the case."""

    def sign_nearby(function: Expression) -> int:
        if side := case.sign(collect(substitute(function, {"x": point}))):
            return side
        raise UndecidedError

    nearby = case.along(sign_nearby)
    with suppress(*FAILS):
        with case.attempt() as findings:
            for node in (node for node in nodes(to_primitives(expression)) if "x" in node.symbols):
                _require_continuity(node, point, nearby)
        case.adopt(findings)
        return True
    return False


def _require_continuity(node: Expression, point: Expression, nearby: Case) -> None:
    """The node's arguments are continuous at the point. A root is continuous at its zero, but not across its cut."""
    may_jump = isinstance(node, Call) and (node.function.is_step or len(node.arguments) > 1)
    for guard in (*own_poles(node), *(own_cuts(node) if may_jump else ())):
        if "x" in guard.symbols:
            nearby.exclude(collect(substitute(guard, {"x": point})))
    for cut, side in cut_sides(node) if node.label not in ("Abs", "sign") else ():
        if "x" in cut.symbols and not nearby.assumptions.signs.is_real(cut):
            there = collect(substitute(cut, {"x": point}))
            if not (nearby.is_zero(there) or nearby.shows_real(cut) or avoids_cut(there, side, nearby)):
                raise UndecidedError


def _with_enough_terms(attempt: Callable[[int], Outcome]) -> Outcome:
    for count in COUNTS:
        try:
            return attempt(count)
        except TooFewTermsError:
            continue
    raise UndecidedError


class _Dominant(NamedTuple):
    """The function is `coefficient`, times 1 + o(1), times a positive function that vanishes, is 1, or grows."""

    coefficient: Expression
    trend: int  # -1, 0 or 1


class _Asymptotics:
    """Finds dominant terms at plus infinity. The sine of a growing phase is treated as a bounded coefficient."""

    def __init__(self, case: Case, count: int) -> None:
        self._case = case.extended(Relation(X, ">")).along(self._sign)
        self._count, self._depth = count, 0
        self._prepared: dict[Expression, Expression] = {}
        self._dominants: dict[Expression, _Dominant] = {X: _Dominant(ONE, 1)}
        self._phases: dict[Expression, Expression] = {}  # the symbol for each
        self._remainders: dict[Expression, Expression] = {}  # a symbol for each call that was expanded

    def limit(self, expression: Expression) -> Limit:
        if (found := self._limit(self.prepared(expression))) is None:
            raise UndecidedError
        return found

    def coefficient(self, expression: Expression) -> Expression:
        if self.has_remainder(found := self._dominant(self.prepared(expression)).coefficient):
            raise TooFewTermsError
        return found

    def has_remainder(self, *expressions: Expression) -> bool:
        return any(each.label in part.symbols for each in self._remainders.values() for part in expressions)

    def _oscillates(self, expression: Expression) -> bool:
        return any(each.label in expression.symbols for each in (*self._phases.values(), *self._remainders.values()))

    def _limit(self, prepared: Expression) -> Limit | None:
        """Returns None if the function oscillates in a way that is not understood."""
        coefficient, trend = self._dominant(prepared, only_limit=True)
        if trend < 0:
            return Limit("finite")
        if not self._oscillates(coefficient):
            value = simplify(coefficient, self._case)
            if trend:
                (self._case.sign if self._case.shows_real(value) else self._case.exclude)(value)
            return Limit("infinite" if trend else "finite", value)
        if self.has_remainder(coefficient):
            raise TooFewTermsError
        if trend and self._is_steady(coefficient):
            return Limit("infinite", number(self._case.approximately(coefficient)))
        return Limit("oscillating") if self._surely_varies(coefficient) else None

    def _is_steady(self, coefficient: Expression) -> bool:
        """Whether it keeps one sign. What a series leaves out is bounded, but not by 1 as its symbol suggests."""
        series_remainders = (name for node, name in self._remainders.items() if node.label not in ("floor", "sign"))
        if any(name.label in coefficient.symbols for name in series_remainders):
            raise TooFewTermsError
        bounds = self._case.assumptions.bounds
        return not self._oscillates(coefficient) or bounds.keeps_one_sign(to_primitives(coefficient))

    def _surely_varies(self, coefficient: Expression) -> bool:
        """Whether it is a periodic function of one phase, and not constant."""
        phases = {each.label: phase for phase, each in self._phases.items() if each.label in coefficient.symbols}
        first = next(iter(phases.values()))
        ratios = {name: collect(phase / first) for name, phase in phases.items()}
        if not all(isinstance(ratio, Number) for ratio in ratios.values()):
            return False
        one, other = (substitute(coefficient, {name: ratio * at for name, ratio in ratios.items()}) for at in (1, 2))
        difference = simplify(one - other, self._case)
        if varies := is_nonzero(self._case.ball(difference)):
            self._case.exclude(difference)
        return varies

    def prepared(self, expression: Expression) -> Expression:
        """Returns the expression with each function in a form that `Expander` can take."""
        return fold(to_primitives(expression), self._prepare, self._prepared)

    def _prepare(self, node: Expression, arguments: list[Expression]) -> Expression:
        node = rebuild(node, arguments)
        for pole in own_poles(node):
            if self._oscillates(pole) and not self._is_steady(self._dominant(pole).coefficient):
                raise TooFewTermsError if self.has_remainder(self._dominant(pole).coefficient) else UndecidedError
        if "x" not in node.symbols:
            if node.label == "sign" and self._oscillates(node) and has_flat_sign(node):
                raise UndecidedError
            return node if self._oscillates(node) else simplify(node, self._case)
        if isinstance(node, Power) and "x" in node.exponent.symbols:
            logarithm = simplify(call("log", node.base), self._case)
            is_plain = self._is_real(node.exponent) and self._is_real(logarithm)
            return collect(node) if is_plain else self._exponential(node.exponent * logarithm)
        if isinstance(node, Power) and not self._case.shows_real(node.exponent):
            return self._exponential(node.exponent * call("log", node.base))
        if isinstance(node, Call) and node.label == "exp":
            return self._exponential(node.argument)
        return self._call(node) if isinstance(node, Call) and node.label != "log" else collect(node)

    def _is_real(self, prepared: Expression) -> bool:
        """Whether it is shown to be real for large x, and is written without `I`."""
        return IMAGINARY_UNIT not in nodes(prepared) and self._case.shows_real(prepared)

    def _exponential(self, exponent: Expression) -> Expression:
        if self._is_real(exponent):
            return collect(call("exp", exponent))
        real, angle = real_and_imaginary(exponent, self._case)
        return collect(call("exp", real) * self.prepared(formula("cos(t) + I*sin(t)", t=angle)))

    def _call(self, node: Call) -> Expression:
        name, argument = node.label, node.arguments[-1]
        if name == "owens_t" and (far := self._owens_t(node)) is not None:
            return self.prepared(far)
        if any("x" in each.symbols for each in node.arguments[:-1]) or node.function.is_unknown:
            raise UndecidedError
        if name == "conjugate":
            real, imaginary = real_and_imaginary(argument, self._case)
            return collect(real - IMAGINARY_UNIT * imaginary)
        if name in ("Abs", "sign"):
            return collect(multiply(*(self._modulus_or_sign(name, each) for each in factors_of(argument))))
        found = self._limit(argument)
        if found is None or found.kind == "oscillating":
            raise UndecidedError
        if found.kind == "infinite":
            side = self._case.sign(found.value) if self._case.shows_real(found.value) else 0
            is_complex = name in _OF_REAL_ARGUMENTS and not self._case.shows_real(argument)
            if is_complex and name == "Ei":
                half = self._sign(self.prepared(real_and_imaginary(argument, self._case)[1]))
                return self.prepared(far_from_the_axis(self._site(node, side), half))
            if is_complex and not (name == "Ci" and side > 0):  # the form of Ci holds off the negative axis
                raise UndecidedError
            if name in ("sin", "cos", "floor"):
                return self._periodic(name, argument, side)
            form = far_form(site := self._site(node, side)) or far_series(site, self._case)
        else:
            form = self._near(node, found.value)
        if form is None:
            raise UndecidedError
        return collect(node) if form is node else self.prepared(form)

    def _owens_t(self, node: Call) -> Expression | None:
        """Returns its form if a real argument grows. Its integrand is then at most exp(-h**2/2)/(1 + t**2)."""
        if not all(map(self._is_real, node.arguments)):
            return None
        height, slope = (self._limit(each) or Limit("oscillating") for each in node.arguments)
        if height.kind == "infinite":
            return self._site(node, 0).filled("r*exp(-n**2/2)", r=self._site(node, 0).remainder)
        if slope.kind != "infinite" or "x" in node.argument.symbols:
            return None
        site = self._site(node, self._case.sign(slope.value))
        return site.filled("s*(1 - erf(Abs(n)/sqrt(2)))/4 + r*exp(-n**2*u**2/2)/u", r=site.remainder)

    def _near(self, node: Call, centre: Expression) -> Expression | None:
        """The node itself, if it is analytic there."""
        offset = distribute(node.arguments[-1] - centre)
        if node.label == "floor":
            whole = self._case.floor(centre)
            return number(whole - (self._case.compare(centre, number(whole)) == 0 and self._sign(offset) < 0))
        is_off_the_axis = node.label == "Ei" and not self._case.shows_real(offset) and self._case.shows_real(centre)
        if is_off_the_axis and self._case.sign(centre) < 0:  # It comes to the cut from one half plane.
            half = self._sign(self.prepared(real_and_imaginary(offset, self._case)[1]))
            return formula("h*I*pi - uppergamma(0, -u)", h=number(half), u=node.argument)
        if isinstance(centre.label, int) and abs(centre.label) <= MAX_POLE and node.label not in ("sin", "cos"):
            direction = self._dominant(offset).coefficient
            side = self._case.sign(direction) if self._case.shows_real(offset) else 0
            if node.label == "Ei" and not (side or avoids_cut(direction, 1, self._case)):
                return None  # its value on the negative axis is that of neither side
            site = self._site(node, side)
            if (form := near_form(site, centre.label) or near_series(site, centre.label, self._case)) is not None:
                return form
        at_centre = call(node.label, *node.arguments[:-1], centre)
        if not all(is_nonzero(self._case.ball(each)) for each in (*own_poles(at_centre), *own_cuts(at_centre))):
            return None
        for guard in (*own_poles(at_centre), *own_cuts(at_centre)):
            self._case.exclude(collect(guard))
        for (cut, side), there in zip(cut_sides(node), own_cuts(at_centre), strict=True):
            if not (self._case.shows_real(cut) or avoids_cut(collect(there), side, self._case)):
                return None  # it may come to the cut from the far side
        return node

    def _site(self, node: Call, side: int) -> Site:
        name = self._remainders.setdefault(node, symbol(f"remainder'{len(self._remainders)}"))
        return Site(node, side, self._count, call("sin", name))

    def _periodic(self, name: str, argument: Expression, side: int) -> Expression:
        if not self._is_real(argument) and name != "floor":
            text = "(exp(I*u) - exp(-I*u))/(2*I)" if name == "sin" else "(exp(I*u) + exp(-I*u))/2"
            return self.prepared(formula(text, u=argument))
        if not side:
            raise UndecidedError
        if name == "floor":
            return collect(argument - self._site(call(name, argument), side).remainder ** 2)
        terms = expand(argument, "x", powers=False)
        shift = add(*(term for term in terms.arguments if "x" not in term.symbols)) if _is_sum(terms) else ZERO
        phase = self._phases.setdefault(distribute(terms - shift), symbol(f"phase'{len(self._phases)}"))
        return collect(call(name, phase + shift))

    def _modulus_or_sign(self, name: str, factor: Expression) -> Expression:
        if "x" not in factor.symbols:
            return call(name, factor) if self._oscillates(factor) else simplify(call(name, factor), self._case)
        if not self._is_real(factor):
            modulus = formula(
                "sqrt(a**2 + b**2)", **dict(zip("ab", real_and_imaginary(factor, self._case), strict=True))
            )
            return modulus if name == "Abs" else factor / modulus
        is_steady = self._is_steady(self._dominant(factor).coefficient)
        sign = number(self._sign(factor)) if is_steady else self._site(call("sign", factor), 0).remainder
        return sign * (factor if name == "Abs" else ONE)

    def _sign(self, expression: Expression) -> int:
        coefficient = self._dominant(expression).coefficient
        if not self._oscillates(coefficient):
            return self._case.sign(coefficient)
        if not self._is_steady(coefficient):
            raise UndecidedError
        return 1 if self._case.approximately(coefficient) > 0 else -1

    def _dominant(self, expression: Expression, only_limit: bool = False) -> _Dominant:
        """Returns the dominant term. With `only_limit`, a function that vanishes may get any coefficient."""
        if "x" not in (expression := collect(expression)).symbols:
            return _Dominant(expression, 0)
        if found := self._dominants.get(expression):
            return found
        if self._depth == MAX_DEPTH:
            raise UndecidedError
        self._depth += 1
        try:
            return self._by_series(expression, only_limit)
        finally:
            self._depth -= 1

    def _by_series(self, expression: Expression, only_limit: bool) -> _Dominant:
        if (exponent := self._fastest(expression)) is None:
            return self._dominant(replaced(expression, {X: call("exp", X)}), only_limit)
        expander = self.expander(distribute(-self._sign(exponent) * exponent))
        found: Series = expander(expression)
        if only_limit and expander.vanishes(found):
            return _Dominant(ZERO, -1)
        if (leading := expander.leading(found)) is None:
            return _Dominant(ZERO, -1)
        order = self._case.sign(leading[0])
        coefficient, trend = self._dominant(leading[1], only_limit and not order)
        if order and coefficient is ZERO:
            raise UndecidedError
        result = _Dominant(coefficient, -order or trend)
        return result if only_limit else self._dominants.setdefault(expression, result)

    def expander(self, h: Expression) -> Expander:
        def ratio(exponent: Expression) -> Expression:
            found = self._limit(expand(exponent / h, powers=False))
            if found is None or found.kind != "finite" or not self._case.shows_real(found.value):
                raise UndecidedError
            return distribute(found.value)

        return Expander(self._case, h, self._count, ratio, lambda each: self._dominant(each).coefficient)

    def _fastest(self, expression: Expression) -> Expression | None:
        """The exponent of the innermost exponential that varies most rapidly. None if none outruns x itself."""
        logarithm: Expression = call("log", X)
        fastest = logarithm
        for node in (node for node in nodes(expression) if "x" in node.symbols):
            if isinstance(node, Power) and "x" in node.exponent.symbols:
                exponent = collect(node.exponent * call("log", node.base))
            elif isinstance(node, Call) and node.label == "exp":
                exponent = node.argument
            else:
                continue
            if self._outgrows(exponent, fastest):
                fastest = exponent
        return None if fastest is logarithm else _growing_part(fastest)

    def _outgrows(self, first: Expression, second: Expression) -> bool:
        if second.label == "log" and second.arguments == (X,) and X in factors_of(first) and first.size <= 3:
            return True  # c*x, with which the recursion ends
        return first is not second and self._dominant(first / second, only_limit=True).trend > 0


def _is_sum(expression: Expression) -> bool:
    return len(terms_of(expression)) > 1


def _growing_part(exponent: Expression) -> Expression:
    """Returns the exponent without its constant terms and factors, which would only clutter a series."""
    varying = add(*(term for term in terms_of(distribute(exponent)) if "x" in term.symbols))
    return multiply(*(factor for factor in factors_of(varying) if "x" in factor.symbols))
