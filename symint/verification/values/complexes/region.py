"""A region of complex parameters, grown from a real one, and the proof that an expression is analytic on it.

The region holds, with each of its points s, the whole straight segment from re(s) to s. So two functions that are
analytic on it, and that agree for real parameters, agree on all of it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction

from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Root,
    Sum,
    add,
    factors_of,
    multiply,
    nodes,
    split_coefficient,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.primitives import cut_sides, gamma_argument, to_primitives
from symint.core.expression.signs import Sign
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.verification.values.complexes.plane import height, in_plane, is_rational_in, mirrored, on_real_axis

_NOWHERE_ANALYTIC = ("Abs", "sign", "conjugate", "floor")
_RIGHT_HALF, _CUT_PLANE = Fraction(1), Fraction(2)  # the largest arguments in them, in right angles


class Region:
    """`known` describes the real region, and so the real parts. `conditions` narrow it, in the symbols of the plane.

    They never give up an interval of real values. Each method that starts with `require` adds the conditions that it
    needs, or raises `UndecidedError`.
    """

    def __init__(self, loose: frozenset[str], known: Assumptions) -> None:
        self.loose, self.known = loose, known
        self.conditions: list[Relation] = []
        self._open: set[Expression] = set()  # those whose spread is being sought, since one spelling leads to another

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Ends quietly if the work inside fails, and then takes back the conditions that it added."""
        count = len(self.conditions)
        try:
            yield
        except FAILS:
            del self.conditions[count:]

    def depends(self, expression: Expression) -> bool:
        return not expression.symbols.isdisjoint(self.loose)

    def implies(self, real: Expression, operator: str) -> bool:
        return self.known.ask(Relation(real, operator)) is Truth.TRUE

    def require(self, relation: Relation) -> None:
        """Requires a relation on the real parts. Only one that leaves out no interval may be added."""
        if self.implies(*relation):
            return
        if relation.side and not self.implies(relation.expression, f"{relation.operator[0]}="):
            raise UndecidedError
        if relation.expression is ZERO:
            raise UndecidedError
        self.conditions.append(Relation(relation.expression, "!="))

    def real_part(self, polynomial: Expression) -> Expression:
        """Returns the real part of a polynomial in the symbols of the plane."""
        terms = terms_of(expand(polynomial))
        others = (each for term in terms for each in factors_of(term) if each is not IMAGINARY_UNIT)
        if any(self.known.sign(each) is Sign.UNKNOWN for each in others):
            raise UndecidedError
        return collect(add(*(term for term in terms if IMAGINARY_UNIT not in factors_of(term))))

    def require_right_half(self, rational: Expression) -> None:
        """Requires a positive real part."""
        if not is_rational_in(rational, self.loose):
            raise UndecidedError
        above, below = [], []
        for factor in factors_of(together(rational)):
            base, count = split_exponent(factor)
            if self.depends(factor) and count < 0:  # 1/z has the direction of the conjugate of z
                below.append(mirrored(in_plane(base**-count, self.loose)))
            elif self.depends(factor) or not self.implies(factor, ">"):
                above.append(in_plane(factor, self.loose))
        part = self.real_part(multiply(*above, *below))
        self.require(Relation(shadow := on_real_axis(part, self.loose), ">"))
        if (rest := expand(part - shadow)) is ZERO:
            return
        # What the imaginary parts add must be homogeneous in them. It is then monotonic along each segment.
        heights = {height(name) for name in self.loose}
        powers = (map(split_exponent, factors_of(term)) for term in terms_of(rest))
        if len({sum(count for base, count in each if base in heights) for each in powers}) > 1:
            raise UndecidedError
        if self.known.signs.of(rest) is not Sign.POSITIVE:
            self.conditions.append(Relation(part, ">"))

    def require_analytic(self, expression: Expression) -> None:
        """Keeps each part off its branch cuts. Poles do no harm, since they do not cut a complex region in two."""
        for node in filter(self.depends, nodes(to_primitives(expression))):
            if isinstance(node, Root):
                raise UndecidedError
            if isinstance(node, Call) and (node.label in _NOWHERE_ANALYTIC or node.function.is_unknown):
                raise UndecidedError
            if self._has_whole_order(node):
                continue
            for cut, side in cut_sides(node):
                if self.depends(cut):
                    self.require_off_cut(side * (gamma_argument(cut) or cut))

    def require_off_cut(self, expression: Expression) -> None:
        """Requires that it is neither zero nor a negative number."""
        self._spread(expression)

    def _has_whole_order(self, node: Expression) -> bool:
        if isinstance(node, Power):
            return self.known.is_integer(node.exponent)
        return node.label in ("besselj", "besseli") and self.known.is_integer(node.arguments[0])

    def _spread(self, expression: Expression, may_vanish: bool = False) -> Fraction:
        """Returns q <= 2, such that the expression is not zero and its argument is less than q right angles in size.

        It is 0 for a positive expression. With `may_vanish`, a real factor may be zero.
        """
        if not self.depends(expression) and self.implies(expression, ">=" if may_vanish else ">"):
            return Fraction(0)
        if expression not in self._open:
            self._open.add(expression)
            try:
                for form in self._forms(expression):
                    with self.attempt():
                        if (found := self._spread_by_shape(form, may_vanish)) > _CUT_PLANE:
                            raise UndecidedError
                        return found
            finally:
                self._open.remove(expression)
        self.require_right_half(expression)
        return _RIGHT_HALF

    def _forms(self, expression: Expression) -> Iterator[Expression]:
        """Yields the expression, and other spellings of it that are right for complex values too."""
        if not self.depends(expression):
            return
        yield expression
        if is_rational_in(expression, self.loose):
            with suppress(*FAILS):
                yield from (each for each in (together(expression), expand(expression)) if each is not expression)

    def _spread_by_shape(self, node: Expression, may_vanish: bool) -> Fraction:
        match node:
            case Power(_, Number()):
                base, count = split_exponent(node)
                return (self._spread(base) if count % 2 else self._spread_of_either_sign(base)) * abs(Fraction(count))
            case Product(_):
                return self._spread_of_product(node, may_vanish)
            case Sum(_):
                for rule in (self._of_terms, self._of_quadratic, self._of_surd, self._of_exponential):
                    with self.attempt():
                        return rule(node)
        raise UndecidedError

    def _spread_of_either_sign(self, base: Expression) -> Fraction:
        """Returns the spread of the base or of its negative, whichever lies to the right."""
        if not is_rational_in(base, self.loose):
            return self._spread(base)
        part = self.real_part(in_plane(base, self.loose))
        if part is on_real_axis(part, self.loose) and all(count > 0 for _, count in map(split_exponent, nodes(base))):
            self.require(Relation(part, "!="))
            return _RIGHT_HALF
        with self.attempt():
            return self._spread(base)
        return self._spread(distribute(-base))

    def _spread_of_product(self, product: Expression, may_vanish: bool) -> Fraction:
        constant = collect(multiply(*(each for each in factors_of(product) if not self.depends(each))))
        factors = [each for each in factors_of(product) if self.depends(each)]
        if self.implies(constant, "<"):
            base, count = split_exponent(factors[0])
            if count not in (1, -1) or not is_rational_in(base, self.loose):
                raise UndecidedError
            constant, factors[0] = -constant, distribute(-base) ** count
        return sum(map(self._spread, factors), self._spread(constant, may_vanish))

    def _of_terms(self, total: Expression) -> Fraction:
        """A sector of a half plane holds the sum of its points. A wider one holds a point plus a positive number."""
        first, *others = sorted(terms_of(total), key=lambda term: (self.depends(term), term.size))
        for strict, rest in ((first, others), (others[-1], [first, *others[:-1]])):
            with self.attempt():
                *lesser, widest = sorted([self._spread(strict), *(self._spread(each, True) for each in rest)])
                if widest > _RIGHT_HALF and any(lesser):
                    raise UndecidedError
                return widest
        raise UndecidedError

    def _of_quadratic(self, total: Expression) -> Fraction:
        """Completes the square, and splits w**2 + b**2 into (w + I*b)*(w - I*b) unless b is real."""
        for name in sorted(total.symbols & self.loose) if is_rational_in(total, self.loose) else ():
            found = coefficients_in(total, symbol(name))
            if not found or len(found) != 3 or self.depends(found[2]) or not self.implies(found[2], ">"):
                continue
            centred = symbol(name) + (half := collect(found[1] / (2 * found[2])))
            rest = together(found[0] / found[2] - half**2)
            with self.attempt():
                if not self.depends(rest) and self.implies(rest, ">="):
                    return 2 * self._spread_of_either_sign(centred)
                offset = self._square_root(collect(-rest))
                self.require_right_half(centred + offset)
                self.require_right_half(centred - offset)
                return _CUT_PLANE
        raise UndecidedError

    def _square_root(self, square: Expression) -> Expression:
        """Returns either root, if it is rational in the loose symbols."""
        powers = [split_exponent(each) for each in factors_of(square) if self.depends(each)]
        if any(count % 2 for _, count in powers):
            raise UndecidedError
        constant = multiply(*(each for each in factors_of(square) if not self.depends(each)))
        root = constant**HALF if self.implies(constant, ">=") else IMAGINARY_UNIT * (-constant) ** HALF
        return collect(root * multiply(*(base ** (count // 2) for base, count in powers)))

    def _of_surd(self, total: Expression) -> Fraction:
        """sqrt(r) - b is a positive number over sqrt(r) + b, if r - b**2 is that number."""
        for term in terms_of(total):
            base, count = split_exponent(term)
            other = term - total
            if count == Fraction(1, 2) and is_rational_in(base + (other := distribute(other)), self.loose):
                norm = expand(base - other**2)
                if not self.depends(norm) and self.implies(norm, ">"):
                    return self._of_terms(term + other)
        raise UndecidedError

    def _of_exponential(self, total: Expression) -> Fraction:
        """c + d*exp(w) lies to the right if abs(d) <= c and w lies to the left."""
        (scale, wave), (level, one) = (
            split_coefficient(terms_of(total)[0]),
            split_coefficient(add(*terms_of(total)[1:])),
        )
        if wave.label != "exp" or one is not ONE or not -level <= scale <= level:
            raise UndecidedError
        self.require_right_half(-wave.arguments[0])
        return _RIGHT_HALF
