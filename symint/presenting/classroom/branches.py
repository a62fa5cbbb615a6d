"""The lines for an integrand that has several formulas: an absolute value, or a piecewise function."""

from collections.abc import Iterator

from symint.core.algebra.quotients import factored_in_kernels
from symint.core.algebra.shapes import calls, radicals
from symint.core.expression import Sum, X, add, call, symbol
from symint.core.expression.formulas import formula
from symint.core.expression.piecewise import branches
from symint.presenting.classroom.monomials import stated
from symint.presenting.classroom.writer import PUT_TOGETHER, Stage, StepWriter, labelled
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import Written
from symint.solving.rules.moves import U


def of_an_absolute_value(writer: StepWriter) -> Iterator[Written]:
    for found in calls(writer.integrand, "Abs", "sign")[:1]:
        sign = call("sign", found.argument)
        if found.label == "Abs":
            yield writer.equation(found, writer.verbatim(spelled(sign) * spelled(found.argument)))
        yield labelled("constant between its zeros", writer.write(sign))
    yield from (writer.equation(U, part.at) for part in writer.move.parts[:1] if part.at is not X)


def of_simpler_roots(writer: StepWriter) -> Iterator[Written]:
    """Writes what each radicand and the integrand come to, and where any sign comes from."""
    for radicand in radicals(writer.integrand):
        if isinstance(radicand, Sum) and not isinstance(product := factored_in_kernels(radicand), Sum):
            yield from () if calls(product, "exp") else [writer.equation(radicand, product)]
    if all(part.at is X for part in writer.move.parts):
        yield writer.equation(writer.integrand, add(*(part.coefficient * part.integrand for part in writer.move.parts)))
    if signs := [each for part in writer.move.parts for each in calls(part.coefficient, "sign")]:
        yield stated(writer.naming(a="akc"), (formula("sqrt(a**2)"), formula("sign(a)*a")))
        yield from (labelled("constant between its zeros", writer.write(each)) for each in signs)


def explain(writer: StepWriter) -> Iterator[Stage]:
    """Writes the piecewise function of the branches' integrals, and then that of their answers."""
    move = writer.move
    conditions = (
        [condition for _, condition in branches(move.known.arguments)] if move.known.label == "Piecewise" else []
    )
    if len(conditions) != len(move.lemmas):
        yield Stage()
        return
    holes = [symbol(f"Branch{index}Hole") for index in range(len(conditions))]
    text, latex = writer.verbatim(
        call("Piecewise", *(each for pair in zip(holes, conditions, strict=True) for each in pair))
    )
    for hole, lemma in zip(map(writer.write, holes), map(writer.integral, move.lemmas), strict=True):
        text, latex = text.replace(hole.text, lemma.text), latex.replace(hole.latex, lemma.latex)
    yield Stage(after=Written(text, latex))
    yield Stage(rule=PUT_TOGETHER)
