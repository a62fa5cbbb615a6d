"""Reads an expression as people and other systems write it. Nothing here evaluates the text as code.

sum     = product {("+" | "-") product}
product = factor {["*" | "/"] factor}
factor  = {"+" | "-"} atom ["!"] ["^" factor]
atom    = number | name | bracketed | "|" sum "|" | "\\frac" atom atom | "√" [index] factor
        | function ["_" atom] ["^" atom] (bracketed | factor {factor})
"""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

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
    root_sums,
    symbol,
)
from symint.core.expression.formulas import formula
from symint.core.expression.functions import ARGUMENTS, FUNCTIONS, MAX_ORDER, SHORTHANDS, hyper_name
from symint.core.expression.limits import MAX_NESTING, too_deep
from symint.core.syntax import names
from symint.core.syntax.bounds import infinity_in, peel
from symint.core.syntax.cursor import CLOSING, Cursor, build, unexpected
from symint.core.syntax.derivatives import DerivativeReader
from symint.core.syntax.doubts import doubtful_names, doubtful_numbers
from symint.core.syntax.integrals import unwrap
from symint.core.syntax.lexer import Token, exact_value, tokenize
from symint.core.syntax.piecewise import PiecewiseReader
from symint.core.syntax.typography import CASES
from symint.core.syntax.vocabulary import NOTHING_DECLARED, Vocabulary
from symint.core.syntax.words import resolve, with_vocabulary
from symint.errors import InputError, Notice

_NAMES = ("symbol", "constant")
_CALLED = ("function", "unknown", "operator")
_JUXTAPOSED = (*_NAMES, *_CALLED, "fraction", "binomial", "radical", "(")  # a product with one of these needs no sign
_EULER = (("constant", "e"), ("constant", "E"))
_ENCLOSING = {"|": "Abs", "⌊": "floor", "⌈": "ceiling"}  # brackets that are functions


def parse(
    text: str,
    declared: Collection[str] = (),
    warnings: list[Notice] | None = None,
    vocabulary: Vocabulary = NOTHING_DECLARED,
) -> Expression:
    """Reads `text`. Doubtful readings go to `warnings`.

    Names in `declared` are symbols whatever they look like, and may be the variable. Those in the vocabulary's
    `symbols` are parameters, so `sin a x` takes in both factors.
    """
    return _Parser(warnings, vocabulary).read(_tokens(text, declared, vocabulary), declared)


class Whole(NamedTuple):
    integrand: Expression
    variable: str | None  # of the innermost integral, if the text names it
    limits: list[tuple[str | None, Expression, Expression]]  # innermost first


def parse_whole(
    text: str,
    declared: Collection[str] = (),
    warnings: list[Notice] | None = None,
    vocabulary: Vocabulary = NOTHING_DECLARED,
) -> Whole:
    """Like `parse`, but the text may be a whole integral, with limits or without."""
    parser = _Parser(warnings, vocabulary)
    tokens, found = peel(_tokens(text, declared, vocabulary), declared)
    tokens, variable = unwrap(tokens, declared, parser.warn)
    if variable and found and found[0].variable:
        raise InputError("unsupported", "either every integral has limits, or there is only one")
    if variable and found and found[0].named not in (None, variable):
        raise InputError("bad_variable", f"the limits are those of {found[0].named}, but the variable is {variable}")
    variable = found[0].variable or found[0].named or variable if found else variable
    declared = {*declared, *filter(None, (variable, *(each.variable for each in found)))}
    integrand = parser.read(tokens, declared)
    read = partial(parser.bound, declared=declared)
    limits = [(name, read([*low, tokens[-1]]), read([*high, tokens[-1]])) for name, low, high, _ in found]
    return Whole(integrand, variable, limits)


def parse_integral(
    text: str,
    declared: Collection[str] = (),
    warnings: list[Notice] | None = None,
    vocabulary: Vocabulary = NOTHING_DECLARED,
) -> tuple[Expression, str | None]:
    """The integrand and the variable of an integral that must have no limits."""
    integrand, variable, limits = parse_whole(text, declared, warnings, vocabulary)
    if limits:
        raise InputError("unsupported", "this takes an integral without limits")
    return integrand, variable


def parse_bound(text: str, declared: Collection[str], warnings: list[Notice], vocabulary: Vocabulary) -> Expression:
    """A limit of integration, which may be infinite."""
    return _Parser(warnings, vocabulary).bound(_tokens(text, declared, vocabulary), declared)


def _tokens(text: str, declared: Collection[str], vocabulary: Vocabulary) -> list[Token]:
    if vocabulary == NOTHING_DECLARED:
        return tokenize(text, declared)
    return with_vocabulary(tokenize(text, {*declared, *vocabulary.symbols, *vocabulary.functions}), vocabulary)


def polylogarithm(order: Expression, argument: Expression) -> Expression:
    if order.label not in range(1, MAX_ORDER + 1):
        return call("polylogarithm", order, argument)
    return formula("-log(1 - u)", u=argument) if order.label == 1 else call(f"polylog{order.label}", argument)


def hyper(above: Sequence[Expression], below: Sequence[Expression], argument: Expression) -> Expression:
    if (name := hyper_name(len(above), len(below))) not in FUNCTIONS:
        raise InputError("unsupported", f"hyper with {len(above)} and {len(below)} parameters is not supported")
    return call(name, *above, *below, argument)


class _Parser(Cursor):
    """Recursive descent in four frames a level at most, so that the nesting limit fits Python's stack."""

    def __init__(self, warnings: list[Notice] | None, vocabulary: Vocabulary) -> None:
        self.warnings, self.vocabulary = [] if warnings is None else warnings, vocabulary

    def read(self, tokens: list[Token], declared: Collection[str]) -> Expression:
        self.start(tokens := list(resolve(tokens, declared, self.vocabulary, self.warn)))
        self.declared = declared
        if self.ahead.kind == "end":
            raise InputError("empty", "the expression is empty")
        try:
            expression = self._sum(0)
        except RecursionError:  # the caller's own stack was deep already
            raise too_deep() from None
        if self.ahead.kind != "end":
            raise unexpected(self.ahead)
        for message in doubtful_names(expression, tokens, {*declared, *self.vocabulary.symbols}):
            self.warn("ambiguous_name", message)
        for message in doubtful_numbers(tokens):
            self.warn("ambiguous_number", message)
        return expression

    def bound(self, tokens: list[Token], declared: Collection[str]) -> Expression:
        return infinity_in(tokens) or self.read(tokens, declared)

    def warn(self, code: str, message: str) -> None:
        if (notice := Notice(code=code, message=message)) not in self.warnings:
            self.warnings.append(notice)

    def _outside(self, part: str) -> None:
        self.warn("ambiguous_product", f"the factor at column {self.ahead.column} was read as outside the {part}")

    def _is_juxtaposed(self) -> bool:
        """Whether the next token starts a factor with no sign before it.

        Between bars, a bar after an operand closes them. In a condition it means "or".
        """
        kind = self.ahead.kind
        return kind in _JUXTAPOSED or (kind == "|" and self.brackets[-1] not in ("bars", "condition"))

    def _sum(self, depth: int) -> Expression:
        first, terms = self.ahead, list[Expression]()
        while not terms or self.ahead.kind in ("+", "-"):  # a sign is read as part of the next factor
            start, divides, factors = self.ahead, None, list[Expression]()
            while True:
                factor = self._factor(depth)
                factors.append(build(divides, power, factor, MINUS_ONE) if divides else factor)
                if self.ahead.kind in ("*", "/"):
                    divides = self.last if self.take().kind == "/" else None
                elif self._is_juxtaposed():
                    self._doubt_juxtaposition(divides)
                    divides = None
                else:
                    break
            terms.append(factors[0] if len(factors) == 1 else build(start, multiply, *factors))
        return terms[0] if len(terms) == 1 else build(first, add, *terms)

    def _doubt_juxtaposition(self, divides: Token | None) -> None:
        last, ahead = self.last, self.ahead
        coming = [token.kind for token in self.tokens[:-8:-1]]
        if divides and last.touches(ahead):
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
            value = symbol(token.text) if token.kind == "symbol" else names.CONSTANTS[token.text]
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
            # Nobody writes x^1/2 to halve x.
            if is_bare and (runs_on or (self.ahead.kind == "/" and exponent.label in (1, -1))):
                self._outside("exponent")
            value = build(operator, power, value, exponent)
        return negate(value) if negative else value

    def _bracketed(self, depth: int, commas: bool = False) -> list[Expression]:
        if self.ahead.text == CASES:
            return [PiecewiseReader(self, self._sum).cases(depth + 2)]
        opening = self.take()
        self.brackets.append("bars" if opening.kind == "|" else opening.text)
        parts = [self._sum(depth + 1)]
        while commas and opening.text not in _ENCLOSING and self.accept(","):
            parts.append(self._sum(depth + 1))
        self.brackets.pop()
        self.close(opening)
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
            radicand = self._factor(depth + 1)
            if self._is_juxtaposed() and self.last.touches(self.ahead):
                self._outside("root")
        return build(token, lambda: power(radicand, power(degree, MINUS_ONE)))

    def _function(self, token: Token, depth: int) -> Expression:
        name, base, exponent = str(names.function_called(token.text)), list[Expression](), None
        if name == "RootSum":
            return self._root_sum(token, depth + 1)
        if name == "hyper":
            return self._hyper(token, depth + 1)
        if name == "Piecewise":
            return PiecewiseReader(self, self._sum).call(token, depth + 2)
        while (sign := self.ahead.kind) in ("_", "**") and not (base if sign == "_" else exponent):
            if self.take().kind == "_":
                base = [self._factor(depth + 1, raised=False)]
            else:
                exponent = self._factor(depth + 1, raised=False)
        if exponent is MINUS_ONE and f"a{name}" in FUNCTIONS:
            name, exponent = f"a{name}", None
        elif exponent is MINUS_ONE:
            self.warn("ambiguous_power", f"{token.text}^-1 was read as 1/{token.text}, and not as its inverse")

        if self.ahead.kind == "(" and self.ahead.text in "([{":
            base_first = self.ahead.text == "[" and name == "log"  # Mathematica's Log[b, x]
            arguments = self._bracketed(depth, commas=True)[:: -1 if base_first else 1]
        elif self.ahead.kind in ("number", "-", "|", *_JUXTAPOSED):
            arguments = [self._bare_argument(token, depth + 1)]
        else:
            raise InputError("syntax", f"{token.text} needs an argument, as in {token.text}(x)", token.column)
        if token.text.lower() == "ln" and len(arguments) == 2:
            self.warn("ambiguous_number", "the part after the comma in ln(...) was read as a base; write 1,5 as 1.5")
        value = _call(token, name, arguments + base)
        return value if exponent is None else build(token, power, value, exponent)

    def _hyper(self, token: Token, depth: int) -> Expression:
        """`hyper((a, b), (c,), z)`, with lists or tuples."""
        opening, tuples = self.take(), list[list[Expression]]()
        self.brackets.append(opening.text)
        while len(tuples) < 2 and (inner := self.accept("(")):
            self.brackets.append(inner.text)
            tuples.append([])
            while self.ahead.kind != ")" and (not tuples[-1] or self.last.kind == ","):
                tuples[-1].append(self._sum(depth + 1))
                self.accept(",")
            self.brackets.pop()
            self.close(inner)
            self.accept(",")
        if len(tuples) < 2:
            raise InputError("syntax", "write it as hyper((a, b), (c,), z)", token.column)
        argument = self._sum(depth + 1)
        self.brackets.pop()
        self.close(opening)
        return build(token, lambda: hyper(tuples[0], tuples[1], argument))

    def _root_sum(self, token: Token, depth: int) -> Expression:
        """`RootSum(p, Lambda(z, body))`, perhaps with `z` after it, or as it is typeset, `RootSum(p, z ↦ body)`."""

        def expect(*kinds: str) -> list[Token]:
            taken = [self.take() for _ in kinds]
            if tuple(each.kind for each in taken) != kinds:
                raise InputError("syntax", "write it as RootSum(z**3 + z + 1, Lambda(z, ...))", token.column)
            return taken

        expect("(")
        self.brackets.append("(")
        polynomial = self._sum(depth + 1)
        expect(",")
        is_lambda = self.ahead.text == "Lambda"
        bound = expect("symbol", "(", "symbol", ",")[2] if is_lambda else expect("symbol", "maps")[0]
        body = self._sum(depth + 1)
        self.brackets.pop()
        if is_lambda:
            expect(")")
        if self.ahead.kind == "," and expect(",", "symbol")[1].text != bound.text:
            raise InputError("syntax", "a RootSum's polynomial must be in the variable of its Lambda", token.column)
        expect(")")
        return build(token, root_sums.bind, polynomial, bound.text, body)

    def _bare_argument(self, function: Token, depth: int) -> Expression:
        """As in `sin 2x cos x`: the factors up to the variable, or up to the next function."""
        start, argument = self.ahead, self._factor(depth)
        while self._is_juxtaposed() and self.ahead.kind not in _CALLED and self.ahead[:2] not in _EULER:
            ahead, is_spaced = self.ahead, not self.last.touches(self.ahead)
            has_variable = bool(argument.symbols & {"x", *self.declared})
            if ahead.kind in _NAMES:
                belongs = ahead.text not in argument.symbols and not (has_variable and is_spaced)
                is_doubtful = not belongs and ahead.text not in argument.symbols
            else:
                belongs = not argument.symbols
                is_doubtful = is_spaced if belongs else not has_variable and not is_spaced
            if is_doubtful:
                side = "inside" if belongs else "outside"
                self.warn(
                    "ambiguous_product", f"the factor at column {ahead.column} was read as {side} {function.text}"
                )
            if not belongs:
                return argument
            argument = build(start, multiply, argument, self._factor(depth))
        halves = self.ahead.kind == "/" and self.tokens[-2].kind == "number"
        if halves or (self.ahead.kind in ("*", "/") and not argument.symbols):
            self._outside(function.text)
        return argument


def _call(token: Token, name: str, arguments: list[Expression]) -> Expression:
    if name == "real_root" and not (isinstance(degree := arguments[-1].label, int) and degree % 2):
        if not isinstance(degree, int):
            raise InputError("unsupported", "the degree of real_root must be a whole number", token.column)
        name = "root"
    if shorthand := SHORTHANDS.get((name, len(arguments))):
        return build(token, lambda: formula(shorthand, **dict(zip(ARGUMENTS, arguments, strict=False))))
    if name in ("polylog", "Li") and len(arguments) == 2:
        return build(token, polylogarithm, *arguments[:: 1 if name == "polylog" else -1])
    if (function := FUNCTIONS.get(name)) and function.is_associative:
        return call(name, *arguments) if len(arguments) > 1 else arguments[0]
    if function and len(arguments) == function.arity:
        return call(name, *arguments)
    raise InputError("syntax", f"wrong number of arguments for {token.text}: {len(arguments)}", token.column)
