"""A parser's place among the tokens, and the errors that point at one."""

from collections.abc import Callable, Iterable

from symint.core.expression import Expression
from symint.core.syntax.lexer import NOT_A_NUMBER, Token
from symint.errors import InputError

CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|", "⌊": "⌋", "⌈": "⌉", r"\begin{cases}": r"\end{cases}"}


class Cursor:
    def start(self, tokens: Iterable[Token]) -> None:
        self.tokens = list(tokens)[::-1]  # those still to come, the next one last
        self.last = self.ahead
        self.brackets = [""]  # those that are open

    @property
    def ahead(self) -> Token:
        return self.tokens[-1]

    def take(self) -> Token:
        self.last = self.tokens.pop() if len(self.tokens) > 1 else self.ahead
        return self.last

    def accept(self, *kinds: str) -> Token | None:
        """Takes the next token if it is of one of these kinds."""
        return self.take() if self.ahead.kind in kinds else None

    def close(self, opening: Token) -> None:
        """Takes the bracket that matches `opening`."""
        if (closing := self.take()).kind == "end":
            raise InputError("syntax", f"this '{opening.text}' is never closed", opening.column)
        if closing.kind not in (")", "|") or closing.text != opening.text:
            raise unexpected(closing)


def build(token: Token, constructor: Callable[..., Expression], *arguments: object) -> Expression:
    """Calls a constructor, and pins any error that it raises to `token`."""
    try:
        return constructor(*arguments)
    except InputError as error:
        raise InputError(error.code, error.message, token.column) from None


def unexpected(token: Token) -> InputError:
    messages = {
        "end": "the expression ends too early",
        "number": f"an operator is missing before {token.text}",
        ",": "unexpected ','; write limits as in integrate(f, x, 0, 1), and decimals with '.'",
        ")": f"unexpected '{CLOSING.get(token.text)}'",
        "integral": "unexpected '∫'; give one integral, with nothing before it",
        "prime": "a prime needs a function, as in f'(x), whose name is in functions= (--functions)",
        **dict.fromkeys(("comparison", "condition", "truth"), NOT_A_NUMBER),
    }
    return InputError("syntax", messages.get(token.kind, f"unexpected {token.text!r}"), token.column)
