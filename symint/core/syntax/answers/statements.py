"""Finds the formulas in an answer such as "So the integral is π/4 ≈ 0.785", and what the answer says of them.

Only what `phrases` lists is passed over. Any other word stays in its formula, since it may change the answer.
"""

import re
from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from symint.core.syntax.answers import phrases
from symint.core.syntax.answers.decimals import without_recurring_decimals, without_thousands_separators
from symint.core.syntax.answers.labels import without_label
from symint.core.syntax.answers.markup import blanked, depths_in, unwrapped
from symint.core.syntax.lexer import notation_of
from symint.core.syntax.textbook import constant_name

MAX_LINKS = 24
MAX_QUOTED = 60  # characters of a link, in a hint

_HAS_LOGIC = re.compile(r"(?i:piecewise)|cases|\b(?:Boole|If|where)\s*[(\[]")
_NEEDS_A_CLOSER_LOOK = re.compile(r"[A-Za-z]{2}|[^-+*/^(). 0-9A-Za-z]|\.(?![0-9])| \(|^\s*\*")
_FUNCTION_CALL = re.compile(r"\b(?:a?(?:sin|cos|tan)h?|exp|log|ln|sqrt|erf|gamma|Abs)(?=\()|\bpi\b")
_ASIDE = re.compile(r"\((?P<inside>\s*(?:[≈=~]|\\approx|or\b|about\b|approx)[^()]*|\s*-?[0-9]*\.[0-9]+\s*)\)$")
_NAMES_A_VARIABLE = re.compile(r"\b(?:(?:from|to)\s+\\?[A-Za-z]+|lim\s*_?\s*[A-Za-z])\s*\Z")
_MATHEMATICS = re.compile(r"[0-9π∞]|\b(?:[a-z]|pi)\b|\\[a-z]")
_GOES_ON = "+-*/^=≈([{,&"


class UnclearError(Exception):
    """The text does not commit itself to one answer. The message says why."""


class Link(NamedTuple):
    """A link is one formula of a chain such as `π/4 ≈ 0.785`.

    Its text is padded with blanks, so that an error's column counts from the start of the whole answer.
    """

    text: str
    is_near: bool = False  # whether a sign or a word beside it says that it is only approximate
    is_tex: bool = False  # whether the answer around it is LaTeX
    is_alternative: bool = False  # whether "or" stands beside it
    is_equated: bool = False  # whether a sign such as = or "is" stands beside it

    def __str__(self) -> str:
        return " ".join(self.text.split())

    @property
    def quoted(self) -> str:
        return text if len(text := str(self)) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}..."


class Statement(NamedTuple):
    links: list[Link]
    diverges: bool = False  # whether it says so in words
    conditions: str | None = None  # such as "n != -1"
    has_working: bool = False  # whether sentences before the final answer, or a reason after it, were passed over
    diverges_if: str | None = None  # where it is said to diverge instead; it is empty for "otherwise"
    working: tuple[str, ...] = ()  # the sentences before the final answer


def read_statement(text: str, symbols: Collection[str] = ()) -> Statement:
    """`symbols` are the problem's, which are never taken for words. Raises `UnclearError`."""
    is_tex, text = notation_of(text).is_tex, without_label(text, symbols)
    if not _NEEDS_A_CLOSER_LOOK.search(_FUNCTION_CALL.sub("", text)):
        return Statement([Link(text)])
    return _Answer(text, symbols, is_tex).statement()


class _Answer:
    """Each step blanks the phrases that it understands, until only formulas and the signs between them are left."""

    def __init__(self, text: str, symbols: Collection[str], is_tex: bool) -> None:
        self._symbols, self._is_tex = symbols, is_tex
        text, self._boxes, has_adjacent_formulas = unwrapped(text, symbols)
        if has_adjacent_formulas:
            raise UnclearError("it has two formulas side by side: give one answer")
        self._text = text
        self._ends_near = False

    def statement(self) -> Statement:
        working = self._cut_working()
        self._text = without_recurring_decimals(without_thousands_separators(self._text))
        if not {"const", "constant"} & {*self._symbols}:
            name = constant_name(frozenset(self._symbols))
            self._text = phrases.PLUS_A_CONSTANT.sub(lambda match: f"+ {name}".ljust(len(match[0])), self._text)
        converges = phrases.CONVERGES.search(phrases.DIVERGES.sub("", self._text))
        has_reason = self._cut_reason()
        self._cut_closing_remarks()
        diverges_if = self._cut_divergent_case()
        divergences = [match.span() for match in self._outermost(phrases.DIVERGES)]
        for start, end in divergences:
            self._text = f"{self._text[:start]}{'='.center(end - start)}{self._text[end:]}"
        if divergences and converges:
            raise UnclearError("it says both that the integral converges and that it diverges")
        self._refuse_hedges(self._text, phrases.HEDGE)
        conditions = self._cut_conditions()
        if diverges_if is not None and not conditions:
            raise UnclearError("it gives a value and says that the integral diverges, but not when each holds")
        if next(self._outermost(phrases.INEQUALITY), None):
            raise UnclearError("it is an inequality, and gives no answer")
        links = self._links()
        if converges:
            _check_convergence(links)
        _check_earlier_results(working, links)
        has_working = bool(working) or has_reason
        return Statement(links, bool(divergences), conditions, has_working, diverges_if, tuple(working))

    def _cut_reason(self) -> bool:
        """Removes the reason from "it diverges because ...". Like any working, that may not hedge or give a value."""
        match = next(self._outermost(phrases.BECAUSE), None)
        if not (match and phrases.DIVERGES.search(self._text, 0, match.start())):
            return False
        reason = phrases.DIVERGES.sub("", self._text[match.end() :])
        for pattern in (phrases.HEDGE, phrases.OR):
            self._refuse_hedges(reason, pattern)
        results = [_trimmed(each).strip(" =") for each in phrases.RESULT_IN_A_REASON.split(reason)[1:]]
        if any(map(phrases.NUMBER_OR_FINITE.fullmatch, results)):
            raise UnclearError("it says that the integral diverges, and its reason gives a value: give one answer")
        self._text = self._text[: match.start()]
        return True

    def _cut_divergent_case(self) -> str | None:
        """Removes the end of "1/(p - 1) if p > 1, and it diverges if p <= 1", and returns its condition."""
        if not (match := phrases.DIVERGES_ELSEWHERE.search(self._text, max(0, len(self._text) - 160))):
            return None
        self._text = self._text[: match.start()]
        self._trim()
        return (match["condition"] or "").strip()

    def _is_mathematics(self, word: str) -> bool:
        """Whether it is a symbol of the problem, or a product of some, as `an` is beside a and n."""
        return word in self._symbols or (word.isalpha() and all(letter in self._symbols for letter in word))

    def _outermost(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yields the matches that no bracket encloses, and that are not the problem's symbols."""
        matches = [match for match in pattern.finditer(self._text) if not self._is_mathematics(match[0])]
        depths = depths_in(self._text) if matches else []
        return (match for match in matches if depths[match.start()] <= 0)

    def _refuse_hedges(self, text: str, pattern: re.Pattern[str]) -> None:
        """Inside `Piecewise` and its like, words such as "not" belong to a condition."""
        depths = depths_in(text) if _HAS_LOGIC.search(text) else None
        for match in pattern.finditer(text):
            if not (self._is_mathematics(match[0]) or (depths and depths[match.start()])):
                what = "a question mark" if match[0] == "?" else f"the word {match[0]!r}"
                raise UnclearError(f"{what} leaves the answer in doubt: give one answer, and nothing else")

    def _sentence_ends(self) -> list[tuple[int, int]]:
        """A line that ends or starts with a sign goes on with the formula of its neighbour."""
        text, ends = self._text, []
        for match in self._outermost(phrases.SENTENCE_END):
            before, after = text[: match.start()].rstrip()[-1:], text[match.end() :].lstrip()
            goes_on = before in _GOES_ON or after[:1] in "+*/^=≈&" or after.startswith(("- ", r"\approx"))
            if not (match["line"] and goes_on):
                ends.append(match.span())
        return ends

    def _cut_working(self) -> list[str]:
        """Removes and returns the sentences before a box, or before the words "the answer is"."""
        text = self._text
        if self._boxes:
            are_alike = len({"".join(text[start:end].split()) for start, end in self._boxes}) == 1
            anchor = self._boxes[-1 if are_alike else 0][0]
        elif marks := list(self._outermost(phrases.FINAL_ANSWER)):
            anchor = marks[-1].start()
        else:
            return []
        ends = sorted([*self._sentence_ends(), *(match.span() for match in self._outermost(phrases.CLAUSE_END))])
        if not (ends := [span for span in ends if span[1] <= anchor]):
            return []
        starts = [0, *(end for _, end in ends)]
        working = [text[start:end] for start, (end, _) in zip(starts, ends, strict=False)]
        for sentence in working:
            for pattern in (phrases.HEDGE, phrases.OR):
                self._refuse_hedges(sentence, pattern)
        self._text = blanked(text, 0, starts[-1])
        return [each for each in working if not phrases.LEAD_IN.fullmatch(phrases.SIGN.sub("", each).rstrip())]

    def _trim(self) -> None:
        self._text = _trimmed(self._text)

    def _cut_closing_remarks(self) -> None:
        for _ in range(MAX_LINKS):
            self._trim()
            start = max(0, len(self._text) - 120)
            match = phrases.TO_SOME_DIGITS.search(self._text, start) or phrases.CLOSING_REMARK.search(self._text, start)
            if not match or self._is_mathematics(match[0]):
                return
            rest = self._text[: match.start()].rstrip()
            if match["close"] and not rest.endswith("("):
                return
            if (rest := rest[: -1 if match["close"] else None].rstrip())[-1:] in "+-*/^":
                return  # It is a part of the formula, or all that there is.
            self._text, self._ends_near = rest, self._ends_near or match.re is phrases.TO_SOME_DIGITS

    def _cut_conditions(self) -> str | None:
        if not phrases.HAS_A_CONDITION.search(self._text):
            return None
        for match in islice(self._outermost(phrases.CONDITIONS), MAX_LINKS):
            stated, rest = self._text[match.end() :], self._text[: match.start()]
            if match[0].endswith("("):
                if not stated.endswith(")") or min(depths_in(stated[:-1])) < 0:
                    continue
                stated = stated[:-1]
            is_condition = phrases.HAS_A_CONDITION.search(stated) and not phrases.INFINITY.fullmatch(stated.strip())
            if is_condition and not phrases.SIGN.search(re.sub(r"\bis\b", "", stated)) and rest.strip():
                self._text = rest
                self._cut_closing_remarks()
                return re.sub(r"^(?:[\s,]|\\q?quad\b|\\[,; ]|(?:for|where|if)\b)+", "", stated)
        return None

    def _links(self) -> list[Link]:
        self._open_aside()
        text = self._text
        signs = [
            (*match.span(), str(match.lastgroup))
            for match in self._outermost(phrases.SIGN)
            if not _NAMES_A_VARIABLE.search(text[max(0, match.start() - 20) : match.start()])
            and not (match[0] == "~" and self._is_tex)
        ]
        signs = sorted([*signs, *((*span, "then") for span in self._sentence_ends())])
        if len(signs) > 2 * MAX_LINKS:
            raise UnclearError(f"it has more than {MAX_LINKS} steps: give the final answer alone")
        # `gaps` holds the kinds of the signs before the first formula, between each two, and after the last.
        formulas, gaps, start = list[str](), [set[str]()], 0
        for end, following, kind in [*signs, (len(text), len(text), "end")]:
            if formula := self._formula(start, max(start, end)):
                formulas.append(formula)
                gaps.append(set())
            gaps[-1].add(kind)
            start = max(start, following)
        if "or" in gaps[0] | gaps[-1] or (formulas and gaps[-1] & {"near", "then"} and "equals" not in gaps[-1]):
            raise UnclearError("it breaks off in the middle of a sentence")
        gaps[-1] = {"near"} if self._ends_near else set()
        beside = [before | after for before, after in pairwise(gaps)]
        return [
            Link(
                formula,
                "near" in kinds,
                self._is_tex,
                "or" in kinds and "near" not in kinds,
                bool(kinds & {"equals", "near"}),
            )
            for formula, kinds in zip(formulas, beside, strict=True)
        ]

    def _open_aside(self) -> None:
        """Makes a link of a closing bracket such as `(≈ 0.785)`. After a formula, `(0.785)` alone may be a factor."""
        text = self._text
        if not (match := _ASIDE.search(text)):
            return
        if phrases.SIGN.match(match["inside"].lstrip()):
            self._text = f"{text[: match.start()]} {match['inside']}"
        elif re.search(r"/\s*[0-9]+\s+$", text[max(0, match.start() - 20) : match.start()]):
            self._text = f"{text[: match.start()]}≈{match['inside']}"

    def _formula(self, start: int, end: int) -> str:
        """Returns what lies between two signs, without the words that lead up to it."""
        lead_in = phrases.LEAD_IN.match(self._text, start, end)
        if lead_in and not any(map(self._is_mathematics, lead_in[0].split())):
            start = lead_in.end()
        formula = _trimmed(self._text[start:end])
        return " " * start + formula if formula.strip() else ""


def _check_convergence(links: list[Link]) -> None:
    """Raises `UnclearError` unless an answer that says that the integral converges goes on to give a finite value."""
    if any(phrases.INFINITY.fullmatch(str(link)) for link in links):
        raise UnclearError("it says that the integral converges, and gives an infinite value")
    if not links:
        raise UnclearError("it says that the integral converges, and gives no value")


def _trimmed(text: str) -> str:
    """Removes the punctuation and the spacing at the end. A point that follows another is one of a row of dots."""
    while True:
        text = text.rstrip()
        if match := re.search(r"(?:\\[,;:!]?|\\q?quad|[,;:]|(?<!\.)(?<!\\right)\.)\Z", text[-8:]):
            text = text[: len(text) - len(match[0])]
        else:
            return text


def _check_earlier_results(working: list[str], links: list[Link]) -> None:
    """A final answer may follow working, but not another answer."""
    final = {"".join(link.text.split()) for link in links}
    for sentence in working:
        is_bare = not (phrases.SIGN.search(sentence) or re.search(r"∫|\\int|[A-Za-z]{3,}(?:\s+[A-Za-z]|:)", sentence))
        if not (is_bare or phrases.EARLIER_RESULT.search(sentence) or phrases.DIVERGES.search(sentence)):
            continue
        ends = [
            match.end() for pattern in (phrases.SIGN, phrases.EARLIER_RESULT) for match in pattern.finditer(sentence)
        ]
        result = sentence[max(ends, default=0) :].strip(" :\n")
        is_formula = (_MATHEMATICS.search(result) or phrases.INFINITY.fullmatch(result)) and not re.search(
            r"∫|\\int|\\lim", result
        )
        if phrases.DIVERGES.search(sentence):
            is_formula = not all(phrases.INFINITY.fullmatch(str(link)) for link in links)
        if is_formula and "".join(result.split()) not in final:
            raise UnclearError("it names another result before its final one: give one answer")
