"""The methods of a calculus course, in the order in which a student would try them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from symint.presenting.classroom import methods, working
from symint.presenting.steps import Written
from symint.solving.rules.algebraic import radicals
from symint.solving.rules.entries import Entry, Trait
from symint.solving.rules.general import absolute, linearity, parts, substitution, table
from symint.solving.rules.moves import Procedure
from symint.solving.rules.rational import rational
from symint.solving.rules.special import special
from symint.solving.rules.transcendental import trigonometric


class Topic(NamedTuple):
    """What a course calls a kind of step, and how it is shown. Several rules may share a topic."""

    name: str
    write_working: Callable[[working.StepWriter], Iterator[Written]] | None = None  # the lines beside the step
    methods: tuple[str, ...] = ()  # the values of the option `method` that a derivation may meet by starting with it


POWER_RULE = Topic("power rule", working.of_a_line)
LOGARITHM_RULE = Topic("logarithm rule", working.of_a_line)
STANDARD_FORM = Topic("standard form", working.of_a_line)
LONG_DIVISION = Topic("long division", working.long_division, ("partial fractions", "long division"))
SUBSTITUTION = Topic("substitution", working.substitution, ("substitution",))
MULTIPLY_OUT = Topic("multiply out", working.rewritten)
PARTIAL_FRACTIONS = Topic("partial fractions", working.partial_fractions, ("partial fractions",))
COMPLETE_THE_SQUARE = Topic(
    "complete the square", working.completed_square, ("trigonometric substitution", "complete the square")
)
TRIGONOMETRIC_IDENTITY = Topic("trigonometric identity", working.identities, ("trigonometric identity",))
FACTOR_THE_DENOMINATOR = Topic("factor the denominator", working.rewritten, ("partial fractions",))
PARTS_TWICE = Topic("parts, twice", None, ("parts",))
PARTS = Topic("parts", working.parts, ("parts",))
TRIGONOMETRIC_SUBSTITUTION = Topic(
    "trigonometric substitution", working.trigonometric_substitution, ("trigonometric substitution",)
)
HALF_ANGLE = Topic("tangent half-angle substitution", working.half_angle, ("tangent half-angle substitution",))
RATIONALISE = Topic("rationalise", working.rewritten)
COMMON_DENOMINATOR = Topic("common denominator", working.rewritten)


def _row(topic: Topic, rule: Procedure, delay: float, risk: float = 0, is_final: bool = False) -> tuple[Entry, Topic]:
    return Entry(topic.name, rule, delay, risk=risk, traits=Trait.FINAL if is_final else Trait(0)), topic


# fmt: off
_ROWS = (
    _row(Topic("constant factor"),      linearity.constant_factor,          0, is_final=True),
    _row(POWER_RULE,                    table.POWERS,                       0),
    _row(LOGARITHM_RULE,                table.RECIPROCAL,                   0),
    _row(Topic("term by term"),         linearity.term_by_term,             0),
    _row(STANDARD_FORM,                 table.STANDARD_FORMS,               0),
    _row(Topic("branch by branch"),     absolute.branch_by_branch,          0, is_final=True),
    _row(Topic("definition"),           absolute.by_definition,             0, is_final=True),
    _row(Topic("absolute value"),       absolute.by_sign,                   1),
    _row(LONG_DIVISION,                 methods.long_division,              1, is_final=True),
    _row(SUBSTITUTION,                  methods.by_inspection,              1),
    _row(MULTIPLY_OUT,                  linearity.multiply_out_surely,      1),
    _row(PARTIAL_FRACTIONS,             methods.into_partial_fractions,     1, is_final=True),
    _row(STANDARD_FORM,                 methods.inverse_functions,          1),
    _row(SUBSTITUTION,                  substitution.linear,                1),
    _row(COMPLETE_THE_SQUARE,           methods.complete_the_square,        2),
    _row(Topic("split the numerator"),  methods.split_the_numerator,        2),
    _row(TRIGONOMETRIC_IDENTITY,        methods.pythagorean_identity,       2),
    _row(FACTOR_THE_DENOMINATOR,        rational.real_factors,              3),
    _row(SUBSTITUTION,                  trigonometric.powers,               3),
    _row(Topic("reduction formula"),    trigonometric.reduction_formula,    3),
    _row(Topic("special function"),     special.DEFINITIONS,                3),
    _row(PARTS_TWICE,                   parts.with_a_cycle,                 3),
    _row(TRIGONOMETRIC_IDENTITY,        trigonometric.product_to_sum,       3),
    _row(PARTS,                         methods.by_parts_on_a_pole,         3),
    _row(PARTS,                         parts.usual_choice,                 3),
    _row(TRIGONOMETRIC_SUBSTITUTION,    methods.trigonometric_substitution, 4),
    _row(SUBSTITUTION,                  radicals.root_of_a_line,            4),
    _row(SUBSTITUTION,                  trigonometric.common_angle,         4),
    _row(SUBSTITUTION,                  trigonometric.by_symmetry,          4, risk=1),
    _row(Topic("simplify roots"),       radicals.simplify_roots,            4, risk=0.5),
    _row(SUBSTITUTION,                  substitution.exponential,           5, risk=0.5),
    _row(MULTIPLY_OUT,                  linearity.multiply_out,             5, risk=1),
    _row(SUBSTITUTION,                  substitution.after_cancelling,      6, risk=1),
    _row(HALF_ANGLE,                    trigonometric.half_angle,           6, risk=1),
    _row(RATIONALISE,                   linearity.rationalise,              6, risk=1),
    _row(COMMON_DENOMINATOR,            linearity.one_fraction,             7, risk=1),
    _row(SUBSTITUTION,                  substitution.inverse_function,      7, risk=1),
    _row(SUBSTITUTION,                  radicals.root_of_a_quotient,        7, risk=1),
    _row(SUBSTITUTION,                  substitution.reciprocal,            8, risk=2),
    _row(PARTS,                         parts.any_choice,                   8, risk=2),
    _row(PARTS,                         methods.by_parts_anyhow,            12, risk=2),
)
# fmt: on
COURSE = tuple(entry for entry, _ in _ROWS)
TOPICS = {entry.id: topic for entry, topic in _ROWS}
