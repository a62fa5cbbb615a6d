"""Reads an expression from its tokens. Nothing here evaluates the text as code.

sum     = product {("+" | "-") product}
product = factor {["*" | "/"] factor}
factor  = {"+" | "-"} atom ["!"] ["^" factor]
atom    = number | name | bracketed | "|" sum "|" | "\\frac" atom atom | "√" [index] factor
        | function ["_" atom] ["^" atom] (bracketed | factor {factor})
"""

from collections.abc import Collection

from symint.core.expression import (
    MINUS_ONE,
    Expression,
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
from symint.core.syntax.cursor import CLOSING, build, unexpected
from symint.core.syntax.derivatives import DerivativeReader
from symint.core.syntax.doubts import doubtful_brackets, doubtful_constants, doubtful_names, doubtful_numbers
from symint.core.syntax.function_calls import SLOT, ListReader, called
from symint.core.syntax.letter_functions import LetterReader
from symint.core.syntax.letters import LetterMarker
from symint.core.syntax.lexer import exact_value
from symint.core.syntax.notation import Notation
from symint.core.syntax.piecewise import PiecewiseReader
from symint.core.syntax.reaches import JUXTAPOSED, NAMED, ReachReader
from symint.core.syntax.summations import SumReader, with_sums_marked
from symint.core.syntax.tokens import Token
from symint.core.syntax.typography import CASES, MATRIX, ROWS
from symint.core.syntax.vocabulary import Vocabulary
from symint.core.syntax.words import Resolver, with_constants_settled
from symint.errors import InputError, Notice

_ENCLOSING = {"|": "Abs", "⌊": "floor", "⌈": "ceiling"}  # brackets that are functions
_OF_AN_ANGLE = (*QUOTIENTS, *(f"{name}h" for name in QUOTIENTS), "sh", "ch", "th", "cth", "sen")
_INDEXED = {"li": "polylog", "psi": "polygamma", "log": "log"}  # Maxima's li[2](x), and Maple's log[2](x)


class ExpressionReader(ReachReader):
    """Recursive descent in four frames a level at most, so that the nesting limit fits Python's stack."""

    def __init__(self, warnings: list[Notice] | None, vocabulary: Vocabulary, notation: Notation) -> None:
        self.warnings, self.vocabulary, self.notation = [] if warnings is None else warnings, vocabulary, notation

    def read(self, tokens: list[Token], declared: Collection[str]) -> Expression:
        """Reads tokens that are closed by one of kind "end"."""
        tokens, indices = with_sums_marked(tokens)
        context = declared, self.vocabulary, self.notation, self.warn
        known = {*declared, *self.vocabulary.symbols, *indices}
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
            for message in doubtful_constants(tokens, known, self.notation.is_sympys_tex):
                self.warn("ambiguous_name", message)
            for message in doubtful_brackets(tokens):
                self.warn("ambiguous_brackets", message)
        for message in doubtful_names(expression, tokens, known, self.notation.is_tex):
            self.warn("ambiguous_name", message)
        for message in doubtful_numbers(tokens):
            self.warn("ambiguous_number", message)
        return expression

    def warn(self, code: str, message: str) -> None:
        if (notice := Notice(code=code, message=message)) not in self.warnings:
            self.warnings.append(notice)

    def _product(self, depth: int) -> Expression:
        return self._sum(depth, is_one_term=True)

    def _sum(self, depth: int, is_one_term: bool = False) -> Expression:
        first, terms = self.ahead, list[Expression]()
        while not terms or (self.ahead.kind in ("+", "-") and not is_one_term):  # a sign is part of the next factor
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
        elif token.kind in NAMED:
            value = names.CONSTANTS[token.text] if token.kind == "constant" else symbol(token.text)
        elif token.kind == "letter":
            value = LetterReader(self, self._sum, self._script, self.notation, self.warn).read(token, depth + 2)
        elif token.kind == "function":
            value = self._function(token, depth)
        elif token.kind == "summation":
            value = SumReader(self, self._sum, self._product, self._script).read(token, depth + 3)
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
            exponent = self._factor(depth + 1, raised=self.notation.dialect != "matlab")
            if self.ahead.kind == "**":
                raise self._unclear("this exponent", "MATLAB groups powers from the left, so write (x^a)^b or x^(a^b)")
            self._doubt_exponent(value, exponent, is_bare)
            value = build(operator, power, value, exponent)
        return negate(value) if negative else value

    def _script(self, depth: int) -> Expression:
        return self._factor(depth + 1, raised=False)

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
                is_order = self.notation.is_tex and self.holds_round_brackets()
                exponent = self._factor(depth + 1, raised=False)
                if is_order and exponent is not MINUS_ONE:
                    message = f"this exponent of {token.text} may mean a derivative: for a power, write it as ^{{n}}"
                    raise InputError("ambiguous", message, token.column)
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
        elif opening.kind in ("number", "-", "|", *JUXTAPOSED):
            arguments = [self._bare_argument(token, depth + 1)]
        else:
            raise InputError("syntax", f"{token.text} needs an argument, as in {token.text}(x)", token.column)
        dialect = "mathematica" if opening.text == "[" and not self.notation.is_tex else self.notation.dialect
        if opening.text == "[" and token.text in _INDEXED and self.ahead.text == "(" and self.last.touches(self.ahead):
            renamed, arguments = _INDEXED[token.text], [*arguments, *self._bracketed(depth)]
            arguments = arguments[:: -1 if renamed == "log" else 1]
        elif opening.text == "[" and name == "log":
            arguments.reverse()  # Mathematica's Log[b, x]
        elif self.notation.is_tex and opening.kind == "(":
            self._doubt_bracketed(token, opening, arguments[0])
            if (name or token.text) in _OF_AN_ANGLE and not renamed and self._goes_on(token, opening, arguments[0]):
                arguments[0] = build(token, multiply, arguments[0], self._factor(depth + 1))
        if token.text.lower() == "ln" and len(arguments) == 2:
            self.warn("ambiguous_number", "the part after the comma in ln(...) was read as a base; write 1,5 as 1.5")
        value = called(token, arguments + base, dialect, renamed)
        return value if exponent is None else build(token, power, value, exponent)
