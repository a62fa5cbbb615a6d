"""Shows that an integral is analytic in its complex parameters.

The integrand is written as a sum of terms h(x)*exp(c_1*g_1(x) + ...)*m(x), in which only the rates c and the multiplier
m hold the parameters. Each g is real, and monotonic near every point, and m is bounded and of bounded variation. By
Abel's test, if such a term converges for an open set of real rates, then it converges locally uniformly wherever the
real parts of the rates lie in that set. So it is analytic there, as a Laplace transform is in its strip.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import NamedTuple

from symint.core.algebra.shapes import calls, is_polynomial, varies, varying_nodes
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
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
    multiply,
    number,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.core.expression.signs import Sign
from symint.core.numerics.balls import Point, midpoint, value_at
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import UndecidedError
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.oracle import Converges, HasBreaks, Oracle
from symint.verification.values.complexes.plane import height, in_plane, is_rational_in
from symint.verification.values.complexes.region import Region

MAX_TERMS = 32
MAX_DERIVATIVES = 2
MAX_SHAPES = 3  # functions of x that a base may combine
_TAME = ("exp", "log", "Abs", "atan", "asinh", "asin", "atanh")  # none of them oscillates on the real line
_UNITS = (ONE, -ONE, IMAGINARY_UNIT, -IMAGINARY_UNIT)


class _Term(NamedTuple):
    weight: Expression  # h, in which a loose symbol stands for its real part
    rates: dict[Expression, Expression]  # each c, by its g

    def times(self, other: "_Term") -> "_Term":
        shapes = {**self.rates, **other.rates}
        rates = {each: expand(self.rates.get(each, ZERO) + other.rates.get(each, ZERO)) for each in shapes}
        return _Term(self.weight * other.weight, {shape: rate for shape, rate in rates.items() if rate is not ZERO})


def require_analytic_integral(integral: Integral, region: Region, setting: Point) -> None:
    """The integral must converge throughout the real region, which holds the setting. Its limits hold no loose symbol.

    Its integrand must be as it was given, since collecting it uses that its symbols are real.
    """
    _Tube(integral, region, setting).require_analytic()


class _Tube:
    def __init__(self, integral: Integral, region: Region, setting: Point) -> None:
        self._region, self._setting = region, setting
        integrand, low, high = integral
        if {low, high}.isdisjoint(INFINITIES):
            is_rising = region.implies(distribute(high - low), ">=")
            self._is_ordered = is_rising or region.implies(distribute(low - high), ">=")
        else:
            is_rising, self._is_ordered = low is MINUS_INFINITY or high is INFINITY, True
        self._integral = Integral(to_primitives(integrand), *((low, high) if is_rising else (high, low)))
        sides = zip(self._integral.ends, "><", strict=True) if self._is_ordered else ()
        within = [Relation(distribute(X - end), side) for end, side in sides if end not in INFINITIES]
        self._inside = region.known.given(*within)

    def require_analytic(self) -> None:
        terms = self._terms(self._integral.integrand)
        # One term with real rates needs nothing more, since its convergence for real parameters is known.
        if len(terms) > 1 or not all(map(self._is_real_and_affine, terms[0].rates.values())):
            self._require_convergence(self._integral.integrand, MAX_DERIVATIVES)

    def _is_real_and_affine(self, rate: Expression) -> bool:
        slopes = [collect(primitive_derivative(rate, name)) for name in self._region.loose]
        return all(not self._region.depends(each) and self._is_real(each) for each in slopes)

    def _is_real(self, expression: Expression) -> bool:
        return self._inside.sign(expression) is not Sign.UNKNOWN

    def _require_convergence(self, integrand: Expression, derivatives: int) -> None:
        """Terms may diverge though their sum does not. It is enough that its derivatives by the parameters converge,
        since the integral itself converges for real parameters."""
        with self._region.attempt():
            for term in self._terms(integrand):
                self._require_convergent_term(term)
            return
        if not derivatives or not (names := sorted(self._region.loose & integrand.symbols)):
            raise UndecidedError
        if derivatives < MAX_DERIVATIVES:  # the first derivative is not known to converge anywhere yet
            self._require_convergent_term(_Term(integrand, {}))
        for name in names:
            if (slope := primitive_derivative(integrand, name)) is not ZERO:
                self._require_convergence(slope, derivatives - 1)

    def _terms(self, node: Expression) -> list[_Term]:
        region = self._region
        if not region.depends(node):
            return [_Term(node, {})]
        if not varies(node):
            region.require_analytic(node)
            return [_Term(ONE, {})]
        match node:
            case Sum():
                return [term for part in node.arguments for term in self._terms(part)]
            case Product():
                return reduce(_multiplied, map(self._terms, node.arguments))
            case Power(base, Number(int(count))) if 0 < count <= MAX_TERMS:
                return reduce(_multiplied, [self._terms(base)] * count)
            case Power(Product() as base, Number(int(count))):
                return reduce(_multiplied, (self._terms(each**count) for each in base.arguments))
            case Power(Call("exp") as base, Number(int(count))):
                return [self._exponential(count * base.argument)]
            case Power(base, exponent):
                return [self._power(base, exponent)]
            case Call("exp"):
                return [self._exponential(node.argument)]
            case Call("sin" | "cos"):
                return [self._exponential(side * IMAGINARY_UNIT * node.argument) for side in (1, -1)]
            case Call("log"):  # it differs from its value for the real parts by a multiplier
                self._require_base(node.argument, (ONE,))
                return [_Term(node, {}), _Term(ONE, {})]
        raise UndecidedError

    def _power(self, base: Expression, exponent: Expression) -> _Term:
        if self._region.depends(base):
            if varies(exponent) or not varies(base):
                raise UndecidedError
            self._require_base(base, _UNITS if self._region.known.is_integer(exponent) else (ONE,))
        if not self._region.depends(exponent):
            return _Term(base**exponent, {})
        return self._exponential(exponent, call("log", base))

    def _exponential(self, exponent: Expression, logarithm: Expression = ONE) -> _Term:
        """Returns the term exp(exponent*logarithm)."""
        rates, rest = dict[Expression, Expression](), []
        for shape, rate in self._combination(exponent).items():
            shape = shape * logarithm
            if not varies(shape):
                continue
            if not self._region.depends(rate):
                rest.append(rate * shape)
            elif self._is_tame(shape) and self._is_real(shape):
                rates[shape] = rate
            else:
                raise UndecidedError
        return _Term(call("exp", add(*rest)), rates)

    def _combination(self, expression: Expression) -> dict[Expression, Expression]:
        """Returns the constant coefficient of each function of x in it. Only those may hold loose symbols."""
        if not is_rational_in(expression, self._region.loose):
            raise UndecidedError
        found: dict[Expression, Expression] = {}
        for coefficient, shape in (split_constant(term, X) for term in terms_of(expand(expression))):
            if self._region.depends(shape):
                raise UndecidedError
            found[shape] = found.get(shape, ZERO) + coefficient
        return found

    def _is_tame(self, function: Expression) -> bool:
        """Whether it belongs to an o-minimal structure, so that it has finitely many monotonic stretches."""
        for node in varying_nodes(function):
            if isinstance(node, Call) and node.label in ("sin", "cos"):
                if not (self._integral.is_finite and is_polynomial(node.argument)):
                    return False
            elif isinstance(node, Call):
                if node.label not in _TAME or not self._is_real(node.argument):
                    return False
            elif isinstance(node, Power) and not isinstance(node.exponent, Number):
                if not (self._is_real(node.exponent) and self._is_real(node)):
                    return False
            elif node.arguments and not isinstance(node, Sum | Product | Power):
                return False
        return True

    def _require_base(self, base: Expression, units: tuple[Expression, ...]) -> None:
        """Requires that the base, times one of the units, is a mean of constants with positive real parts.

        It then keeps off the cut, and its ratio to the base for any other parameters is a multiplier.
        """
        combination = self._combination(base)
        if len(combination) > MAX_SHAPES + 1 or not all(
            self._is_tame(each) and self._is_real(each) for each in combination
        ):
            raise UndecidedError
        for unit in units:
            with self._region.attempt():
                return self._require_corners(
                    [*self._corners({shape: unit * each for shape, each in combination.items()})]
                )
        raise UndecidedError

    def _require_corners(self, corners: list[Expression]) -> None:
        """If they differ from one of them only by numbers that are not negative, that one need only avoid the cut."""
        region = self._region
        for least in filter(region.depends, corners):
            excesses = (expand(each - least) if region.depends(each) else each for each in corners)
            if all(not region.depends(each) and region.implies(each, ">=") for each in excesses):
                region.require_off_cut(least)
                return
        for corner in corners:
            if region.depends(corner) or not self._is_harmless(corner):
                region.require_right_half(corner)

    def _is_harmless(self, constant: Expression) -> bool:
        """A fixed constant on the imaginary axis, or to its right, cannot cancel the real part of the others."""
        return self._region.implies(self._region.real_part(constant), ">=")

    def _corners(self, combination: dict[Expression, Expression]) -> Iterator[Expression]:
        """Yields constants, of which each value of the combination is a sum with weights that are not negative."""
        choices = []
        for shape, coefficient in combination.items():
            low, high = self._range(shape)
            yield from (expand(side * coefficient) for side, end in ((-1, low), (1, high)) if end is None)
            choices.append([end * coefficient for end in dict.fromkeys([low, high]) if end is not None] or [ZERO])
        yield from (expand(add(*chosen)) for chosen in product(*choices))

    def _range(self, shape: Expression) -> list[Expression | None]:
        if shape is X and self._is_ordered:
            return [None if end in INFINITIES else end for end in self._integral.ends]
        if (interval := self._inside.bounds(shape)) is None:
            raise UndecidedError
        return [None if isinstance(end, float) else number(end) for end in interval[:2]]

    def _require_convergent_term(self, term: _Term) -> None:
        """A real wave is bounded. It may be left out if the rest is tame, since that converges only absolutely."""
        weight = collect(term.weight)
        waves = (each for each in factors_of(weight) if each.label in ("sin", "cos") and self._is_real(each))
        if (steady := collect(weight / multiply(*waves))) is not weight and self._is_tame(steady):
            with self._region.attempt():
                return self._require_strip(_Term(steady, term.rates))
        return self._require_strip(_Term(weight, term.rates))

    def _require_strip(self, term: _Term) -> None:
        """Asks the oracle for which real rates the term converges, and requires that of the rates' real parts."""
        region = self._region
        if calls(term.weight, *IMPULSE_NAMES):
            raise UndecidedError
        rates = {f"rate{rank}'": rate for rank, rate in enumerate(term.rates.values())}
        exponent = add(*(symbol(name) * shape for name, shape in zip(rates, term.rates, strict=True)))
        model = self._integral.of(term.weight * call("exp", exponent))
        primitive = to_primitives(model.integrand)
        if model.is_finite and not any(map(varies, [*poles(primitive), *cuts(primitive)])):
            return
        if not self._is_ordered:
            raise UndecidedError
        oracle = Oracle(region.known, {**self._setting, **{name: self._near(rate) for name, rate in rates.items()}})
        breaks = oracle.ask(HasBreaks(model))
        if breaks.pieces is None or (answer := oracle.ask(Converges(model, breaks.pieces))).truth is not Truth.TRUE:
            raise UndecidedError
        for condition in (*breaks.conditions, *answer.conditions):
            slopes = [collect(primitive_derivative(to_primitives(condition.expression), name)) for name in rates]
            if condition.expression.symbols.isdisjoint(rates):
                region.require(condition)
            elif region.depends(condition.expression) or any(each.symbols & rates.keys() for each in slopes):
                raise UndecidedError
            elif condition.side:
                region.require_right_half(condition.side * substitute(condition.expression, rates))
            elif not any(isinstance(each, Number) and each is not ZERO for each in slopes):
                raise UndecidedError  # Else it leaves out a hyperplane, and the rates that converge are a convex set.

    def _near(self, rate: Expression) -> Fraction:
        """Returns the rate's real part a little off the real setting, which only suggests a case."""
        loose = sorted(self._region.loose)
        heights = {height(name).label: Fraction(3 + 2 * rank, 2**12) for rank, name in enumerate(loose)}
        ball = value_at(to_primitives(in_plane(rate, loose)), {**self._setting, **heights}, 64)
        if not ball.is_finite():
            raise UndecidedError
        return midpoint(ball.real)


def _multiplied(first: list[_Term], second: list[_Term]) -> list[_Term]:
    if len(first) * len(second) > MAX_TERMS:
        raise UndecidedError
    return [one.times(other) for one in first for other in second]
