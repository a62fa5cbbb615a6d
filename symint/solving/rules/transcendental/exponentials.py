"""Powers times exponentials and sinusoids, and the substitutions that lead to them."""

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import (
    ALGEBRAIC,
    calls,
    coefficients,
    degree,
    exponent_of,
    is_exponential,
    is_polynomial,
    is_rational,
    linear_coefficient,
    radicals,
    split_rational,
    varies,
    varying_nodes,
)
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    factors_of,
    multiply,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, family_of, in_exponentials
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced
from symint.core.expression.derivative import derivative
from symint.solving.rules.algebraic.compression import in_squares
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of, rewritten
from symint.solving.rules.powers import (
    Algebraic,
    algebraic_exponentials,
    constant_factor,
    formal_powers,
    is_whole,
    product_of,
    with_conjugates_joined,
)
from symint.solving.rules.rational import hermite
from symint.solving.rules.transcendental.polylogarithms import LOGARITHMS

_SINUSOIDS = ("sin", "cos", "sinh", "cosh")


def incomplete_gamma(integrand: Expression, _: Context) -> Moves:
    """∫x**p*exp(a*x) = x**p*(-a*x)**-p*uppergamma(p + 1, -a*x)/a, where 2*p is not whole."""
    exponential = multiply(*filter(is_exponential, factors_of(integrand)))
    powers = formal_powers(collect(integrand / exponential))
    if len(powers) != 1 or not (rising := coefficients(exponent_of(exponential) or ZERO, 1)):
        return
    ((base, p),) = powers.items()
    if (line := coefficients(base, 1)) and not is_whole(distribute(2 * p)):
        z = together(-rising[0] * base / line[0])
        values = {
            "f": integrand,
            "z": z,
            "p": p,
            "a": rising[0],
            "g": exponential,
            "h": expand((exponent_of(exponential) or ZERO) + z),
        }
        yield Move(filled("f*exp(h)*z**-p*uppergamma(p + 1, z)/(a*g)", **values))


def to_exponentials(integrand: Expression, _: Context) -> Moves:
    """Euler's formula, where the sines stand beside a symbolic power, or beside a Gaussian."""
    waves = calls(integrand, *_SINUSOIDS)
    others = [each for each in factors_of(integrand) if not calls(each, *_SINUSOIDS)]
    has_power = any(
        not is_exponential(each) and not is_whole(distribute(2 * base_and_exponent(each)[1])) for each in others
    )
    exponents = [node.arguments[-1] for node in varying_nodes(integrand) if is_exponential(node)]
    is_hyperbolic = any(family_of(each) is not CIRCULAR for each in waves)
    is_gaussian = (
        waves
        and (exponents or is_hyperbolic or calls(integrand, "erf", "erfc", "erfi"))
        and max(map(degree, [*exponents, *(each.argument for each in waves)])) == 2
    )
    if waves and (has_power or is_gaussian) and all(is_polynomial(each.argument) for each in waves):
        yield rewritten(*terms_of(expand(in_exponentials(in_exponentials(integrand), CIRCULAR), "x")))


def of_a_sinusoid(integrand: Expression, _: Context) -> Moves:
    """Hermite's reduction of R*sin(g), as that of R*exp(±I*g). R may hold powers of polynomials."""
    waves = [each for each in factors_of(integrand) if isinstance(each, Call) and each.label in _SINUSOIDS]
    if len(waves) != 1 or not is_rational(angle := waves[0].argument) or not (family := family_of(waves[0])):
        return
    rest, unit = collect(integrand / waves[0]), IMAGINARY_UNIT if family is CIRCULAR else ONE
    if degree(rest) > ALGEBRAIC or (is_polynomial(rest) and degree(angle) == 1):
        return
    known, left = [], []
    for side in (1, -1):
        wave = collect(call("exp", side * unit * angle))
        if not (move := next(hermite.of_a_product(collect(rest * wave), _), None)):
            return
        weight = side / (2 * unit) if waves[0].label == family.sine else ONE / 2
        known.append(weight * collect(move.known / wave))
        left.append(weight * collect(add(*(part.coefficient * part.integrand for part in move.parts)) / wave))

    def recombined(pair: list[Expression]) -> list[Expression]:
        weights = together(pair[0] + pair[1]), together(unit * (pair[0] - pair[1]))
        return [weights[0] * call(family.cosine, angle), weights[1] * call(family.sine, angle)]

    yield Move(distribute(add(*recombined(known))), parts_of(*recombined(left)))


def of_a_logarithm(integrand: Expression, _: Context) -> Moves:
    """u = θ, for a logarithm with θ' = λ*t'/t: t**j is exp(j*θ/λ), times a factor that is constant on intervals."""
    for theta in calls(integrand, *LOGARITHMS)[-1:]:
        inner = multiply(*(each for each in factors_of(integrand) if not varies(replaced(each, {theta: U}))))
        function, outer = replaced(inner, {theta: X}), collect(integrand / inner)
        if inner is ONE or is_polynomial(function) or not is_rational(together(derivative(theta, "x"))):
            return
        power = together(outer / together(derivative(theta, "x")))
        growth = together(derivative(power, "x") / (power * together(derivative(theta, "x"))))
        if not varies(growth):
            factor = constant_factor(collect(power * call("exp", -growth * theta)))
            yield Move(ZERO, parts_of(function * call("exp", growth * X), coefficient=factor, at=theta))


def to_a_power(integrand: Expression, _: Context) -> Moves:
    """t = exp(2*I*g), for exp(a*x) times powers of sines and cosines of g: exp(a*x) is then a power of t."""
    waves = [node for node in varying_nodes(integrand) if family_of(node)]
    growth = multiply(*filter(is_exponential, factors_of(integrand)))
    if len({node.arguments[0] for node in waves}) != 1 or not (rate := linear_coefficient(waves[0].arguments[0])):
        return
    if not (own := linear_coefficient(exponent_of(growth) or ZERO)):
        return
    unit = IMAGINARY_UNIT if family_of(waves[0]) is CIRCULAR else ONE
    half = collect(call("exp", unit * waves[0].arguments[0]))
    images = {half: U, collect(1 / half): collect(1 / U)}
    if varies(plain := replaced(in_exponentials(in_exponentials(collect(integrand / growth)), CIRCULAR), images)):
        return
    powers = formal_powers(replaced(plain, {U: X}) * X ** (own / (unit * rate) - 1))
    rational, roots = split_rational(product_of(with_conjugates_joined(powers)))
    changed = collect(in_squares(collect(rational)) * roots)
    if not all(map(is_polynomial, powers)) or any(map(_is_a_square, powers)) or not (curve := Algebraic.of(changed)):
        return
    if curve.branch_count > 2 or curve.has_poles:
        exact = in_exponentials(in_exponentials(integrand), CIRCULAR) if not radicals(integrand) else integrand
        factor = collect(exact / (composed(changed, half) * unit * rate * half))
        yield Move(ZERO, parts_of(changed, coefficient=constant_factor(factor), at=half))


def _is_a_square(polynomial: Expression) -> bool:
    """Factoring does not see a quadratic's double root if that is complex."""
    found = coefficients(polynomial, 2)
    return found is not None and together(found[1] ** 2 - 4 * found[0] * found[2]) is ZERO


def of_a_steady_function(integrand: Expression, context: Context) -> Moves:
    """A function with a constant derivative, such as atanh(tanh(a + b*x)), is b*x + c on intervals. A parameter that
    occurs in it alone stands for c meanwhile."""
    for node in varying_nodes(integrand):
        if not (isinstance(node, Call) and isinstance(node.argument, Call)) or varies(
            rate := together(derivative(node, "x"))
        ):
            continue
        spare = node.symbols - replaced(integrand, {node: X}).symbols - rate.symbols
        if spare and (
            answer := context.solve(replaced(integrand, {node: (line := distribute(rate * X + symbol(min(spare))))}))
        ):
            yield Move(replaced(answer, {line: node, symbol(min(spare)): node - rate * X}))


def of_lamberts_function(integrand: Expression, _: Context) -> Moves:
    """u = LambertW(a*x), so that a*x = u*exp(u)."""
    for theta in calls(integrand, "LambertW")[-1:]:
        inner = multiply(*(each for each in factors_of(integrand) if not varies(replaced(each, {theta: U}))))
        powers = formal_powers(outer := collect(integrand / inner))
        if powers.keys() <= {X} and formal_powers(theta.argument) == {X: ONE}:
            p = powers.get(X, ZERO)
            changed = replaced(inner, {theta: X}) * filled("x**p*(1 + x)*exp((p + 1)*x)", p=p)
            factor = filled("g*x*w**(-p - 1)*exp(-(p + 1)*w)", g=outer, w=theta, p=p)
            yield Move(ZERO, parts_of(changed, coefficient=constant_factor(factor), at=theta))


def of_an_inverse(integrand: Expression, _: Context) -> Moves:
    """exp(atanh(u)) = (1 + u)/√(1 - u²), and the like for each whole multiple of an inverse function."""
    if (changed := algebraic_exponentials(integrand)) is not integrand:
        yield rewritten(changed)
