"""Reads the special functions that are written as one letter with an order, such as `J_0(x)` and `P_n^m(x)`."""

from collections.abc import Callable
from typing import NamedTuple

from symint.core.expression import MINUS_ONE, ONE, ZERO, Expression, Number, power, substitute, symbol
from symint.core.expression.formulas import formula
from symint.core.expression.functions import ARGUMENTS
from symint.core.syntax.cursor import Cursor, build
from symint.core.syntax.derivatives import differentiated
from symint.core.syntax.function_calls import hyper
from symint.core.syntax.notation import Notation
from symint.core.syntax.tokens import Token
from symint.core.syntax.typography import ROWS
from symint.errors import InputError


class Shape(NamedTuple):
    """How a function is written. Its formula takes the order, then the upper indices, then the arguments."""

    stem: str  # the letter, and `_` if it has an order
    uppers: int = 0
    separators: str = ""  # between its arguments
    is_bold: bool = False


FORMULAS = {
    **{Shape(f"{letter}_"): f"bessel{letter.lower()}(u, v)" for letter in "JYIK"},
    Shape("j_"): "jn(u, v)",
    Shape("Y_", 1, ","): "Ynm(u, v, w, p)",
    Shape("y_"): "yn(u, v)",
    Shape("H_"): "hermite(u, v)",
    Shape("H_", 1): "",  # Hankel's two functions, which the upper index chooses between
    Shape("H_", is_bold=True): "struveh(u, v)",
    Shape("L_", is_bold=True): "struvel(u, v)",
    Shape("P_"): "legendre(u, v)",
    Shape("P_", 1): "assoc_legendre(u, v, w)",
    Shape("P_", 2): "jacobi(u, v, w, p)",
    Shape("T_"): "chebyshevt(u, v)",
    Shape("U_"): "chebyshevu(u, v)",
    Shape("L_"): "laguerre(u, v)",
    Shape("L_", 1): "assoc_laguerre(u, v, w)",
    Shape("C_", 1): "gegenbauer(u, v, w)",
    Shape("E_"): "expint(u, v)",
    Shape("K"): "elliptic_k(u**2)",
    Shape("E"): "elliptic_e(u**2)",
    Shape("D", is_bold=True): "(elliptic_k(u**2) - elliptic_e(u**2))/u**2",
    Shape("F", separators="|"): "elliptic_f(u, v)",
    Shape("E", separators="|"): "elliptic_e(u, v)",
    Shape("Pi", separators="|"): "elliptic_pi(u, v)",
    Shape("Pi", separators=";|"): "elliptic_pi(u, v, w)",
    Shape("F", separators=",;;"): "hyper2f1(u, v, w, p)",
    Shape("Gamma"): "gamma(u)",
    Shape("Gamma", separators=","): "uppergamma(u, v)",
    Shape("gamma", separators=","): "lowergamma(u, v)",
    Shape("B", separators=","): "beta(u, v)",
    Shape("beta", separators=","): "beta(u, v)",
    Shape("psi"): "digamma(u)",
    Shape("psi", 1): "polygamma(u, v)",
    Shape("psi_"): "polygamma(u, v)",
    Shape("zeta"): "zeta(u)",
    Shape("zeta", separators=","): "zeta(u, v)",
    Shape("delta"): "DiracDelta(u)",
    Shape("delta", 1): "DiracDelta(v, u)",
    Shape("Theta"): "Heaviside(u)",
    Shape("theta"): "Heaviside(u)",
    Shape("Ai"): "airyai(u)",
    Shape("Bi"): "airybi(u)",
    Shape("W"): "LambertW(u)",
    Shape("S"): "fresnels(u)",
    Shape("C"): "fresnelc(u)",
}
_UNMISTAKABLE = ("J_", "Y_", "I_", "K_", "Gamma", "gamma", "zeta", "delta", "Ai", "Bi", "F", "Pi")
_WHOLE_ORDERS = ("H_", "L_", "T_", "U_", "psi_")  # with any other order, the letter is another function
_WITH_UPPER_INDEX = ("P_", "L_", "C_")
_SEPARATORS = {",": ",", ";": ";", "middle": "|", "|": "|", "row": ";"}
_PLACE = symbol("the argument")


class _Written(NamedTuple):
    order: list[Expression]
    uppers: list[Expression]
    exponents: list[Expression]
    primes: int


class LetterReader:
    def __init__(
        self,
        cursor: Cursor,
        read_sum: Callable[[int], Expression],
        read_script: Callable[[int], Expression],
        notation: Notation,
        warn: Callable[[str, str], None],
    ) -> None:
        self._cursor, self._sum, self._script, self._notation, self._warn = (
            cursor,
            read_sum,
            read_script,
            notation,
            warn,
        )

    def read(self, token: Token, depth: int) -> Expression:
        order, uppers, exponents, primes = written = self._scripts(token, depth)
        arguments, separators = self._arguments(token, depth)
        if (token.text, separators) == ("Y", ",") and exponents and not uppers:  # a spherical harmonic's order
            uppers.append(exponents.pop(0))
        if token.text[0].isdigit():
            value = self._series(token, arguments, separators, written)
        else:
            shape = Shape(token.text + "_" * len(order), len(uppers), separators, token.style == "bold")
            value = self._function(token, shape, [*order, *uppers, *arguments], primes)
        for exponent in exponents:
            is_index = token.text == "Y" and bool(exponent.symbols)  # of a spherical harmonic
            if exponent is MINUS_ONE or is_index or (token.text == "delta" and exponent is not ONE):
                raise InputError("ambiguous", f"this exponent of {token.text} may be no power", token.column)
            value = build(token, power, value, exponent)
        return value

    def _scripts(self, token: Token, depth: int) -> _Written:
        cursor, order, uppers, exponents, primes = self._cursor, list[Expression](), list[Expression](), [], 0
        while mark := cursor.accept("prime", "**", *([] if order else ["_"])):
            if mark.kind == "prime":
                primes += len(mark.text)
            elif mark.kind == "_":
                order.append(self._script(depth))
            elif not uppers and self._is_upper_index():
                braces = cursor.open("") if cursor.ahead.text == "{" else None
                uppers, _ = self._arguments(token, depth)
                if braces:
                    cursor.leave(braces)
            else:
                exponents.append(self._script(depth))
        if order and exponents and not uppers and f"{token.text}_" in _WITH_UPPER_INDEX:
            is_power = isinstance(exponents[0].label, int) and exponents[0].label > 1 and token.text != "C"
            if is_power:
                self._warn("ambiguous_power", f"the exponent of {token.text} was read as a power, and not as an index")
            else:
                uppers.append(exponents.pop(0))
        return _Written(order, uppers, exponents, primes)

    def _is_upper_index(self) -> bool:
        """Whether round brackets fill the superscript that comes next."""
        return self._cursor.holds_round_brackets() or self._cursor.ahead[:2] == ("(", "(")

    def _arguments(self, token: Token, depth: int) -> tuple[list[Expression], str]:
        """Returns the arguments and their separators. Those of a hypergeometric series may stand in rows."""
        cursor, arguments, separators = self._cursor, list[Expression](), ""
        opened = [cursor.open(f"{token.text} needs an argument, as in {token.text}(x)")]
        cursor.brackets[-1] = "condition" if self._has_lone_bar() else cursor.brackets[-1]
        while opened:
            ahead = cursor.ahead
            if ahead.kind == "(" and token.text[0].isdigit() and (ahead.text == ROWS or self._holds_rows()):
                opened.append(cursor.open(""))
            elif ahead.kind in (")", "end"):
                cursor.leave(opened.pop())
            elif ahead.kind in _SEPARATORS and (ahead.kind != "|" or cursor.brackets[-1] == "condition"):
                separators += _SEPARATORS[cursor.take().kind]
            elif ahead.kind == "-" and cursor.tokens[-2].kind in (";", "row", ")"):
                cursor.take()  # a dash stands for an empty list
            elif len(arguments) > len(separators):
                cursor.close(opened[-1])
            else:
                arguments.append(self._sum(depth))
        return arguments, separators

    def _has_lone_bar(self) -> bool:
        return self._cursor.kinds_inside(0).count("|") == 1

    def _holds_rows(self) -> bool:
        return self._cursor.ahead.text == "{" and bool({"row", ","} & set(self._cursor.kinds_inside(1)))

    def _series(self, token: Token, arguments: list[Expression], separators: str, written: _Written) -> Expression:
        above, below = map(int, token.text.split("F"))
        commas = [part.count(",") for part in separators.replace("|", ";").split(";")]
        is_parted = len(commas) != 3 or commas == [max(above - 1, 0), max(below - 1, 0), 0]
        if len(arguments) != above + below + 1 or not is_parted or written.order or written.uppers or written.primes:
            message = f"{token.text} takes {above} parameters, then {below}, then its argument, as in 2F1(a, b; c; z)"
            raise InputError("syntax", message, token.column)
        return build(token, hyper, arguments[:above], arguments[above:-1], arguments[-1])

    def _function(self, token: Token, shape: Shape, arguments: list[Expression], primes: int) -> Expression:
        text = self._formula(token, shape, arguments)
        if primes and shape.stem in ("K", "E"):
            if primes > 1:
                raise InputError("ambiguous", f"write a derivative of {token.text} with Derivative", token.column)
            text, primes = text.replace("u**2", "1 - u**2"), 0
        if primes and shape.stem == "delta" and not shape.uppers:
            text, primes = f"DiracDelta(u, {primes})", 0
        if shape.stem not in _UNMISTAKABLE and token.style not in ("bold", "operator", "upright"):
            advice = "if it is a symbol or an unknown function, name it in symbols= or functions="
            reading = text.replace("u**2", "k^2") if shape.stem in ("K", "E") else text.partition("(")[0]
            self._warn(
                "special_function", f"{token.text}{'(k)' * (shape.stem in ('K', 'E'))} was read as {reading}; {advice}"
            )
        *indices, argument = arguments
        values = dict(zip(ARGUMENTS, [*indices, _PLACE], strict=False))
        orders = [(_PLACE, ZERO + primes)] * bool(primes)
        return build(
            token, lambda: substitute(differentiated(formula(text, **values), orders), {_PLACE.label: argument})
        )

    def _formula(self, token: Token, shape: Shape, arguments: list[Expression]) -> str:
        if shape.is_bold and shape not in FORMULAS and shape.stem not in ("J_", "E_", "K_"):  # those are others
            shape = shape._replace(is_bold=False)
        first, is_marked = arguments[0] if arguments else ZERO, token.style in ("bold", "operator", "upright")
        is_other = token.style in ("ornate", "double") and shape.stem not in ("K", "E")
        fits = (
            shape in FORMULAS
            and not is_other
            and len(arguments) == shape.stem.count("_") + shape.uppers + len(shape.separators) + 1
        )
        if fits and shape[:2] == ("H_", 1) and arguments[1].label in (1, 2):
            return f"hankel{arguments[1].label}(u, w)"
        if not (fits and FORMULAS[shape]) or (shape.stem in ("S", "C", "theta") and not self._notation.is_sympys_tex):
            message = f"unknown function {token.text!r} in this form; if it stands for any function, name it in "
            raise InputError("unknown_function", f"{message}functions= (--functions)", token.column)
        is_whole = not isinstance(first, Number) or (isinstance(first.label, int) and first.label >= 0)
        doubt = None
        if (
            shape.stem in _WHOLE_ORDERS
            and not (shape.is_bold or shape.uppers)
            and (not is_whole or "nu" in first.symbols)
        ):
            doubt = f"{FORMULAS[shape].partition('(')[0]}(n, x), struveh(n, x) or struvel(n, x)"
        elif shape.stem == "psi_" and first.symbols:
            doubt = "polygamma(n, x), or name it in functions= (--functions)"
        elif shape.stem == "E_" and "n" in first.symbols and not is_marked:
            doubt = "expint(n, x) for the exponential integral"
        elif (
            shape == Shape(token.text) and token.text in ("K", "E") and not is_marked and self._may_be_parameter(first)
        ):
            name = FORMULAS[shape].partition("(")[0]
            doubt = f"{name}(m) by the parameter, or {name}(k^2) by the modulus"
        if doubt:
            raise InputError("ambiguous", f"{token.text}(...) has several meanings: write {doubt}", token.column)
        return FORMULAS[shape]

    def _may_be_parameter(self, argument: Expression) -> bool:
        """SymPy prints the complete elliptic integrals by the parameter m = k^2, and so do those who write K(m)."""
        return self._notation.is_sympys_tex or "m" in argument.symbols or argument is symbol("k") ** 2
