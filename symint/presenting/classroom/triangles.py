"""Trigonometric substitution, and the right triangle that leads back from its angle."""

from collections.abc import Iterator
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, is_rational, radicals, varying_nodes
from symint.core.expression import (
    HALF,
    PI,
    ZERO,
    Expression,
    Sum,
    X,
    call,
    factors_of,
    fold,
    rebuild,
    replace,
    split_exponent,
)
from symint.core.expression.angles import family_of, in_sines, in_single_angles
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.functions import QUOTIENTS
from symint.core.expression.signs import Signs
from symint.presenting.classroom.formulas import positive_root
from symint.presenting.classroom.monomials import PARTNERS, Identity, square_of, stated
from symint.presenting.classroom.substitutions import change_of_x, put_in, slope_of
from symint.presenting.classroom.writer import Explained, Stage, StepWriter, labelled, relation, side_by_side
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import Written
from symint.solving.rules.moves import Context, Moves, U, parts_of
from symint.solving.rules.samples import Samples


class Triangle(NamedTuple):
    """The substitution `slope*x = width*function(θ)`, which makes `quadratic` a square."""

    function: str
    slope: Expression
    width: Expression
    quadratic: Expression

    @property
    def sides(self) -> dict[str, Expression]:
        line, root = collect(self.slope * X), collect(self.quadratic**HALF)
        order = {"sin": (line, root, self.width), "tan": (line, self.width, root), "sec": (root, self.width, line)}
        return dict(zip(("opposite", "adjacent", "hypotenuse"), order[self.function], strict=True))

    @property
    def angle(self) -> Expression:
        """θ in terms of x. For a secant and a negative x it lies in the third quadrant, so that tan θ is positive."""
        inverse = call(f"a{self.function}", self.slope * X / self.width)
        return collect(call("sign", X) * inverse if self.function == "sec" else inverse)

    def ratio(self, function: str) -> Expression:
        """Returns a function of θ as a ratio of two sides."""
        opposite, adjacent, hypotenuse = self.sides.values()
        sines, cosines = QUOTIENTS[function]
        return collect((opposite / hypotenuse) ** sines * (adjacent / hypotenuse) ** cosines)

    def ratios_in(self, answer: Expression) -> dict[Expression, Expression]:
        """Returns the ratio for each function of θ in an answer, in which x stands for θ."""
        found = (node for node in varying_nodes(answer) if node.label in QUOTIENTS and node.arguments == (X,))
        return {node: spelled(self.ratio(node.label)) for node in found}

    def put_back(self, answer: Expression) -> Expression:
        """Puts the ratios and the angle into an answer in single angles. Nothing is simplified."""
        return replace(answer, self.ratios_in(answer) | {X: spelled(self.angle)})


class ByTriangle(Explained):
    triangle: Triangle


def single_angle_identities(answer: Expression) -> list[Identity]:
    """Returns the identities that leave only functions of θ itself in an answer, in which x stands for θ."""
    identities = []
    for node in filter(family_of, varying_nodes(answer)):
        if node is collect(call("tan", X / 2)):
            identities.append((node, call("sin", X) / (1 + call("cos", X))))
        elif node.arguments != (X,) and isinstance(collect(node.arguments[0] / X).label, int):
            identities.append((node, in_single_angles(node)))
    return identities


def _triangle_for(quadratic: Expression, samples: Samples) -> Triangle | None:
    found = coefficients(quadratic, 2)
    if not found or found[1] is not ZERO or found[2] is ZERO:
        return None
    signs = samples.usual_sign(found[0], unknown=1), samples.usual_sign(found[2], unknown=1)
    if not (function := {(-1, 1): "sin", (1, 1): "tan", (1, -1): "sec"}.get(signs)):
        return None
    slope, width = (
        positive_root(distribute(sign * each), samples) for sign, each in zip(signs, found[::2], strict=True)
    )
    return Triangle(function, slope, width, quadratic)


def trigonometric_substitution(integrand: Expression, context: Context) -> Moves:
    """Substitutes for the root of a quadratic with no middle term, or for one in a denominator."""
    roots = radicals(integrand)
    if list(roots.values()) == [2]:
        quadratics = list(roots)
    else:
        powers = map(split_exponent, factors_of(integrand)) if is_rational(integrand) else ()
        quadratics = [base for base, count in powers if count < 0]
    for quadratic in quadratics:
        if (triangle := _triangle_for(quadratic, context.samples)) and (roots or triangle.function == "tan"):
            yield _substituted(integrand, triangle)


def _substituted(integrand: Expression, triangle: Triangle) -> ByTriangle:
    image = collect(triangle.width * call(triangle.function, X) / triangle.slope)
    partner, dx_du = call(PARTNERS[triangle.function], X), slope_of(image)
    root = triangle.width * partner
    powers = ((node, *split_exponent(node)) for node in varying_nodes(integrand))
    images = {node: root ** (2 * count) for node, base, count in powers if base is triangle.quadratic}
    images |= {X: image, triangle.angle: X}
    literal = fold(integrand, rebuild, images)
    changed = in_sines(collect(literal * dx_du))
    if any(isinstance(node, Sum) for node in varying_nodes(changed)):
        changed = min(changed, together(changed), key=lambda each: each.size)

    def explain(writer: StepWriter) -> Iterator[Stage]:
        new, is_rooted = writer.new, bool(radicals(integrand))
        change, differential = change_of_x(writer, image, dx_du)
        inside, square = replace(triangle.quadratic, {X: image}), collect(root**2)
        sides = triangle.quadratic, new.verbatim(inside), new.write(square)
        lines = [side_by_side(change, *_ranges(writer, triangle)), differential, stated(new, square_of(partner)[::-1])]
        lines.append(writer.equation(*sides))
        lines += [writer.equation(triangle.quadratic**HALF, new.write(collect(root)))] if is_rooted else []
        return put_in(writer, lines, literal, dx_du, list(_through_sines(new, collect(literal * dx_du), changed)))

    move = ByTriangle(ZERO, parts_of(changed, at=triangle.angle))
    move.explain, move.triangle = explain, triangle
    return move


def _through_sines(writer: StepWriter, product: Expression, changed: Expression) -> Iterator[Written]:
    """Shows the way through sines and cosines, if the new integrand has functions that were not put in."""
    old, new = ([*filter(family_of, varying_nodes(each))] for each in (product, spelled(changed)))
    if set(new) <= set(old):
        return
    for function in dict.fromkeys([*old, *new]):
        if (quotient := in_sines(function)) is not function:
            yield stated(writer, (function, quotient))
    yield writer.equation(*map(writer.verbatim, (product, in_sines(product))), changed)


def _ranges(writer: StepWriter, triangle: Triangle) -> Iterator[Written]:
    """Yields what makes the root positive: the range of θ, and the sign of any parameter."""
    zero, angle = writer.write(ZERO), writer.write(U)
    if triangle.function == "sec":
        yield relation(writer.write(call("tan", U)), ">=", zero)
    else:
        sign = "<=" if triangle.function == "sin" else "<"
        yield relation(relation(writer.write(-PI / 2), sign, angle), sign, writer.write(PI / 2))
    for length in (triangle.slope, triangle.width):
        if length.symbols and not Signs().of(length).value:
            yield relation(writer.write(length), ">", zero)


def way_back(writer: StepWriter, triangle: Triangle, answer: Expression) -> Iterator[Written]:
    """Writes the triangle's sides, and then what they give for each function of θ in the answer, and for θ."""
    ratios = triangle.ratios_in(answer)
    given = writer.equation(writer.new.write(call(triangle.function, X)), triangle.ratio(triangle.function))
    yield labelled("right triangle", given)
    yield from (labelled(name, writer.write(side)) for name, side in triangle.sides.items())
    for function, ratio in ratios.items():
        if function.label != triangle.function:
            yield writer.equation(writer.new.write(function), ratio)
    if "x" in replace(answer, dict.fromkeys(ratios, U)).symbols:
        yield writer.equation(U, triangle.angle)
