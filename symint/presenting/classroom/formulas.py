"""A course's table of integrals, and its reduction formulas. Each step that uses one states it."""

import re
from collections.abc import Iterator

from symint.core.algebra.shapes import calls, coefficients, degree, exponent_of, varies, varying_nodes
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    MINUS_ONE,
    ONE,
    ZERO,
    Expression,
    Power,
    X,
    call,
    nodes,
    number,
    replace,
    split_exponent,
    symbol,
)
from symint.core.expression.collecting import base_and_exponent, collect, replaced
from symint.core.expression.formulas import formula
from symint.core.expression.signs import Sign, Signs
from symint.presenting.classroom.monomials import monomial_of
from symint.presenting.classroom.writer import StepWriter, labelled, relation, side_by_side, with_working
from symint.presenting.narration import write_sum
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import Written
from symint.solving.rules.formal import constant_root
from symint.solving.rules.general import table
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of
from symint.solving.rules.patterns import Table
from symint.solving.rules.samples import Samples

A, N = symbol("a"), symbol("m")  # the constants of a formula; the caller's parameters are n, n1, n2...

STANDARD_FORMS = Table(
    table.of_a_line("form.csc_as_in_books", "csc({u})", "log(csc({u}) - cot({u}))"),
    table.of_a_line("form.sech_tanh", "sech({u})*tanh({u})", "-sech({u})"),
    table.of_a_line("form.csch_coth", "csch({u})*coth({u})", "-csch({u})"),
    *(rule for rule in table.STANDARD_FORMS.rules if rule.id != "form.csc"),
)
_ARCTANGENT = "1/(x**2 + a**2)", "atan(x/a)/a"
_LOGARITHM = "1/(x**2 - a**2)", "log((x - a)/(x + a))/(2*a)"
_ARCSINE = "1/sqrt(a**2 - x**2)", "asin(x/a)"
_DEFINITIONS = {
    "erf": ("exp(-x**2)", "sqrt(pi)*erf(x)/2"),
    "erfi": ("exp(x**2)", "sqrt(pi)*erfi(x)/2"),
    "fresnels": ("sin(pi*x**2/2)", "fresnels(x)"),
    "fresnelc": ("cos(pi*x**2/2)", "fresnelc(x)"),
    "Ei": ("exp(x)/x", "Ei(x)"),
    "Si": ("sin(x)/x", "Si(x)"),
    "Ci": ("cos(x)/x", "Ci(x)"),
    "Shi": ("sinh(x)/x", "Shi(x)"),
    "Chi": ("cosh(x)/x", "Chi(x)"),
    "polylog2": ("log(1 - x)/x", "-polylog2(x)"),
}
# The integral of the m-th power is the first part, plus the second times the integral of the power m - 2.
_REDUCTIONS = {
    "sec": ("tan(x)*sec(x)**(m - 2)/(m - 1)", "(m - 2)/(m - 1)"),
    "csc": ("-cot(x)*csc(x)**(m - 2)/(m - 1)", "(m - 2)/(m - 1)"),
    "sech": ("tanh(x)*sech(x)**(m - 2)/(m - 1)", "(m - 2)/(m - 1)"),
    "csch": ("-coth(x)*csch(x)**(m - 2)/(m - 1)", "-(m - 2)/(m - 1)"),
}

_EXPONENT_LAST = re.compile(r"(\\left\([^()]*\\right\))(\^\{[^{}]*\})")  # Books put it before the argument.


def _stated(writer: StepWriter, integrand: Expression, answer: Expression, *conditions: Written) -> Written:
    signed = [each for each in calls(answer, "log") if Signs().of(each.argument) is not Sign.POSITIVE]
    bars: dict[Expression, Expression] = {each: call("log", call("Abs", each.argument)) for each in signed}
    if IMAGINARY_UNIT not in nodes(writer.integrand):
        answer = replace(answer, {old: new for old, new in bars.items() if old not in nodes(integrand)})
    return labelled("formula", side_by_side(writer.equation(writer.integral(integrand), answer), *conditions))


def _applied(
    writer: StepWriter, line: Expression, form: tuple[Expression, Expression], constant: Expression | None = None
) -> Iterator[Written]:
    """States a formula, what its constant is here, and u and du if it is applied to a linear function of x."""
    inner = writer if line is X else writer.new
    inner = inner.naming(a="akc", m="nmp")
    letter = N if N.label in form[0].symbols else A
    conditions = [relation(inner.write(N), "!=", inner.write(MINUS_ONE))] if letter is N else []
    conditions += [relation(inner.write(A), ">", inner.write(ZERO))] if form[1] is formula(_ARCSINE[1]) else []
    yield _stated(inner, *form, *conditions)
    values = [inner.equation(letter, writer.write(constant))] if constant else []
    if line is not X and (found := coefficients(line, 1)):
        values += [writer.equation(U, line), writer.equation(writer.times_d(ONE, U), writer.times_d(found[0], X))]
    if values:
        yield side_by_side(*values)


def _form(*texts: str) -> tuple[Expression, Expression]:
    return formula(texts[0]), formula(texts[1])


def power_rule(writer: StepWriter) -> Iterator[Written]:
    if not varies(writer.integrand):
        if writer.integrand is not ONE:
            yield from _applied(writer, X, _form("a", "a*x"), writer.integrand)
        return
    line, exponent = base_and_exponent(writer.integrand)
    if degree(line) == 1:
        yield from _applied(writer, line, _form("x**m", "x**(m + 1)/(m + 1)"), exponent)


def logarithm_rule(writer: StepWriter) -> Iterator[Written]:
    yield from _applied(writer, split_exponent(writer.integrand)[0], _form("1/x", "log(x)"))


def standard_form(writer: StepWriter) -> Iterator[Written]:
    integrand = writer.integrand
    if isinstance(integrand, Power) and not varies(integrand.base):
        yield from _applied(writer, integrand.exponent, _form("a**x", "a**x/log(a)"), integrand.base)
    elif exponent := exponent_of(integrand):
        if (exponential := call("exp", exponent)) is not integrand:
            yield writer.equation(integrand, exponential)
        yield from _applied(writer, exponent, _form("exp(x)", "exp(x)"))
    else:
        line = [each for each in varying_nodes(integrand) if degree(each) == 1][-1]
        plain = replaced(integrand, {line: X})
        for move in STANDARD_FORMS(plain, writer.context):
            yield from _applied(writer, line, (plain, move.known))


def special_function(writer: StepWriter) -> Iterator[Written]:
    """States the integral that defines each special function in the answer."""
    for name in dict.fromkeys(each.label for each in calls(writer.move.known, *_DEFINITIONS)):
        integrand, answer = _form(*_DEFINITIONS[name])
        yield labelled("definition", writer.equation(writer.new.integral(integrand), writer.new.write(answer)))


def positive_root(square: Expression, samples: Samples) -> Expression:
    """Returns the square root of a constant, with bars unless it is positive for positive parameters."""
    root = constant_root(square, 2, samples)
    return root if samples.usual_sign(root) > 0 or Signs().of(root).value else collect(call("Abs", root))


def inverse_functions(integrand: Expression, context: Context) -> Moves:
    """∫1/(p*x² + q), and ∫1/√(q - p*x²)."""
    base, count = split_exponent(integrand)
    if not (found := coefficients(base, 2)) or found[1] is not ZERO or found[2] is ZERO:
        return
    samples, (above, _, constant) = context.samples, found
    side, other = (samples.usual_sign(each) for each in (above, constant))
    # A sign that is not known is taken to give the arctangent or the arcsine, and the answer's conditions then say so.
    side, other = (side or other or 1, other or side or 1) if count == -1 else (side or -1, other or 1)
    squares = collect(side * above), collect(other * constant)
    if count == -1:
        texts, scale = _ARCTANGENT if side == other else _LOGARITHM, side
        slope, width = (constant_root(each, 2, samples) for each in squares)
    elif count == -HALF.label and side < 0 < other:
        texts, scale = _ARCSINE, 1
        slope, width = (positive_root(each, samples) for each in squares)
    else:
        return
    line = collect(slope * X)
    known = collect(scale * filled(texts[1], x=line, a=width) / slope)
    yield with_working(Move(known), lambda writer: _applied(writer, line, _form(*texts), width))


def reduction_formula(integrand: Expression, _: Context) -> Moves:
    """Lowers a power of a secant or a cosecant by two."""
    monomial = monomial_of(integrand)
    if not (monomial and monomial.angle is X and (found := monomial.as_power())):
        return
    function, count = found
    if count < 3 or function.label not in _REDUCTIONS:
        return
    texts = _REDUCTIONS[function.label]

    def write(writer: StepWriter) -> Iterator[Written]:
        writer = writer.naming(m="nmp")
        lower = write_sum(formula(texts[0]), [(formula(texts[1]), writer.integral(function ** (N - 2)))], writer.names)
        text, latex = writer.equation(writer.integral(function**N), lower)
        yield labelled("formula", Written(text, _EXPONENT_LAST.sub(r"\2\1", latex)))
        yield writer.equation(N, number(count))

    known, scale = (filled(text, m=number(count)) for text in texts)
    yield with_working(Move(known, parts_of(spelled(function ** (count - 2)), coefficient=scale)), write)
