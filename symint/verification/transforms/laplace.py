"""The Laplace transform. Its integral starts just below zero, so an impulse at zero counts in full."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from symint.budget import at_most
from symint.core.algebra.shapes import calls, coefficients, varies, varying_nodes
from symint.core.algebra.traces import with_traces
from symint.core.expression import (
    EULER,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ROOT,
    ZERO,
    Call,
    Expression,
    RootSum,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    rebuild,
    root_sum,
    split_coefficient,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.angles import products_to_sums
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import definition_of
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.verification.transforms.images import Domain, Image, total
from symint.verification.transforms.linearity import by_linearity

MAX_DEGREE = 40  # of a power of x beside a wave


def laplace(function: Expression, domain: Domain) -> Image | None:
    return by_linearity(collect(function), domain, _laplace_of_term)


def _laplace_of_term(term: Expression, domain: Domain) -> Image | None:
    expanded = expand(term, "x", powers=False)
    if calls(term, *IMPULSE_NAMES):
        if isinstance(term, Sum):
            return None
        return laplace(expanded, domain) if expanded is not term else _of_impulse(term, domain)
    for step in (each for each in factors_of(term) if each.label == "Heaviside"):
        line = coefficients(step.arguments[0], 1)
        if line and domain.implies(line[0], "<") and domain.implies(line[1], "<="):
            return Image(ZERO)
        if line and domain.implies(line[0], ">") and domain.is_real(delay := collect(-line[1] / line[0])):
            if domain.implies(delay, "<="):
                return laplace(term / step, domain)
            if domain.implies(delay, ">="):
                image = laplace(_delayed(collect(term / step), delay), domain)
                return image and image.times(call("exp", -delay * domain.to))
    with suppress(*FAILS):
        if image := total(_of_exponential(each, domain) for each in _in_single_waves(term)):
            return image
    may_split = not isinstance(term, Sum) and isinstance(expanded, Sum)
    with at_most(0.6 if may_split else 1):
        if may_split and calls(term, "Heaviside") and (image := laplace(expanded, domain)):
            return image
    with at_most(0.6 if may_split else 1):
        if image := (None if may_split else _by_shift(term, domain)) or _by_integral(term, domain):
            return image
    return laplace(expanded, domain) if may_split else None


def _by_shift(term: Expression, domain: Domain) -> Image | None:
    """The transform of exp(r*x)*f(x) is that of f, at s - r."""
    lines = {each: coefficients(each.arguments[0], 1) for each in factors_of(term) if each.label == "exp"}
    if not (growing := {each: line for each, line in lines.items() if line}):
        return None
    rate, level = (collect(add(*(line[index] for line in growing.values()))) for index in (0, 1))
    s, free = domain.to, domain.without(domain.to)
    if s.label in domain.loose or not domain.is_real(rate):
        free = free.given(Relation(s, "complex"))
    with at_most(0.6):
        if (image := _by_integral(collect(term / multiply(*growing)), free)) is None:
            return None
        moved = domain.moved(image, distribute(s - rate))
        return moved and moved.times(call("exp", level))
    return None


def _by_integral(term: Expression, domain: Domain) -> Image | None:
    """Gives each positive scale that holds several symbols or a root a name of its own, which leaves fewer cases."""
    names: dict[Expression, Expression] = {}

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node := rebuild(node, arguments), Call) and varies(node.arguments[-1]):
            constant, shape = split_constant(node.arguments[-1], X)
            factor, scale = split_coefficient(constant)
            if scale.symbols and scale.arguments and domain.implies(scale, ">"):
                name = names.setdefault(scale, symbol(f"scale{len(names)}'"))
                return rebuild(node, [*node.arguments[:-1], factor * name * shape])
        return node

    named = fold(term, visit)
    if not named.symbols.isdisjoint(frozenset[str]().union(*(each.symbols for each in names))):
        named, names = term, {}
    wider = domain.given(*(Relation(name, ">") for name in names.values()))
    image = wider.integral(named * call("exp", -domain.to * X), ZERO, INFINITY)
    for scale, name in names.items():
        image = image and image.at(name.label, scale)
    return image


def _delayed(function: Expression, delay: Expression) -> Expression:
    """Returns the function of x + delay, with each line in x multiplied out."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = collect(rebuild(node, arguments))
        return expand(node) if varies(node) and coefficients(node, 1) else node

    return fold(substitute(function, {"x": X + delay}), visit)


def _of_impulse(term: Expression, domain: Domain) -> Image | None:
    """An impulse that lies at zero or to its right counts as it does on the whole line."""
    (impulse, *others), kernel = calls(term, *IMPULSE_NAMES), call("exp", -domain.to * X)
    if others or impulse not in factors_of(term):
        return None
    if (line := coefficients(impulse.argument, 1)) is None:
        is_apart = domain.implies(collect(substitute(impulse.argument, {"x": ZERO})), "!=")
        return domain.integral(term * kernel, ZERO, INFINITY) if is_apart else None
    place = collect(-line[1] / line[0])
    if domain.implies(place, "<"):
        return Image(ZERO, tuple(domain.denominators(place)))
    needed = [*domain.realness(*line), *([] if domain.implies(place, ">=") else [Relation(place, ">=")])]
    image = domain.given(*needed).integral(term * kernel, MINUS_INFINITY, INFINITY)
    return image and image.given(*needed)


def _in_single_waves(function: Expression) -> Iterator[Expression]:
    """Yields its terms, with no hyperbolic function and no product of waves. With other functions, it stays whole."""
    if any(node.label not in ("exp", "sin", "cos", "sinh", "cosh") for node in _varying_calls(function)):
        yield function
        return

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = rebuild(node, arguments)
        is_hyperbolic = isinstance(node, Call) and node.label in ("sinh", "cosh") and varies(node)
        return (definition_of(node) or node) if isinstance(node, Call) and is_hyperbolic else node

    yield from terms_of(expand(products_to_sums(expand(fold(function, visit), "x"), "x"), "x"))


def _varying_calls(function: Expression) -> Iterator[Expression]:
    return (node for node in varying_nodes(function) if isinstance(node, Call))


def _of_exponential(term: Expression, domain: Domain) -> Image | None:
    """Applies Euler's integral: x**n*exp(r*x) has the transform gamma(n + 1)/(s - r)**(n + 1) for all complex r.

    A sine or a cosine is a sum of two such terms. Returns None for a term of any other shape.
    """
    constant, rest = split_constant(term, X)
    degree: Expression = ZERO
    rate: Expression = ZERO
    waves, sums = [], []
    for factor in filter(varies, factors_of(rest)):
        base, exponent = base_and_exponent(factor)
        if base is X and not varies(exponent):
            degree += exponent
        elif not varies(base) and (base is EULER or domain.implies(base, ">")) and (line := coefficients(exponent, 1)):
            rate += line[0] * (ONE if base is EULER else call("log", base))
            constant *= base ** line[1]
        elif factor.label in ("sin", "cos") and (line := coefficients(factor.arguments[0], 1)):
            waves.append((factor.label, *line))
        elif isinstance(factor, RootSum) and factor.label:
            sums.append(factor)
        else:
            return None
    shifted, order = distribute(domain.to - rate), distribute(degree + 1)
    margin, conditions = domain.real_and_imaginary(shifted)[0], []
    if not domain.implies(order, ">"):
        if not order.symbols:
            return None
        conditions.append(Relation(domain.real_and_imaginary(order)[0], ">"))
    if sums:
        image = None if waves or sums[1:] else _of_root_sum(sums[0], shifted, order, margin)
        return image and image.times(constant)
    if not waves:
        value = call("gamma", order) * shifted ** distribute(-order)
        return Image(constant * value, (*conditions, Relation(margin, ">")))
    if len(waves) > 1 or not isinstance(count := order.label, int) or count > MAX_DEGREE:
        return None
    ((name, frequency, phase),) = waves
    sine, cosine = call("sin", phase), call("cos", phase)
    above = X * sine + frequency * cosine if name == "sin" else X * cosine - frequency * sine
    below = X**2 + frequency**2
    for power in range(1, count):  # each factor x is a derivative by s, with its sign changed
        above = expand(2 * power * X * above - derivative(above, "x") * below)
    if (lift := domain.real_and_imaginary(frequency)[1]) is not ZERO:
        margin = distribute(margin - call("Abs", lift))
    return Image(multiply(constant, substitute(above / below**count, {"x": shifted})), (Relation(margin, ">"),))


def _of_root_sum(node: RootSum, shifted: Expression, order: Expression, margin: Expression) -> Image | None:
    """Applies Euler's integral to c(r)*exp(r*x) at each root r. Cauchy's bound on the roots gives a half plane."""
    weight = collect(node.body * call("exp", -ROOT * X))
    if varies(weight) or order.label not in range(1, MAX_DEGREE):
        return None
    value = with_traces(root_sum(node.label, weight * call("gamma", order) / (shifted - ROOT) ** order))
    bound = 1 + Fraction(max(map(abs, node.label[:-1])), abs(node.label[-1]))
    return Image(value, (Relation(distribute(margin - bound), ">"),))
