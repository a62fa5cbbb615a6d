"""Prints expressions as text in SymPy's syntax, and as LaTeX.

The layout (signs, what goes under the fraction bar, where parentheses are needed) is decided once, in `_Printer`;
its two subclasses only spell the pieces.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from itertools import chain, count, islice, pairwise

from symint.core.expression import (
    EULER,
    ONE,
    ROOT,
    Call,
    Constant,
    Expression,
    Number,
    Power,
    Product,
    Rational,
    Root,
    RootSum,
    Sum,
    Symbol,
    factors_of,
    fold,
    number,
    root_sums,
    split_exponent,
    symbol,
)
from symint.core.expression.binders import name_of_index
from symint.core.expression.functions import BINDERS, CONDITION_NAMES, CONNECTIVES, FUNCTIONS
from symint.core.expression.functions.unknown import Unknown
from symint.core.expression.piecewise import branches
from symint.core.expression.primitives import to_primitives
from symint.core.expression.real_roots import real_powers_in, with_plain_powers
from symint.core.expression.sharing import table
from symint.core.expression.signs import Signs
from symint.core.syntax import names

MAX_PRIMES = 3

# Before a bracket, these symbols would be read as special functions.
_LIKE_A_FUNCTION = re.compile(
    r"(?:[JYIKHPTULCEj](?:\{\})?_\{\w+\}|[KEW]|\\(?:Gamma|Theta|psi|zeta|delta)(?:(?:\{\})?_\{\w+\})?)(?:\^\{.*\})?"
)

_WITHOUT_NAMES = {
    "pi": "acos(-1)",
    "I": "sqrt(-1)",
    "EulerGamma": "(-polygamma(0, 1))",
    "Catalan": "((polygamma(1, 1/4) - polygamma(1, 3/4))/16)",
}


latex_printer: ContextVar[type["LatexPrinter"]] = ContextVar("latex_printer")  # another notation, if one is in force


_odd_roots_are_real: ContextVar[bool] = ContextVar("odd_roots_are_real", default=False)


@contextmanager
def under_convention(name: str) -> Iterator[None]:
    """Under the textbook convention, every printer writes a real root as a plain power such as x**(2/3)."""
    outer = _odd_roots_are_real.set(name == "textbook")
    try:
        yield
    finally:
        _odd_roots_are_real.reset(outer)


def to_text(expression: Expression) -> str:
    return TextPrinter().print(expression)


def to_latex(expression: Expression) -> str:
    return latex_printer.get(LatexPrinter)().print(expression)


def _is_atom(node: Expression) -> bool:
    if isinstance(node, Number):
        return isinstance(node.label, int) and node.label >= 0
    return isinstance(node, Symbol | Constant | Call | RootSum)


# An underscore is not allowed in the name of an operator.
_LATEX_NAMES = {name: row.aliases[0] for name, row in FUNCTIONS.items() if "_" in name and row.aliases}


class _Printer(ABC):
    def print(self, expression: Expression) -> str:
        if is_textbook := _odd_roots_are_real.get():
            expression = with_plain_powers(expression)
        self.symbols = expression.symbols
        self.bound = root_sums.free_name(self.symbols) if "z" in self.symbols else "z"  # a RootSum's variable
        clashes = self.symbols.intersection(names.CONSTANTS), self.bound
        self.printed: dict[Expression, str] = table(type(self), *clashes)
        text = fold(expression, self._visit, self.printed)
        return self._with_number_first(expression) or text if is_textbook else text

    def _with_number_first(self, expression: Expression) -> str | None:
        """A book writes 3 + 3*2**(1/3), with the rational part of a number first. Returns None for any other shape."""
        if expression.symbols or not isinstance(expression, Sum) or len(expression.arguments) != 2:
            return None
        other, rational = (self.printed[each] for each in expression.arguments)
        is_positive = isinstance(expression.arguments[1], Number) and "-" not in (other[0], rational[0])
        return f"{rational} + {other}" if is_positive else None

    def in_tuples(self, node: Call, arguments: list[str]) -> list[str]:
        remaining = iter(arguments)
        tuples = [", ".join(islice(remaining, length)) + "," * (length == 1) for length in node.function.tuples]
        return [*map(self.group, tuples), *remaining]

    def _visit(self, node: Expression, parts: list[str]) -> str:
        match node:
            case Constant() if index := name_of_index(node):
                return self.name(symbol(index))
            case Call(name) if name in BINDERS:
                return self.binder(node, parts)
            case Symbol() | Constant():
                return self.name(symbol(self.bound) if node is ROOT else node)
            case RootSum():
                polynomial = fold(root_sums.polynomial_with(node.coefficients, ROOT), self._visit, self.printed)
                return self.root_sum(polynomial, self.printed[ROOT], parts[0], is_symbolic=not node.label)
            case Root((coefficients, index)):
                return f"(root {index} of {coefficients})"
            case Call("Piecewise"):
                pairs = branches(node.arguments)
                return self.piecewise([(self.printed[value], self._truth(condition)) for value, condition in pairs])
            case Call(name) if name in CONNECTIVES:
                return self.condition(node, [self.group(self._truth(part)) for part in node.arguments])
            case Call(name) if name in CONDITION_NAMES:
                return self.condition(node, parts)
            case Call(label) if unknown := Unknown.of(label):
                return self.unknown(unknown, node.arguments, parts)
            case Call():
                return self.call(node, parts)
            case Sum():
                if parts[0].startswith("-") and len(parts) == 2:
                    parts.sort(key=lambda part: part.startswith("-"))  # 1 - x, not -x + 1
                return parts[0] + "".join(f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in parts[1:])
            case Power(base, exponent) if not isinstance(exponent, Number):
                return self.power(base, exponent, parts[1])
        return self._quotient(factors_of(node))

    def _truth(self, condition: Expression) -> str:
        return self.word(str(condition is ONE)) if isinstance(condition, Number) else self.printed[condition]

    def _quotient(self, factors: Sequence[Expression]) -> str:
        sign = ""
        above: list[tuple[Expression, Rational]] = []
        below: list[tuple[Expression, Rational]] = []
        for factor in factors:
            if isinstance(factor, Number):
                sign = "-" if factor.label < 0 else ""
                for side, value in ((above, abs(factor.label.numerator)), (below, factor.label.denominator)):
                    if value != 1:
                        self.printed[whole := number(value)] = str(value)
                        side.append((whole, 1))
            else:
                base, exponent = split_exponent(factor)
                if exponent < 0:
                    below.append((base, -exponent))
                else:
                    above.append((base, exponent))
        numerator = self._side(above, alone=bool(below))
        return sign + (self.fraction(numerator, self._side(below, alone=True), len(below)) if below else numerator)

    def _side(self, factors: list[tuple[Expression, Rational]], alone: bool) -> str:
        """One side of a fraction. `alone` says that the bar already groups it."""
        parts: list[str] = []
        has_sign = any(base.label == "sign" for base, _ in factors)
        roots = self.real_roots([base**exponent for base, exponent in factors]) if has_sign else {}
        for base, exponent in factors:
            if roots and base**exponent in roots:
                parts += filter(None, [roots[base**exponent]])
            elif exponent == 1:
                needs_group = isinstance(base, Sum | Product) or split_exponent(base)[1] < 0
                bare = not needs_group or (self.bar_groups and alone and len(factors) == 1)
                parts.append(self.printed[base] if bare else self.group(self.printed[base]))
            elif isinstance(exponent, Fraction) and exponent.numerator == 1 and self.has_root(exponent.denominator):
                parts.append(self.root(self.printed[base], exponent.denominator))
            else:
                parts.append(self.power(base, number(exponent), str(exponent)))
        return self.product(parts) or "1"

    def unknown(self, function: Unknown, arguments: Sequence[Expression], parts: list[str]) -> str:
        """Writes an unknown function's derivative as SymPy does, by a symbol.

        Any other argument is put in afterwards, by `Subs`.
        """
        fresh = (name for name in chain("z", (f"z{index}" for index in count(1))) if name not in self.symbols)
        inner, orders, substitutions = list(parts), [], {}
        for index, (argument, order) in enumerate(zip(arguments, function.orders, strict=True)):
            is_plain = isinstance(argument, Symbol) and sum(argument.label in each.symbols for each in arguments) == 1
            if order and not is_plain:
                inner[index] = self.name(symbol(next(fresh)))
                substitutions[inner[index]] = parts[index]
            if order:
                orders.append(inner[index] if order == 1 else self.group(f"{inner[index]}, {order}"))
        text = self.name(symbol(function.name)) + self.group(", ".join(inner))
        text = self.operator("Derivative", text, *orders) if orders else text
        for name, value in substitutions.items():
            text = self.operator("Subs", text, name, value)
        return text

    def operator(self, name: str, *parts: str) -> str:
        return name + self.group(", ".join(parts))

    def binder(self, node: Call, parts: list[str]) -> str:
        """Writes a sum or an integral. Its parts are the body, the variable and any bounds."""
        return self.operator(node.label, parts[0], self.group(", ".join(parts[1:])) if parts[2:] else parts[1])

    def real_roots(self, factors: list[Expression]) -> dict[Expression, str]:
        """Returns the texts of those factors that are written together, as real roots. Some are then empty."""
        return {}

    def operand(self, node: Expression, text: str) -> str:
        return text if _is_atom(node) else self.group(text)

    bar_groups: bool

    @abstractmethod
    def name(self, node: Symbol | Constant) -> str: ...
    @abstractmethod
    def word(self, text: str) -> str: ...
    @abstractmethod
    def call(self, node: Call, arguments: list[str]) -> str: ...
    @abstractmethod
    def condition(self, node: Call, arguments: list[str]) -> str: ...
    @abstractmethod
    def piecewise(self, pairs: list[tuple[str, str]]) -> str: ...
    @abstractmethod
    def root_sum(self, polynomial: str, bound: str, body: str, is_symbolic: bool) -> str: ...
    @abstractmethod
    def group(self, text: str) -> str: ...
    @abstractmethod
    def product(self, parts: list[str]) -> str: ...
    @abstractmethod
    def fraction(self, numerator: str, denominator: str, factors_below: int) -> str: ...
    @abstractmethod
    def power(self, base: Expression, exponent: Expression, exponent_text: str) -> str: ...
    @abstractmethod
    def has_root(self, degree: int) -> bool: ...
    @abstractmethod
    def root(self, radicand: str, degree: int) -> str: ...


class TextPrinter(_Printer):
    bar_groups = False

    def name(self, node: Symbol | Constant) -> str:
        if isinstance(node, Constant) and node.label in self.symbols:  # a caller's symbol has its name
            return _WITHOUT_NAMES[node.label]
        return node.label

    def word(self, text: str) -> str:
        return text

    def call(self, node: Call, arguments: list[str]) -> str:
        if family := node.function.family:
            return "{}({}, {})".format(*family, *arguments)
        name, arguments = node.function.shares_name or node.label, self.in_tuples(node, arguments)
        return "E" if node is EULER and "E" not in self.symbols else f"{name}({', '.join(arguments)})"

    def condition(self, node: Call, arguments: list[str]) -> str:
        if not (operator := node.function.operator):
            return self.call(node, arguments)
        return f" {operator} ".join(arguments) if len(arguments) > 1 else operator + arguments[0]

    def piecewise(self, pairs: list[tuple[str, str]]) -> str:
        return "Piecewise" + self.group(", ".join(f"({value}, {condition})" for value, condition in pairs))

    def root_sum(self, polynomial: str, bound: str, body: str, is_symbolic: bool) -> str:
        variable = f", {bound}" if is_symbolic else ""  # SymPy must be told which symbol it is
        return f"RootSum({polynomial}, Lambda({bound}, {body}){variable})"

    def group(self, text: str) -> str:
        return f"({text})"

    def product(self, parts: list[str]) -> str:
        return "*".join(parts)

    def fraction(self, numerator: str, denominator: str, factors_below: int) -> str:
        return f"{numerator}/{denominator if factors_below == 1 else self.group(denominator)}"

    def power(self, base: Expression, exponent: Expression, exponent_text: str) -> str:
        return f"{self.operand(base, self.printed[base])}**{self.operand(exponent, exponent_text)}"

    def real_roots(self, factors: list[Expression]) -> dict[Expression, str]:
        """SymPy's `real_root` is the principal root of anything that is not real, and its `cbrt` always is."""
        texts: dict[Expression, str] = {}
        for radicand, exponent, (sign, modulus) in real_powers_in(factors):
            if exponent.numerator % 2 and Signs().is_real(to_primitives(radicand)):
                texts |= {sign: "", modulus: self.real_power(self.printed[radicand], exponent)}
        return texts

    def real_power(self, radicand: str, exponent: Fraction) -> str:
        return f"real_root({radicand}, {exponent.denominator})" + f"**{exponent.numerator}" * (exponent.numerator > 1)

    def has_root(self, degree: int) -> bool:
        return degree == 2

    def root(self, radicand: str, degree: int) -> str:
        return f"sqrt({radicand})"


class PortablePrinter(TextPrinter):
    """Writes a real root with `sign` and `Abs`, which other systems have too."""

    def real_roots(self, factors: list[Expression]) -> dict[Expression, str]:
        return {}


class LatexPrinter(_Printer):
    bar_groups = True

    def name(self, node: Symbol | Constant) -> str:
        if isinstance(node, Constant):
            return {"pi": r"\pi", "I": r"\mathrm{i}", "oo": r"\infty"}.get(node.label, rf"\mathrm{{{node.label}}}")
        if "(" in node.label or "[" in node.label:  # a constant such as f(y) or c[1]
            return r"\mathit{" + re.sub(r"[^\w()\[\],.+*/ -]", "", node.label).replace("_", r"\_") + "}"
        stem, subscript = names.split_subscript(node.label)
        # An empty group shows nothing, and lets the parser tell `a1` from `a_1`.
        joint = "_" if "_" in node.label else "{}_"
        # A SymPy symbol's name can hold anything, and must not become markup.
        stem, subscript = "".join(filter(str.isalnum, stem)), re.sub(r"\W", "", subscript).replace("_", r"\_")
        is_plain = len(stem) == 1 and node.label != "i"  # a plain i is the imaginary unit
        stem = f"\\{stem}" if stem in names.LETTERS else stem if is_plain else rf"\mathit{{{stem}}}"
        return f"{stem}{joint}{{{subscript}}}" if subscript else stem

    def word(self, text: str) -> str:
        return rf"\text{{{text}}}"

    def unknown(self, function: Unknown, arguments: Sequence[Expression], parts: list[str]) -> str:
        if len(parts) > 1 or function.orders[0] > MAX_PRIMES:
            return super().unknown(function, arguments, parts)
        return self.name(symbol(function.name)) + "'" * function.orders[0] + self.group(parts[0])

    def operator(self, name: str, *parts: str) -> str:
        return super().operator(rf"\operatorname{{{name}}}", *parts)

    def binder(self, node: Call, parts: list[str]) -> str:
        body, name, *ends = parts
        body = self.group(body) if isinstance(node.argument, Sum) or body.startswith("-") else body
        if node.label == "Sum":
            return self.group(rf"\sum_{{{name}={ends[0]}}}^{{{ends[1]}}} {body}")
        return r"\int" + (f"_{{{ends[0]}}}^{{{ends[1]}}}" if ends else "") + rf" {body} \, d{name}"

    def condition(self, node: Call, arguments: list[str]) -> str:
        operator = node.function.latex
        return f" {operator} ".join(arguments) if len(arguments) > 1 else f"{operator} {arguments[0]}"

    def piecewise(self, pairs: list[tuple[str, str]]) -> str:
        headings = {self.word("True"): self.word("otherwise")}
        rows = [f"{value} & " + headings.get(condition, self.word("if ") + condition) for value, condition in pairs]
        return self.group(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}")

    def call(self, node: Call, arguments: list[str], superscript: str = "") -> str:
        name, arguments = node.function.shares_name or node.label, self.in_tuples(node, arguments)
        spelling = node.function.latex or rf"\operatorname{{{_LATEX_NAMES.get(name, name)}}}"
        if "%s" not in spelling:
            return spelling + superscript + self.group(", ".join(arguments))
        if node.label != "exp":
            return spelling % tuple(arguments)
        return (r"\mathrm{e}" if "e" in self.symbols else "e") + ("" if node is EULER else spelling[1:] % arguments[0])

    def root_sum(self, polynomial: str, bound: str, body: str, is_symbolic: bool) -> str:
        return r"\operatorname{RootSum}" + self.group(rf"{polynomial}, {bound} \mapsto {body}")

    def group(self, text: str) -> str:
        return rf"\left({text}\right)"

    def product(self, parts: list[str]) -> str:
        def needs_a_dot(last: str, part: str) -> bool:
            return part[0].isdigit() or (part.startswith(r"\left(") and bool(_LIKE_A_FUNCTION.fullmatch(last)))

        spaced = [(r" \cdot " if needs_a_dot(last, part) else " ") + part for last, part in pairwise(parts)]
        return "".join(parts[:1] + spaced)

    def fraction(self, numerator: str, denominator: str, factors_below: int) -> str:
        return rf"\frac{{{numerator}}}{{{denominator}}}"

    def power(self, base: Expression, exponent: Expression, exponent_text: str) -> str:
        superscript = f"^{{{exponent_text}}}"
        if isinstance(base, Call):
            if base.label == "exp":
                return self.group(self.printed[base]) + superscript
            is_plain = base.label not in ("Piecewise", "gamma", *BINDERS) and not base.function.is_unknown
            if is_plain and "%s" not in (base.function.latex or "") and exponent_text.isdigit():
                return self.call(base, [self.printed[argument] for argument in base.arguments], superscript)
        return self.operand(base, self.printed[base]) + superscript

    def real_roots(self, factors: list[Expression]) -> dict[Expression, str]:
        texts: dict[Expression, str] = {}
        for radicand, exponent, (sign, modulus) in real_powers_in(factors):
            raised = "" if exponent.numerator == 1 else f"^{{{exponent.numerator}}}"
            texts |= {sign: "", modulus: self.root(self.printed[radicand], exponent.denominator) + raised}
        return texts

    def has_root(self, degree: int) -> bool:
        return degree in (2, 4, 6, 8)  # the sign of an odd root means the real one

    def root(self, radicand: str, degree: int) -> str:
        return rf"\sqrt{{{radicand}}}" if degree == 2 else rf"\sqrt[{degree}]{{{radicand}}}"
