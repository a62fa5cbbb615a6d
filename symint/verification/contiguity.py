"""Relations between hypergeometric functions whose parameters differ by whole numbers.

Differentiating a series raises its parameters. Where it obeys an equation of the first order, the raised series can be
written in the series itself, and exact algebra can then compare the two.
"""

from collections.abc import Iterator

from symint.core.expression import ONE, ZERO, Call, Expression, call, nodes, replace
from symint.core.expression.collecting import expand
from symint.core.expression.formulas import formula

_SERIES = ("hyper1f1", "hyper2f1", "appellf1")


def lowered(derivative: Expression, candidate: Expression) -> tuple[Expression, list[Expression]]:
    """The derivative in the candidate's own series, and the factors that were divided by."""
    own = [node for node in nodes(candidate) if isinstance(node, Call) and node.label in _SERIES]
    found = [each for node in own for each in _relations(node)]
    images = {raised: value for raised, value, _ in found}
    for _ in images:  # one series may be raised from another of the candidate's
        derivative = replace(derivative, images)
    return derivative, [each for *_, divisors in found for each in divisors]


def _relations(node: Call) -> Iterator[tuple[Expression, Expression, list[Expression]]]:
    """DLMF 8.17.7 and 16.15.1: with c = b + 1, z**b times the series is the integral of a product of powers."""
    if node.label == "appellf1":
        a, b, d, c, x, y = node.arguments
        if expand(c - a - 1) is ZERO:
            raised, other = (call("appellf1", a + 1, *pair, c + 1, x, y) for pair in ((b + 1, d), (b, d + 1)))
            text = "(c*((1 - x)**-b*(1 - y)**-d - f) - d*y*g)/(b*x)"
            yield raised, formula(text, b=b, d=d, c=c, x=x, y=y, f=node, g=other), [b, x]
        return
    if node.label == "hyper1f1":  # DLMF 8.5.1: it is then an incomplete gamma function
        b, c, z = node.arguments
        if expand(c - b - 1) is ZERO:
            yield call("hyper1f1", b + 1, c + 1, z), formula("c*(exp(z) - f)/z", c=c, z=z, f=node), [z]
        return
    *above, c, z = node.arguments
    raised = call("hyper2f1", *(each + 1 for each in (*above, c)), z)
    for a, b in (above, above[::-1]):
        if expand(c - b - 1) is ZERO:
            yield raised, formula("c*((1 - z)**-a - f)/(a*z)", a=a, c=c, z=z, f=node), [a, z]
            return
        if b is ONE:
            yield raised, formula("c*((1 - c + a*z)*f + c - 1)/(a*z*(1 - z))", a=a, c=c, z=z, f=node), [a, z, 1 - z]
            return
