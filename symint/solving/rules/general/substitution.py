"""Substitutions that suit any kind of integrand."""

from collections import defaultdict
from fractions import Fraction

from symint.core.algebra.quotients import in_kernels, together
from symint.core.algebra.shapes import (
    calls,
    coefficients,
    degree,
    is_polynomial,
    linear_coefficient,
    varies,
    varying_nodes,
)
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Rational,
    Sum,
    X,
    call,
    factors_of,
    fold,
    multiply,
    number,
    rename,
    split_coefficient,
    split_exponent,
)
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, recollect, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import QUOTIENTS
from symint.core.expression.monomials import coefficients_by_degree
from symint.core.expression.sharing import lasting
from symint.core.expression.values import common_measure, primes
from symint.solving.rules.formal import change_variable, composed
from symint.solving.rules.moves import Context, Move, Moves, Part, U, filled, parts_of

MAX_CANDIDATES = 24
ENDLESS = 5  # the complexity of a root or a symbolic power
INVERSES = {"log": "exp"} | {f"a{name}{kind}": f"{name}{kind}" for name in QUOTIENTS for kind in ("", "h")}
# For the inverse of f and a level c: a sinusoid w, and the k for which w(u) = sqrt(k*(f(u) - c)).
_HALF_WAVES = {
    ("asin", "1"): ("cos(x/2) - sin(x/2)", "-1"),
    ("asin", "-1"): ("cos(x/2) + sin(x/2)", "1"),
    ("acos", "1"): ("sin(x/2)", "-1/2"),
    ("acos", "-1"): ("cos(x/2)", "1/2"),
    ("acosh", "1"): ("sinh(x/2)", "1/2"),
    ("acosh", "-1"): ("cosh(x/2)", "1/2"),
    ("asinh", "I"): ("cosh(x/2) + I*sinh(x/2)", "I"),
    ("asinh", "-I"): ("cosh(x/2) - I*sinh(x/2)", "-I"),
}


def linear(integrand: Expression, _: Context) -> Moves:
    """∫f(a*x + b) dx = ∫f(u) du/a."""
    changes: list[Part] = []
    nested = (part for node in varying_nodes(integrand) if isinstance(node, Call | Power) for part in node.arguments)
    for line in [part for part in dict.fromkeys(nested) if part is not X and degree(part) == 1][:MAX_CANDIDATES]:
        if found := coefficients(line, 1):
            image = filled("(u - b)/a", a=found[0], b=found[1])
            changed = fold(integrand, _recollect_lines, {line: U, X: distribute(image)})
            changes += parts_of(_in_x(changed), coefficient=collect(found[0] ** (-1)), at=line)
    best = min(changes, key=lambda part: _complexity(part.integrand), default=None)
    if best and _complexity(best.integrand) < _complexity(integrand) - 1:
        yield Move(ZERO, (best,))


def of_one_line(integrand: Expression, context: Context) -> Moves:
    """∫f(a*x + b) dx = ∫f(u) du/a, where the parameters of the line occur nowhere else."""
    for move in linear(integrand, context):
        own = move.parts[0].at.symbols - {"x"}
        if own.isdisjoint(move.parts[0].integrand.symbols) and (context.samples.is_generic or len(own) > 1):
            yield move


def to_fewer_parameters(integrand: Expression, _: Context) -> Moves:
    """∫f(a*x + b) dx = ∫f(u) du/a, where a parameter then drops out, or is left only as a constant factor."""
    changes: list[Part] = []
    for line in [node for node in varying_nodes(integrand) if degree(node) == 1][:MAX_CANDIDATES]:
        if len(line.symbols) > 1 and (found := coefficients(line, 1)):
            image = distribute(filled("(u - b)/a", a=found[0], b=found[1]))
            changed = _in_x(fold(integrand, _recollect_lines, {line: U, X: image}))
            powers = (split_exponent(factor) for factor in factors_of(changed))
            factors = (
                together(base) ** n if isinstance(n, int) and is_polynomial(base) else base**n for base, n in powers
            )
            changes += parts_of(multiply(*factors), coefficient=collect(found[0] ** (-1)), at=line)
    best = min(changes, key=lambda part: (len(part.integrand.symbols), part.integrand.size), default=None)
    if best and len(best.integrand.symbols) < len(integrand.symbols):
        yield Move(ZERO, (best,))


def in_powers_of_a_line(integrand: Expression, _: Context) -> Moves:
    """∫p(x)*(a*x + b)**m dx is a sum of powers of u = a*x + b, for a polynomial p and any m."""
    others = [factor for factor in factors_of(integrand) if not is_polynomial(factor)]
    line, exponent = base_and_exponent(others[0]) if len(others) == 1 else (ONE, ONE)
    if line is not X and not varies(exponent) and (found := coefficients(line, 1)):
        image = distribute(filled("(x - b)/a", a=found[0], b=found[1]))
        weights = coefficients_by_degree(composed(collect(integrand / others[0]), image), X)
        terms = (together(weight) * X ** distribute(exponent + count) for count, weight in weights.items())
        yield Move(ZERO, parts_of(*terms, coefficient=collect(1 / found[0]), at=line))


def _complexity(integrand: Expression) -> float:
    """Its size, and more for each power of a sum that is hard to multiply out."""
    exponents = (each.label for base, each in map(base_and_exponent, factors_of(integrand)) if isinstance(base, Sum))
    return integrand.size + sum(max(0, each - 2) if isinstance(each, int) else ENDLESS for each in exponents)


def _recollect_lines(node: Expression, arguments: list[Expression]) -> Expression:
    node = recollect(node, arguments)
    return min(node, expand(node), key=lambda each: each.size) if isinstance(node, Sum) and node.size < 40 else node


def _in_x(expression: Expression) -> Expression:
    return collect(rename(expression, {"u": "x"}))


def by_inspection(integrand: Expression, _: Context) -> Moves:
    """∫f(g(x))*g'(x) dx = ∫f(u) du, where g' stands in the integrand as it is."""
    return _best_of(integrand, cancelling=False)


def after_cancelling(integrand: Expression, _: Context) -> Moves:
    """The same, where g' shows only in a common fraction."""
    return _best_of(integrand, cancelling=True)


def _best_of(integrand: Expression, cancelling: bool) -> Moves:
    changes: list[Part] = []
    for inner in _inner_functions(integrand):
        if not cancelling and not _may_cancel(integrand, inner):
            continue
        du_dx = _primitive(collect(derivative(inner, "x")))
        # A sum in g' must stand in the integrand too. That rules out most choices at little cost.
        sums = {part for part in factors_of(du_dx) if isinstance(part, Sum) and varies(part)}
        if sums and not cancelling and not sums <= set(factors_of(_primitive(integrand))):
            continue
        changed = collect(_primitive(_with_u(integrand, inner)) / du_dx)
        changed = _with_u(changed, inner) if varies(changed) and type(inner) is not Sum else changed
        if cancelling and varies(changed):
            changed = _with_u(together(changed), inner)
        if not varies(changed):
            changes += parts_of(_in_x(changed), at=inner)
    for part in sorted(changes, key=lambda part: (part.integrand.size, part.at.size))[:2]:
        if part.integrand.size <= integrand.size:
            yield Move(ZERO, (part,))


def _may_cancel(integrand: Expression, inner: Expression) -> bool:
    """By degrees alone: a polynomial's derivative is a product of the factors that do not hold the polynomial."""
    if not (isinstance(inner, Sum) and is_polynomial(inner)):
        return True
    others = [split_exponent(factor) for factor in factors_of(integrand) if inner not in varying_nodes(factor)]
    return sum(degree(base) * count for base, count in others) == degree(inner) - 1


def _inner_functions(integrand: Expression) -> list[Expression]:
    """Arguments, bases and factors, and the power of x that x**m*f(x**n) calls for. Multiples and whole powers of
    those would do no better, unless they are arguments themselves."""
    inner = [node for node in varying_nodes(integrand)[:-1] if degree(node) != 1]
    nested = {part for node in inner for part in node.arguments}
    exponents = [count for base, count in map(split_exponent, nested - {X}) if base is X and type(count) is int]
    own = sum(count for base, count in map(split_exponent, factors_of(integrand)) if base is X)
    candidates = (
        {collect(X ** common_measure([own + 1, *exponents]))} - {X} if exponents and type(own) is int else set()
    )
    for base, exponent in map(base_and_exponent, factors_of(integrand)):
        if base is X and exponent.symbols and not varies(exponent):
            candidates.add(collect(X ** (exponent + ONE)))
    for node in inner:
        base, count = split_exponent(node)
        is_redundant = (base is X and count > 0 and type(count) is int) or (count != 1 and node not in nested)
        if split_coefficient(node)[0] == 1 and not is_redundant:
            candidates.add(node)
    return sorted(candidates, key=lambda each: (each.size, each.digest))[:MAX_CANDIDATES]


def _with_u(expression: Expression, inner: Expression) -> Expression:
    """Puts u for the inner function, and powers of u for its whole powers."""
    base, exponent = base_and_exponent(inner)
    images: dict[Expression, Expression] = {inner: U}
    if exponent is not ONE:
        for node in varying_nodes(expression):
            other_base, other_exponent = base_and_exponent(node)
            if other_base is base and isinstance(count := _ratio(other_exponent, exponent).label, int):
                images[node] = collect(U**count)
    return replaced(expression, images)


def _ratio(first: Expression, second: Expression) -> Expression:
    if isinstance(first, Number) and isinstance(second, Number):
        return number(Fraction(first.label) / second.label)
    return collect(first / second) if not isinstance(first, Sum) else collect(_primitive(first) / _primitive(second))


@lasting
def _primitive(product: Expression) -> Expression:
    """With numbers taken out of its sums, so that `2*x + 2` cancels `x + 1`."""
    factors = []
    for base, count in map(split_exponent, factors_of(in_sines(product))):
        scale = split_coefficient(base.arguments[0])[0] if isinstance(base, Sum) and isinstance(count, int) else 1
        if scale != 1 and varies(base):
            base = collect(scale * distribute(base / scale))
        factors.append(collect(base**count))
    return collect(multiply(*factors))


def exponential(integrand: Expression, context: Context) -> Moves:
    """u = exp(a*x), where each exponential is a power of that; or u = exp(a*x - b*x), where the integrand depends on
    two exponentials through their quotient alone."""
    kernels = in_kernels(_in_prime_bases(integrand))
    families: dict[Expression, dict[Expression, Rational]] = defaultdict(dict)
    for node in calls(kernels, "exp"):
        if degree(node.argument) == 1:
            multiple, core = split_coefficient(node.argument)
            families[core][node] = multiple
    if len(families) not in (1, 2):
        return
    (core, first), *others = families.items()
    unit = common_measure(first.values()) * (-1 if max(first.values()) < 0 else 1)
    exponent = collect(unit * core)
    images = {node: collect(U ** (multiple / unit)) for node, multiple in first.items()}
    for other_core, second in others:
        exponent = collect(exponent + -common_measure(second.values()) * other_core)
        images |= dict.fromkeys(second, ONE)
    if rate := linear_coefficient(exponent):
        images[X], change = (filled(text, a=rate) for text in ("log(u)/a", "1/(a*u)"))
        yield from change_variable(kernels, context.samples, collect(call("exp", exponent)), images, change)


def _is_whole(base: Expression) -> bool:
    return isinstance(base.label, int) and base.label > 1


def _in_prime_bases(integrand: Expression) -> Expression:
    """6**x is 2**x*3**x, which helps only among other bases."""
    powers = [node for node in varying_nodes(integrand) if isinstance(node, Power) and _is_whole(node.base)]
    if len({node.base for node in powers}) < 3:
        return integrand
    images: dict[Expression, Expression] = {
        node: collect(multiply(*(prime ** (count * node.exponent) for prime, count in primes(node.base.label))))
        for node in powers
    }
    return replaced(integrand, images)


def inverse_function(integrand: Expression, context: Context) -> Moves:
    """u = log(a*x + b), or asin(a*x + b) and its like, so that x is a plain function of u. For u = asin(1 + a*x**2)
    and its like, x is a multiple of a sinusoid of u/2."""
    for node in calls(integrand, *INVERSES):
        yield from _of_a_square(integrand, node)
        if found := coefficients(node.argument, 1):
            image = filled(f"({INVERSES[node.label]}(u) - b)/a", a=found[0], b=found[1])
            dx_du = collect(derivative(image, "u"))
            yield from change_variable(integrand, context.samples, node, {node: U, X: image}, dx_du, [node.argument])


def _of_a_square(integrand: Expression, inverse: Call) -> Moves:
    bend, slope, level = coefficients(inverse.argument, 2) or (ONE, ONE, ONE)
    rows = (row for (name, at), row in _HALF_WAVES.items() if name == inverse.label and filled(at) is level)
    if slope is ZERO and (row := next(rows, None)) and not varies(changed := replaced(integrand, {inverse: U})):
        wave, scale = map(filled, row)
        factor = filled("sign(x)/sqrt(k*a)", k=scale, a=bend)
        yield Move(ZERO, parts_of(_in_x(changed) * derivative(wave, "x"), coefficient=factor, at=inverse))


def reciprocal(integrand: Expression, context: Context) -> Moves:
    """u = 1/(a*x + b), where a function's argument has that pole."""
    arguments = [node.argument for node in varying_nodes(integrand) if isinstance(node, Call)]
    powers = (split_exponent(node) for argument in arguments for node in varying_nodes(argument))
    for line in dict.fromkeys(base for base, count in powers if count < 0):
        if found := coefficients(line, 1):
            image, dx_du = (filled(text, a=found[0], b=found[1]) for text in ("(1/u - b)/a", "-1/(a*u**2)"))
            yield from change_variable(integrand, context.samples, collect(line ** (-1)), {X: image}, dx_du)
