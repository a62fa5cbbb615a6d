"""A parser's place among the tokens, and the errors that point at one."""

from collections.abc import Callable, Iterable
from itertools import islice

from symint.core.expression import Expression
from symint.core.syntax.tokens import Token
from symint.core.syntax.typography import NOT_A_NUMBER
from symint.errors import InputError

CLOSING = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉"}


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

    def kinds_inside(self, start: int) -> list[str]:
        """Returns the kinds of the tokens at one depth, from `start` places ahead to the end of their bracket."""
        kinds, depth = [], 0
        for token in islice(reversed(self.tokens), start, None):
            depth -= token.kind == ")"
            if depth < 0:
                break
            kinds += [token.kind] * (depth == 0)
            depth += token.kind == "("
        return kinds

    def holds_round_brackets(self) -> bool:
        """Whether braces come next, and one pair of round brackets fills them."""
        return self.ahead[:2] == ("(", "{") and self.tokens[-2][:2] == ("(", "(") and self.kinds_inside(1) == ["(", ")"]

    def open(self, usage: str) -> Token:
        """Takes an opening bracket. `usage` is the message for its absence."""
        if not (opening := self.accept("(")):
            raise InputError("syntax", usage, self.ahead.column)
        self.brackets.append(opening.text)
        return opening

    def leave(self, opening: Token) -> None:
        """Takes the partner of a bracket that `open` took."""
        self.brackets.pop()
        self.close(opening)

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
        ")": f"unexpected '{CLOSING.get(token.text, token.text.replace('begin', 'end'))}'",
        "integral": "unexpected '∫'; give one integral, or a multiple of one",
        "upright": "this differential was not understood; write one such as dx, after the whole integrand",
        "delimiter": "give one formula alone, with no other text around it",
        "row": "give one formula alone; where it spans lines, break it before a sign",
        "dots": "write all of the terms out",
        "prime": "a prime needs a function, as in f'(x), whose name is in functions= (--functions)",
        **dict.fromkeys(("comparison", "condition", "truth"), NOT_A_NUMBER),
    }
    if token[:2] == ("comparison", "Eq"):
        return InputError("syntax", "give the expression alone, with no '='", token.column)
    return InputError("syntax", messages.get(token.kind, f"unexpected {token.text!r}"), token.column)
