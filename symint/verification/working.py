"""Reads the steps that lead up to an answer: an integral, `[F(x)]_a^b`, or a limit of one of them or of a formula."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from symint.core.expression import INFINITIES, INFINITY, MINUS_INFINITY, ZERO, Expression, rename, substitute
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import to_primitives
from symint.core.syntax.answers.markup import depths_in
from symint.core.syntax.answers.statements import Link, UnclearError
from symint.core.syntax.bounds import Bounds
from symint.core.syntax.parser import parse_bound
from symint.errors import InputError
from symint.reasoning.assumptions.questions import Assumptions
from symint.verification.claim_reader import ClaimReader
from symint.verification.exact import is_undefined

_INTEGRAL = re.compile(r"[∫∬∭]|\\i+nt(?![a-z])|\b(?:[Ii]nt|[Ii]ntegra(?:te|l)|[Aa]nti-?derivative)(?![A-Za-z])")
_SCRIPT = r"\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\)|-?[0-9.]+|\\[a-z]+|-?oo|[^\s^_]"
_EVALUATED = re.compile(
    r"(?:(?:\\left|\\[Bb]igg?l?)?\[(?P<enclosed>.+?)(?:\\right|\\[Bb]igg?r?)?\]"
    r"|(?:\\left\.)?(?P<barred>.+?)(?:\\right|\\[Bb]igg?r?)?(?:\||\\r?vert))\s*"
    rf"(?:_(?P<low>{_SCRIPT})\s*\^(?P<high>{_SCRIPT})|\^(?P<top>{_SCRIPT})\s*_(?P<bottom>{_SCRIPT})"
    r"|from (?P<start>.+) to (?P<end>.+))"
)
_LIMIT = re.compile(
    r"\\?lim(?:\\limits)? ?_? ?(?P<open>[({])? ?(?P<letter>[A-Za-z]) ?(?:→|->|\\(?:to|rightarrow)(?![a-z])) ?"
    r"(?P<point>(?(open)[^(){}]+?|[-+]?(?:∞|\\infty|oo|inf(?:inity)?|[0-9]+)))"
    r"(?:\^?\{?(?P<side>[-+⁺⁻])\}?)?(?(open) ?[)}]| )(?P<body>.+)"
)
_CANNOT_BE_CHECKED = "its working cannot be checked: give the final answer alone"


class Unevaluated(NamedTuple):
    """A step on the way to an answer: `known` plus `sign` times an integral, which is text if it has yet to be read.

    A limit may be infinite. If it oscillates, `known` is 0 and so is `sign`.
    """

    known: Expression
    sign: int = 1
    integral: str | tuple[Expression, Bounds] | None = None


class WorkingReader:
    def __init__(self, reader: ClaimReader, read_formula: Callable[[Link], Expression]) -> None:
        self._reader, self._problem, self._formula = reader, reader.problem, read_formula

    def step(self, link: Link) -> Unevaluated | None:
        """Returns None if the link is a plain formula."""
        if self._problem.limits and (match := _LIMIT.fullmatch(str(link))):
            return self._as_limit(match)
        return self._as_integral(link) or self._as_difference(str(link))

    def bound(self, text: str) -> Expression:
        text = re.sub(r"^\{(.*)\}$", r"\1", text.strip())
        text = re.sub(rf"^\s*{re.escape(self._problem.variable)}\s*=", "", text)
        return parse_bound(text, self._reader.declared, [], self._reader.vocabulary)

    def _as_integral(self, link: Link) -> Unevaluated | None:
        """Reads an integral, or a formula and then an integral, as integration by parts leaves them."""
        if not (match := _INTEGRAL.search(text := link.text)):
            return None
        depths = depths_in(text)
        signs = [place for place in range(match.start()) if text[place] in "+-" and not depths[place]]
        if not (signs and text[: signs[-1]].strip()):
            return Unevaluated(ZERO, 1, re.sub(r"(?i)anti-?derivative", "integral", text))
        before, sign = link._replace(text=text[: signs[-1]]), -1 if text[signs[-1]] == "-" else 1
        if (difference := self._as_difference(str(before))) and difference.integral:
            raise UnclearError(_CANNOT_BE_CHECKED)
        return Unevaluated(difference.known if difference else self._formula(before), sign, text[signs[-1] + 1 :])

    def _as_difference(self, text: str) -> Unevaluated | None:
        """Reads `[F(x)]_a^b`. Where F has no value at a limit, that stands for the integral of its derivative."""
        has_limits = self._problem.limits and ("_" in text or " from " in text)
        if not (has_limits and (match := _EVALUATED.fullmatch(text))):
            return None
        function = self._formula(Link(match["enclosed"] or match["barred"], is_tex="\\" in text))
        low = self.bound(match["low"] or match["bottom"] or match["start"])
        high = self.bound(match["high"] or match["top"] or match["end"])
        own = self._problem.variable
        variable = own if own in function.symbols else min(function.symbols - self._reader.symbols, default=own)
        if low not in INFINITIES and high not in INFINITIES:
            with suppress(InputError):
                difference = substitute(function, {variable: high}) - substitute(function, {variable: low})
                if not is_undefined(to_primitives(difference)):
                    return Unevaluated(difference)
        return Unevaluated(ZERO, 1, (derivative(function, variable), Bounds(variable, low, high)))

    def _as_limit(self, match: re.Match[str]) -> Unevaluated:
        """The limit of an integral as one of its ends moves is the improper integral."""
        letter, body, point = match["letter"], Link(match["body"], is_tex="\\" in match[0]), self.bound(match["point"])
        if letter in self._problem.parameters:
            raise UnclearError(_CANNOT_BE_CHECKED)
        if _INTEGRAL.search(body.text):
            text, count = re.subn(
                rf"(?<=[_^])(?:\{{{letter}\}}|{letter}(?![A-Za-z]))", lambda _: f"{{{match['point']}}}", body.text
            )
            if count != 1 or (step := self._as_integral(body._replace(text=text))) is None:
                raise UnclearError(_CANNOT_BE_CHECKED)
            return step
        difference = self._as_difference(str(body))
        if difference and difference.integral:
            raise UnclearError(_CANNOT_BE_CHECKED)
        function = difference.known if difference else self._formula(body)
        ends = self._problem.limits[0]
        side = {"+": 1, "⁺": 1, "-": -1, "⁻": -1}.get(match["side"], 1 if point is ends.low else -1)
        return _limit_of(function, letter, point, side)


def _limit_of(function: Expression, letter: str, point: Expression, side: int) -> Unevaluated:
    from symint.reasoning.calculus.cases import FAILS, Case
    from symint.reasoning.calculus.limits import limit

    if function.symbols <= {letter} and not point.symbols:
        with suppress(*FAILS):
            side = {INFINITY: -1, MINUS_INFINITY: 1}.get(point, side)
            found = limit(rename(function, {letter: "x"}), point, side, case := Case(Assumptions.of(), {}))
            if found.kind == "infinite":
                return Unevaluated(INFINITY if case.sign(found.value) > 0 else MINUS_INFINITY)
            return Unevaluated(found.value) if found.kind == "finite" else Unevaluated(ZERO, 0)
    raise UnclearError(_CANNOT_BE_CHECKED)
