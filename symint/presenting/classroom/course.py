"""The methods of a calculus course, in the order in which a student would try them."""

from symint.presenting.classroom import methods
from symint.solving.rules.algebraic import radicals
from symint.solving.rules.catalogue import Entry
from symint.solving.rules.general import absolute, linearity, parts, substitution, table
from symint.solving.rules.rational import rational
from symint.solving.rules.special import special
from symint.solving.rules.transcendental import trigonometric

# fmt: off
COURSE = (
    Entry("constant factor",                 linearity.constant_factor,          0, is_final=True),
    Entry("power rule",                      table.POWERS,                       0),
    Entry("logarithm rule",                  table.RECIPROCAL,                   0),
    Entry("term by term",                    linearity.term_by_term,             0),
    Entry("standard form",                   table.STANDARD_FORMS,               0),
    Entry("branch by branch",                absolute.branch_by_branch,          0, is_final=True),
    Entry("definition",                      absolute.by_definition,             0, is_final=True),
    Entry("absolute value",                  absolute.by_sign,                   1),
    Entry("long division",                   methods.long_division,              1, is_final=True),
    Entry("substitution",                    methods.by_inspection,              1),
    Entry("multiply out",                    linearity.multiply_out_surely,      1),
    Entry("partial fractions",               methods.into_partial_fractions,     1, is_final=True),
    Entry("standard form",                   methods.inverse_functions,          1),
    Entry("substitution",                    substitution.linear,                1),
    Entry("complete the square",             methods.complete_the_square,        2),
    Entry("split the numerator",             methods.split_the_numerator,        2),
    Entry("trigonometric identity",          methods.pythagorean_identity,       2),
    Entry("factor the denominator",          rational.real_factors,              3),
    Entry("substitution",                    trigonometric.powers,               3),
    Entry("reduction formula",               trigonometric.reduction_formula,    3),
    Entry("special function",                special.DEFINITIONS,                3),
    Entry("parts, twice",                    parts.with_a_cycle,                 3),
    Entry("trigonometric identity",          trigonometric.product_to_sum,       3),
    Entry("parts",                           methods.by_parts_on_a_pole,         3),
    Entry("parts",                           parts.usual_choice,                 3),
    Entry("trigonometric substitution",      methods.trigonometric_substitution, 4),
    Entry("substitution",                    radicals.root_of_a_line,            4),
    Entry("substitution",                    trigonometric.common_angle,         4),
    Entry("substitution",                    trigonometric.by_symmetry,          4, 1),
    Entry("simplify roots",                  radicals.simplify_roots,            4, 0.5),
    Entry("substitution",                    substitution.exponential,           5, 0.5),
    Entry("multiply out",                    linearity.multiply_out,             5, 1),
    Entry("substitution",                    substitution.after_cancelling,      6, 1),
    Entry("tangent half-angle substitution", trigonometric.half_angle,           6, 1),
    Entry("rationalise",                     linearity.rationalise,              6, 1),
    Entry("common denominator",              linearity.one_fraction,             7, 1),
    Entry("substitution",                    substitution.inverse_function,      7, 1),
    Entry("substitution",                    radicals.root_of_a_quotient,        7, 1),
    Entry("substitution",                    substitution.reciprocal,            8, 2),
    Entry("parts",                           parts.any_choice,                   8, 2),
    Entry("parts",                           methods.by_parts_anyhow,            12, 2),
)
# fmt: on
