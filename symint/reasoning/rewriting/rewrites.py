"""Lists the exact rewrites of one node in a region: the identities whose guards hold there, and steps of algebra."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple, TypeAlias

from symint.core.expression import (
    ONE,
    Call,
    Expression,
    Power,
    Product,
    Sum,
    factors_of,
    fold,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, expand, replaced
from symint.core.expression.functions import BINDERS
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import value_at
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.identities import elementary, special
from symint.reasoning.identities.matching import Values, matches
from symint.reasoning.identities.rows import Identity, filled, with_arguments
from symint.reasoning.rewriting import algebra
from symint.reasoning.rewriting.region import BITS, Region

IDENTITIES = (*elementary.ELEMENTARY, *special.SPECIAL)
_OFF_THE_CUT = (*elementary.OFF_THE_CUT, *special.OFF_THE_CUT)

MAX_SPLIT = 12  # nodes that a root may gain by being taken apart

Procedure: TypeAlias = Callable[[Expression, Region], Iterator[Expression]]
Rule: TypeAlias = Identity | Procedure


def off_the_cuts(node: Expression, region: Region) -> Iterator[Expression]:
    """Takes all functions off their cuts at once, since their imaginary parts cancel only together."""
    images = {}
    for each in (each for each in open_nodes(node) if region.may_be_on_a_cut(each)):
        steps = (step for row in _OFF_THE_CUT for step in steps_by(row, each, region))
        if found := next((step for step in steps if step.is_valid_in(region)), None):
            images[each] = found.image
    if images:
        yield expand(replaced(node, images), powers=False)


_PROCEDURES: dict[str, tuple[Procedure, ...]] = {
    "Sum": (
        algebra.common_factor,
        algebra.multiplied_out,
        algebra.factored,
        algebra.gathered,
        algebra.logarithms_joined,
        algebra.completed_squares,
        algebra.made_real,
        off_the_cuts,
    ),
    "Product": (
        algebra.refined,
        algebra.in_quotients,
        algebra.with_prime_powers,
        algebra.with_sums_scaled,
        algebra.with_sums_joined,
        algebra.absorbed,
        algebra.multiplied_out,
        algebra.factored,
        algebra.rationalised,
        algebra.made_real,
    ),
    "Power": (algebra.roots_apart, algebra.in_quotients, algebra.with_sums_scaled),
    "Call": (algebra.refined, algebra.named_series),
}


class Step(NamedTuple):
    """A rule turns a node into its image, wherever that node stands in the expression, if the guard holds."""

    rule: Rule
    node: Expression
    image: Expression
    guard: tuple[tuple[Expression, str], ...] = ()

    def is_valid_in(self, region: Region) -> bool:
        return all(region.holds(*clause) for clause in self.guard)

    def applied_to(self, expression: Expression) -> Expression:
        return replaced(expression, {self.node: self.image})


def open_nodes(expression: Expression) -> list[Expression]:
    """Returns the nodes that may be rewritten. Those in a `Piecewise`, or with a bound symbol, have other regions."""
    found, waiting = dict[Expression, None](), [expression]
    while waiting:
        node = waiting.pop()
        if type(node).__name__ in _PROCEDURES and node not in found and node.label not in ("Piecewise", *BINDERS):
            found[node] = None
            waiting += node.arguments
    return list(found)


def rules_for(node: Expression) -> Sequence[Rule]:
    """Returns the rules that may apply to a node, as far as its kind and the names of its functions tell."""
    if algebra.is_flat_number(node):
        return [algebra.logarithms_joined]
    if isinstance(node, Sum | Product):
        bases = [split_exponent(factor)[0] for term in terms_of(node) for factor in factors_of(term)]
    else:
        bases = [split_exponent(node)[0]]
    names = frozenset(base.label for base in bases if isinstance(base, Call))
    if any(isinstance(each, Power) and not isinstance(each.exponent.label, int) for each in factors_of(node)):
        names |= {"**"}
    if any(isinstance(base, Sum) for base in bases):
        names |= {"+"}
    return _rules(type(node).__name__, names)


@cache
def _rules(kind: str, names: frozenset[str]) -> list[Rule]:
    rows = (row for row, needs in _needs() if type(row.pattern).__name__ == kind and needs <= names)
    return [*rows, *_PROCEDURES[kind]]


@cache
def _needs() -> list[tuple[Identity, frozenset[str]]]:
    """Returns each identity with the functions that a node must show for it. `**` is a root, and `+` a sum."""
    found = []
    for row in IDENTITIES:
        terms = terms_of(row.pattern)
        bases = [split_exponent(factor)[0] for term in terms for factor in factors_of(term)[-(len(terms) > 1) :]]
        needs = frozenset(base.label for base in bases if isinstance(base, Call))
        found.append((row, needs or frozenset(["+" if isinstance(bases[0], Sum) else "**"])))
    return found


def steps_by(rule: Rule, node: Expression, region: Region) -> list[Step]:
    """Returns what a rule makes of a node, unless a guard is plainly false. The guards are not yet proved.

    Where its guard holds, each image equals the node wherever both are defined.
    """
    found: list[Step] = []
    with suppress(*FAILS):
        if isinstance(rule, Identity):
            found += _by_identity(rule, node, region)
        else:
            found += (Step(rule, node, collect(image)) for image in rule(node, region))
    return [each for each in found if each.image is not node]


def _by_identity(row: Identity, node: Expression, region: Region) -> Iterator[Step]:
    for match in matches(row.pattern, node, lambda ratio: _is_one(ratio, region)):
        with suppress(*FAILS):
            guard = tuple((filled(subject, match.values), predicate) for subject, predicate in row.clauses)
            if all(region.may_hold(*clause) for clause in guard):
                yield Step(row, node, match.with_image(right_side(row, match.values, region)), guard)


def right_side(row: Identity, values: Values, region: Region) -> Expression:
    """Each new argument and radicand is made plain at once, since the search would not foresee that it cancels."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        is_root = isinstance(node, Power) and not isinstance(node.exponent.label, int)
        if not (is_root or isinstance(node, Call) or (isinstance(node, Power) and isinstance(node.base, Sum))):
            return with_arguments(node, arguments)
        pairs = zip(node.arguments, map(collect, arguments), strict=True)
        plain = [algebra.plainest(own) if part.arguments else own for part, own in pairs]
        made = collect(with_arguments(node, plain))
        if node.label == "Abs":
            return refine(made, region.assumptions)
        return multiply(*(_plain_root(each, region) for each in factors_of(made))) if is_root else made

    return collect(fold(row.template, visit, dict(values)))


def _plain_root(root: Expression, region: Region) -> Expression:
    """Takes the root of a fraction or of a power apart, since its parts are then likely to cancel."""
    counts = (split_exponent(part)[1] for part in nodes(*root.arguments[:1]))
    if not (isinstance(root, Power) and any(count < 0 or count % 2 == 0 for count in counts)):
        return root
    apart = collect(next(algebra.roots_apart(root, region), root))
    return apart if apart.size <= root.size + MAX_SPLIT else root


def _is_one(ratio: Expression, region: Region) -> bool:
    """Whether a product is shown to be 1 throughout the region. Its value at one setting rules out most."""

    def reduced(product: Expression, case: Case) -> Expression:
        return algebra.plainest(simplify(with_fewer_gammas(simplify(product, case), case), case))

    if (setting := next(region.settings(ratio), None)) is None or any(node.label in BINDERS for node in nodes(ratio)):
        return False
    return bool(value_at(to_primitives(ratio), setting, BITS).contains(1)) and region.rewritten(reduced, ratio) is ONE
