"""Puts questions to a peer, times its integration alone, and judges what it says."""

import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from statistics import median
from time import perf_counter

import pexpect

from symint.budget import Budget, OutOfTimeError
from symint.core.expression import Expression, nodes, rename, symbol
from symint.core.expression.functions.unknown import Unknown
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import PortablePrinter, to_text
from symint.core.syntax.vocabulary import Vocabulary
from symint.engine.last_resort.workers import borrow_worker
from symint.errors import InputError, Notice
from symint.learning.analysis.peers.console import Console
from symint.learning.analysis.peers.dialects import DIALECTS, Dialect
from symint.learning.analysis.questions import Question
from symint.learning.analysis.scores import SOLVED, Attempt
from symint.reasoning.assumptions.relations import Relation
from symint.verification.verifier import judge

PEERS = ("sympy", *DIALECTS)
OUTCOMES = (SOLVED, "right for x > 0", "unjudged", "wrong", "not_found", "timeout")  # best first
START_SECONDS, PRINT_SECONDS, JUDGING_SECONDS = 120.0, 10.0, 10.0
# Peers load their libraries on first use. These touch the main ones before any clock runs.
_WARM_UPS = ("x*sin(x)*exp(x)", "1/(x**3 + n)", "log(x)*x**(1/3)", "sqrt(1 - x**2)", "tan(x)**2/cos(x)", "atan(x)")
_UNEVALUATED = re.compile(r"integra(te|l)\b|^\[?\]?$|^r$|^undef$|[Ee]rror")


class Peer(ABC):
    """Parameters are positive: a peer that asks is told so, and every answer is judged so."""

    title: str

    def attempt(self, question: Question, seconds: float) -> Attempt:
        integrand = rename(question.integrand, standard_names(question.integrand.symbols, question.variable))
        try:
            answers, spent = self.integrate(integrand, seconds)
        except OutOfTimeError:
            return Attempt("timeout", seconds)
        judged = [judge_answer(integrand, answer) for answer in answers] or [("not_found", None)]
        outcome, answer = min(judged, key=lambda each: OUTCOMES.index(each[0]))
        return Attempt(outcome, spent, answer if outcome == SOLVED else None)

    @abstractmethod
    def integrate(self, integrand: Expression, seconds: float) -> tuple[list[str], float]:
        """Returns the peer's answers in SymPy's syntax, and the seconds that it took. Raises `OutOfTimeError`."""

    @abstractmethod
    def close(self) -> None: ...


def open_peer(name: str) -> Peer:
    if name not in PEERS:
        raise InputError("bad_option", f"there is no peer {name!r}; the names are {', '.join(PEERS)}")
    if name == "sympy":
        return _SymPy()
    if not shutil.which((dialect := DIALECTS[name]).command[0]):
        raise InputError("missing_peer", f"{dialect.title} is not installed; on Debian, install {dialect.package}")
    return _Program(dialect)


def judge_answer(integrand: Expression, text: str) -> tuple[str, Expression | None]:
    """Most systems promise a formal antiderivative only, so one that holds for positive x is told apart."""
    positive = [Relation(symbol(name), ">") for name in sorted(integrand.symbols - {"x"})]
    with suppress(InputError, OutOfTimeError), Budget(JUDGING_SECONDS):
        warnings: list[Notice] = []
        unknowns = (Unknown.of(node.label) for node in nodes(integrand) if node.arguments)
        vocabulary = Vocabulary.of((), [unknown.name for unknown in unknowns if unknown])
        answer = parse(text, integrand.symbols, warnings, vocabulary)
        if not warnings and answer.symbols <= integrand.symbols | {"x"}:
            if verification := judge(integrand, answer, "x", positive):
                return SOLVED, answer
            if judge(integrand, answer, "x", [*positive, Relation(symbol("x"), ">")]):
                return "right for x > 0", answer
            if verification.verdict == "refuted":
                return "wrong", answer
    return "unjudged", None


class _SymPy(Peer):
    title = "SymPy"

    def integrate(self, integrand: Expression, seconds: float) -> tuple[list[str], float]:
        symbols = dict.fromkeys(integrand.symbols, "positive") | {"x": "real"}
        with borrow_worker() as worker, Budget(seconds) as budget:
            answers = worker.ask({"integrand": to_text(integrand), "symbols": symbols, "manual": False})
        return answers, budget.spent

    def close(self) -> None:
        """Does nothing, since SymPy's process is the engine's too, and ends with this one."""


class _Program(Peer):
    def __init__(self, dialect: Dialect) -> None:
        self.title, self._dialect = dialect.title, dialect
        self._console: Console | None = None
        self._overhead = 0.0  # of a request that does nothing

    def integrate(self, integrand: Expression, seconds: float) -> tuple[list[str], float]:
        console, started = self._console or self._start(), perf_counter()
        try:
            console.ask(self._request(integrand), seconds)
            spent = max(0.0, perf_counter() - started - self._overhead)
            printed = console.ask(self._dialect.show, PRINT_SECONDS)
        except pexpect.TIMEOUT:
            self.close()
            raise OutOfTimeError from None
        except (pexpect.EOF, OSError):
            self.close()
            return [], perf_counter() - started
        text = _respell(printed.partition("@@is")[2].split("\n")[0].strip(), self._dialect.readings)
        return [answer for answer in _items(text) if not _UNEVALUATED.search(answer)], spent

    def _request(self, integrand: Expression) -> str:
        spellings = {rf"\b{name}\b": own for name, own in self._dialect.spellings.items()}
        text = _respell(PortablePrinter().print(integrand), spellings).replace("**", "^")
        return self._dialect.evaluate.format(f"integrate({text}, x)")

    def _start(self) -> Console:
        self._console = console = Console(self._dialect.command, self._dialect.replies)
        try:
            console.ask(self._dialect.setup, START_SECONDS)
            for text in _WARM_UPS:
                console.ask(self._request(parse(text)), START_SECONDS)
                console.ask(self._dialect.show, START_SECONDS)
            self._overhead = median(self._time_nothing(console) for _ in range(9))
        except (pexpect.ExceptionPexpect, OSError):
            self.close()
            raise RuntimeError(f"{self.title} is installed, but does not start") from None
        return console

    def _time_nothing(self, console: Console) -> float:
        started = perf_counter()
        console.ask(self._dialect.evaluate.format("0"), START_SECONDS)
        seconds = perf_counter() - started
        console.ask(self._dialect.show, START_SECONDS)
        return seconds

    def close(self) -> None:
        if self._console:
            self._console.close()
        self._console = None


def _respell(text: str, spellings: Mapping[str, str]) -> str:
    for pattern, replacement in spellings.items():
        text = re.sub(pattern, replacement, text)
    return text


def _items(text: str) -> list[str]:
    """The members of a list, such as FriCAS's answers for each sign of a parameter; else the text alone."""
    if not text.startswith("["):
        return [text]
    items, depth = [""], 0
    for character in text[1:-1]:
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            items.append("")
        else:
            items[-1] += character
    return items
