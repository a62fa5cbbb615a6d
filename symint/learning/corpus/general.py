"""The `general` corpus: four kinds of pair, so that no one generator's habits are all that a model learns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count, cycle
from random import Random
from typing import NamedTuple, TypeAlias

from symint.core.algebra.normal_form import normal_form
from symint.core.expression import Expression, call, power, rename
from symint.core.expression.collecting import collect, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.sharing import sharing
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import parse
from symint.learning.corpus.derivatives import random_derivative
from symint.learning.corpus.expanded import EXP_LOG, RADICAL, expanded_pair
from symint.learning.corpus.families import family_integrand
from symint.learning.corpus.generators import PAPER_MAX_FACTORS, paper_function, paper_space_size, scattered
from symint.learning.corpus.pairs import POINTED, Dropped, Pair, PairMaker
from symint.learning.corpus.random_functions import X, pick, random_function, short_integrand
from symint.learning.corpus.skeleton import likeness

# From an integrand in x, an antiderivative that need not be verified, or None. It must not depend on the clock.
Solver: TypeAlias = Callable[[Expression], Expression | None]

# One round of jobs. A forward pair costs four backward ones, parts soon repeats itself, and the paper's space runs out.
_BACKWARD = ("backward",) * 4
ROUND = (*(*_BACKWARD, "forward", "substitution") * 6, *_BACKWARD, "forward", "parts", "paper")
WIDE_ROUND = (*ROUND, *("expanded",) * 5, *("family",) * 8)
LONG_ROUND = (*ROUND, *(POINTED,) * 80)
REVIEW_ROUND = (*WIDE_ROUND, *(POINTED,) * 20)  # keeps a model that is trained further from forgetting any kind
ROUNDS = {"general": ROUND, "wide": WIDE_ROUND, "expanded": ("expanded",), "long": LONG_ROUND}  # by corpus
KINDS = {"parts": "derived", "substitution": "derived"}
KNOWN_PAIRS = 6_000  # that substitution draws on
MAX_SIZE = 70  # nodes in an integrand, and twice that in an answer


class Job(NamedTuple):
    method: str
    number: int
    found: tuple[str, str, str] | None = None  # an integrand, its antiderivative and their variable


def general_jobs(seed: int, methods: Sequence[str] = ROUND) -> Iterator[Job]:
    paper = scattered(paper_space_size(PAPER_MAX_FACTORS), seed)
    for number, method in zip(count(), cycle(methods)):
        if method != "paper":
            yield Job(method, number)
        elif (index := next(paper, None)) is not None:
            yield Job(method, index)


@dataclass(frozen=True)
class GeneralMaker:
    maker: PairMaker
    solve: Solver
    excluded: frozenset[str] = frozenset()  # likenesses

    @sharing()
    def __call__(self, job: Job) -> Pair | Dropped:
        def make() -> Pair | Dropped:
            if (found := self._draw(job)) is None:
                return Dropped("unsolved")
            if "x" not in found[1].symbols:
                return Dropped("constant")
            if self.excluded and likeness(found[0]) in self.excluded:
                return Dropped("excluded")
            if job.method == POINTED:
                return self.maker.pointed(*found)
            if job.method != "paper" and (found[0].size > MAX_SIZE or found[1].size > 2 * MAX_SIZE):
                return Dropped("too long")
            return self.maker.sketched(*found, KINDS.get(job.method, job.method))

        return self.maker.attempt(make)

    def _draw(self, job: Job) -> tuple[Expression, Expression] | None:
        if job.found:
            integrand, answer = (parse(text, [job.found[2]]) for text in job.found[:2])
            names = standard_names(integrand.symbols, job.found[2])
            return collect(rename(integrand, names)), collect(rename(answer, names))
        random = Random(f"{self.maker.seed}:{job.number}")
        if job.method == POINTED:
            operators = random.randint(*pick(random, {(4, 15): 3, (16, 32): 2}))
            return random_derivative(random, operators, further=random.random() < 0.2)
        match job.method:
            case "paper":
                return normal_form(derivative(function := paper_function(job.number), "x")), function
            case "backward":
                function = collect(random_function(random, pick(random, {1: 1, 2: 4, 3: 5, 4: 3})))
                return _derivative(function), function
            case "expanded":
                return expanded_pair(random, random.randint(4, 10), random.choice([EXP_LOG, RADICAL]))
            case "family":
                integrand = family_integrand(random)
                return _solved(self.solve, collect(rename(integrand, standard_names(integrand.symbols, "x"))))
            case "forward":
                return _solved(self.solve, collect(short_integrand(random)))
            case "substitution":
                if (known := _known_pair(self.solve, self.maker.seed, random.randrange(KNOWN_PAIRS))) is None:
                    return None
                inner = collect(random_function(random, pick(random, {0: 1, 1: 4, 2: 1})))
                return collect(replaced(known[0], {X: inner}) * _derivative(inner)), replaced(known[1], {X: inner})
        # From the pair for u'*v, the one for u*v'.
        name = pick(random, {"log": 4, "atan": 2, "asin": 2, "acos": 0.5, "asinh": 0.3, "atanh": 0.3, "asec": 0.3})
        u = collect(power(call(name, random_function(random, pick(random, {0: 5, 1: 1}))), pick(random, {1: 6, 2: 1})))
        v = split_constant(collect(random_function(random, pick(random, {0: 2, 1: 3}))), X)[1]
        known = _solved(self.solve, collect(_derivative(u) * v))
        return known and (collect(u * _derivative(v)), collect(u * v - known[1]))


def _derivative(function: Expression) -> Expression:
    return collect(derivative(function, "x"))


@lru_cache(maxsize=30_000)  # short integrands come up again and again
def _solved(solve: Solver, integrand: Expression) -> tuple[Expression, Expression] | None:
    return None if (answer := solve(integrand)) is None else (integrand, answer)


@cache
def _known_pair(solve: Solver, seed: int, number: int) -> tuple[Expression, Expression] | None:
    random = Random(f"{seed}:known:{number}")
    integrands = (collect(short_integrand(random)) for _ in range(20))
    return next(filter(None, (_solved(solve, each) for each in integrands if each.size <= 12)), None)
