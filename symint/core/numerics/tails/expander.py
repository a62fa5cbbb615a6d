"""Encloses an expression on a region where some variables are large, from the leaves up."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from flint import acb, arb

from symint.core.expression import (
    Call,
    Expression,
    Number,
    Power,
    Product,
    Rational,
    Sum,
    Symbol,
    call,
    nodes,
    rebuild,
    split_coefficient,
    symbol,
)
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.core.expression.functions.confluent import is_in_sector, remainder_factor
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import operation, sign_of, to_ball
from symint.core.numerics.holomorphy import cut_test
from symint.core.numerics.tails import identities
from symint.core.numerics.tails.arithmetic import Arithmetic, Expansion, constant, is_real, shifted
from symint.core.numerics.tails.coefficients import Coefficient, UnboundedError, disc
from symint.core.numerics.tails.monomials import (
    UNIT,
    Exponential,
    Logarithm,
    Monomial,
    Region,
    logarithm_of,
    monomial_of,
    raised,
    ratio,
    times,
)
from symint.core.numerics.tails.taylor import ARGUMENT, taylor_coefficients

MAX_REWRITES = 200  # of special functions, in one expression
MAX_MULTIPLIED_OUT = 4  # a higher whole power is first tried as a series
MAX_WHOLE_POWER = 2**12  # that is multiplied out at all
IN_EXPONENTIALS = {"cos": "(exp(I*u) + exp(-I*u))/2", "sin": "(exp(I*u) - exp(-I*u))/(2*I)"}

_UNIT_INTERVAL = acb(arb(0.5, 0.5))


class Expander:
    """Expands expressions at the precision in force, or raises `UnboundedError`.

    The large variables lie in the region, and each other symbol lies in its ball.
    An expansion also proves that the expression is finite there, and holomorphic in the `moving` symbols.
    """

    def __init__(
        self, region: Region, balls: Mapping[str, acb], length: int, moving: frozenset[str] = frozenset()
    ) -> None:
        self.region = region
        self.arithmetic = Arithmetic(self.region, length)
        self._balls, self._moving = balls, moving
        self._varying = set(region.starts)
        self._known: dict[Expression, Expansion] = {
            symbol(name): {monomial_of(Logarithm(name, 0)): Coefficient.of(1)} for name in region.starts
        }
        self._exponentials: dict[object, Exponential] = {}
        self._rewrites = 0

    def __call__(self, expression: Expression) -> Expansion:
        primitive = to_primitives(expression)
        for node in nodes(primitive):
            if node not in self._known:
                self._known[node] = self._expand(node, [self._known[each] for each in node.arguments])
        return self._known[primitive]

    def _expand(self, node: Expression, arguments: list[Expansion]) -> Expansion:
        if self._varying.isdisjoint(node.symbols):
            ball = self._balls[node.label] if isinstance(node, Symbol) else self._over_values(node, arguments)
            return constant(Coefficient(ball, lambda: node))
        if isinstance(node, Sum):
            return self.arithmetic.add(*arguments)
        if isinstance(node, Product):
            return reduce(self.arithmetic.multiply, arguments)
        if isinstance(node, Power):
            return self._power(node, *arguments)
        if not isinstance(node, Call):
            raise UnboundedError
        if node.label == "exp":
            return self._exp(arguments[0])
        if node.label == "log":
            return self._log(arguments[0])
        if node.label == "scaled_u":
            return self._scaled_u(node, arguments[-1])
        if node.label in ("Abs", "sign", "floor", "conjugate"):
            return self._step(node, arguments[0])
        return self._call(node, arguments)

    def _over_values(self, node: Expression, arguments: list[Expansion]) -> acb:
        """Applies the node's operation to balls that hold all values of its arguments."""
        balls = list(map(self._values, arguments))
        if (avoids_cuts := cut_test(node, self._moving)) and not avoids_cuts(*balls):
            raise UnboundedError
        return operation(node)(balls)

    def _values(self, expansion: Expansion) -> acb:
        if (values := self.arithmetic.values(expansion)) is None:
            raise UnboundedError
        return values

    def _series(self, function: Expression, argument: Expansion) -> Expansion | None:
        """Applies a function of `ARGUMENT` by Taylor's theorem. None if it may not be holomorphic there."""
        step = {monomial: coefficient for monomial, coefficient in argument.items() if monomial}
        if (steps := self.arithmetic.values(step)) is None:
            return None
        centre = argument.get(UNIT) or Coefficient.of(0)
        coefficients = taylor_coefficients(function, self._balls, centre, steps, self.arithmetic.length if step else 1)
        return None if coefficients is None else self.arithmetic.polynomial(coefficients, step)

    def _factored(self, function: Expression, argument: Expansion) -> tuple[Monomial, Expansion] | None:
        """Returns the argument's leading monomial, and the function of the argument divided by that."""
        if (leading := self.arithmetic.leading(argument)) is None:
            return None
        series = self._series(function, shifted(argument, raised(leading[0], -1)))
        return None if series is None else (leading[0], series)

    def _power(self, node: Power, base: Expansion, exponent: Expansion) -> Expansion:
        if not isinstance(node.exponent, Number):
            if self._varying.isdisjoint(node.base.symbols):
                return self._exp(self.arithmetic.multiply(exponent, self(call("log", node.base))))
            return self._exp(self.arithmetic.multiply(exponent, self._log(base)))
        count = node.exponent.label
        is_whole = isinstance(count, int) and count >= 0
        if is_whole and count % 2 == 0 and base.keys() == {UNIT} and is_real(base) and base[UNIT].ball.contains(0):
            return constant(_UNIT_INTERVAL * _to_power(base[UNIT].ball.abs_upper(), count))  # as for sin(x)**2
        if not (is_whole and count <= MAX_MULTIPLIED_OUT) and (factored := self._factored(ARGUMENT**count, base)):
            return shifted(factored[1], raised(factored[0], count))
        if is_whole and count <= MAX_WHOLE_POWER:
            return self.arithmetic.whole_power(base, int(count))
        if count < 0:
            return self._reciprocal_power_of_sum(base, count)
        is_positive = all(each.ball.real > 0 for each in base.values())
        if self._moving & node.symbols and not is_positive:
            raise UnboundedError
        if is_positive and is_real(base):
            # The power of a sum of n positive terms lies between 1 and n**(count - 1) times the sum of their powers.
            share = (arb(len(base)) ** to_ball(count - 1).real).union(arb(1))
            return self.arithmetic.gathered(
                (raised(monomial, count), Coefficient(_positive_power(each.ball.real, count, share)))
                for monomial, each in base.items()
            )
        # A sum of n terms is at most n times its largest term.
        return self.arithmetic.gathered(
            (raised(monomial, count), Coefficient(disc(_to_power(len(base) * each.ball.abs_upper(), count), False)))
            for monomial, each in base.items()
        )

    def _reciprocal_power_of_sum(self, base: Expansion, count: Rational) -> Expansion:
        """For positive terms of which none leads, as in x + y. The sum exceeds the geometric mean of any of them."""
        if not (base and all(each.ball.real > 0 for each in base.values())):
            raise UnboundedError
        largest = [
            monomial
            for monomial in base
            if all(other == monomial or self.region.supremum(ratio(monomial, other)) is None for other in base)
        ] or list(base)
        largest = [UNIT] if UNIT in largest else largest  # a constant term shows that the power is bounded
        least = min(base[monomial].ball.real.lower() for monomial in largest)
        mean = raised(reduce(times, largest), Fraction(count) / len(largest))
        return {mean: Coefficient(disc(_to_power(least, count), is_real(base)))}

    def _log(self, argument: Expansion) -> Expansion:
        if (factored := self._factored(call("log", ARGUMENT), argument)) is None:
            return self._log_of_positive_sum(argument)
        terms = []
        for atom, power in factored[0]:
            rate, monomial = logarithm_of(atom)
            if not all(self.region.is_positive(each) for each, _ in monomial):
                raise UnboundedError
            weight = Coefficient.of(power)
            terms.append({monomial: weight * Coefficient(acb(rate)) if isinstance(atom, Exponential) else weight})
        return self.arithmetic.add(factored[1], *terms)

    def _log_of_positive_sum(self, argument: Expansion) -> Expansion:
        """Bounds the logarithm of a sum in which no term leads, since |log(s)| is at most 8*(s**(1/8) + s**(-1/8))."""
        if len(self.region.starts) < 2:
            raise UnboundedError  # A later start will show which term leads.
        small = self._reciprocal_power_of_sum(argument, Fraction(-1, 8))
        large = {
            raised(monomial, Fraction(1, 8)): Coefficient(acb(_to_power(each.ball.abs_upper(), Fraction(1, 8))))
            for monomial, each in argument.items()
        }
        return self.arithmetic.multiply(self.arithmetic.add(large, small), constant(disc(arb(8), is_real(argument))))

    def _exp(self, argument: Expansion) -> Expansion:
        bounded, factor, turn = {}, UNIT, constant(1)
        for monomial, coefficient in argument.items():
            if self.region.supremum(monomial) is not None:
                bounded[monomial] = coefficient
                continue
            if not coefficient.ball.real.is_zero():
                factor = times(factor, self._exponential(coefficient, monomial))
            if not coefficient.ball.imag.is_zero():
                turn = constant(disc(arb(1), is_real=False))
        if (series := self._series(call("exp", ARGUMENT), bounded)) is None:
            raise UnboundedError
        return shifted(self.arithmetic.multiply(series, turn), factor)

    def _exponential(self, rate: Coefficient, monomial: Monomial) -> Monomial:
        """Returns the modulus of exp(rate*monomial). Rates with a rational ratio share an atom, so they can cancel."""
        count, core = split_coefficient(collect(rate.exact)) if rate.is_known else (1, rate)
        if not count:
            return UNIT
        if isinstance(core, Number) and len(monomial) == 1:
            ((atom, power),) = monomial
            if isinstance(atom, Logarithm) and atom.depth and power == 1:
                return monomial_of(Logarithm(atom.variable, atom.depth - 1), count)
        fresh = Exponential(len(self._exponentials), rate.ball.real / to_ball(count).real, monomial)
        return monomial_of(self._exponentials.setdefault((core, monomial), fresh), count)

    def _step(self, node: Call, argument: Expansion) -> Expansion:
        if self._moving & node.symbols:
            raise UnboundedError
        if node.label == "conjugate":
            return {monomial: Coefficient(each.ball.conjugate()) for monomial, each in argument.items()}
        if node.label == "floor":
            if not is_real(argument):
                raise UnboundedError
            return self.arithmetic.add(argument, constant(-_UNIT_INTERVAL))
        if side := self._sign(argument):
            return constant(side) if node.label == "sign" else self.arithmetic.multiply(argument, constant(side))
        if node.label == "sign":
            return constant(disc(arb(1), is_real(argument)))
        return {monomial: Coefficient(_UNIT_INTERVAL * abs(each.ball)) for monomial, each in argument.items()}

    def _sign(self, expansion: Expansion) -> int:
        """Returns 1 or -1 if the expansion is real and certainly has that sign throughout, and 0 otherwise."""
        leading = self.arithmetic.leading(expansion) if is_real(expansion) else None
        return sign_of(leading[1].real) if leading else 0

    def _scaled_u(self, node: Call, argument: Expansion) -> Expansion:
        """Sums the first terms of the asymptotic series, and bounds the rest."""
        if (leading := self.arithmetic.leading(argument)) is None or not is_in_sector(leading[1]):
            raise UnboundedError
        a, p, w = node.arguments
        terms = [formula("1")]
        for index in range(self.arithmetic.length):
            terms.append(terms[-1] * (a + index) * (p - index) / (index + 1))
        *coefficients, last = (self(term).get(UNIT) or Coefficient.of(0) for term in terms)
        least = leading[1].abs_lower() * self.region.infimum(leading[0])
        factor = remainder_factor(self._values(self(a)), self._values(self(p)), least, self.arithmetic.length)
        rest = Coefficient(disc(abs(last.ball) * factor, is_real(argument) and is_real(self(p))))
        return self.arithmetic.polynomial([*coefficients, rest], self(1 / w))

    def _call(self, node: Call, arguments: list[Expansion]) -> Expansion:
        varying = [index for index, each in enumerate(node.arguments) if self._varying & each.symbols]
        index = varying[0]
        function = rebuild(node, [*node.arguments[:index], ARGUMENT, *node.arguments[index + 1 :]])
        is_alone = len(varying) == 1 and not any(self._moving & each.symbols for each in function.arguments)
        if is_alone and (series := self._series(function, arguments[index])) is not None:
            return series
        if node.label in IN_EXPONENTIALS:
            if is_real(arguments[0]):
                return constant(disc(arb(1), is_real=True))
            return self._rewritten(IN_EXPONENTIALS[node.label], node)
        if varying == [len(arguments) - 1] and (identity := self._identity(node, arguments)):
            return self._rewritten(identity, node)
        if node.label == "owens_t" and all(map(is_real, arguments)):
            return self._rewritten("(2*B - 1)*exp(-n**2/2)/4", node)
        if node.label in ("atan", "erf") and is_real(arguments[0]):
            return constant(disc(arb(2), is_real=True))
        return constant(self._over_values(node, arguments))

    def _identity(self, node: Call, arguments: list[Expansion]) -> str | None:
        """Returns the formula for the singular point, zero, one or infinity, that the last argument stays near."""
        argument, is_all_real = arguments[-1], all(map(is_real, arguments))
        if (values := self.arithmetic.values(argument)) is None:
            leading = self.arithmetic.leading(argument)
            if leading is None or not leading[1].abs_lower() * self.region.infimum(leading[0]) >= 3:
                return None
            if node.label == "zeta" and not is_all_real and self._real_part_exceeds(argument, arb(0.125)):
                return "5*D*u"  # by the first step of Euler and Maclaurin (DLMF 25.2.8)
            return identities.for_large(node, leading[1], is_all_real)
        if abs(values) < 0.5:
            return identities.near_zero(node, self._side(argument, 0) if is_all_real else 0)
        if abs(values - 1) < 0.5:
            return identities.near_one(node, self._side(argument, 1) if is_all_real else 0)
        return f"-{node.label}(-u)" if node.function.parity == "odd" and values.real < 0 else None

    def _real_part_exceeds(self, expansion: Expansion, least: arb) -> bool:
        parts = (each.ball.real * self.region.infimum(monomial) for monomial, each in expansion.items())
        is_rising = all(each.ball.real >= 0 for monomial, each in expansion.items() if monomial)
        return is_rising and bool(sum(parts, arb(0)) > least)

    def _side(self, expansion: Expansion, point: int) -> int:
        return self._sign(self.arithmetic.add(expansion, constant(-point)))

    def _rewritten(self, text: str, node: Call) -> Expansion:
        self._rewrites += 1
        if self._rewrites > MAX_REWRITES:
            raise UnboundedError
        between, inside = (symbol(f"{name}{self._rewrites}'") for name in ("between", "inside"))
        self._varying |= {between.label, inside.label}
        self._known |= {between: constant(_UNIT_INTERVAL), inside: constant(disc(arb(1), is_real=False))}
        return self(formula(text, u=node.arguments[-1], n=node.argument, B=between, D=inside))


def _positive_power(base: arb, exponent: Rational, share: arb) -> acb:
    """Returns a positive power of a positive ball, times a positive share. Taking the ends keeps it positive."""
    power = to_ball(exponent).real
    return acb((base.lower() ** power * share.lower()).union(base.upper() ** power * share.upper()))


def _to_power(base: arb, exponent: Rational) -> arb:
    return base.upper() ** to_ball(exponent).real
