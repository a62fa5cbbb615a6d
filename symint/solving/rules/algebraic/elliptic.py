"""A rational function over the square root of a cubic or a quartic, reduced to Legendre's three integrals."""

from collections import defaultdict

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, is_polynomial, radicals
from symint.core.expression import HALF, ONE, ZERO, Expression, X, add, call, multiply, split_exponent
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.solving.rules.algebraic import beta
from symint.solving.rules.algebraic.compression import best_power, by_parity, in_the_power
from symint.solving.rules.algebraic.legendre_choice import choose_form
from symint.solving.rules.algebraic.legendre_forms import (
    FIRST,
    ROOT,
    SIDE,
    Function,
    Terms,
    TwoComplexPairs,
    scaled,
    short,
    with_side,
)
from symint.solving.rules.algebraic.products import take_apart
from symint.solving.rules.formal import composed, constant_root
from symint.solving.rules.moves import Context, Move, Moves, parts_of
from symint.solving.rules.powers import Algebraic, constant_factor, product_of
from symint.solving.rules.rational import hermite
from symint.solving.rules.rational.splitting import simple_fractions
from symint.solving.rules.samples import Samples, is_real


def to_legendre_form(integrand: Expression, context: Context) -> Moves:
    """With t = sin(φ)² a line in x, or a quotient of two, ∫dx/y, ∫x*dx/y and ∫dx/((x - p)*y) are sums of F, E and Π
    (DLMF 19.14). Hermite's reduction leaves only those. An even quartic is a cubic in u = x²."""
    if not (found := Algebraic.of(integrand)):
        return
    samples, (difficulty, compressed) = context.samples, best_power(integrand)
    changed = compressed and Algebraic.of(compressed.parts[0].integrand)
    if moves := list(beta.of_two_powers(integrand, found, context)):
        yield from moves
    elif compressed and 1 <= difficulty < 2 and not found.is_elliptic and not _turns_at_a_root(compressed, changed):
        yield compressed
    elif difficulty == 0 or not (found.is_elliptic or (changed and changed.is_elliptic)) or in_cubes(integrand, found):
        return
    elif not all(map(is_polynomial, radicals(integrand))):
        yield from take_apart(integrand, context)
    elif hermite.applies(integrand):
        yield from hermite.of_a_product(integrand, context)
    elif compressed and changed and changed.is_elliptic:
        factor, inner, at = compressed.parts[0]
        yield from _Reduction(inner, changed, samples, at, factor).moves()
    elif found.finite_count == 4 and (other := by_parity(integrand, found) or _centred(integrand, found)):
        yield other
    else:
        yield from _Reduction(integrand, found, samples).moves()


def without_poles(integrand: Expression, context: Context) -> Moves:
    """The same, where no integral of the third kind arises. Only those can be elementary in disguise."""
    if (found := Algebraic.of(integrand)) and found.is_elliptic and not found.has_poles:
        at_infinity = found.finite_count == 4 and not best_power(integrand)[1]
        yield from () if at_infinity else to_legendre_form(integrand, context)
    elif found:
        yield from beta.of_two_powers(integrand, found, context)


def in_cubes(integrand: Expression, found: Algebraic) -> Move | None:
    """Returns the move u = x**3 for an elliptic integrand with poles. Two of each three poles are complex, so it would
    need Π with complex characteristics, where one of Appell's functions serves."""
    return next(in_the_power(integrand, 3), None) if found.is_elliptic and found.has_poles else None


def _turns_at_a_root(compressed: Move, changed: Algebraic | None) -> bool:
    """Returns whether u = x**n leaves a square root of u, for an even n. The form must then be chosen knowing that."""
    is_even = split_exponent(compressed.parts[0].at)[1] % 2 == 0
    return bool(is_even and changed and changed.is_elliptic and X in changed.branches)


def _centred(integrand: Expression, found: Algebraic) -> Move | None:
    """Returns the shift that makes a quartic with no rational root even, if there is one."""
    radicand = expand(multiply(*found.branches))
    if any(degree(base) == 1 for base in found.branches) or not (quartic := coefficients(radicand, 4)):
        return None
    centre = together(-quartic[1] / (4 * quartic[0]))
    moved = coefficients(expand(composed(radicand, distribute(X + centre))), 4)
    if centre is ZERO or not moved or together(moved[3]) is not ZERO:
        return None
    even = collect(add(*(together(each) * X ** (4 - index) for index, each in enumerate(moved))))
    rational = _over_the_root(found)
    factor = constant_factor(collect(integrand / rational * radicand**HALF))
    shifted = together(composed(rational, distribute(X + centre))) / even**HALF
    return Move(ZERO, parts_of(shifted, coefficient=factor, at=distribute(X - centre)))


def _over_the_root(found: Algebraic) -> Expression:
    """Returns the rational factor that is left when each branch is given the exponent -1/2."""
    return together(found.rational * product_of({base: each + HALF for base, each in found.branches.items()}))


class _Reduction:
    """Integrates factor*integrand(at)*at', where the integrand has simple poles and a low degree."""

    def __init__(
        self, integrand: Expression, found: Algebraic, samples: Samples, at: Expression = X, factor: Expression = ONE
    ) -> None:
        self._samples, self._at, self._rational = samples, at, _over_the_root(found)
        self._found, self._radicand = found, collect(multiply(*found.branches))
        self._kernel = collect(integrand / self._rational)
        self._written_kernel = collect(factor * composed(self._kernel, at))

    def moves(self) -> Moves:
        fractions = simple_fractions(self._rational, self._samples)
        if not fractions or degree(fractions.polynomial) > self._found.finite_count - 2:
            return
        is_square = split_exponent(self._at)[1] % 2 == 0
        self._form, self._side, is_folded = choose_form(
            self._found.branches, self._kernel, self._samples, is_square, bool(fractions.residues)
        )
        self._side = composed(self._side, self._at)
        side = SIDE if is_folded else ONE
        if is_folded:
            self._at, self._radicand = collect(self._side * X), composed(self._radicand, collect(SIDE * X))
            self._written_kernel = collect(self._side * self._kernel)
        known, terms = self._of_polynomial(composed(fractions.polynomial, collect(side * X)))
        for pole, residue in fractions.residues.items():
            terms += scaled(self._form.of_fraction(collect(side * pole), self._read), side * residue)
        yield Move(self._written(known, terms))

    def _read(self, constant: Expression) -> float | None:
        if constant.symbols:
            return None
        return float(value[0].real) if is_real(value := self._samples.values(constant))[0] else None

    def _of_polynomial(self, polynomial: Expression) -> tuple[Expression, Terms]:
        """Returns a rational multiple of the kernel, and the terms of the rest of the integral."""
        form, (constant, slope, square) = self._form, _taylor(polynomial, ZERO, 3)
        known: Expression = ZERO
        terms: Terms = []
        if square is not ZERO and isinstance(form, TwoComplexPairs):
            level, weight = form.in_variable(None)
            constant, slope = constant - square * level**2, slope + 2 * square * level
            terms += scaled(form.of_double_pole(form.scale, self._read), square * weight**2)
        elif square is not ZERO and (root := form.pole):
            # The derivative of y/(x - root) takes away x**2, and brings in 1/(x - root).
            _, first, _, third, fourth = _taylor(self._radicand, root, 5)
            line = 2 * root - third / (2 * fourth)
            constant, slope = constant + square * root * (root - line), slope + square * line
            known = square * self._radicand / (fourth * (X - root))
            terms += scaled(form.of_fraction(root, self._read), square * first / (2 * fourth))
        if with_side(slope, self._side) is not ZERO:
            terms += scaled(form.of_fraction(None, self._read), slope)
        return known, [(constant, FIRST), *terms]

    def _write(self, expression: Expression) -> Expression:
        return replaced(composed(collect(expression), self._at), {SIDE: self._side})

    def _constant(self, constant: Expression) -> Expression:
        return short(with_side(constant, self._side))

    def _algebraic(self, known: Expression, with_root: Expression, weights: list[Expression]) -> list[Expression]:
        """Returns the terms of known + with_root*weights. They make one fraction, unless they hold signs."""
        if self._side is ONE or not weights:
            return [self._write(together(known + with_root * add(*weights)))]
        parts = (
            split_constant(each, X) for each in (known, *(together(with_root) * collect(each) for each in weights))
        )
        return [self._constant(constant) * self._write(rest) for constant, rest in parts]

    def _written(self, known: Expression, terms: Terms) -> Expression:
        """Each term is multiplied by kernel*Y/w', which is constant on intervals."""
        form, kernel, weights = self._form, self._written_kernel, defaultdict[Function, list[Expression]](list)
        for weight, function in terms:
            weights[function].append(weight)
        value, slope = _taylor(self._radicand, form.zero, 2)
        scale = together(form.normal_scale(slope, value))
        with_root = scale * self._radicand * form.rate  # times the kernel, this is that factor times Y
        written = [kernel * each for each in self._algebraic(known, with_root, weights.pop(ROOT, []))]
        amplitude, root = form.written(self._write)
        factor, m = (
            constant_factor(
                collect(kernel * root / self._write(short(form.rate) if self._side is not ONE else form.rate))
            ),
            self._constant(form.m),
        )
        for function, parts in weights.items():
            if (weight := self._constant(add(*parts))) is ZERO:
                continue
            if function.name in ("atan", "atanh"):
                # The factor is ±√c for a constant c, and the function is odd. So the factor can go inside.
                c = together(kernel**2 * self._write(self._radicand)) * self._constant(scale)
                size = constant_root(together(self._constant(function.square) / c), 2, self._samples)
                argument = size * kernel * together(self._write(function.argument * with_root))
                written.append(weight * call(function.name, argument) / size)
            else:
                first = [self._constant(function.argument)] if function.name == "elliptic_pi" else []
                written.append(weight * factor * call(function.name, *first, amplitude, m))
        return distribute(add(*written))


def _taylor(polynomial: Expression, place: Expression, count: int) -> list[Expression]:
    """Returns its first coefficients in powers of x - place."""
    found = []
    for order in range(1, count + 1):
        found.append(together(composed(polynomial, place)))
        polynomial = collect(derivative(polynomial, "x") / order)
    return found
