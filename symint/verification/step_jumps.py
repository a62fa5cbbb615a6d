"""Finds where one of a candidate's own steps makes it jump, though the integrand is bounded. That refutes it."""

from symint.core.expression import Call, Expression, nodes, replace, symbol
from symint.core.numerics.balls import Evaluator, Point
from symint.core.numerics.precision import precision
from symint.verification import special_cases
from symint.verification.claim import Claim
from symint.verification.jumps import Jump, JumpFinder, cells_for_jumps

LEAST_SHARE = 2.0**-20  # of a jump that the steps must account for


def step_jump(claim: Claim) -> Point | None:
    """Returns the place of such a jump, with the values of the parameters."""
    if not _steps_of(claim) or any(root.symbols for root in claim.roots):
        return None
    if point := _in_open_cells(claim):
        return point
    for values in special_cases.whole_exponents(claim):
        if (case := special_cases.case_of(claim, values)) and (point := _in_open_cells(case)):
            return special_cases.with_values(point, values)
    return None


def _steps_of(claim: Claim) -> list[Expression]:
    calls = (node for node in nodes(claim.candidate) if isinstance(node, Call) and node.function.is_step)
    return [node for node in calls if claim.variable in node.symbols]


def _in_open_cells(claim: Claim) -> Point | None:
    cells = cells_for_jumps(claim)
    finder, steps = JumpFinder(claim, cells), _FrozenSteps(claim)
    for setting in cells.settings:
        for jump in finder.jumps(cells.line(setting), setting):
            if steps.account_for(jump):
                return {**setting, claim.variable: jump.place}
    return None


class _FrozenSteps:
    """Evaluates the candidate on one side of a jump, while its steps keep the values that they have on the other."""

    def __init__(self, claim: Claim) -> None:
        steps = _steps_of(claim)
        self._names = [f"step'{index}" for index in range(len(steps))]
        self._steps = Evaluator(*steps)
        self._candidate = Evaluator(replace(claim.candidate, dict(zip(steps, map(symbol, self._names), strict=True))))

    def account_for(self, jump: Jump) -> bool:
        """Whether they cause a part of the jump. If not, it is that of a pole or a branch cut."""
        values = []
        for point in jump.sides:
            steps = self._steps(point, jump.bits)
            frozen = {name: ball.real for name, ball in zip(self._names, steps, strict=True)}
            values += self._candidate({**jump.sides[0], **frozen}, jump.bits)
        with precision(jump.bits):
            return not abs(values[1] - values[0]) < jump.size * LEAST_SHARE
