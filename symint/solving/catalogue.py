"""Every rule, filed by the class of integrand that it takes, with its priority beside it."""

from functools import cache
from math import inf

from symint.solving.risch import decision, divisors
from symint.solving.rules.algebraic import (
    compression,
    elliptic,
    hypergeometric,
    products,
    pseudo_elliptic,
    quadratic_roots,
    radicals,
    to_algebraic,
)
from symint.solving.rules.entries import Entry, Trait
from symint.solving.rules.general import (
    absolute,
    linearity,
    parts,
    substitution,
    table,
    unknown,
)
from symint.solving.rules.rational import hermite, rational, sparse, splitting
from symint.solving.rules.special import of_special, special
from symint.solving.rules.transcendental import exponentials, polylogarithms, risch_norman, trigonometric

FINAL, FINAL_IF_GENERIC, SUBSTITUTES, LINEAR, HIGHER, LAST_RESORT, VERBOSE = Trait

# The numbers are each rule's delay, its rank among the rules of that delay, and its risk. `Entry` explains them.
# Each distinct delay reverses the order in which goals that are equally near are tried, so a new rule should share one.
# fmt: off
_GENERAL = (
    Entry("constant factor",          linearity.constant_factor,       0,   1,  0, FINAL),
    Entry("power rule",               table.POWERS,                    0,   2,  0),
    Entry("logarithm rule",           table.RECIPROCAL,                0,   3,  0),
    Entry("term by term",             linearity.term_by_term,          0,   5,  0),
    Entry("standard form",            table.STANDARD_FORMS,            0,   6,  0),
    Entry("branch by branch",         absolute.branch_by_branch,       0,   7,  0, FINAL),
    Entry("definition",               absolute.by_definition,          0,   8,  0, FINAL),
    Entry("constant between steps",   absolute.floor_factor,           1,   1,  0),
    Entry("parts",                    unknown.highest_derivative,      1,   2,  0),
    Entry("absolute value",           absolute.by_sign,                1,   3,  0),
    Entry("substitution",             substitution.by_inspection,      1,   4,  0, SUBSTITUTES),
    Entry("linear substitution",      substitution.linear,             1,   5,  0, SUBSTITUTES | LINEAR),
    Entry("multiply out",             linearity.multiply_out_surely,   2,   1,  0),
    Entry("parts, twice",             parts.with_a_cycle,              3,   9,  0),
    Entry("parts",                    parts.usual_choice,              3,   11, 0.45),
    Entry("linear substitution",      substitution.of_one_line,        3.9, 1,  0,
          FINAL | SUBSTITUTES | LINEAR, if_generic=(0.5, 1)),
    Entry("exponential substitution", substitution.exponential,        5,   1,  1, SUBSTITUTES),
    Entry("multiply out",             linearity.multiply_out,          5,   2,  1),
    Entry("partial fractions",        linearity.split_rational_factor, 5,   3,  1),
    Entry("substitution",             substitution.after_cancelling,   6,   1,  1, SUBSTITUTES),
    Entry("rationalise and split",    linearity.rationalise,           6,   3,  1),
    Entry("common denominator",       linearity.one_fraction,          7,   2,  2),
    Entry("inverse substitution",     substitution.inverse_function,   7,   3,  1, SUBSTITUTES, if_generic=(4.5, 1)),
    Entry("term by term",             linearity.set_aside_easy_terms,  8,   2,  0),
    Entry("reciprocal substitution",  substitution.reciprocal,         8,   3,  2, SUBSTITUTES),
    Entry("parts",                    parts.any_choice,                10,  5,  4),
)
_RATIONAL = (
    Entry("complete the square",    rational.quadratic_denominator,  2,   2,  0),
    Entry("partial fractions",      rational.into_partial_fractions, 2,   3,  0),
    Entry("substitution",           sparse.in_a_high_power,          2,   4,  0, SUBSTITUTES),
    Entry("substitution",           sparse.by_the_numerator,         2,   5,  0, SUBSTITUTES),
    Entry("Hermite reduction",      hermite.of_a_rational_function,  2,   6,  0),
    Entry("logarithms by residues", rational.by_residues,            3,   1,  0),
    Entry("factor over the reals",  rational.real_factors,           3,   2,  0, VERBOSE),
    Entry("roots on a circle",      rational.roots_on_a_circle,      3,   3,  0),
    Entry("sum over the roots",     rational.over_many_roots,        3,   17, 0),
    Entry("Hermite reduction",      hermite.of_a_product,            4,   3,  0.5),
    Entry("partial fractions",      splitting.of_one_function,       5.8, 1,  0),
    Entry("sum over the roots",     rational.over_the_roots,         7,   1,  0),
    Entry("partial fractions",      splitting.over_complex_poles,    7,   4,  0, if_generic=(5.5, 2)),
    Entry("sum over the roots",     splitting.over_complex_roots,    7,   5,  0),
    Entry("sum over the roots",     rational.over_symbolic_roots,    7,   6,  0),
    Entry("partial fractions",      splitting.under_roots,           inf, 1,  0, FINAL_IF_GENERIC, if_generic=(3.7, 1)),
)
_ALGEBRAIC = (
    Entry("complete the square",        quadratic_roots.standard_form,                3,   6,  0),
    Entry("trigonometric substitution", to_algebraic.beyond_elementary,               3.5, 2,  0, FINAL | SUBSTITUTES),
    Entry("radical substitution",       pseudo_elliptic.by_undetermined_coefficients, 3.5, 3,  0, SUBSTITUTES),
    Entry("elliptic integrals",         elliptic.without_poles,                       3.9, 2,  0,
          FINAL | HIGHER | LAST_RESORT),
    Entry("radical substitution",       radicals.root_of_a_line,                      4,   1,  1, SUBSTITUTES),
    Entry("simplify roots",             radicals.simplify_roots,                      4,   2,  0.5),
    Entry("radical substitution",       radicals.innermost_root,                      4,   6,  0, SUBSTITUTES),
    Entry("substitution",               radicals.of_a_square_under_nested_roots,      4.5, 6,  0, SUBSTITUTES),
    Entry("radical substitution",       radicals.root_of_a_quotient,                  6.4, 1,  2, SUBSTITUTES),
    Entry("constant on intervals",      products.take_apart,                          6.5, 1,  0,
          FINAL_IF_GENERIC | LAST_RESORT, if_generic=(2, 8)),
    Entry("trigonometric substitution", to_algebraic.by_the_simplest_curve,           6.5, 2,  0,
          FINAL_IF_GENERIC | SUBSTITUTES, if_generic=(2, 9)),
    Entry("substitution",               compression.of_a_power,                       6.5, 3,  0.5,
          SUBSTITUTES, if_generic=(3.5, 1)),
    Entry("radical substitution",       pseudo_elliptic.rational_over_the_root,       8,   4,  1, SUBSTITUTES),
    Entry("Abel's continued fraction",  pseudo_elliptic.by_continued_fraction,        8,   5,  0),
    Entry("reciprocal substitution",    pseudo_elliptic.by_symmetry,                  8,   7,  0, SUBSTITUTES),
    Entry("radical substitution",       compression.of_two_roots,                     8.5, 1,  0,
          FINAL_IF_GENERIC | SUBSTITUTES, if_generic=(3.8, 2)),
    Entry("elliptic integrals",         elliptic.to_legendre_form,                    8.6, 1,  0,
          FINAL_IF_GENERIC | HIGHER | LAST_RESORT, if_generic=(3.9, 3)),
    Entry("hypergeometric series",      hypergeometric.by_series,                     8.8, 1,  0,
          HIGHER | LAST_RESORT, if_generic=(3.9, 4)),
    Entry("Euler substitution",         quadratic_roots.euler,                        9,   1,  2,
          SUBSTITUTES | LAST_RESORT),
    Entry("trigonometric substitution", quadratic_roots.trigonometric,                10,  4,  3, SUBSTITUTES),
)
_TRANSCENDENTAL = (
    Entry("exponential of an inverse",       exponentials.of_an_inverse,        2,   7,  0, FINAL),
    Entry("trigonometric substitution",      trigonometric.powers,              3,   4,  0, SUBSTITUTES),
    Entry("reduction formula",               trigonometric.reduction_formula,   3,   5,  0),
    Entry("product to sum",                  trigonometric.product_to_sum,      3,   10, 0),
    Entry("incomplete gamma function",       exponentials.incomplete_gamma,     3,   12, 0),
    Entry("substitution",                    exponentials.of_lamberts_function, 3,   16, 0, SUBSTITUTES),
    Entry("linear substitution",             trigonometric.common_angle,        4,   4,  0, SUBSTITUTES | LINEAR),
    Entry("trigonometric substitution",      trigonometric.by_symmetry,         4,   5,  1, SUBSTITUTES),
    Entry("Hermite reduction",               exponentials.of_a_sinusoid,        4.5, 2,  0, if_generic=(3, 13)),
    Entry("Euler's formula",                 exponentials.to_exponentials,      4.5, 3,  0, if_generic=(3, 14)),
    Entry("constant on intervals",           exponentials.of_a_steady_function, 4.5, 4,  0, LAST_RESORT),
    Entry("logarithmic substitution",        exponentials.of_a_logarithm,       5.5, 1,  0,
          SUBSTITUTES, if_generic=(3, 15)),
    Entry("polylogarithms",                  polylogarithms.of_a_logarithm,     5.5, 3,  0,
          VERBOSE, if_generic=(3.8, 3)),
    Entry("polylogarithms",                  polylogarithms.of_an_exponential,  5.5, 4,  0, if_generic=(4.8, 1)),
    Entry("tangent half-angle substitution", trigonometric.half_angle,          6,   2,  2, SUBSTITUTES | LAST_RESORT),
    Entry("Risch-Norman",                    risch_norman.parallel,             8,   1,  1, if_generic=(10, 1)),
    Entry("exponential substitution",        exponentials.to_a_power,           11,  1,  0,
          SUBSTITUTES, if_generic=(6, 4)),
)
_SPECIAL = (
    Entry("definition",            of_special.by_its_definition,            2,   12, 0),
    Entry("recurrence",            of_special.by_undetermined_coefficients, 2,   11, 0),
    Entry("special function",      special.DEFINITIONS,                     3,   7,  0),
    Entry("recurrence",            of_special.RECURRENCES,                  3,   8,  0),
    Entry("hypergeometric series", of_special.SERIES,                       9.5, 1,  0, HIGHER | LAST_RESORT),
)
_RISCH = (
    Entry("Risch algorithm",              decision.at_once,              0,   4,  0, FINAL),
    Entry("Risch algorithm",              decision.early,                4.5, 5,  0),
    Entry("logarithms by divisors",       divisors.by_divisors,          8,   6,  0, if_generic=(3.8, 1)),
    Entry("Risch algorithm",              decision.by_risch,             8,   8,  0, if_generic=(10, 2)),
    Entry("special functions in a tower", decision.by_special_functions, 9,   2,  0, if_generic=(10, 6)),
    Entry("Trager's reduction",           decision.beside_a_root,        10,  3,  0),
)
# fmt: on

CATALOGUE = {entry.id: entry for entry in (*_GENERAL, *_RATIONAL, *_ALGEBRAIC, *_TRANSCENDENTAL, *_SPECIAL, *_RISCH)}


@cache
def in_order(is_generic: bool) -> tuple[Entry, ...]:
    """Returns the rules in the order in which a goal meets them.

    With several parameters a lucky substitution is unlikely, so a generic search puts the general methods first.
    """
    entries = (entry.as_generic() if is_generic else entry for entry in CATALOGUE.values())
    return tuple(sorted(entries, key=lambda entry: (entry.delay, entry.rank)))
