"""How the methods of a course show their work: a writer of lines, and moves that explain themselves."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from symint.core.expression import ONE, ZERO, Expression, Sum, X, rename
from symint.core.expression.collecting import looks_negative
from symint.presenting.narration import scaled, shown, write_sum
from symint.presenting.steps import Written, equalities, integral, signed_sum
from symint.solving.rules.moves import Context, Move, Part, U

SIMPLIFY, PUT_TOGETHER = "simplify", "put together"


def in_reading_order(move: Move) -> Sequence[Part]:
    """Returns a move's integrals in the order in which their terms are printed, which has 1 - x for -x + 1."""
    if move.known is ZERO and len(move.parts) == 2:
        return sorted(move.parts, key=lambda part: looks_negative(part.coefficient))
    return move.parts


class StepWriter(NamedTuple):
    """Writes the lines of one step. Its expressions are in x, and `names` maps their symbols to those shown."""

    integrand: Expression
    move: Move
    names: Mapping[str, str]
    new_variable: str
    answer_to: Callable[[Expression], Expression]  # gives the answer to a lemma
    context: Context

    @property
    def new(self) -> "StepWriter":
        """A writer for which x stands for the new variable."""
        return self._replace(names={**self.names, "old": self.names["x"], "x": self.new_variable})

    def write(self, expression: Expression) -> Written:
        """Writes an expression in which U stands for the new variable."""
        return Written.of(shown(expression, {**self.names, U.label: self.new_variable}))

    def verbatim(self, expression: Expression) -> Written:
        """Writes an expression with its factors as they stand, none of them joined or moved."""
        return Written.of(rename(expression, {**self.names, U.label: self.new_variable}))

    def equation(self, *sides: Expression | Written) -> Written:
        return equalities(each if isinstance(each, Written) else self.write(each) for each in sides)

    def sum(self, *terms: Expression) -> Written:
        """Writes the terms in this order, and leaves out those that are zero."""
        return signed_sum([self.write(term) for term in terms if term is not ZERO] or [self.write(ZERO)])

    def times_d(self, coefficient: Expression, variable: Expression) -> Written:
        text, latex = self.write(variable)
        names = {**self.names, U.label: self.new_variable}
        space = "" if coefficient.label in (1, -1) else r"\, "
        return scaled(shown(coefficient, names), Written(f"d{text}", f"{space}d{latex}"))

    def integral(self, integrand: Expression) -> Written:
        return integral(shown(integrand, self.names), self.names["x"])

    def integral_of_product(self, *factors: Expression) -> Written:
        """Writes the integral of a product whose factors are not yet multiplied."""
        texts, formulas = [], []
        for factor in [each for each in factors if each is not ONE] or [ONE]:
            text, latex = self.verbatim(factor)
            needs_brackets = isinstance(factor, Sum) or text.startswith("-")
            texts.append(f"({text})" if needs_brackets or "/" in text else text)
            formulas.append(rf"\left({latex}\right)" if needs_brackets else latex)
        name, product = self.write(X), r" \cdot ".join(formulas)
        return Written(f"Integral({'*'.join(texts)}, {name.text})", rf"\int {product} \, d{name.latex}")

    def taken_at(self, inner: Written, at: Expression) -> Written:
        """Marks what is written in the new variable as taken at `at`. A book leaves that to the working beside it."""
        return Written(f"Subs({inner.text}, {self.new_variable}, {self.write(at).text})", inner.latex)

    def right_side(self, move: Move) -> Written:
        """Writes what a move makes of the integral."""
        parts = [
            (scale, self.integral(integrand) if at is X else self.taken_at(self.new.integral(integrand), at))
            for scale, integrand, at in in_reading_order(move)
        ]
        return write_sum(move.known, parts, self.names)

    def free(self, *wanted: str) -> Iterator[str]:
        """Yields the wanted letters that name nothing else, and then numbered ones."""
        taken = {*self.names.values()}
        numbered = (f"{wanted[0]}{index}" for index in count(1))
        return (each for letters in (wanted, numbered) for each in letters if each not in taken)

    def naming(self, **choices: str) -> "StepWriter":
        """Returns a writer that shows each of these symbols as the first of its letters that is free."""
        writer = self
        for name, letters in choices.items():
            writer = writer._replace(names={**writer.names, name: next(writer.free(*letters))})
        return writer


class Stage(NamedTuple):
    """Describes one of the lines that explain a move.

    Without `rule` the line is named after the move's topic, and without `after` it ends in the move's result.
    """

    working: Sequence[Written] = ()
    after: Written | None = None
    rule: str | None = None


Explanation: TypeAlias = Callable[[StepWriter], Iterable[Stage]]


class Explained(Move):
    """A move that brings its own lines. They are written only if the derivation uses it."""

    explain: Explanation


def explained(move: Move, explain: Explanation) -> Explained:
    result = Explained(*move)
    result.explain = explain
    return result


def in_one_line(write: Callable[[StepWriter], Iterable[Written]]) -> Explanation:
    return lambda writer: [Stage(list(write(writer)))]


def with_working(move: Move, write: Callable[[StepWriter], Iterable[Written]]) -> Explained:
    """Returns a move that takes one line, with this working beside it."""
    return explained(move, in_one_line(write))


def side_by_side(*lines: Written) -> Written:
    texts, formulas = zip(*lines, strict=True)
    return Written(", ".join(texts), r", \quad ".join(formulas))


def labelled(words: str, line: Written, subject: Written | None = None) -> Written:
    """Puts a label before a line: some words, a formula, or both."""
    text, latex = subject or ("", "")
    words += " " * bool(words and subject)
    return Written(f"{words}{text}: {line.text}", rf"\text{{{words}}}" * bool(words) + rf"{latex}\colon\; {line.latex}")


def relation(left: Written, sign: str, right: Written) -> Written:
    command = {"!=": r"\neq", ">=": r"\geq", "<=": r"\leq"}.get(sign, sign)
    return Written(f"{left.text} {sign} {right.text}", f"{left.latex} {command} {right.latex}")
