"""Derives Cauchy's principal value, as a limit that leaves out the same distance on both sides of each pole."""

from symint.core.expression import INFINITIES, INFINITY, ZERO, Expression, X, add, substitute
from symint.core.expression.collecting import collect, distribute
from symint.core.syntax.bounds import Bounds
from symint.presenting.definite import breaks
from symint.presenting.definite.chain import Chain, Ending
from symint.presenting.definite.course import Course
from symint.presenting.definite.limits import LimitTaker
from symint.presenting.definite.scope import Scope
from symint.presenting.limit_notation import between, difference, put_in
from symint.presenting.steps import Written, grouped, integral, joined
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral, order


def marked(whole: Written) -> Written:
    """Marks an integral as a principal value. SymPy's syntax has no mark for that."""
    return whole._replace(latex=rf"\operatorname{{PV}} {whole.latex}")


def derive_principal_value(given: Integral, course: Course, scope: Scope, chain: Chain) -> Ending:
    if order(given.high, given.low, scope.case) < 0:
        given = Integral(collect(-given.integrand), given.high, given.low)
        chain.then("exchange the limits", marked(scope.integral(given)))
    pieces = breaks.continuous_pieces(given, scope)
    gaps = {gap.place for each in pieces for gap in breaks.gaps_of(each, scope)}
    is_far = gaps <= set(INFINITIES)
    moving = scope.in_variable(scope.free_letter(*(("R", "L") if is_far else ("epsilon", "delta"))))
    taker = LimitTaker(moving, *((INFINITY, -1) if is_far else (ZERO, 1)))

    def short_of(end: Expression, side: int) -> Expression:
        """Returns an end of the shortened piece. Here x stands for the variable of the limit."""
        if end in INFINITIES:
            return collect(-side * (X if is_far else 1 / X))
        return add(end, side * X) if end in gaps else end

    integrals, brackets, differences, rises, lessons = [], [], [], [], []
    for piece in pieces:
        found = course.derivation(piece, scope)
        antiderivative = scope.standard(found.antiderivative)
        faults = {gap.place for gap in breaks.gaps_of_antiderivative(antiderivative, piece, scope)}
        if faults - gaps or breaks.jumps_of(antiderivative, piece, scope):
            raise UndecidedError
        course.note_use(found)
        low, high = short_of(piece.low, 1), short_of(piece.high, -1)
        bounds = Bounds(scope.variable, moving.shown(low), moving.shown(high))
        lessons.append(found.steps)
        integrals.append(integral(scope.shown(piece.integrand), bounds))
        brackets.append(between(found.antiderivative, bounds))
        ends = (put_in(found.antiderivative, scope.variable, end) for end in (bounds.high, bounds.low))
        differences.append(difference(*ends))
        rises += [sign * substitute(antiderivative, {"x": end}) for end, sign in ((high, 1), (low, -1))]
    poles = " and ".join(scope.equation(X, each.low).text for each in pieces[1:] if each.low in gaps)
    reasons = [f"leave out the same distance on both sides of {poles}"] * bool(poles)
    reasons += ["go equally far in both directions"] * (given.ends == INFINITIES)
    if not reasons:
        raise UndecidedError
    chain.then(f"principal value: {', and '.join(reasons)}", taker.write(joined("+", integrals)))
    for steps in lessons:
        chain.include(steps)
    chain.then("fundamental theorem", taker.write(joined("+", brackets)))
    differences = list(map(grouped, differences)) if pieces[1:] else differences
    chain.then("put in the limits", taker.write(joined("+", differences)))
    total = distribute(refine(simplify(add(*rises), scope.case), scope.case.assumptions.given(Relation(X, ">"))))
    chain.then("simplify", taker.write(moving.write(total)))
    ending = taker.ending(chain, total)
    return (
        ending
        if ending.value is not None
        else ending._replace(rule="there is no finite limit, so there is no principal value")
    )
