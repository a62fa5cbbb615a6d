"""Adds steps to an antiderivative that cancel its jumps. The verifier's warnings say whether that worked."""

from collections.abc import Iterator

from symint.domains.quotients import together
from symint.domains.univariate import Ring
from symint.expression import MINUS_ONE, ONE, PI, Call, Expression, factors_of, number, split_exponent, terms_of
from symint.expression.angles import in_sines
from symint.expression.collecting import applied, expand, negated, replaced, split_constant, times, total
from symint.integration.rules.formal import composed, constant_root
from symint.integration.rules.moves import U, X, filled
from symint.integration.rules.samples import Samples
from symint.integration.rules.shapes import calls, coefficients, is_rational, slope_of, varies


def without_jumps(answer: Expression, samples: Samples) -> Expression:
    steps = [step for term in terms_of(expand(answer, "x", powers=False)) for step in _arctangent_steps(term, samples)]
    for sign in calls(answer, "sign"):
        steps += _sign_steps(answer, sign, samples)
    return total(answer, *steps)


def _arctangent_steps(term: Expression, samples: Samples) -> Iterator[Expression]:
    """atan(r(tan(t))) falls by pi at each pole of tan, if r grows like an odd power. So does atan(p/q) at a simple
    zero of q, if p/q' is negative there."""
    weight, core = split_constant(term, X)
    if core.label != "atan" or not core.arguments:
        return
    argument = core.arguments[0]
    tangents = [each for each in calls(argument, "tan", "sin", "cos") if slope_of(each.argument)]
    if not tangents:
        for base, count in map(split_exponent, factors_of(together(argument))):
            for place in _zeros(base, samples) if count == -1 else ():
                beside = samples.values(argument, samples.values(place)[:1] + 1e-7)[0].real
                yield filled("s*pi*w*sign(x - p)/2", s=number(-1 if beside > 0 else 1), w=weight, p=place)
        return
    angle = tangents[0].argument
    images = {applied("sin", angle): U, applied("cos", angle): ONE}
    rational = together(replaced(in_sines(argument), images))
    if varies(rational) or not is_rational(rational := replaced(rational, {U: X})):
        return
    ring = Ring(X, rational)
    above, below = ring.fraction(rational)
    if above.degree > below.degree and (above.degree - below.degree) % 2:
        factors = map(split_exponent, factors_of(ring.constants.express(above.leading / below.leading)))
        leading = times(*(base for base, count in factors if count % 2 == 1))  # a root is positive, if it is real
        yield filled("pi*w*sign(a)*floor(t/pi + 1/2)", w=weight, a=leading, t=angle)


def _sign_steps(answer: Expression, sign: Call, samples: Samples) -> Iterator[Expression]:
    """At a zero of its argument, the answer jumps by its value for the sign 1 less that for the sign -1."""
    above, below = (replaced(answer, {sign: side}) for side in (ONE, MINUS_ONE))
    gap, argument = total(above, negated(below)), sign.argument

    def jump(place: Expression) -> Expression:
        rises = samples.values(argument, samples.values(place)[:1] + 1e-7)[0].real > 0
        return together(composed(gap if rises else negated(gap), place))

    if argument.label in ("sin", "cos") and (line := coefficients(angle := argument.arguments[0], 1)):
        zeros = [filled(f"({turn} - {int(argument.label == 'cos')}/2)*pi") for turn in (0, 1)]
        jumps = [jump(filled("(z - b)/a", z=zero, a=line[0], b=line[1])) for zero in zeros]
        for zero, height in zip(zeros, jumps[:1] if jumps[0] is jumps[1] else jumps, strict=False):
            period = PI if jumps[0] is jumps[1] else times(number(2), PI)
            yield filled("-h*floor(t/p - z/p)", h=height, t=angle, z=zero, p=period)
        return
    for base, count in map(split_exponent, factors_of(together(argument))):
        for place in _zeros(base, samples) if count > 0 and count % 2 else ():
            yield filled("-h*sign(x - p)/2", h=jump(place), p=place)


def _zeros(factor: Expression, samples: Samples) -> list[Expression]:
    """The real ones, of a line, a quadratic, a logarithm or an exponential less a constant."""
    if line := coefficients(factor, 1):
        return [filled("-b/a", a=line[0], b=line[1])]
    if found := coefficients(factor, 2):
        values = dict(zip("abc", found, strict=True))
        if samples.leaning(discriminant := filled("b**2 - 4*a*c", **values)) > 0:
            root = constant_root(discriminant, 2, samples)
            return [total(filled(f"({side}r - b)/(2*a)", r=root, **values)) for side in "+-"]
    for inner in calls(factor, "exp", "log")[:1]:
        outer = replaced(factor, {inner: U})
        if not varies(outer) and (line := coefficients(inner.argument, 1)):
            inverse = "log" if inner.label == "exp" else "exp"
            places = _zeros(replaced(outer, {U: X}), samples)
            places = [place for place in places if inverse == "exp" or samples.leaning(place) > 0]
            return [filled(f"({inverse}(p) - b)/a", p=place, a=line[0], b=line[1]) for place in places]
    return []
