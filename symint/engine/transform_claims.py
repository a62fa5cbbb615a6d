"""Checks someone's answer to a transform, by comparing it with the verified transform."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symint.budget import Budget, OutOfTimeError, at_most
from symint.core.algebra.quotients import together
from symint.core.expression import (
    EULER_GAMMA,
    IMAGINARY_UNIT,
    INFINITIES,
    MINUS_ONE,
    ZERO,
    Expression,
    fold,
    nodes,
    rebuild,
    rename,
    substitute,
    symbol,
)
from symint.core.expression import replace as replace_nodes
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.sharing import sharing
from symint.core.syntax.answers.statements import Link, UnclearError, read_statement
from symint.core.syntax.vocabulary import Vocabulary
from symint.engine.chains import UNCHECKED
from symint.engine.claims import UNCLEAR
from symint.engine.options import checked_assume, checked_timeout, checked_vocabulary
from symint.engine.transform_ranges import lies_within, said_to_be_complex, stated_ranges
from symint.engine.transforms import KINDS, read_transform, refuse_unit_steps, transform
from symint.errors import InputError, Notice
from symint.presenting.result import Result
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.assumptions.statements import parse_relations
from symint.reasoning.calculus.cases import FAILS
from symint.verification.claim_reader import IN_THE_CANDIDATE
from symint.verification.complex_antiderivatives import vanishes_off_the_axis
from symint.verification.problem import Problem, read_claim
from symint.verification.verdict import Verification
from symint.verification.verifier import judge, require_satisfiable

# What an answer may call the transform: F(s), y, L{sin t}, L^-1[1/s](t) or the like.
_NAME = re.compile(
    r"\s*(?:(?:\\mathcal\s*\{[LFM]\}|[LFM\u2112\u2131])\s*(?:\^\S{1,5}?|⁻¹)?\s*(?:\\left)?\\?[{\[(][^=]*[}\])]"
    r"|[A-Za-z](?:\([A-Za-zω]\))?)\s*=(?!=)"
)
_CONSTANTS: dict[str, Expression] = {"i": IMAGINARY_UNIT, "j": IMAGINARY_UNIT, "gamma": EULER_GAMMA}
LEAST_SECONDS = 0.001  # A timeout must be positive.
_FACTOR = "(factor)"  # no text can name this symbol


class _ComplexParametersError(Exception):
    """The answer speaks of complex values of symbols that the transform took to be real."""

    def __init__(self, names: frozenset[str]) -> None:
        self.names = names


def verify_transform(
    kind: str, f: str, candidate: str, variable: Any, to: Any, timeout: Any, assume: Any, symbols: Any, functions: Any
) -> Verification:
    """The answer must be right wherever the transform's conditions hold, and so must each link of a chain."""
    vocabulary = checked_vocabulary(symbols, functions)
    result = transform(kind, f, variable, to, timeout, assume, symbols, functions)
    budget = Budget(checked_timeout(timeout) - result.seconds)
    try:
        with sharing(), budget:
            problem, new = read_transform(KINDS[kind], f, variable, to, (), vocabulary)
            if result.value is None:
                message = "the transform was not found, so there is nothing to compare the answer with"
                return _undecided(result.status, message)
            assume = checked_assume(assume, vocabulary)
            verdict = _Comparer(kind, f, result, problem.variable, new.label, assume, vocabulary).of_text(candidate)
    except OutOfTimeError:
        return replace(_undecided("timeout", f"no verdict in {timeout:g} s"), complete=False)
    except UnclearError as error:
        return _undecided(UNCLEAR, str(error))
    except _ComplexParametersError as error:
        # The answer is judged afresh, against the transform for such values.
        facts = [f"{name} complex" for name in sorted(error.names - {new.label, problem.variable})]
        if len(facts) < len(error.names) or set(facts) <= set(assume):
            return _undecided(UNCLEAR, f"it takes {min(error.names)} to be complex, which the transform does not")
        seconds = max(budget.remaining, LEAST_SECONDS)
        return verify_transform(kind, f, candidate, variable, to, seconds, [*assume, *facts], symbols, functions)
    if verdict.accepted and result.verification != "proved":
        verdict = replace(verdict, verdict="numeric" if result.verification == "numeric" else "undecided")
    conditions = list(dict.fromkeys([*result.conditions, *verdict.conditions])) if verdict.accepted else []
    return replace(verdict, conditions=conditions)


class _Comparer:
    def __init__(
        self, kind: str, f: str, result: Result, variable: str, new: str, assume: Sequence[str], vocabulary: Vocabulary
    ) -> None:
        self._variable, self._new, self._is_for_later_times = variable, new, kind == "inverse_laplace"
        self._vocabulary = vocabulary._replace(symbols=vocabulary.symbols | {new})
        self._function, self._facts = f, (*assume, *result.conditions)
        self._kind, self._assume = kind, assume
        known, self._image = self._read(result.value)
        self._known = [*known.assumptions, *known.parts]
        self._own = self._vocabulary.symbols | known.integrand.symbols | self._image.symbols | {variable}
        self._loose = {each.expression.label for each in self._known if each.operator in ("complex", "nonreal")}
        self._loose |= {new} if KINDS[kind].is_complex else set()

    def _read(self, text: str | None) -> tuple[Problem, Expression]:
        return read_claim(self._function, text, (self._variable, *INFINITIES), self._facts, self._vocabulary)

    def of_text(self, candidate: str) -> Verification:
        while match := _NAME.match(candidate):
            if match[0].strip(" =") in self._own:
                break
            candidate = " " * match.end() + candidate[match.end() :]  # Blanks keep the columns of errors.
        statement = read_statement(candidate, self._own)
        if statement.diverges or statement.diverges_if is not None:
            raise UnclearError("it says that the integral diverges: give the transform alone")
        text, stated = " and ".join(stated_ranges(statement)), list[Relation]()
        with suppress(InputError):
            stated = parse_relations(text, self._own, self._vocabulary) if text else []
        if freed := said_to_be_complex(stated) & self._own - self._loose:
            raise _ComplexParametersError(freed)
        narrowing = self._narrowing(text, stated) if text else []
        self._known += narrowing
        verdicts = [self._of_link(link) for link in statement.links or [Link(candidate)]]
        order = ("refuted", "undecided", "numeric", "proved")
        worst = min(verdicts, key=lambda each: order.index(each.verdict))
        conditions = [*map(str, narrowing), *(condition for each in verdicts for condition in each.conditions)]
        unchecked = [UNCHECKED.copy()] if statement.has_working else []
        return replace(worst, conditions=conditions, warnings=[*worst.warnings, *unchecked])

    def _narrowing(self, text: str, stated: Sequence[Relation]) -> list[Relation]:
        """Returns that parameters are positive, where only the answer's own conditions say so.

        Those may narrow the parameters no further, and may not widen the range of any symbol that they name.
        """
        known, real = self._for_real_values(self._known), self._for_real_values(stated)
        names = self._own - {self._new, *self._loose}
        if self._kind not in ("laplace", "mellin"):  # Only these integrate over t > 0, which an answer may repeat.
            names -= {self._variable}
        if stated and _can_hold([*known, *real]):
            positive = [Relation(symbol(name), ">") for name in sorted(names)]
            positive = [each for each in positive if _imply(real, [each]) and not _imply(known, [each])]
            assumed = [each for given in self._assume for each in parse_relations(given, self._own, self._vocabulary)]
            later = [Relation(symbol(self._new), ">=")] * self._is_for_later_times
            is_within = lies_within(stated, [*self._known, *later], assumed, self._new, self._loose)
            others = [each for each in real if self._new not in each.expression.symbols]
            if is_within and _imply([*known, *positive], others):
                return [each for each in positive if each.expression.label != self._variable]
        raise UnclearError(f"its condition {Link(text).quoted} is not the one under which the transform holds")

    def _of_link(self, link: Link) -> Verification:
        stated, answer = self._read(link.text)
        if self._variable in answer.symbols:
            message = f"the transform is a function of {self._new}, with no {self._variable}"
            raise InputError("bad_variable", IN_THE_CANDIDATE + message)
        try:
            refuse_unit_steps(link.text, answer, self._new, self._vocabulary._replace(symbols=self._own))
        except InputError as error:
            raise InputError(error.code, IN_THE_CANDIDATE + error.message, error.column) from None
        constants = {name: each for name, each in _CONSTANTS.items() if name in answer.symbols - self._own}
        warnings = [each for each in stated.warnings if each["message"].split()[0] not in constants]
        warnings = [each for each in warnings if each["code"] != "unused_assumption"]  # The conditions are among them.
        answer, relations = substitute(answer, constants), [*self._known, *stated.assumptions, *stated.parts]
        verdict = self._judged(answer, list(dict.fromkeys(relations)))
        if verdict.verdict == "refuted":
            with suppress(*FAILS), at_most(0.5):
                verdict = self._explained(verdict, answer, relations)
        return replace(verdict, warnings=[*warnings, *verdict.warnings])

    def _for_real_values(self, relations: Sequence[Relation]) -> list[Relation]:
        real = [
            each.mapped(_without_conjugates) for each in relations if each.is_comparison or each.operator == "integer"
        ]
        return real + [Relation(symbol(self._new), ">")] * self._is_for_later_times

    def _judged(self, answer: Expression, relations: Sequence[Relation]) -> Verification:
        """The two are compared at real values, and then, if they may be complex, at others."""
        image, real, loose = self._image, self._for_real_values(relations), frozenset(self._loose)
        if answer is image:
            return Verification("proved")
        if any(each.operator == "nonreal" for each in relations) or not _can_hold(real):
            verdict = _compared(image, answer, [], self._new)  # No real value may refute it.
            verdict, real = verdict if verdict.accepted else Verification("undecided"), []
        else:
            verdict = _compared(image, answer, real, self._new)
        if verdict.accepted and loose and not vanishes_off_the_axis(image - answer, loose, real, relations):
            names = " and ".join(sorted(loose & (image - answer).symbols))
            return _undecided("not_real", f"it is right for real {names}, but was not shown to be for complex values")
        return verdict

    def _explained(self, refutation: Verification, answer: Expression, relations: Sequence[Relation]) -> Verification:
        foreign, hint = sorted(answer.symbols - self._own), None
        may_be_renamed = len(foreign) == 1 and self._new not in answer.symbols
        if may_be_renamed and self._judged(rename(answer, {foreign[0]: self._new}), relations).accepted:
            message = f"it is right with {self._new}, which is the new variable, in place of {foreign[0]}"
            return _undecided("other_letter", message)
        if foreign and self._judged(substitute(answer, dict.fromkeys(foreign, ZERO)), relations).accepted:
            hint = f"it would be right without {' and '.join(foreign)}: a transform has no constant of integration"
        elif foreign:
            hint = f"it has the letter {foreign[0]}, which the question does not have"
        elif self._image is not ZERO and not (ratio := together(answer / self._image)).symbols and ratio is not ZERO:
            hint = "its sign is wrong" if ratio is MINUS_ONE else "it is off by a constant factor"
        elif positive := [Relation(symbol(name), ">") for name in sorted(answer.symbols - {self._new, *self._loose})]:
            narrowed = [*relations, *positive]
            if _can_hold(self._for_real_values(narrowed)) and self._judged(answer, narrowed).accepted:
                hint = f"it is right if {' and '.join(map(str, positive))}, which the question does not assume"
        return replace(refutation, hint=hint)


def _undecided(code: str, message: str) -> Verification:
    return Verification("undecided", warnings=[Notice(code=code, message=message)])


def _imply(known: Sequence[Relation], wanted: Sequence[Relation]) -> bool:
    return all(Assumptions.of(known).ask(each) is Truth.TRUE for each in wanted)


def _can_hold(relations: Sequence[Relation]) -> bool:
    with suppress(InputError):
        require_satisfiable(tuple(relations))
        return True
    return False


def _compared(image: Expression, answer: Expression, real: Sequence[Relation], new: str) -> Verification:
    """Impulses are compared as they are written, so a difference in them alone decides nothing."""
    impulses = [node for node in nodes(image, answer) if node.label in IMPULSE_NAMES and node.arguments]
    without = dict.fromkeys(impulses, ZERO)
    verdict = _equal(replace_nodes(image, without), replace_nodes(answer, without), real)
    if not (verdict.accepted and impulses):
        return verdict
    # An impulse may sit at the very end of the new variable's range, so its weight must agree beyond that too.
    named: dict[Expression, Expression] = {node: symbol(f"(impulse {index})") for index, node in enumerate(impulses)}
    first, second = (replace_nodes(each, named) - replace_nodes(each, without) for each in (image, answer))
    weights = _equal(first, second, [each for each in real if new not in each.expression.symbols])
    if weights.accepted and not any(new in each.expression.symbols for each in weights.relations):
        conditions = [*verdict.conditions, *weights.conditions]
        return replace(weights if verdict.verdict == "proved" else verdict, conditions=conditions)
    return _undecided("impulses", "its impulses are not written as the transform's are, and the rest is right")


def _equal(first: Expression, second: Expression, real: Sequence[Relation]) -> Verification:
    """Two expressions are equal if one is the derivative of the other times a new symbol."""
    claim = first, second * symbol(_FACTOR), _FACTOR
    verdict = judge(*claim, tuple(real))
    narrowing = [each for each in verdict.relations if each.side]
    for needed in narrowing:  # The verifier has left out some values, so those are judged on their own.
        others = (*real, Relation(needed.expression * -needed.side, ">"))
        if _can_hold(others) and (rest := judge(*claim, others)).verdict == "refuted":
            verdict = rest
            break
    else:
        verdict = Verification("undecided") if narrowing else verdict
    witness = {name: value for name, value in (verdict.witness or {}).items() if not name.startswith("(")}
    conditions = [str(each) for each in verdict.relations if each.expression.label != "exp"]  # That is never zero.
    return replace(verdict, witness=witness or None, conditions=conditions, hint=None, warnings=[])


def _without_conjugates(side: Expression) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        return arguments[0] if node.label == "conjugate" and arguments else rebuild(node, arguments)

    return fold(side, visit)
