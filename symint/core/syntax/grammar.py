"""Reads an expression from its tokens. Nothing here evaluates the text as code.

sum     = product {("+" | "-") product}
product = factor {["*" | "/"] factor}
factor  = {"+" | "-"} atom ["!"] ["^" factor]
atom    = number | name | bracketed | "|" sum "|" | "\\frac" atom atom | "√" [index] factor
        | function ["_" atom] ["^" atom] (bracketed | factor {factor})
"""

from collections.abc import Collection

from symint.core.expression import (
    EULER,
    MINUS_ONE,
    Expression,
    Sum,
    add,
    call,
    divide,
    multiply,
    negate,
    number,
    power,
    symbol,
)
from symint.core.expression.functions import FUNCTIONS, QUOTIENTS
from symint.core.expression.limits import MAX_NESTING, too_deep
from symint.core.expression.real_roots import real_root
from symint.core.syntax import dialects, names
from symint.core.syntax.cursor import CLOSING, Cursor, build, unexpected
from symint.core.syntax.derivatives import DerivativeReader
from symint.core.syntax.doubts import doubtful_brackets, doubtful_gamma, doubtful_names, doubtful_numbers
from symint.core.syntax.function_calls import SLOT, ListReader, called
from symint.core.syntax.letter_functions import LetterReader
from symint.core.syntax.letters import LetterMarker
from symint.core.syntax.lexer import exact_value
from symint.core.syntax.notation import Notation
from symint.core.syntax.piecewise import PiecewiseReader
from symint.core.syntax.tokens import Token
from symint.core.syntax.typography import CASES, MATRIX, ROWS
from symint.core.syntax.vocabulary import Vocabulary
from symint.core.syntax.words import Resolver, with_constants_settled
from symint.errors import InputError, Notice

_NAMES = ("symbol", "constant", "slot")
_CALLED = ("function", "unknown", "operator", "letter")
_JUXTAPOSED = (*_NAMES, *_CALLED, "fraction", "binomial", "radical", "(")  # a product with one of these needs no sign
_EULER = (("constant", "e"), ("constant", "E"))
_ENCLOSING = {"|": "Abs", "⌊": "floor", "⌈": "ceiling"}  # brackets that are functions
_INDEXED = {"li": "polylog", "psi": "polygamma", "log": "log"}  # Maxima's li[2](x), and Maple's log[2](x)


class ExpressionReader(Cursor):
    """Recursive descent in four frames a level at most, so that the nesting limit fits Python's stack."""

    def __init__(self, warnings: list[Notice] | None, vocabulary: Vocabulary, notation: Notation) -> None:
        self.warnings, self.vocabulary, self.notation = [] if warnings is None else warnings, vocabulary, notation

    def read(self, tokens: list[Token], declared: Collection[str]) -> Expression:
        """Reads tokens that are closed by one of kind "end"."""
        context, known = (declared, self.vocabulary, self.notation, self.warn), {*declared, *self.vocabulary.symbols}
        tokens = list(LetterMarker(*context).marked(list(Resolver(*context).resolve(tokens))))
        self.start(tokens := with_constants_settled(tokens, known, self.notation, self.warn))
        self.declared = declared
        if self.ahead.kind == "end":
            raise InputError("empty", "the expression is empty")
        try:
            expression = self._sum(0)
        except RecursionError:  # the caller's own stack was deep already
            raise too_deep() from None
        if self.ahead.kind != "end":
            raise unexpected(self.ahead)
        if SLOT in expression.symbols:
            raise InputError("syntax", "# stands only in RootSum[polynomial &, function &]")
        if self.notation.is_tex:
            for message in doubtful_gamma(tokens, known, self.notation.is_sympys_tex):
                self.warn("ambiguous_name", message)
            for message in doubtful_brackets(tokens):
                self.warn("ambiguous_brackets", message)
        for message in doubtful_names(expression, tokens, known):
            self.warn("ambiguous_name", message)
        for message in doubtful_numbers(tokens):
            self.warn("ambiguous_number", message)
        return expression

    def warn(self, code: str, message: str) -> None:
        if (notice := Notice(code=code, message=message)) not in self.warnings:
            self.warnings.append(notice)

    def _outside(self, part: str) -> None:
        self.warn("ambiguous_product", f"the factor at column {self.ahead.column} was read as outside the {part}")

    def _is_juxtaposed(self) -> bool:
        """Whether the next token starts a factor with no sign before it.

        Between bars, a bar after an operand closes them. In a condition it means "or".
        """
        if (kind := self.ahead.kind) == "number":
            return self._is_number_a_factor()
        return kind in _JUXTAPOSED or (kind == "|" and self.brackets[-1] not in ("bars", "condition"))

    def _is_number_a_factor(self) -> bool:
        """`2 3` and `x 2` are slips, but a number is a factor if it has an exponent, and in TeX or Mathematica."""
        if self.last.kind == "number" and self.last.touches(self.ahead) and not self.notation.is_tex:
            return False
        is_typeset = self.notation.is_tex and (self.last.kind != "number" or self.last.touches(self.ahead))
        return is_typeset or self.tokens[-2].kind == "**" or self.notation.dialect == "mathematica"

    def _sum(self, depth: int) -> Expression:
        first, terms = self.ahead, list[Expression]()
        while not terms or self.ahead.kind in ("+", "-"):  # a sign is read as part of the next factor
            start, divides, factors = self.ahead, None, list[Expression]()
            while True:
                factor = self._factor(depth)
                if divides and self.notation.is_tex and self._is_juxtaposed():
                    factor = self._typeset_denominator(factors, factor, depth)
                factors.append(build(divides, power, factor, MINUS_ONE) if divides else factor)
                if self.ahead.kind in ("*", "/"):
                    divides = self.last if self.take().kind == "/" else None
                elif self._is_juxtaposed():
                    self._doubt_juxtaposition(divides)
                    divides = None
                else:
                    break
            terms.append(factors[0] if len(factors) == 1 else build(start, multiply, *factors))
        if len(terms) == 1 and (operator := self.accept("mod")):
            return called(operator, [terms[0], self._factor(depth + 1)], "", "Mod")
        return terms[0] if len(terms) == 1 else build(first, add, *terms)

    def _typeset_denominator(self, above: list[Expression], below: Expression, depth: int) -> Expression:
        r"""Papers write `x^2/2\sigma^2` for one fraction. Where another reading is as likely, the writer must say."""
        start, has_symbols = self.ahead, any(each.symbols for each in above)
        if start.gap or (not has_symbols and not self.last.touches(start) and not self.notation.is_spaced_out):
            self._outside("denominator")
            return below
        while has_symbols and self.ahead.kind in _NAMES and self.ahead[:2] not in _EULER and not self.ahead.gap:
            below = build(start, multiply, below, self._factor(depth))
        if self._is_juxtaposed() and not self.ahead.gap:
            message = r"it is not clear where this denominator ends: write \frac{a}{b c}, or \frac{a}{b} c"
            raise InputError("ambiguous", message, self.ahead.column)
        self.warn("ambiguous_product", f"the factor at column {start.column} was read as inside the denominator")
        return below

    def _doubt_juxtaposition(self, divides: Token | None) -> None:
        last, ahead = self.last, self.ahead
        coming = [token.kind for token in self.tokens[:-8:-1]]
        if divides and last.touches(ahead) and not self.notation.is_tex:
            self._outside("denominator")
        elif last.kind == "symbol" and ahead.kind == "(" and last.touches(ahead) and ahead.text in "([":
            if ahead.text == "[" or last.text not in ("x", *self.declared, *self.vocabulary.symbols):
                written = f"{last.text}{ahead.text}...{CLOSING[ahead.text]}"
                self.warn(
                    "ambiguous_product",
                    f"{written} was read as a product; for a function, name it in functions= (--functions)",
                )
        elif last.kind == "number" and coming == ["fraction", "(", "number", ")", "(", "number", ")"]:
            self.warn("ambiguous_product", f"the fraction at column {ahead.column} was read as a factor, and not added")
        elif coming[:2] in (["|", "+"], ["|", "-"]):
            self.warn("ambiguous_bars", f"the bar at column {ahead.column} was read as opening; Abs(...) is clearer")

    def _factor(self, depth: int, raised: bool = True) -> Expression:
        """Reads a factor with its signs. If `raised` is false, any exponent is left to the caller."""
        if depth > MAX_NESTING:
            raise too_deep(self.ahead.column)
        negative = False
        while self.ahead.kind in ("+", "-"):
            negative ^= self.take().kind == "-"
        if self.ahead.kind in ("(", "|"):
            (value,) = self._bracketed(depth)
        elif (token := self.take()).kind == "number":
            value = build(token, number, exact_value(token))
        elif token.kind in _NAMES:
            value = names.CONSTANTS[token.text] if token.kind == "constant" else symbol(token.text)
        elif token.kind == "letter":
            value = LetterReader(self, self._sum, self._script, self.notation, self.warn).read(token, depth + 2)
        elif token.kind == "function":
            value = self._function(token, depth)
        elif token.kind == "unknown":
            value = DerivativeReader(self, self._sum).unknown(token, depth)
        elif token.kind == "operator":
            value = DerivativeReader(self, self._sum).operator(token, depth + 1)
        elif token.kind in ("fraction", "binomial"):
            above, below = (self._latex_argument(depth), self._latex_argument(depth))
            value = build(token, divide, above, below) if token.kind == "fraction" else call("binomial", above, below)
        elif token.kind == "radical":
            value = self._radical(token, depth)
        else:
            raise unexpected(token)

        if self.accept("!"):
            if self.ahead.kind == "!":
                raise InputError("unsupported", "symint has no double factorial", self.last.column)
            value = call("factorial", value)
        if raised and self.ahead.kind == "**":
            operator, is_bare = self.take(), self.ahead.kind != "("
            exponent = self._factor(depth + 1)
            runs_on = self._is_juxtaposed() and self.last.touches(self.ahead) and self.ahead.text != "{"
            # In TeX an exponent is one token, and only `e^2x` is often meant otherwise. Nobody writes x^1/2 to halve x.
            runs_on &= not self.notation.is_tex or (value is EULER and not self._has_variable(exponent))
            if is_bare and (runs_on or (self.ahead.kind == "/" and exponent.label in (1, -1))):
                self._outside("exponent")
            value = build(operator, power, value, exponent)
        return negate(value) if negative else value

    def _script(self, depth: int) -> Expression:
        return self._factor(depth + 1, raised=False)

    def _has_variable(self, expression: Expression) -> bool:
        """Where the variable is known, x is a parameter like any other."""
        return not expression.symbols.isdisjoint(
            self.declared if self.notation.is_tex and self.declared else {"x", *self.declared}
        )

    def _bracketed(self, depth: int, commas: bool = False) -> list[Expression]:
        if self.ahead.text == CASES:
            return [PiecewiseReader(self, self._sum).cases(depth + 2)]
        if self.ahead.text in (ROWS, MATRIX):
            raise InputError("unsupported", "symint takes no arrays, apart from cases", self.ahead.column)
        opening = self.take()
        self.brackets.append("bars" if opening.kind == "|" else opening.text)
        parts = [self._sum(depth + 1)]
        while commas and opening.text not in _ENCLOSING and self.accept(","):
            parts.append(self._sum(depth + 1))
        self.leave(opening)
        return [call(_ENCLOSING[opening.text], *parts)] if opening.text in _ENCLOSING else parts

    def _latex_argument(self, depth: int) -> Expression:
        """A group, or one character, as in `\\frac12`."""
        if (token := self.ahead).kind == "number" and token.text.isdigit() and len(token.text) > 1:
            rest = token._replace(text=token.text[1:], column=token.column + 1)
            self.tokens[-1:] = [rest, token._replace(text=token.text[0], end=rest.column)]
        return self._bracketed(depth)[0] if token.kind == "(" else self._factor(depth + 1, raised=False)

    def _radical(self, token: Token, depth: int) -> Expression:
        degree: Expression = number(int(token.text))
        if self.ahead[:2] == ("(", "[") and token.end - token.column > 1:  # LaTeX's index; after √ it is a bracket
            (degree,) = self._bracketed(depth)
        if self.ahead.kind == "(":
            (radicand,) = self._bracketed(depth)
        else:
            radicand = self._factor(depth + 1, raised=token.end - token.column == 1)  # TeX's takes one token
            if self._is_juxtaposed() and self.last.touches(self.ahead):
                self._outside("root")
        return build(token, real_root, radicand, degree)

    def _function(self, token: Token, depth: int) -> Expression:
        name, base, exponent, renamed = names.function_called(token.text), list[Expression](), None, None
        if name == "RootSum":
            return ListReader(self, self._sum).root_sum(token, depth + 1)
        if token.text.lower() in dialects.SERIES:
            return ListReader(self, self._sum).hyper(token, depth + 1)
        if name == "Piecewise":
            return PiecewiseReader(self, self._sum).call(token, depth + 2)
        if token.text in dialects.CHOICES:
            return PiecewiseReader(self, self._sum).choice(token, depth + 2)
        while (sign := self.ahead.kind) in ("_", "**") and not (base if sign == "_" else exponent):
            if self.take().kind == "_":
                base = [self._factor(depth + 1, raised=False)]
            else:
                exponent = self._factor(depth + 1, raised=False)
        if exponent is MINUS_ONE and f"a{name}" in FUNCTIONS:
            renamed, exponent = f"a{name}", None
        elif exponent is MINUS_ONE and name != "log":
            message = f"{token.text}^-1 may be its inverse, which symint lacks; for 1/{token.text}(x), write that"
            raise InputError("ambiguous", message, token.column)
        elif exponent is MINUS_ONE:
            self.warn("ambiguous_power", f"{token.text}^-1 was read as 1/{token.text}, and not as its inverse")
        if base and name not in ("log", "Li"):
            raise InputError("syntax", f"{token.text} takes no subscript", token.column)

        opening = self.ahead
        if opening.kind == "(" and opening.text in "([{":
            arguments = self._bracketed(depth, commas=True)
        elif opening.kind in ("number", "-", "|", *_JUXTAPOSED):
            arguments = [self._bare_argument(token, depth + 1)]
        else:
            raise InputError("syntax", f"{token.text} needs an argument, as in {token.text}(x)", token.column)
        dialect = "mathematica" if opening.text == "[" and not self.notation.is_tex else self.notation.dialect
        if opening.text == "[" and token.text in _INDEXED and self.ahead.text == "(" and self.last.touches(self.ahead):
            renamed, arguments = _INDEXED[token.text], [*arguments, *self._bracketed(depth)]
            arguments = arguments[:: -1 if renamed == "log" else 1]
        elif opening.text == "[" and name == "log":
            arguments.reverse()  # Mathematica's Log[b, x]
        elif name in QUOTIENTS and not renamed and self._goes_on(opening, arguments[0]):
            arguments[0] = build(token, multiply, arguments[0], self._factor(depth + 1))
        if token.text.lower() == "ln" and len(arguments) == 2:
            self.warn("ambiguous_number", "the part after the comma in ln(...) was read as a base; write 1,5 as 1.5")
        value = called(token, arguments + base, dialect, renamed)
        return value if exponent is None else build(token, power, value, exponent)

    def _goes_on(self, opening: Token, angle: Expression) -> bool:
        r"""Whether an angle goes on after its bracket, as in a handbook's `\cos(2n + 1)x`.

        A printer's product has a blank after a sized bracket.
        """
        if not (self.notation.is_tex and opening.text == "(" and not opening.style and self.declared):
            return False
        is_product = self.ahead.gap or (opening.end - opening.column > 1 and not self.last.touches(self.ahead))
        is_frequency = isinstance(angle, Sum) and angle.symbols and not self._has_variable(angle)
        is_variable = self.ahead.kind == "symbol" and self.ahead.text in self.declared
        if is_product or not is_frequency or not (is_variable or self.ahead[:2] == ("constant", "pi")):
            return False
        if not is_variable or self.tokens[-2].kind == "**":
            message = r"it is not clear where this angle ends: write \cos((n + 1) x), or \cos(n + 1) \cdot x"
            raise InputError("ambiguous", message, self.ahead.column)
        self.warn("ambiguous_product", f"the factor at column {self.ahead.column} was read as part of the angle")
        return True

    def _bare_argument(self, function: Token, depth: int) -> Expression:
        """As in `sin 2x cos x`: the factors up to the variable, or up to the next function."""
        start, argument = self.ahead, self._factor(depth)
        while self._is_juxtaposed() and self.ahead.kind not in _CALLED and self.ahead[:2] not in _EULER:
            belongs, is_doubtful = self._belongs_to(argument)
            if is_doubtful and self.notation.is_tex and argument.symbols:
                message = f"it is not clear where the argument of {function.text} ends: put it in brackets"
                raise InputError("ambiguous", f"{message}, as in {function.text}(x) y", self.ahead.column)
            if is_doubtful:
                side = "inside" if belongs else "outside"
                message = f"the factor at column {self.ahead.column} was read as {side} {function.text}"
                self.warn("ambiguous_product", message)
            if not belongs:
                return argument
            argument = build(start, multiply, argument, self._factor(depth))
        halves = self.ahead.kind == "/" and self.tokens[-2].kind == "number"
        if halves or (self.ahead.kind in ("*", "/") and not argument.symbols):
            self._outside(function.text)
        return argument

    def _belongs_to(self, argument: Expression) -> tuple[bool, bool]:
        """Returns whether the next factor is part of an argument that has no bracket, and whether that is in doubt."""
        ahead, has_variable = self.ahead, self._has_variable(argument)
        is_spaced = not self.last.touches(ahead)
        if ahead.kind not in _NAMES:
            if argument.symbols:
                return False, not has_variable and (not ahead.gap if self.notation.is_tex else not is_spaced)
            return not ahead.gap, is_spaced
        if ahead.text in argument.symbols or (ahead.gap and has_variable):
            return False, False
        is_outside = has_variable and is_spaced
        return not is_outside, is_outside or bool(ahead.gap)
