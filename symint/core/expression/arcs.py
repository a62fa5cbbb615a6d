"""Sines and cosines of the inverse circular functions, which are algebraic."""

from symint.core.expression import PI, Call, Expression, fold, nodes, split_coefficient, terms_of
from symint.core.expression.angles import CIRCULAR, MAX_MULTIPLE, add_angles, family_of, in_sines
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.formulas import formula
from symint.core.expression.values import TRIANGLES


def is_arc(node: Expression) -> bool:
    return isinstance(node, Call) and node.label in ("asin", "acos", "atan")


def is_sum_of_arcs(expression: Expression) -> bool:
    """With rational coefficients, and perhaps with a multiple of pi."""
    cores = [split_coefficient(term)[1] for term in terms_of(expression)]
    return any(map(is_arc, cores)) and all(core is PI or is_arc(core) for core in cores)


def without_arcs(expression: Expression) -> Expression:
    """Where an angle holds whole multiples of them, or halves."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if family_of(node) is not CIRCULAR or not any(map(is_arc, nodes(node))):
            return node
        angles: list[Expression] = []
        values: dict[Expression, Expression] = {}
        for term in terms_of(expand(node.arguments[0])):
            multiple, core = split_coefficient(term)
            if not (is_arc(core) and multiple.denominator <= 2 and abs(multiple.numerator) <= MAX_MULTIPLE):
                angles.append(term)
                continue
            sine, cosine = (formula(text, u=core.arguments[0]) for text in TRIANGLES[core.label])
            if multiple.denominator == 2:  # half of each is less than a right angle
                cosine = formula("sqrt((1 + c)/2)", c=cosine)
                sine = sine / (2 * cosine)
            unit = collect(core / multiple.denominator)
            values |= {collect(formula("sin(t)", t=unit)): sine, collect(formula("cos(t)", t=unit)): cosine}
            angles += [unit if multiple > 0 else distribute(-unit)] * abs(multiple.numerator)
        return replaced(add_angles(CIRCULAR, angles)[node.label == "cos"], values) if values else node

    has_any = any(family_of(node) is CIRCULAR and any(map(is_arc, nodes(node))) for node in nodes(expression))
    return fold(in_sines(expression), visit) if has_any else expression
