"""Names the parts of an integrand, and writes the question that a model reads."""

from fractions import Fraction

import numpy as np

from symint.core.expression import (
    Call,
    Expression,
    Rational,
    Sum,
    X,
    add,
    call,
    multiply,
    power,
    rebuild,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.core.numerics.floats import Values, evaluate
from symint.core.numerics.points import generic_setting
from symint.models.pointers.monomials import Monomial, gathered, powers_in
from symint.models.sketches import UnsketchableError

# Any change to what a question or an answer looks like spoils trained models and stored corpora. Raise this with it.
POINTER_VERSION = 1
MAX_NAMES = 24
MAX_PARTS = 3 * MAX_NAMES  # before derivatives are recognised, which hides the parts inside them
UNARY_TOKENS = frozenset(["point", "D", "Z", *(f"S{index}" for index in range(1, MAX_NAMES + 1))])
LEAF_TOKENS = tuple(f"s{index}" for index in range(1, MAX_NAMES + 1))
PLACES = np.array([0.3347, 0.4159, 0.5273], dtype=complex)
TOLERANCE = 1e-9


class NamedParts:
    """`question` is what a model reads, and `parts` are what s1, s2... stand for.

    Parts are compared by their values in floats. A false match only costs a proposal.
    """

    def __init__(self, integrand: Expression) -> None:
        integrand = collect(integrand)
        setting = generic_setting(integrand.symbols - {"x"})
        self._point = {name: complex(value) for name, value in setting.items()} | {"x": PLACES}
        self._known: dict[Expression, Values] = {}
        self._is_only_a_factor: dict[Expression, bool] = {}
        self._survey(integrand)
        self._derivatives = self._recognise_derivatives()
        self.parts: list[Expression] = []
        self.functions: set[Expression] = set()  # those that the question shows
        self.question = call("point", self._written(integrand))

    def values(self, expression: Expression) -> Values:
        return np.broadcast_to(evaluate(expression, self._point, self._known), PLACES.shape)

    def _survey(self, expression: Expression) -> None:
        for term in terms_of(expression):
            for base, exponent in powers_in(term).items():
                if (part := base.argument if isinstance(base, Call) else base) is X:
                    continue
                is_new, is_factor = part not in self._is_only_a_factor, part is base and exponent == 1
                self._is_only_a_factor[part] = is_factor and self._is_only_a_factor.get(part, True)
                if len(self._is_only_a_factor) > MAX_PARTS:
                    raise UnsketchableError
                if is_new:
                    self._survey(part)

    def _recognise_derivatives(self) -> dict[Expression, tuple[Expression, Rational]]:
        """Returns, for each sum that is the derivative of another part times a power of x, that part and the power."""
        sums = [part for part, is_factor in self._is_only_a_factor.items() if is_factor and isinstance(part, Sum)]
        found: dict[Expression, tuple[Expression, Rational]] = {}
        if not sums:
            return found
        parts = sorted(self._is_only_a_factor, key=lambda part: (self._is_only_a_factor[part], -part.size))
        rates = np.array([self.values(derivative(part, "x")) for part in parts])
        for each in sums:
            with np.errstate(all="ignore"):
                ratios = self.values(each) / rates
                degrees = np.log(ratios[:, 1:] / ratios[:, :1]) / np.log(PLACES[1:] / PLACES[0])
                halves = np.round(2 * degrees[:, :1].real)
                (matches,) = np.nonzero((abs(degrees - halves / 2) < TOLERANCE).all(1))
            is_a_source = any(part is each for part, _ in found.values())
            for index in sorted(matches, key=lambda index: abs(halves[index, 0])):
                if not is_a_source and parts[index] is not each and parts[index] not in found:
                    half = int(halves[index, 0])
                    found[each] = parts[index], Fraction(half, 2) if half % 2 else half // 2
                    break
        return found

    def _written(self, expression: Expression) -> Expression:
        """Writes an expression with each part named in the order in which it is read."""
        terms = gathered(map(self._outline, terms_of(expression)))
        return add(*map(self._introduced, terms))

    def _outline(self, term: Expression) -> Monomial:
        """Returns the term without its coefficient. Its parts stand in a call `S`, until they get their names."""
        degree: Rational = 0
        factors: list[Expression] = []
        for base, exponent in powers_in(term).items():
            if base is X:
                degree += exponent
            elif base in self._derivatives:
                part, extra = self._derivatives[base]
                degree += extra
                factors.append(call("D", call("S", part)))
            elif isinstance(base, Call):
                self.functions.add(base)
                argument = X if base.argument is X else call("S", base.argument)
                factors.append(power(call(base.label, argument), exponent))
            else:
                factors.append(power(call("S", base), exponent))
        return Monomial(degree, multiply(*factors))

    def _introduced(self, node: Expression) -> Expression:
        if not isinstance(node, Call) or node.label != "S":
            return rebuild(node, [self._introduced(each) for each in node.arguments])
        if (part := node.argument) in self.parts:
            return symbol(f"s{self.parts.index(part) + 1}")
        if len(self.parts) == MAX_NAMES:
            raise UnsketchableError
        self.parts.append(part)
        return call(f"S{len(self.parts)}", self._written(part))
