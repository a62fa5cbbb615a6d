"""The notation of a calculus textbook: ln|x|, arctan((x + 2)/3), e^x."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from symint.core.expression import EULER, Call, Expression, Sum, add, fold, multiply, number, rebuild, split_coefficient
from symint.core.expression.functions import QUOTIENTS
from symint.core.syntax.printing import LatexPrinter, TextPrinter, latex_printer

NAMES = {"log": "ln"} | {f"a{name}{kind}": f"arc{name}{kind}" for name in QUOTIENTS for kind in ("", "h")}


def to_textbook(expression: Expression) -> str:
    return _Text().print(_with_single_fractions(expression))


@contextmanager
def in_notation(name: str) -> Iterator[None]:
    """`to_latex` writes in that notation, wherever it is called from."""
    outer = latex_printer.set(_Latex if name == "textbook" else LatexPrinter)
    try:
        yield
    finally:
        latex_printer.reset(outer)


def constant_name(taken: frozenset[str]) -> str:
    """Returns a name for the constant of integration that is not taken."""
    return next(name for name in ("C", "K", *(f"C_{index}" for index in range(len(taken)))) if name not in taken)


def _with_single_fractions(expression: Expression) -> Expression:
    """The argument x/3 + 2/3 becomes (x + 2)/3."""

    def joined(argument: Expression) -> Expression:
        terms = list(map(split_coefficient, argument.arguments)) if isinstance(argument, Sum) else []
        denominators = [coefficient.denominator for coefficient, _ in terms]
        if min(denominators, default=1) == 1:
            return argument
        below = math.lcm(*denominators)
        return add(*(multiply(number(coefficient * below), core) for coefficient, core in terms)) / below

    return fold(
        expression, lambda node, inner: rebuild(node, list(map(joined, inner)) if isinstance(node, Call) else inner)
    )


def _has_bars(node: Call) -> bool:
    return node.label == "log" and isinstance(node.argument, Call) and node.argument.label == "Abs"


class _Text(TextPrinter):
    def call(self, node: Call, arguments: list[str]) -> str:
        if node.label == "Abs":
            return f"|{arguments[0]}|"
        if node.label == "exp" and "e" not in self.symbols:
            exponent = (
                self.group(arguments[0]) if node.argument.arguments else self.operand(node.argument, arguments[0])
            )
            return "e" if node is EULER else f"e^{exponent}"
        if node.label in NAMES:
            return NAMES[node.label] + (arguments[0] if _has_bars(node) else self.group(arguments[0]))
        return super().call(node, arguments)

    def real_power(self, radicand: str, exponent: Fraction) -> str:
        root = f"cbrt({radicand})" if exponent.denominator == 3 else f"real_root({radicand}, {exponent.denominator})"
        return root + f"^{exponent.numerator}" * (exponent.numerator > 1)

    def product(self, parts: list[str]) -> str:
        is_coefficient = len(parts) > 1 and parts[0].isdigit() and parts[1][0] not in "0123456789eE"
        first, *others = [parts[0] + parts[1], *parts[2:]] if is_coefficient else parts or [""]
        return first + "".join(("*" if part[0].isdigit() or part[0] in "(|" else " ") + part for part in others)

    def power(self, base: Expression, exponent: Expression, exponent_text: str) -> str:
        is_bare = not (isinstance(base, Call) and (base.label == "exp" or _has_bars(base)))
        text = self.operand(base, self.printed[base]) if is_bare else self.group(self.printed[base])
        return f"{text}^{self.operand(exponent, exponent_text)}"


class _Latex(LatexPrinter):
    def print(self, expression: Expression) -> str:
        return super().print(_with_single_fractions(expression))

    def call(self, node: Call, arguments: list[str], superscript: str = "") -> str:
        if node.label not in NAMES:
            return super().call(node, arguments, superscript)
        command = r"\ln" if node.label == "log" else node.function.latex or rf"\operatorname{{{NAMES[node.label]}}}"
        return command + superscript + (arguments[0] if _has_bars(node) else self.group(arguments[0]))
