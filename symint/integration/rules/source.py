"""Runs the search for a task, and offers the task the best spelling of what it finds."""

from contextlib import suppress

from symint.algebra.collecting import collect
from symint.algebra.expression import Expression, Power, nodes, rename
from symint.algebra.names import standard_names
from symint.algebra.relations import Relation
from symint.algebra.signs import Signs
from symint.errors import InputError
from symint.integration.rules.continuity import without_jumps
from symint.integration.rules.moves import Move
from symint.integration.rules.narration import write_steps
from symint.integration.rules.polish import Polisher
from symint.integration.rules.samples import Samples
from symint.integration.rules.search import Frontier, Guesser, Search
from symint.integration.rules.shapes import varies
from symint.integration.rules.spelling import spelled
from symint.integration.steps import GUESSES
from symint.integration.task import Task
from symint.verification.exact import GIVES_UP
from symint.verification.verifier import judge

NEAR, FAR = 6, 17  # how far a search may reach, in the catalogue's delays
GUESS_AT = 9  # the delay after which the open integrals go to the models
MAX_GUESSES = 16
MAX_ATTEMPTS = 4


def ask(task: Task, reach: float, reserve: float = 0, guess: Guesser | None = None) -> None:
    """Searches as far as `reach`, or until only `reserve` seconds are left."""
    with suppress(*GIVES_UP):
        attempt = _Attempt(task)
        for _ in range(MAX_ATTEMPTS):
            if not attempt.search(reach, reserve, guess) or attempt.offer():
                return
            attempt.ban_the_faulty_step()


class _Attempt:
    def __init__(self, task: Task) -> None:
        self._task, problem = task, task.problem
        used = problem.integrand.symbols.union(*(each.expression.symbols for each in problem.assumptions))
        names = standard_names(used, problem.variable)
        self._callers_names = {standard: own for own, standard in names.items()}
        self._integrand = collect(rename(problem.integrand, names))
        assumptions = [Relation(rename(each.expression, names), each.operator) for each in problem.assumptions]
        self._samples = Samples(self._integrand, assumptions)
        self._banned: set[tuple[Expression, str]] = set()

    def search(self, reach: float, reserve: float, guess: Guesser | None) -> bool:
        self._search = search = Search(self._samples, self._banned, reserve)
        self._root = root = search.goal(self._integrand)
        frontier = Frontier(search, root)
        frontier.advance(min(reach, GUESS_AT))
        if guess and not root.solution and (goals := frontier.open_goals()[:MAX_GUESSES]):
            for goal, found in zip(goals, guess([goal.integrand for goal in goals]), strict=True):
                if found and (goal.integrand, GUESSES[found[1]]) not in self._banned:
                    search.settle(goal, GUESSES[found[1]], Move(collect(found[0])), found[1])
        frontier.advance(reach)
        return root.solution is not None

    def offer(self) -> bool:
        """Whether the verifier accepts some spelling. Further ones are tried only while it has a complaint."""
        assert self._root.solution
        task, polisher, raw = self._task, Polisher(self._integrand, self._samples), self._root.solution.answer
        steps = list(self._search.derivation(self._root))
        source = "+".join(dict.fromkeys(["rules", *(solution.source for _, solution in steps)]))

        def offer(answer: Expression, provided: list[Relation] | None = None) -> None:
            task.offer(rename(spelled(answer), self._callers_names), source, provided or ())

        def warns(code: str) -> bool:
            return task.answer is not None and any(each["code"] == code for each in task.answer.verification.warnings)

        for spelling in dict.fromkeys([polisher.short(raw), raw]):
            offer(best := polisher.real(spelling))
            if warns("not_real"):
                offer(best := polisher.real(spelling, sampled=False))
            if not task.answer:
                offer(best := spelling)
            if task.answer:
                break
        else:
            return False
        provided = self._radicands(best) if warns("not_real") else []
        if provided:
            offer(best, provided)
        if warns("discontinuous"):
            with suppress(*GIVES_UP):
                offer(polisher.short(without_jumps(best, self._samples)), provided)
        given, answer = task.problem.integrand, task.answer.expression
        task.steps = write_steps(self._search, self._root, given, answer, self._callers_names)
        return True

    def _radicands(self, answer: Expression) -> list[Relation]:
        """That the constants whose roots the answer brings in are positive."""
        own = set(nodes(self._integrand))
        roots = [node for node in nodes(answer) if isinstance(node, Power) and not isinstance(node.exponent.label, int)]
        bases = [root.base for root in roots if root not in own and root.base.symbols and not varies(root)]
        unsure = [base for base in dict.fromkeys(bases) if not Signs().of(base).value]
        return [Relation(rename(base, self._callers_names), ">") for base in unsure]

    def ban_the_faulty_step(self) -> None:
        """The innermost whose result the verifier refuses. It may be right for real values, and be needed for others."""
        for integrand, solution in reversed(list(self._search.derivation(self._root))):
            with suppress(InputError):
                if integrand is not self._integrand and judge(integrand, solution.answer, "x"):
                    continue
            self._banned.add((integrand, solution.rule))
            return
