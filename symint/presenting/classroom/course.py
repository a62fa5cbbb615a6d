"""The methods of a calculus course, in the order in which a student would try them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from symint.core.expression import Expression, X, replace
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import collect, distribute, split_constant
from symint.presenting.classroom import algebra, branches, by_parts, formulas, identities, substitutions, triangles
from symint.presenting.classroom.writer import Explained, Explanation, Stage, StepWriter, in_one_line
from symint.presenting.simplify.spelling import spelled
from symint.solving.rules.algebraic import radicals
from symint.solving.rules.entries import Entry, Trait
from symint.solving.rules.general import absolute, linearity, parts, substitution, table
from symint.solving.rules.moves import Move, Procedure
from symint.solving.rules.rational import rational
from symint.solving.rules.samples import Samples
from symint.solving.rules.special import special
from symint.solving.rules.transcendental import trigonometric
from symint.solving.search.best_first import Search

EFFORT = 4_000  # rules tried
USUAL = 4  # the longest delay of a rule that shows a method to suit an integral


class Topic(NamedTuple):
    """What a course calls a kind of step, and how it is shown. Several rules may share a topic."""

    name: str
    explain: Explanation = in_one_line(lambda _: ())  # for a move that does not bring its own lines
    methods: tuple[str, ...] = ()  # the values of the option `method` that a derivation may meet by starting with it
    prepares: tuple[str, ...] = ()  # the methods that must then go on with each integral that it leaves and they suit

    def stages(self, writer: StepWriter) -> list[Stage]:
        """Returns the lines of a move, each with its working. The last one shows the move's result."""
        return list((writer.move.explain if isinstance(writer.move, Explained) else self.explain)(writer))


_REWRITING = in_one_line(algebra.of_a_rewriting)

POWER_RULE = Topic("power rule", in_one_line(formulas.power_rule))
LOGARITHM_RULE = Topic("logarithm rule", in_one_line(formulas.logarithm_rule))
STANDARD_FORM = Topic("standard form", in_one_line(formulas.standard_form))
SPECIAL_FUNCTION = Topic("special function", in_one_line(formulas.special_function))
LONG_DIVISION = Topic(
    "long division",
    in_one_line(algebra.of_long_division),
    ("partial fractions", "long division"),
    ("partial fractions",),
)
TERM_BY_TERM = Topic(
    "term by term", prepares=("parts", "substitution", "trigonometric substitution", "trigonometric identity")
)
SUBSTITUTION = Topic("substitution", substitutions.explain, ("substitution",))
MULTIPLY_OUT = Topic("multiply out", _REWRITING)
PARTIAL_FRACTIONS = Topic("partial fractions", in_one_line(algebra.of_partial_fractions), ("partial fractions",))
COMPLETE_THE_SQUARE = Topic(
    "complete the square",
    in_one_line(algebra.of_a_completed_square),
    ("complete the square", "substitution"),
    ("trigonometric substitution",),
)
TRIGONOMETRIC_IDENTITY = Topic(
    "trigonometric identity", in_one_line(identities.powers_to_sums), ("trigonometric identity",)
)
CANCEL = Topic("cancel a common factor", methods=("partial fractions", "long division"))
FACTOR_THE_DENOMINATOR = Topic("factor the denominator", methods=("partial fractions",))
PARTS = Topic("parts", by_parts.explain, ("parts",))
TRIGONOMETRIC_SUBSTITUTION = Topic("trigonometric substitution", methods=("trigonometric substitution", "substitution"))
HALF_ANGLE = Topic(
    "tangent half-angle substitution", substitutions.explain_half_angle, ("tangent half-angle substitution",)
)
SPLIT_THE_NUMERATOR = Topic("split the numerator", _REWRITING)
CONJUGATE = Topic("multiply by the conjugate", methods=("trigonometric identity",))
RATIONALISE = Topic("rationalise", in_one_line(algebra.of_rationalising))
ABSOLUTE_VALUE = Topic("absolute value", in_one_line(branches.of_an_absolute_value))
SIMPLIFY_ROOTS = Topic("simplify roots", in_one_line(branches.of_simpler_roots))
GATHER_THE_EXPONENT = Topic("laws of exponents", prepares=("parts", "substitution"))
DEFINITION = Topic("definition")
BRANCHES = Topic("branch by branch", branches.explain)


def _row(topic: Topic, rule: Procedure, delay: float, risk: float = 0, is_final: bool = False) -> tuple[Entry, Topic]:
    return Entry(topic.name, rule, delay, risk=risk, traits=Trait.FINAL if is_final else Trait(0)), topic


# fmt: off
_ROWS = (
    _row(Topic("constant factor"),      linearity.constant_factor,            0, is_final=True),
    _row(POWER_RULE,                    table.POWERS,                         0),
    _row(LOGARITHM_RULE,                table.RECIPROCAL,                     0),
    _row(TRIGONOMETRIC_IDENTITY,        identities.squares_that_cancel,       0, is_final=True),
    _row(TERM_BY_TERM,                  linearity.term_by_term,               0),
    _row(STANDARD_FORM,                 formulas.STANDARD_FORMS,              0),
    _row(BRANCHES,                      absolute.branch_by_branch,            0, is_final=True),
    _row(DEFINITION,                    absolute.by_definition,               0, is_final=True),
    _row(ABSOLUTE_VALUE,                absolute.by_sign,                     1),
    _row(MULTIPLY_OUT,                  algebra.multiply_out_brackets,        1, is_final=True),
    _row(SUBSTITUTION,                  substitutions.power_of_a_line,        1, is_final=True),
    _row(GATHER_THE_EXPONENT,           substitutions.gather_the_exponent,    1, is_final=True),
    _row(CANCEL,                        algebra.cancel,                       1, is_final=True),
    _row(LONG_DIVISION,                 algebra.long_division,                1, is_final=True),
    _row(DEFINITION,                    identities.hyperbolic_definition,     1, is_final=True),
    _row(TRIGONOMETRIC_IDENTITY,        identities.pythagorean_identity,      1, is_final=True),
    _row(SUBSTITUTION,                  substitutions.trigonometric_powers,   1, is_final=True),
    _row(TRIGONOMETRIC_IDENTITY,        identities.half_angle_identity,       1, is_final=True),
    _row(TRIGONOMETRIC_IDENTITY,        identities.product_to_sum,            1, is_final=True),
    _row(TRIGONOMETRIC_IDENTITY,        identities.square_under_a_root,       1),
    _row(SUBSTITUTION,                  substitutions.by_inspection,          1),
    _row(TRIGONOMETRIC_IDENTITY,        identities.pythagoras_under_a_root,   1),
    _row(MULTIPLY_OUT,                  linearity.multiply_out_surely,        1),
    _row(PARTIAL_FRACTIONS,             algebra.into_partial_fractions,       1, is_final=True),
    _row(STANDARD_FORM,                 formulas.inverse_functions,           1),
    _row(SUBSTITUTION,                  substitutions.linear,                 1),
    _row(SUBSTITUTION,                  substitutions.root_of_an_exponential, 3),
    _row(COMPLETE_THE_SQUARE,           algebra.complete_the_square,          2),
    _row(SPLIT_THE_NUMERATOR,           algebra.split_the_numerator,          2),
    _row(CONJUGATE,                     identities.by_the_conjugate,          2, is_final=True),
    _row(RATIONALISE,                   algebra.root_of_a_quotient,           2),
    _row(PARTS,                         by_parts.of_a_cubed_secant,           2, is_final=True),
    _row(Topic("reduction formula"),    formulas.reduction_formula,           2, is_final=True),
    _row(TRIGONOMETRIC_IDENTITY,        identities.one_as_two_squares,        2, is_final=True),
    _row(MULTIPLY_OUT,                  identities.multiply_out_in_sines,     2),
    _row(FACTOR_THE_DENOMINATOR,        rational.real_factors,                3),
    _row(TRIGONOMETRIC_IDENTITY,        identities.double_angle_identity,     3),
    _row(PARTS,                         by_parts.of_an_arcsecant,             2, is_final=True),
    _row(PARTS,                         by_parts.twice,                       3),
    _row(PARTS,                         by_parts.on_a_pole,                   3),
    _row(PARTS,                         parts.usual_choice,                   3),
    _row(TRIGONOMETRIC_SUBSTITUTION,    triangles.trigonometric_substitution, 4),
    _row(SUBSTITUTION,                  radicals.root_of_a_line,              4),
    _row(TRIGONOMETRIC_IDENTITY,        trigonometric.product_to_sum,         4),
    _row(SUBSTITUTION,                  trigonometric.common_angle,           4),
    _row(SUBSTITUTION,                  trigonometric.by_symmetry,            4, risk=1),
    _row(SIMPLIFY_ROOTS,                radicals.simplify_roots,              3, risk=0.5),
    _row(PARTS,                         by_parts.with_cancelling,             3),
    _row(SPECIAL_FUNCTION,              special.DEFINITIONS,                  4),
    _row(SUBSTITUTION,                  substitution.exponential,             5, risk=0.5),
    _row(MULTIPLY_OUT,                  linearity.multiply_out,               5, risk=1),
    _row(SUBSTITUTION,                  substitution.after_cancelling,        6, risk=1),
    _row(HALF_ANGLE,                    trigonometric.half_angle,             6, risk=1),
    _row(RATIONALISE,                   linearity.rationalise,                6, risk=1),
    _row(Topic("common denominator"),   linearity.one_fraction,               7, risk=1),
    _row(SUBSTITUTION,                  substitution.inverse_function,        7, risk=1),
    _row(SUBSTITUTION,                  radicals.root_of_a_quotient,          7, risk=1),
    _row(PARTS,                         by_parts.once,                        7),
    _row(PARTS,                         by_parts.with_a_factor_saved,         7),
    _row(SUBSTITUTION,                  substitution.reciprocal,              8, risk=2),
    _row(PARTS,                         by_parts.of_a_trigonometric_power,    8),
    _row(PARTS,                         parts.any_choice,                     8, risk=2),
    _row(PARTS,                         by_parts.anyhow,                      12, risk=2),
)
# fmt: on
COURSE = tuple(sorted((entry for entry, _ in _ROWS), key=lambda entry: entry.delay))
TOPICS = {entry.id: topic for entry, topic in _ROWS}


class CourseSearch(Search):
    """A search by the methods of a course. With a `method`, only what prepares for it may go before it."""

    def __init__(self, samples: Samples, banned: Collection[tuple[Expression, str]], method: str | None) -> None:
        core = split_constant(samples.integrand, X)[1]
        others = _ruled_out(core, method, CourseSearch(samples, (), None)) if method else ()
        # To come back to the integral in another spelling, and then use another method, would be a circle.
        respelled = {in_sines(core), collect(spelled(core))} - {core} if method else ()
        super().__init__(samples, {*banned, *others, *product(respelled, TOPICS)}, 0, EFFORT, rules=COURSE)

    def assemble(self, move: Move, answers: Sequence[Expression]) -> Expression | None:
        """Comes back from an angle by its triangle, so that no answer holds sin(asin(x))."""
        if not isinstance(move, triangles.ByTriangle):
            return super().assemble(move, answers)
        single = replace(answers[0], dict(triangles.single_angle_identities(answers[0])))
        return distribute(move.parts[0].coefficient * move.triangle.put_back(single))


def _ruled_out(integrand: Expression, method: str, trial: Search) -> Iterator[tuple[Expression, str]]:
    """Yields the rules that an integral may not start with, and likewise for those that a preparation leaves."""

    def suits(inner: Expression) -> bool:
        own = (entry for entry in COURSE if entry.delay <= USUAL and method in TOPICS[entry.id].methods)
        return any(trial.moves(trial.goal(inner), entry) for entry in own)

    for entry, topic in _ROWS:
        moves = trial.moves(trial.goal(integrand), entry) if method in topic.prepares else []
        suited = [part.integrand for move in moves for part in move.parts if suits(part.integrand)]
        if not (suited or method in topic.methods):
            yield integrand, entry.id
        others = [rule for rule, each in TOPICS.items() if method not in each.methods]
        yield from product(suited, others)
