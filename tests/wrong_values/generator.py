"""Turns a seed into a definite integral with one to three parameters."""

import ast
from random import Random

from tests.wrong_values import families, mutations, regions, special, sums, transforms
from tests.wrong_values.grammar import drawn, filled
from tests.wrong_values.problem import Problem, single, substituted

DOUBLE, MUTATION = "double", "mutation"
_TABLES = families.SINGLE | special.FAMILIES
_MAKERS = {
    regions.FAMILY: regions.problem,
    regions.GAUSSIAN: regions.gaussian,
    regions.OVER: regions.over_region,
    sums.FAMILY: sums.problem,
    transforms.FAMILY: transforms.problem,
}
FAMILIES = (*families.SINGLE, DOUBLE, MUTATION, MUTATION, *_MAKERS, *special.FAMILIES)
_ASSUMPTIONS = ("{} > 0", "{} > 0", "{} > 0", "{} < 0", "{} > 1", "{} >= 0", "{} != 0")


def problem_for(seed, folder=None):
    """The seeds take the families in turn. Without a folder of data, other families stand in for the mutations."""
    random, family = Random(seed), FAMILIES[seed % len(FAMILIES)]
    originals = mutations.originals(folder) if family == MUTATION else []
    if family == MUTATION and not originals:
        family = random.choice(list(families.SINGLE))
    while True:
        if family == MUTATION:
            problem = mutations.mutated(random.choice(originals), random)
        elif family in _MAKERS:
            problem = _MAKERS[family](random)
        else:
            problem = _double(random) if family == DOUBLE else _single(_TABLES[family], random)
        problem = _tidied(_varied(problem, random))
        if 1 <= len(problem.parameters) <= 3:
            return problem._replace(family=family, assume=_assumptions(problem.parameters, random))


def pinned(problem, seed):
    """Puts numbers in place of the parameters, since only an integral without any can be given a decimal."""
    random = Random(seed)
    numbers = {
        name: filled("{i}" if name in "mn" else random.choice(["{r}", "{r}", "{big}", "1/{big}"]), random)
        for name in problem.parameters
    }
    return _rewritten(problem, lambda text: substituted(text, numbers))._replace(assume=())


def time_share(problem):
    """Returns the factor on the search's timeout. An elementary integral mostly needs far less than the whole."""
    is_special = problem.family in (transforms.FAMILY, *special.FAMILIES)
    return 2.5 if problem.is_slow else 1 if is_special else 0.5


def _single(table, random):
    line, is_slow = drawn(table, random)
    integrand, low, high, *known = filled(line, random).split(" | ")
    return single(integrand, low, high, known=known[0] if known else None)._replace(is_slow=is_slow)


def _double(random):
    line = drawn(families.DOUBLE, random)[0] + " | {outer} | {start} | {end}"
    integrand, *inner_ends, inner, weight, low, high = filled(line, random).split(" | ")
    reduced = single(substituted(f"({inner})*{weight}", {"y": "x"}), low, high)
    return Problem(f"({integrand})*{weight}", (("x", *inner_ends), ("y", low, high)), reduced=reduced)


def _varied(problem, random):
    """Multiplies most integrals by a number, and swaps the outer limits of a few."""
    factor = filled(random.choice(["1", "{r}", "{r}", "{r}/{big}", "{big}", "{i}*{share}"]), random)
    is_swapped = random.random() < 0.08 and not problem.over

    def vary(each):
        *inner, (variable, low, high) = each.limits
        return each._replace(
            integrand=f"{factor}*({each.integrand})",
            limits=(*inner, (variable, high, low)) if is_swapped else each.limits,
            known=each.known and f"{'-' * is_swapped}{factor}*({each.known})",
            reduced=each.reduced and vary(each.reduced),
        )

    return vary(problem)


class _WithoutOnes(ast.NodeTransformer):
    def visit_BinOp(self, node):
        left, right = (isinstance(each, ast.Constant) and each.value == 1 for each in (node.left, node.right))
        self.generic_visit(node)
        if right and isinstance(node.op, ast.Mult | ast.Div | ast.Pow):
            return node.left
        return node.right if left and isinstance(node.op, ast.Mult) else node


def _tidied(problem):
    """Drops needless brackets and factors of 1."""
    return _rewritten(
        problem,
        lambda text: (
            ast.unparse(_WithoutOnes().visit(ast.parse(text)))
            .replace(" ** ", "**")
            .replace(" * ", "*")
            .replace(" / ", "/")
        ),
    )


def _rewritten(problem, change):
    return problem._replace(
        integrand=change(problem.integrand),
        limits=tuple((variable, change(low), change(high)) for variable, low, high in problem.limits),
        known=problem.known and change(problem.known),
        exists=change(problem.exists),
        over=tuple(map(change, problem.over)),
        reduced=problem.reduced and _rewritten(problem.reduced, change),
    )


def _assumptions(parameters, random):
    assumed = [f"{name} integer" for name in parameters if name in "mn"]
    return (*assumed, *(random.choice(_ASSUMPTIONS).format(name) for name in parameters if random.random() < 0.3))
