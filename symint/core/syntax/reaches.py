"""Decides how far an argument, an exponent or a denominator reaches where no bracket shows its end.

Plain text takes the usual reading with a warning. LaTeX, which is pasted and seldom proofread, is refused instead.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection

from symint.core.expression import EULER, Expression, Number, Sum, multiply
from symint.core.syntax.cursor import Cursor, build
from symint.core.syntax.notation import Notation
from symint.core.syntax.tokens import Token
from symint.errors import InputError

NAMED = ("symbol", "constant", "slot")
_CALLED = ("function", "unknown", "operator", "letter", "summation")
JUXTAPOSED = (*NAMED, *_CALLED, "fraction", "binomial", "radical", "(")  # a product with one of these needs no sign
_EULER = (("constant", "e"), ("constant", "E"))
_ENCLOSING = ("conjugate", "abs", "norm", "floor", "ceil")  # these commands show how far their braces reach
_LOGARITHMS = ("ln", "log", "lg")


class ReachReader(Cursor, ABC):
    notation: Notation
    declared: Collection[str]

    @abstractmethod
    def warn(self, code: str, message: str) -> None: ...

    @abstractmethod
    def _factor(self, depth: int, raised: bool = True) -> Expression: ...

    def _outside(self, part: str) -> None:
        self.warn("ambiguous_product", f"the factor at column {self.ahead.column} was read as outside the {part}")

    def _unclear(self, part: str, forms: str) -> InputError:
        return InputError("ambiguous", f"it is not clear where {part} ends: {forms}", self.ahead.column)

    def _unclear_argument(self, function: Token) -> InputError:
        return self._unclear(f"the argument of {function.text}", f"put it in brackets, as in {function.text}(x) y")

    def _has_variable(self, expression: Expression) -> bool:
        return any(map(self._is_variable, expression.symbols))

    def _is_variable(self, name: str) -> bool:
        """Where LaTeX names the variable, x is a parameter like any other."""
        return name in self.declared or (name == "x" and not (self.notation.is_tex and self.declared))

    def _is_juxtaposed(self) -> bool:
        """Whether the next token starts a factor with no sign before it.

        Between bars, a bar after an operand closes them. In a condition it means "or".
        """
        if (kind := self.ahead.kind) == "number":
            return self._is_number_a_factor()
        return kind in JUXTAPOSED or (kind == "|" and self.brackets[-1] not in ("bars", "condition"))

    def _is_number_a_factor(self) -> bool:
        """`2 3` and `x 2` are slips, but a number is a factor if it has an exponent, and in TeX or Mathematica."""
        if self.last.kind == "number" and self.last.touches(self.ahead) and not self.notation.is_tex:
            return False
        is_typeset = self.notation.is_tex and (self.last.kind != "number" or self.last.touches(self.ahead))
        return is_typeset or self.tokens[-2].kind == "**" or self.notation.dialect == "mathematica"

    def _typeset_denominator(self, above: list[Expression], below: Expression, depth: int) -> Expression:
        r"""Papers write `x^2/2\sigma^2` for one fraction. Where another reading is as likely, the writer must say."""
        start = self.ahead
        has_symbols = any(each.symbols for each in above) and not isinstance(above[-1], Number)
        if start.gap or (not has_symbols and not self.last.touches(start) and not self.notation.is_spaced_out):
            self._outside("denominator")
            return below
        while has_symbols and self.ahead.kind in NAMED and self.ahead[:2] not in _EULER and not self.ahead.gap:
            below = build(start, multiply, below, self._factor(depth))
        if self._is_juxtaposed() and not self.ahead.gap:
            raise self._unclear("this denominator", r"write \frac{a}{b c}, or \frac{a}{b} c")
        self.warn("ambiguous_product", f"the factor at column {start.column} was read as inside the denominator")
        return below

    def _doubt_exponent(self, base: Expression, exponent: Expression, is_bare: bool) -> None:
        """In TeX an exponent is one token, and only `e^2x` is often meant otherwise. Nobody halves x by x^1/2."""
        is_tex = self.notation.is_tex
        runs_on = self._is_juxtaposed() and self.last.touches(self.ahead) and self.ahead.text != "{"
        runs_on &= not is_tex or (base is EULER and self.ahead.kind in NAMED and not self._has_variable(exponent))
        is_doubtful = is_bare and (runs_on or (self.ahead.kind == "/" and exponent.label in (1, -1)))
        if is_tex and (is_doubtful or self.last.kind == "!"):
            raise self._unclear("this exponent", r"write e^{2x}, or e^{2} \cdot x, and (x^{n})! for a factorial")
        if is_doubtful:
            self._outside("exponent")

    def _doubt_bracketed(self, function: Token, opening: Token, argument: Expression) -> None:
        r"""Braces are not seen, so `\sin{2}x` and `\ln{x}^2` show another argument than the one that they enclose."""
        is_raised = self.ahead.kind == "**"
        if opening.text == "{" and function.text not in _ENCLOSING:
            runs_on = self.ahead.kind == "symbol" and self._is_variable(self.ahead.text) and not self.ahead.gap
            if is_raised or (runs_on and not self._has_variable(argument)):
                raise self._unclear_argument(function)
        elif is_raised and function.text in _LOGARITHMS and not opening.style:
            message = f"the exponent at column {self.ahead.column} was read as outside {function.text}"
            self.warn("ambiguous_power", message)

    def _goes_on(self, function: Token, opening: Token, angle: Expression) -> bool:
        r"""Whether an angle goes on after its bracket, as in a handbook's `\cos(2n + 1)x`."""
        if not (opening.text == "(" and not opening.style and self.declared) or self.ahead.gap:
            return False
        is_frequency = isinstance(angle, Sum) and angle.symbols and not self._has_variable(angle)
        is_variable = self.ahead.kind == "symbol" and self.ahead.text in self.declared
        is_factor = self.ahead.kind in ("symbol", "fraction", "(") or self.ahead[:2] == ("constant", "pi")
        if not (is_frequency and is_factor):
            return False
        # A printer's product has a sized bracket, with a blank after it and none before it.
        if opening.end - opening.column > 1 and function.touches(opening) and not self.last.touches(self.ahead):
            if is_variable:
                self._outside("angle")
            return False
        if not is_variable or self.tokens[-2].kind == "**":
            raise self._unclear("this angle", r"write \cos((n + 1) x), or \cos(n + 1) \cdot x")
        self.warn("ambiguous_product", f"the factor at column {self.ahead.column} was read as part of the angle")
        return True

    def _bare_argument(self, function: Token, depth: int) -> Expression:
        """Reads an argument with no bracket, as in `sin 2x cos x`. It ends at the variable or the next function."""
        start, argument = self.ahead, self._factor(depth)
        while self._is_juxtaposed() and self.ahead.kind not in _CALLED and self.ahead[:2] not in _EULER:
            belongs, is_doubtful = self._belongs_to(argument)
            if is_doubtful and self.notation.is_tex and (argument.symbols or function.text in _LOGARITHMS):
                raise self._unclear_argument(function)
            if is_doubtful:
                side = "inside" if belongs else "outside"
                message = f"the factor at column {self.ahead.column} was read as {side} {function.text}"
                self.warn("ambiguous_product", message)
            if not belongs:
                return argument
            argument = build(start, multiply, argument, self._factor(depth))
        is_unclear = self._may_divide(argument) if self.ahead.kind == "/" else self._is_a_multiplier(function, argument)
        if is_unclear and self.notation.is_tex:
            raise self._unclear_argument(function)
        if is_unclear or (self.ahead.kind == "*" and not argument.symbols):
            self._outside(function.text)
        return argument

    def _is_a_multiplier(self, function: Token, argument: Expression) -> bool:
        r"""Whether a constant may multiply what follows, as in `\cos n\arccos x`, `\sin 2e^x` and `\ln 2\sin x`."""
        ahead = self.ahead
        if ahead.gap or self._has_variable(argument):
            return False
        if ahead[:2] in _EULER:
            return self.last.touches(ahead)
        if function.text in _LOGARITHMS:
            return ahead.text in ("sin", "cos") and isinstance(argument, Number) and self.last.touches(ahead)
        return ahead.kind == "function" and ahead.text.startswith("arc") and not function.text.startswith("arc")

    def _may_divide(self, argument: Expression) -> bool:
        """Whether the divisor may belong to the argument, as in `sin x/2` and `sin pi x/L`, but not in `sin x/x`."""
        below = self.tokens[-2]
        is_constant = below.kind in ("number", *NAMED) and below[:2] not in _EULER and not self._is_variable(below.text)
        return (is_constant and below.text not in argument.symbols) or (
            not argument.symbols and below.kind not in _CALLED
        )

    def _belongs_to(self, argument: Expression) -> tuple[bool, bool]:
        """Returns whether the next factor is part of an argument that has no bracket, and whether that is in doubt."""
        ahead, has_variable = self.ahead, self._has_variable(argument)
        is_spaced = not self.last.touches(ahead)
        if ahead.kind not in NAMED:
            if argument.symbols:
                return False, not has_variable and (not ahead.gap if self.notation.is_tex else not is_spaced)
            return not ahead.gap, is_spaced
        if ahead.text in argument.symbols or (ahead.gap and has_variable):
            return False, False
        is_outside = has_variable and is_spaced
        return not is_outside, is_outside or bool(ahead.gap)
