"""Reads each formula in someone's answer with the problem's own symbols in mind, and tells what kind of claim it is."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from symint.budget import check_time
from symint.core.expression import (
    CATALAN,
    EULER_GAMMA,
    IMAGINARY_UNIT,
    Expression,
    nodes,
    number,
    substitute,
)
from symint.core.expression.functions import QUOTIENTS
from symint.core.syntax import names
from symint.core.syntax.answers import phrases
from symint.core.syntax.answers.decimals import WrittenDecimal, mixed_number, with_extremes, written_decimal
from symint.core.syntax.answers.statements import Link, UnclearError
from symint.core.syntax.parser import parse
from symint.errors import InputError, Notice
from symint.verification.claim_reader import ClaimReader
from symint.verification.problem import Problem
from symint.verification.working import Unevaluated, WorkingReader

_NAME = re.compile(r"(?P<letter>\\?[^\W\d_]+)(?:_?[0-9]|_[a-z]|_\{\w+\})?(?P<call>\s*(?:\\left)?\([^()]+\))?")
_DIFFERENCE = re.compile(r"([A-Z])\s*\((?P<high>[^()]+)\)\s*-\s*\1\s*\((?P<low>[^()]+)\)")
_WAVES = "|".join(QUOTIENTS)
_LIKE_AN_ARC = re.compile(rf"(?<![A-Za-z\\])([A-Za-z]?a)(?=(?:{_WAVES})h?(?P<bracket>\s*[(\[{{\\])?)")
_GAMMA, _CALLED_GAMMA = re.compile("gamma|\u03b3"), re.compile(r"(?:gamma|\u03b3)\s*(?:\\left)?[(\[]")
_STANDS_ALONE = re.compile(r"(?<![\w\\.])[A-Za-z]{2,}(?![\w(\[])")
# Nobody writes a multiple of e as `1e-1`, `2.0e-2` or `2e-02`, as programs write numbers.
_LIKE_A_POWER_OF_TEN = re.compile(r"(?<![0-9.])(?!1e)([0-9]+|[0-9]*\.[0-9]*[1-9])\s*e(?=[-+](?!0[0-9])[0-9])")
_SUBSTITUTED = ("u", "v", "w", "t", "z", "theta", "θ", r"\theta")

MAX_ROUNDED = 12  # decimals in one line of working


class Formula(NamedTuple):
    """A claim that this is an antiderivative, or the value."""

    problem: Problem  # with the warnings about how the formula was read
    expression: Expression
    decimal: WrittenDecimal | None = None  # if it is written as one
    stray_word: str | None = None  # if it is no more than a word, which the parser took for symbols
    is_rounded_too: bool = False  # whether the answer also gives it as a decimal


class Infinity(NamedTuple):
    sign: int  # 0 if the answer says only that the integral diverges


Claim: TypeAlias = Formula | Infinity | Unevaluated


class AnswerReader:
    def __init__(self, reader: ClaimReader) -> None:
        self._reader, self._problem = reader, reader.problem
        self.symbols = reader.symbols
        self._working = WorkingReader(reader, lambda link: self._formula(link).expression)

    def without_names(self, links: list[Link]) -> list[Link]:
        """Leaves out the links that only name the integral, as `F(x)` and `I` do."""
        if len(links) > 2 and str(links[0]) in _SUBSTITUTED and str(links[0]) not in self.symbols:
            raise UnclearError(f"its working with {links[0]} cannot be checked: give the final answer alone")
        kept = [link for place, link in enumerate(links) if not self._is_a_name(link, is_first=not place)]
        return kept or links[-1:]

    def _is_a_name(self, link: Link, is_first: bool) -> bool:
        problem = self._problem
        if link.is_alternative or not link.is_equated:
            return False
        if len(problem.limits) == 1 and (match := _DIFFERENCE.fullmatch(str(link))) and match[1] not in self.symbols:
            with suppress(InputError):
                return (self._working.bound(match["low"]), self._working.bound(match["high"])) == problem.limits[0][1:]
        match = _NAME.fullmatch(str(link))
        if not (match and names.is_plain_symbol(letter := match["letter"].lstrip("\\"))):
            return False
        whole = str(link).removesuffix(match["call"] or "")
        if whole in self.symbols or letter in self._reader.vocabulary.functions:
            return is_first and bool(problem.limits) and str(link) == problem.variable
        if match["call"]:
            arguments = re.findall(r"[^\s,()\\]+", match["call"].replace(r"\left", "").replace(r"\right", ""))
            is_special = letter in ("Gamma", "Γ", "zeta", "ζ", "gamma", "psi", "e", "π") or whole != match["letter"]
            return all(each.isalpha() for each in arguments) and (not is_special or letter in "FGI")
        is_constant = letter in ("e", "i", "π", "gamma", "\u03b3")
        return not is_constant and (is_first or letter in ("y", "A", "F", "I"))

    def readings(self, link: Link) -> Iterator[Claim]:
        """Yields the usual reading, and then any that the problem's symbols, or a class's habits, make as likely."""
        is_by_hand = self._problem.convention == "textbook"
        apart = _LIKE_A_POWER_OF_TEN.sub(r"\1 e ", link.text) if is_by_hand else link.text
        if apart == link.text:
            yield from self._readings(link)
            return
        with suppress(InputError):  # `0.5e-0.5` has only the other reading.
            yield from self._readings(link)
        yield from self._readings(link._replace(text=apart))

    def extremes(self, link: Link) -> list[tuple[Expression, Expression]]:
        """Returns, for each rounded decimal in a formula, the formula at both ends of what that decimal may be."""
        with suppress(InputError):
            pairs = islice(with_extremes(link.text), MAX_ROUNDED)
            read = [[self._formula(link._replace(text=text)).expression for text in pair] for pair in pairs]
            return [(low, high) for low, high in read]
        return []

    def _readings(self, link: Link) -> Iterator[Claim]:
        text = str(link)
        if infinity := phrases.INFINITY.fullmatch(text):
            yield Infinity(-1 if infinity["minus"] else 1)
        elif decimal := written_decimal(text):
            yield Formula(*self._reader.with_answer(number(decimal.value)), decimal)
        elif self._problem.convention == "textbook" and (mixed := mixed_number(text)) is not None:
            yield Formula(*self._reader.with_answer(number(mixed)))
        elif unevaluated := self._working.step(link):
            yield unevaluated
        else:
            yield from self._formulas(link)

    def of_object(self, given: Any) -> Formula | Infinity:
        """Reads an answer that is a number or a SymPy expression."""
        if type(given).__name__ in ("float", "float64", "Infinity", "NegativeInfinity") and math.isinf(given):
            return Infinity(1 if given > 0 else -1)
        if type(given).__name__ == "Integral":
            raise UnclearError("it is an integral that has yet to be worked out")
        is_float = isinstance(given, float) or type(given).__name__ == "Float"
        decimal = written_decimal(repr(float(given))) if is_float and given == float(given) else None
        return Formula(*self._reader.read_object(given), decimal)

    def _formulas(self, link: Link) -> Iterator[Formula]:
        usual = self._formula(link)
        products = self._with_factors_apart(link.text)
        if products == link.text:
            yield usual
            return
        other = []
        with suppress(InputError):
            formula = self._formula(link._replace(text=products))
            message = "a before the name of a function was read as the problem's parameter; for an inverse, write arc"
            warnings = [*formula.problem.warnings, Notice(code="run_together", message=message)]
            other = [formula._replace(problem=replace(formula.problem, warnings=warnings))]
        has_bracket = any(match["bracket"] for match in _LIKE_AN_ARC.finditer(link.text))
        yield from [usual, *other] if has_bracket else [*other, usual]

    def _with_factors_apart(self, text: str) -> str:
        """Writes `asinx` as `a sinx` if the problem has an a. A program means the inverse sine by `asin(x)`."""
        if "a" not in self.symbols:
            return text
        takes_calls = self._problem.convention == "textbook"
        return _LIKE_AN_ARC.sub(lambda match: match[0] + " " * (takes_calls or not match["bracket"]), text)

    def _formula(self, link: Link) -> Formula:
        expression, warnings = self._parsed(link.text, link.is_tex)
        foreign = expression.symbols - self.symbols
        if runs := [name for name in foreign if len(name) > 1 and set(name) <= self.symbols]:
            pattern = rf"(?<![A-Za-z_\\])(?:{'|'.join(runs)})(?![A-Za-z])"
            expression, warnings = self._parsed(re.sub(pattern, lambda run: " ".join(run[0]), link.text), link.is_tex)
            foreign = expression.symbols - self.symbols
        if constants := self._constants_among(foreign):
            expression = substitute(expression, constants)
            warnings = [each for each in warnings if not each["message"].startswith(("i was", "the bold"))]
        word = self._stray_word(str(link), foreign - constants.keys())
        return Formula(*self._reader.with_answer(expression, warnings), stray_word=word)

    def _parsed(self, text: str, is_tex: bool) -> tuple[Expression, list[Notice]]:
        check_time()  # A long answer may be read many times.
        if is_tex and "\\" not in text:
            text = f"{text[: -len(text.lstrip()) - 1]}${text.strip()}$"
        declared, warnings = self._reader.declared, list[Notice]()
        if _GAMMA.search(text) and not _CALLED_GAMMA.search(text):
            declared = {*declared, "gamma"}  # The parser then has no doubt about the letter, which is settled later.
        return parse(text, declared, warnings, self._reader.vocabulary), warnings

    def _constants_among(self, foreign: frozenset[str]) -> dict[str, Expression]:
        """A value has no letters but those of its problem, so these can only be the constants of their names."""
        problem = self._problem
        constants: dict[str, Expression] = {"gamma": EULER_GAMMA}
        constants |= {"i": IMAGINARY_UNIT} if problem.limits or IMAGINARY_UNIT in nodes(problem.integrand) else {}
        constants |= {"G": CATALAN} if problem.limits else {}
        return {name: value for name, value in constants.items() if name in foreign}

    @staticmethod
    def _stray_word(text: str, foreign: frozenset[str]) -> str | None:
        """Raises `UnclearError` if the parser has read a word beside the formula as factors. Returns a lone word."""
        for match in _STANDS_ALONE.finditer(text) if foreign else ():
            word, before, after = match[0], text[: match.start()].rstrip(), text[match.end() :].lstrip()
            is_known = names.function_named(word) or word in names.CONSTANTS or word in names.LETTERS
            if is_known or not (word in foreign or (len(word) <= 5 and not foreign.isdisjoint(word))):
                continue
            if not (before or after):
                return word
            is_operand = before[-1:] in "+*/^" and after[:1] in "+-*/^)}"
            is_like_factors = "x" in word or (len(word) == 2 and after.startswith(tuple("+-*/^)")))
            if not (is_operand or (is_like_factors and word not in foreign)):
                raise UnclearError(f"the word {word!r} is not understood")
        return None
