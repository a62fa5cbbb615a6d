"""Every rule, in the order in which the search tries it."""

import math
from functools import cache
from typing import NamedTuple

from symint.solving.risch import decision, divisors
from symint.solving.rules.algebraic import (
    elliptic,
    hypergeometric,
    products,
    pseudo_elliptic,
    quadratic_roots,
    radicals,
    to_algebraic,
)
from symint.solving.rules.general import (
    absolute,
    compression,
    linearity,
    parts,
    splitting,
    substitution,
    table,
    unknown,
)
from symint.solving.rules.moves import Procedure
from symint.solving.rules.rational import hermite, rational, sparse
from symint.solving.rules.special import of_special, special
from symint.solving.rules.transcendental import exponentials, polylogarithms, risch_norman, trigonometric


class Entry(NamedTuple):
    name: str  # as a step shows it
    rule: Procedure
    delay: float  # how long the search puts off trying it: the slow, and those that give long answers, wait
    risk: float = 0  # how much further from the front it puts the integrals that it leaves
    is_final: bool = False  # once it applies, no other rule could do better
    source: str = "rules"

    @property
    def id(self) -> str:
        """A stored policy knows the rules by these, so they must not change."""
        own: str | None = getattr(self.rule, "id", None)
        return own or f"{self.rule.__module__.rpartition('.')[2]}.{getattr(self.rule, '__name__', '')}"


# Each distinct delay reverses the order in which goals of equal rank are tried. So a new rule should share a delay.
# fmt: off
CATALOGUE = (
    Entry("constant factor",                 linearity.constant_factor,                    0, is_final=True),
    Entry("power rule",                      table.POWERS,                                 0),
    Entry("logarithm rule",                  table.RECIPROCAL,                             0),
    Entry("Risch algorithm",                 decision.at_once,                             0, is_final=True),
    Entry("term by term",                    linearity.term_by_term,                       0),
    Entry("standard form",                   table.STANDARD_FORMS,                         0),
    Entry("branch by branch",                absolute.branch_by_branch,                    0, is_final=True),
    Entry("definition",                      absolute.by_definition,                       0, is_final=True),
    Entry("constant between steps",          absolute.floor_factor,                        1),
    Entry("parts",                           unknown.highest_derivative,                   1),
    Entry("absolute value",                  absolute.by_sign,                             1),
    Entry("substitution",                    substitution.by_inspection,                   1),
    Entry("linear substitution",             substitution.linear,                          1),
    Entry("multiply out",                    linearity.multiply_out_surely,                2),
    Entry("complete the square",             rational.quadratic_denominator,               2),
    Entry("partial fractions",               rational.into_partial_fractions,              2),
    Entry("substitution",                    sparse.in_a_high_power,                       2),
    Entry("substitution",                    sparse.by_the_numerator,                      2),
    Entry("Hermite reduction",               hermite.of_a_rational_function,               2),
    Entry("logarithms by residues",          rational.by_residues,                         3),
    Entry("factor over the reals",           rational.real_factors,                        3),
    Entry("roots on a circle",               rational.roots_on_a_circle,                   3),
    Entry("trigonometric substitution",      trigonometric.powers,                         3),
    Entry("reduction formula",               trigonometric.reduction_formula,              3),
    Entry("complete the square",             quadratic_roots.standard_form,                3),
    Entry("special function",                special.DEFINITIONS,                          3),
    Entry("recurrence",                      of_special.RECURRENCES,                       3),
    Entry("parts, twice",                    parts.with_a_cycle,                           3),
    Entry("product to sum",                  trigonometric.product_to_sum,                 3),
    Entry("parts",                           parts.usual_choice,                           3, 0.45),
    Entry("radical substitution",            radicals.root_of_a_line,                      4, 1),
    Entry("simplify roots",                  radicals.simplify_roots,                      4, 0.5),
    Entry("Hermite reduction",               hermite.of_a_product,                         4, 0.5),
    Entry("linear substitution",             trigonometric.common_angle,                   4),
    Entry("trigonometric substitution",      trigonometric.by_symmetry,                    4, 1),
    Entry("exponential substitution",        substitution.exponential,                     5, 1),
    Entry("multiply out",                    linearity.multiply_out,                       5, 1),
    Entry("partial fractions",               linearity.split_rational_factor,              5, 1),
    Entry("substitution",                    substitution.after_cancelling,                6, 1),
    Entry("tangent half-angle substitution", trigonometric.half_angle,                     6, 2),
    Entry("rationalise and split",           linearity.rationalise,                        6, 1),
    Entry("sum over the roots",              rational.over_the_roots,                      7),
    Entry("common denominator",              linearity.one_fraction,                       7, 2),
    Entry("Risch-Norman",                    risch_norman.parallel,                        8, 1),
    Entry("term by term",                    linearity.set_aside_easy_terms,               8),
    Entry("inverse substitution",            substitution.inverse_function,                7, 1),
    Entry("reciprocal substitution",         substitution.reciprocal,                      8, 2),
    Entry("radical substitution",            radicals.root_of_a_quotient,                  6.4, 2),
    Entry("radical substitution",            pseudo_elliptic.rational_over_the_root,       8, 1),
    Entry("Abel's continued fraction",       pseudo_elliptic.by_continued_fraction,        8),
    Entry("logarithms by divisors",          divisors.by_divisors,                         8),
    Entry("reciprocal substitution",         pseudo_elliptic.by_symmetry,                  8),
    Entry("Risch algorithm",                 decision.by_risch,                            8),
    Entry("Trager's reduction",              decision.beside_a_root,                       10),
    Entry("Euler substitution",              quadratic_roots.euler,                        9, 2),
    Entry("trigonometric substitution",      quadratic_roots.trigonometric,                10, 3),
    Entry("parts",                           parts.any_choice,                             10, 4),
    Entry("exponential of an inverse",       exponentials.of_an_inverse,                   2, is_final=True),
    Entry("constant on intervals",           products.take_apart,                          6.5),
    Entry("trigonometric substitution",      to_algebraic.by_the_simplest_curve,           6.5),
    Entry("substitution",                    compression.of_a_power,                       6.5, 0.5),
    Entry("radical substitution",            compression.of_two_roots,                     8.5),
    Entry("incomplete gamma function",       exponentials.incomplete_gamma,                3),
    Entry("Hermite reduction",               exponentials.of_a_sinusoid,                   4.5),
    Entry("Euler's formula",                 exponentials.to_exponentials,                 4.5),
    Entry("logarithmic substitution",        exponentials.of_a_logarithm,                  5.5),
    Entry("substitution",                    exponentials.of_lamberts_function,            3),
    Entry("partial fractions",               splitting.over_complex_poles,                 7),
    Entry("polylogarithms",                  polylogarithms.of_a_logarithm,                5.5),
    Entry("polylogarithms",                  polylogarithms.of_an_exponential,             5.5),
    Entry("linear substitution",             substitution.of_one_line,                     3.9, is_final=True),
    Entry("trigonometric substitution",      to_algebraic.beyond_elementary,               3.5, is_final=True),
    Entry("partial fractions",               splitting.under_roots,                        math.inf),
    Entry("partial fractions",               splitting.of_one_function,                    5.8),
    Entry("sum over the roots",              splitting.over_complex_roots,                 7),
    Entry("exponential substitution",        exponentials.to_a_power,                      11),
    Entry("constant on intervals",           exponentials.of_a_steady_function,            4.5),
    Entry("elliptic integrals",              elliptic.without_poles,                       3.9, is_final=True),
    Entry("elliptic integrals",              elliptic.to_legendre_form,                    8.6),
    Entry("hypergeometric series",           hypergeometric.by_series,                     8.8),
    Entry("hypergeometric series",           of_special.SERIES,                            9.5),
    Entry("Risch algorithm",                 decision.early,                               4.5),
    Entry("special functions in a tower",    decision.by_special_functions,                9),
    Entry("radical substitution",            pseudo_elliptic.by_undetermined_coefficients, 3.5),
    Entry("sum over the roots",              rational.over_many_roots,                     3),
    Entry("radical substitution",            radicals.innermost_root,                      4),
    Entry("substitution",                    radicals.of_a_square_under_nested_roots,      4.5),
    Entry("sum over the roots",              rational.over_symbolic_roots,                 7),
)
# fmt: on
HIGHER_RULES = ("elliptic integrals", "hypergeometric series")

# With several parameters a coincidence is unlikely, so the general methods go first. Each has its delay there, and
# whether it is final.
_IF_GENERIC: dict[Procedure, tuple[float, bool]] = {
    substitution.of_one_line: (0.5, True),
    exponentials.of_an_inverse: (2, True),
    products.take_apart: (2, True),
    to_algebraic.by_the_simplest_curve: (2, True),
    exponentials.of_a_sinusoid: (3, False),
    exponentials.to_exponentials: (3, False),
    exponentials.of_a_logarithm: (3, False),
    compression.of_a_power: (3.5, False),
    splitting.under_roots: (3.7, True),
    exponentials.to_a_power: (6, False),
    polylogarithms.of_a_logarithm: (3.8, False),
    elliptic.to_legendre_form: (3.9, True),
    hypergeometric.by_series: (3.9, False),
    compression.of_two_roots: (3.8, True),
    substitution.inverse_function: (4.5, False),
    polylogarithms.of_an_exponential: (4.8, False),
    splitting.over_complex_poles: (5.5, False),
    divisors.by_divisors: (3.8, False),
    decision.by_risch: (10, False),
    decision.by_special_functions: (10, False),
    risch_norman.parallel: (10, False),
}


@cache
def in_order(is_generic: bool) -> list[Entry]:
    def adjusted(entry: Entry) -> Entry:
        delay, is_final = _IF_GENERIC.get(entry.rule, (entry.delay, entry.is_final))
        return entry._replace(delay=delay, is_final=is_final)

    return sorted(map(adjusted, CATALOGUE) if is_generic else CATALOGUE, key=lambda entry: entry.delay)
