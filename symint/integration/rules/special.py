"""The integrals that define the special functions."""

from symint.expression import ONE, ZERO, Call, Expression, factors_of, split_exponent
from symint.expression.angles import family_of
from symint.expression.collecting import collect
from symint.expression.functions import MAX_ORDER, spec_of
from symint.integration.rules.formal import constant_root
from symint.integration.rules.moves import Context, Move, Moves, filled
from symint.integration.rules.shapes import coefficients, degree, exponent_of


def special_function(integrand: Expression, context: Context) -> Moves:
    """The integrals that define erf, the Fresnel integrals, Ei, Si, Ci, polylog and their kin, shifted and scaled."""
    below = [base for base, count in map(split_exponent, factors_of(integrand)) if count == -1 and degree(base) == 1]
    if not below:
        answer = _of_a_quadratic(integrand, context)
    elif len(below) == 1 and (line := coefficients(below[0], 1)):
        answer = _over_a_line(collect(integrand * below[0]), *line)
    else:
        return
    if answer is not None:
        yield Move(answer)


def _sinusoid_or_exponent(function: Expression) -> tuple[str, Expression]:
    if function.label in _OVER_A_LINE and family_of(function):
        return function.label, function.arguments[0]
    return ("exp", exponent) if (exponent := exponent_of(function)) is not None else ("", ONE)


def _of_a_quadratic(function: Expression, context: Context) -> Expression | None:
    name, argument = _sinusoid_or_exponent(function)
    if name in ("sinh", "cosh") or not name or not (found := coefficients(argument, 2)):
        return None
    a, b, c = found
    side = context.samples.usual_sign(a, unknown=1)
    root = constant_root(side * a, 2, context.samples)
    values = {"r": root, "z": filled("x + b/(2*a)", a=a, b=b), "p": filled("c - b**2/(4*a)", a=a, b=b, c=c)}
    if name == "exp":
        return filled(f"sqrt(pi)*exp(p)*{'erfi' if side > 0 else 'erf'}(r*z)/(2*r)", **values)
    sine, cosine = f"({side})*fresnels(sqrt(2/pi)*r*z)", "fresnelc(sqrt(2/pi)*r*z)"
    combined = f"cos(p)*{sine} + sin(p)*{cosine}" if name == "sin" else f"cos(p)*{cosine} - sin(p)*{sine}"
    return filled(f"sqrt(pi/2)*({combined})/r", **values)


_OVER_A_LINE = {
    "exp": "exp(p)*Ei(z)",
    "sin": "cos(p)*Si(z) + sin(p)*Ci(z)",
    "cos": "cos(p)*Ci(z) - sin(p)*Si(z)",
    "sinh": "cosh(p)*Shi(z) + sinh(p)*Chi(z)",
    "cosh": "cosh(p)*Chi(z) + sinh(p)*Shi(z)",
}


def _over_a_line(function: Expression, c: Expression, d: Expression) -> Expression | None:
    """∫function/(c*x + d). At the line's zero, the function's argument is p."""
    name, argument = _sinusoid_or_exponent(function)
    if not name and isinstance(function, Call):
        name, argument = function.label, function.argument
    if not name or not (found := coefficients(argument, 1)):
        return None
    a, b = found
    values = {"z": filled("a*x + a*d/c", a=a, c=c, d=d), "p": filled("b - a*d/c", a=a, b=b, c=c, d=d), "c": c}
    if name in _OVER_A_LINE:
        return filled(f"({_OVER_A_LINE[name]})/c", **values)
    if name == "log" and values["p"] is not ZERO:
        text = "-polylog2(-z)" if values["p"] is ONE else "log(u)*log(-z/p) + polylog2(u/p)"
        return filled(f"({text})/c", u=argument, **values)
    if (family := spec_of(name).family) and family[1] < MAX_ORDER and values["p"] is ZERO:
        return filled(f"polylog{family[1] + 1}(z)/c", **values)
    return None
