"""The variables in which parts of an antiderivative are rational: x, a power or exponential of x, or a sine, cosine
or tangent. Each such variable is called a chart."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Polynomial, product
from symint.core.algebra.quotients import express, in_kernels, together
from symint.core.algebra.shapes import degree, is_rational, varies, varying_nodes
from symint.core.expression import (
    ONE,
    PI,
    ZERO,
    Expression,
    Number,
    Product,
    Sum,
    X,
    add,
    call,
    factors_of,
    number,
    split_coefficient,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.angles import HYPERBOLIC, Family, family_of, in_sines, in_single_angles, products_to_sums
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.sharing import lasting
from symint.core.expression.values import common_measure
from symint.presenting.simplify.regrouping.expansions import Quotient
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import filled

MAX_BASES, MAX_BASE_DEGREE = 4, 4
MAX_MULTIPLE = 12  # of the angle

Parts: TypeAlias = list[list[Expression]]  # Each part is a list of spellings, and the parts add up to a function.


class _Basis(NamedTuple):
    """Formulas for what x and y stand for at the angle u, and in those for y**2, the sine and the cosine.

    They serve both families, with cosine**2 = 1 + k*sine**2.
    """

    x: str
    y: str
    square: str
    sine: str
    cosine: str


_Y = symbol("y")
_TANGENT = _Basis("{2}(u)", "1/{1}(u)", "1 - k*x**2", "x/y", "1/y")
_BASES = (
    _Basis("{1}(u)", "{0}(u)", "k*x**2 - k", "y", "x"),
    _Basis("{0}(u)", "{1}(u)", "1 + k*x**2", "x", "y"),
    _TANGENT,
)


@lasting
def atoms_of(expression: Expression) -> tuple[Expression, ...]:
    """Returns the varying nodes of which an expression is a rational function."""
    if not varies(expression):
        return ()
    if isinstance(expression, Sum | Product):
        return tuple(dict.fromkeys(atom for each in expression.arguments for atom in atoms_of(each)))
    base, count = split_exponent(expression)
    return atoms_of(base) if base is not expression and isinstance(count, int) else (expression,)


def _spelled_bases(sums: Iterable[tuple[Expression, Expression]], variable: Expression) -> dict[Expression, Expression]:
    """Returns polynomials in x with their spellings. Each of `sums` is a function of x and its spelling, and it is
    taken if a power of x makes it a polynomial."""
    bases: dict[Expression, Expression] = {}
    for image, written in sums:
        if len(bases) < MAX_BASES and is_rational(image) and varies(image):
            powers = dict(split_exponent(each) for each in factors_of(together(image)) if varies(each))
            shift = -powers.pop(X, 0)
            if min(powers.values(), default=0) > 0:
                polynomial = expand(together(image * X**shift))
                if degree(polynomial) <= MAX_BASE_DEGREE:
                    bases.setdefault(polynomial, collect(written * variable**shift))
    return bases


class PowerChart:
    """The variable is x, a power of x, or an exponential."""

    def __init__(self, variable: Expression) -> None:
        self._variable = variable
        self._base, self._exponent = base_and_exponent(variable)

    @staticmethod
    def of(sums: Sequence[Expression]) -> "PowerChart":
        """Returns the chart in which the integrand's sums are rational, and else that of x itself."""
        powers = [base_and_exponent(atom) for each in sums for atom in atoms_of(each)]
        powers = [(base, count) for base, count in powers if (base is X and not varies(count)) or not varies(base)]
        if len({base for base, _ in powers}) != 1 or all(count is ONE for _, count in powers):
            return PowerChart(X)
        base, first = powers[0]
        ratios = [together(count / first).label for _, count in powers]
        unit = common_measure(ratios) if all(isinstance(each, int | Fraction) for each in ratios) else 1
        return PowerChart(collect(base ** (unit * first)))

    def _count(self, atom: Expression) -> int | None:
        """Returns which whole power of the variable an atom is, if it is one."""
        if atom is self._variable:
            return 1
        base, exponent = base_and_exponent(atom)
        if base is not self._base or self._variable is X:
            return None
        return count if isinstance(count := together(exponent / self._exponent).label, int) else None

    def holds(self, function: Expression) -> bool:
        """Whether a function is rational in the variable."""
        return all(self._count(atom) is not None for atom in atoms_of(function))

    def _image(self, function: Expression) -> Expression:
        return replaced(function, {atom: X ** (self._count(atom) or 0) for atom in atoms_of(function)})

    def forms(self, function: Expression, sums: Sequence[Expression], drops_constant: bool) -> Iterator[Parts]:
        """Yields spellings of a function that the chart holds, in powers of `sums` among others."""
        with suppress(*GIVES_UP):
            bases = _spelled_bases(((self._image(each), each) for each in sums if self.holds(each)), self._variable)
            yield [list(Quotient(self._image(function), self._variable, bases).forms(drops_constant))]


class AngleChart:
    """The variable is the cosine, the sine or the tangent of one angle.

    A rational function of the sine and the cosine is p(t) + y*q(t) in each of those, where y is a square root. That can
    bring in a denominator that vanishes together with its numerator, and such a form is left out.
    """

    def __init__(self, family: Family, angle: Expression, integrand: Expression) -> None:
        self._family, self._angle, self._poles = family, angle, _singular_bases(integrand)

    @staticmethod
    def all_of(integrand: Expression) -> "list[AngleChart]":
        """Returns a chart for each angle of the integrand's circular and hyperbolic functions, but for multiples."""
        charts: list[AngleChart] = []
        for node in sorted(varying_nodes(integrand), key=lambda each: each.size):
            if (family := family_of(node)) and not any(each.holds(node) for each in charts):
                charts.append(AngleChart(family, node.arguments[0], integrand))
        return charts

    def _multiple(self, atom: Expression) -> Expression | None:
        is_related = family_of(atom) is self._family or (atom.label == "exp" and self._family is HYPERBOLIC)
        return _as_multiple(atom.arguments[0], self._angle) if is_related else None

    def holds(self, function: Expression) -> bool:
        """Whether a function is rational in the sine and the cosine of half the angle."""
        return all(map(self._multiple, atoms_of(function)))

    def _in_sines(self, function: Expression) -> Expression | None:
        """Returns a function in the sine and cosine of x, which stands for the angle, unless it needs half of that."""
        angles = {atom: self._multiple(atom) or ZERO for atom in atoms_of(function)}
        has_halves = any(split_coefficient(terms_of(each)[0])[0].denominator > 1 for each in angles.values())
        images = {}
        for atom, angle in angles.items():
            text = "cosh(u) + sinh(u)" if atom.label == "exp" else f"{atom.label}(u)"
            images[atom] = filled(text, u=composed(angle, collect(2 * X)) if has_halves else angle)
        plain = in_single_angles(replaced(function, images))
        if not has_halves:
            return plain
        even, odd = _even_and_odd(plain, self._family, _TANGENT)
        return composed(even, filled(f"{self._family.sine}(x)/(1 + {self._family.cosine}(x))")) if odd is ZERO else None

    def forms(self, function: Expression, sums: Sequence[Expression], drops_constant: bool) -> Iterator[Parts]:
        """Yields spellings of a function that the chart holds: in each basis, and in multiple angles."""
        plain = None
        with suppress(*GIVES_UP):
            plain = self._in_sines(function)
        if plain is None:
            return
        poles = [each for each in dict.fromkeys([*self._poles, *_singular_bases(function)]) if self.holds(each)]
        for basis in _BASES:
            with suppress(*GIVES_UP):
                if parts := self._in_basis(plain, basis, sums, poles, drops_constant):
                    yield parts
        if not _singular_bases(plain):
            with suppress(*GIVES_UP):
                terms = (each for each in terms_of(products_to_sums(plain, "x")) if varies(each) or not drops_constant)
                yield [[composed(distribute(add(*terms)), self._angle)]]

    def _in_basis(
        self,
        plain: Expression,
        basis: _Basis,
        sums: Sequence[Expression],
        poles: Sequence[Expression],
        drops_constant: bool,
    ) -> Parts:
        family, angle = self._family, self._angle
        variable, other, square = (filled(text.format(*family), u=angle, k=number(family.sign)) for text in basis[:3])
        sine, cosine = (collect(call(name, angle)) for name in family[:2])
        # A tangent may be written only where the integrand has such poles. It can cancel from a*cos + b*sin, though.
        must_cancel = basis is _TANGENT and family is not HYPERBOLIC and sine not in poles and cosine not in poles
        if must_cancel and not any({sine, cosine} <= set(atoms_of(each)) for each in poles):
            return []
        zeros = [square] if basis is _TANGENT or other in poles else []
        zeros += [X] if variable.label == "cosh" else []
        for pole in poles:
            image = self._in_sines(pole) or self._in_sines(collect(pole**2)) or ONE
            zeros += [each for each, _ in _without_root(image, family, basis)]
        given = []
        for total in filter(self.holds, sums):
            for each, count in _without_root(self._in_sines(total) or ONE, family, basis):
                # With y = sec(u), a sum of sines and cosines is a polynomial over y.
                is_over_y = count and basis is _TANGENT
                given.append((collect(each * square), total * other) if is_over_y else (each, total / other**count))
        bases, parts = _spelled_bases([(square, other**2), *given], variable), []
        for half, weight in zip(_even_and_odd(plain, family, basis), (ONE, other), strict=True):
            if half is not ZERO:
                if not (quotient := Quotient(half, variable, bases)).has_poles_only_at(zeros):
                    return []
                forms = map(terms_of, quotient.forms(drops_constant and weight is ONE))
                spellings = (distribute(add(*(weight * term for term in terms))) for terms in forms)
                parts.append([each for each in spellings if not (must_cancel and cosine in _singular_bases(each))])
        return parts or [[ZERO]]


@lasting
def _singular_bases(function: Expression) -> list[Expression]:
    """Returns the denominators and the radicands in a function, with sines and cosines for its tangents."""
    powers = map(base_and_exponent, varying_nodes(in_sines(function)))
    return [base for base, count in powers if varies(base) and not (isinstance(count.label, int) and count.label > 0)]


@lasting
def _as_multiple(argument: Expression, angle: Expression) -> Expression | None:
    """Returns an argument with x for the angle, if it is a multiple of half of that plus a multiple of pi/4."""
    if argument is angle:
        return X
    first = terms_of(angle := expand(angle))[0]
    ratios = (collect(term / first) for term in terms_of(expand(argument)))
    if (ratio := next((each for each in ratios if isinstance(each, Number)), None)) is None:
        return None
    phase = expand(argument - ratio * angle)
    fits = ratio.label.denominator <= 2 and -MAX_MULTIPLE <= ratio.label <= MAX_MULTIPLE
    return collect(ratio * X + phase) if fits and isinstance(collect(4 * phase / PI).label, int) else None


def _without_root(plain: Expression, family: Family, basis: _Basis) -> list[tuple[Expression, int]]:
    """Returns p and k, in a list, if a function of the sine and the cosine is p(x)*y**k."""
    even, odd = _even_and_odd(plain, family, basis)
    return [(even, 0)] if odd is ZERO else [(odd, 1)] if even is ZERO else []


@lasting
def _even_and_odd(plain: Expression, family: Family, basis: _Basis) -> tuple[Expression, Expression]:
    """Returns p and q such that a function of the sine and the cosine is p(x) + y*q(x)."""
    square, sine, cosine = (filled(text, k=number(family.sign)) for text in basis[2:])
    function = in_kernels(replaced(plain, {call(family.sine, X): sine, call(family.cosine, X): cosine}))
    field = Field.of(function, X, _Y)
    value = field.convert(square).numerator

    def split(polynomial: Polynomial) -> list[Polynomial]:
        halves = [field.one * 0, field.one * 0]
        for count, each in enumerate(polynomials.coefficients(polynomial, field.index["symbol", _Y])):
            halves[count % 2] += product(each, polynomials.power(value, count // 2))
        return halves

    (a, b), (c, d) = map(split, field.convert(function))  # It is (a + b*y)/(c + d*y).
    if d.is_zero():
        ratios = [(a, c), (b, c)]
    elif c.is_zero():
        ratios = [(b, d), (a, product(d, value))]
    else:
        norm = product(c, c) - product(product(d, d), value)
        ratios = [(product(a, c) - product(product(b, d), value), norm), (product(b, c) - product(a, d), norm)]
    even, odd = (express(field, field.lowest_terms(*each), fully=False) for each in ratios)
    return even, odd
