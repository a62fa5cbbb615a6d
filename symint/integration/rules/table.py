"""Standard forms, of a linear argument."""

from functools import cache

from symint.expression import MINUS_ONE, Call, Expression, Sum, X
from symint.expression.angles import in_sines
from symint.expression.collecting import base_and_exponent, collect, replaced
from symint.integration.rules.moves import Context, Move, Moves, U, filled
from symint.integration.rules.shapes import exponent_of, linear_coefficient, varies, varying_nodes

STANDARD_FORMS = {
    "sin(u)": "-cos(u)",
    "cos(u)": "sin(u)",
    "tan(u)": "-log(cos(u))",
    "cot(u)": "log(sin(u))",
    "sec(u)": "log(sec(u) + tan(u))",
    "csc(u)": "log(tan(u/2))",
    "sec(u)**2": "tan(u)",
    "csc(u)**2": "-cot(u)",
    "sec(u)*tan(u)": "sec(u)",
    "csc(u)*cot(u)": "-csc(u)",
    "sinh(u)": "cosh(u)",
    "cosh(u)": "sinh(u)",
    "tanh(u)": "log(cosh(u))",
    "coth(u)": "log(sinh(u))",
    "sech(u)": "atan(sinh(u))",
    "csch(u)": "log(tanh(u/2))",
    "sech(u)**2": "tanh(u)",
    "csch(u)**2": "-coth(u)",
    "1/log(u)": "li(u)",
    "polygamma(0, u)": "log(gamma(u))",
    "polygamma(1, u)": "polygamma(0, u)",
    "floor(u)": "floor(u)*(u - floor(u)/2 - 1/2)",
}


@cache
def _forms() -> dict[Expression, Expression]:
    return {in_sines(filled(integrand)): filled(answer) for integrand, answer in STANDARD_FORMS.items()}


def power_rule(integrand: Expression, _: Context) -> Moves:
    """∫c = c*x; ∫(a*x + b)**n = (a*x + b)**(n + 1)/(a*(n + 1)), or for n = -1, log(a*x + b)/a."""
    base, exponent = base_and_exponent(integrand)
    if not varies(integrand):
        yield Move(collect(integrand * X))
    elif not isinstance(integrand, Sum) and not varies(exponent) and (a := linear_coefficient(base)):
        text = "log(u)/a" if exponent is MINUS_ONE else "u**(n + 1)/(a*(n + 1))"
        yield Move(filled(text, u=base, n=exponent, a=a))


def standard_form(integrand: Expression, _: Context) -> Moves:
    """∫f(a*x + b) = F(a*x + b)/a, for f in the table, or a product of exponentials."""
    if (exponent := exponent_of(integrand)) is not None:
        if a := linear_coefficient(exponent):
            yield Move(collect(integrand / a))
        return
    arguments = {node.arguments[-1] for node in varying_nodes(integrand) if isinstance(node, Call)}
    if len(arguments) == 1 and (a := linear_coefficient(argument := arguments.pop())):
        answer = _forms().get(in_sines(replaced(integrand, {argument: U})))
        if answer is not None:
            yield Move(collect(replaced(answer, {U: argument}) / a))
