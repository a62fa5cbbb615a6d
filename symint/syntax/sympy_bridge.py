"""Converts to and from SymPy's expressions, node by node. Importing this imports SymPy."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean, BooleanAtom

from symint.errors import InputError
from symint.expression import (
    EULER,
    HALF,
    IMAGINARY_UNIT,
    ONE,
    PI,
    ROOT,
    ZERO,
    Call,
    Constant,
    Expression,
    Number,
    Product,
    RootSum,
    Sum,
    Symbol,
    add,
    call,
    fold,
    multiply,
    number,
    power,
    symbol,
)
from symint.expression.formulas import formula
from symint.expression.functions import CONDITION_NAMES, CONNECTIVES, FUNCTIONS
from symint.expression.limits import MAX_CHARACTERS, MAX_NESTING, too_deep, too_long
from symint.expression.root_sums import bind
from symint.syntax.lexer import NOT_A_NUMBER
from symint.syntax.parser import parse, polylogarithm

_CONSTANTS = {sympy.pi: PI, sympy.I: IMAGINARY_UNIT, sympy.E: EULER, sympy.true: ONE, sympy.false: ZERO}
_FUNCTION_NAMES = {getattr(sympy, name): name for name, row in FUNCTIONS.items() if not row.family}
_FUNCTION_NAMES |= {getattr(sympy, name): name for name in CONDITION_NAMES}
_COMPOSITE = (sympy.Add, sympy.Mul, sympy.Pow, sympy.polylog)
_BOUND = sympy.Dummy("z")


def to_sympy(expression: Expression, symbols: Mapping[str, Any]) -> Any:
    """Uses the given SymPy symbols, and plain ones for other names."""

    def visit(node: Expression, arguments: list[Any]) -> Any:
        match node:
            case Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Symbol(name):
                return symbols[name] if name in symbols else sympy.Symbol(name)
            case Constant(name):
                return _BOUND if node is ROOT else getattr(sympy, name)
            case RootSum():
                return sympy.RootSum(sympy.Poly(node.label[::-1], _BOUND), sympy.Lambda(_BOUND, *arguments))
            case Call(name) if family := node.function.family:
                return getattr(sympy, family[0])(family[1], *arguments)
            case Call("Piecewise"):
                return sympy.Piecewise(*zip(arguments[::2], map(_truth, arguments[1::2]), strict=True))
            case Call(name) if name in CONNECTIVES:
                return getattr(sympy, name)(*map(_truth, arguments))
            case Call(name):
                return getattr(sympy, name)(*arguments)
            case Sum():
                return sympy.Add(*arguments)
            case Product():
                return sympy.Mul(*arguments)
        return sympy.Pow(*arguments)

    return fold(expression, visit)


def _truth(condition: Any) -> Any:
    return bool(condition) if condition.is_Number else condition


def from_sympy(root: Any, symbols: dict[str, Any]) -> Expression:
    """Adds each symbol that it meets to `symbols`. The limits are those of typed text, with a node for a character."""
    if isinstance(root, Boolean) and not root.is_Symbol:
        raise InputError("unsupported", NOT_A_NUMBER)
    done: list[Expression] = []
    stack, count = [(root, 0, False)], 0
    while stack:
        node, depth, entered = stack.pop()
        if entered:
            arguments = [done.pop() for _ in _children(node)]
            done.append(_combine(node, arguments))
            if isinstance(node, sympy.RootSum):
                symbols.pop(str(_BOUND), None)
            continue
        if (count := count + 1) > MAX_CHARACTERS:
            raise too_long()
        if depth > MAX_NESTING:
            raise too_deep()
        if isinstance(node, (*_COMPOSITE, sympy.RootSum)) or type(node) in _FUNCTION_NAMES:
            stack.append((node, depth, True))
            stack += [(argument, depth + _nests(node, argument), False) for argument in _children(node)]
        else:
            done.append(_leaf(node, symbols))
    return done[0]


def _children(node: Any) -> Any:
    if isinstance(node, sympy.Piecewise):
        if not all(_is_condition(condition) for _, condition in node.args):
            raise InputError("unsupported", "a condition of Piecewise must be made of comparisons, such as x > 0")
        return [part for value, condition in node.args for part in (value, condition)]
    return (node.poly.as_expr(_BOUND), node.fun(_BOUND)) if isinstance(node, sympy.RootSum) else node.args


def _is_condition(node: Any) -> bool:
    if type(node).__name__ in CONNECTIVES:
        return all(map(_is_condition, node.args))
    return bool(node.is_Relational) or node in (sympy.true, sympy.false)


def _nests(parent: Any, child: Any) -> bool:
    """Whether the child would stand in parentheses."""
    return bool(parent.is_Function or (child.is_Add and not parent.is_Add) or (parent.is_Pow and child.is_Pow))


def _combine(node: Any, arguments: list[Expression]) -> Expression:
    if isinstance(node, sympy.RootSum):
        return bind(arguments[0], str(_BOUND), arguments[1])
    if isinstance(node, sympy.polylog):
        return polylogarithm(*arguments)
    if isinstance(node, sympy.Heaviside):
        place, at_zero = arguments
        return call("Heaviside", place) if at_zero is HALF else formula("Heaviside(u, v)", u=place, v=at_zero)
    if isinstance(node, sympy.log) and len(arguments) == 2:
        return call("log", arguments[0]) / call("log", arguments[1])
    if name := _FUNCTION_NAMES.get(type(node)):
        return call(name, *arguments)
    return add(*arguments) if node.is_Add else multiply(*arguments) if node.is_Mul else power(*arguments)


def _leaf(node: Any, symbols: dict[str, Any]) -> Expression:
    if isinstance(node, sympy.Symbol):
        return symbol(register(node, symbols))
    if isinstance(node, sympy.Rational):
        return number(Fraction(int(node.p), int(node.q)))
    if isinstance(node, sympy.Float):
        return parse(str(node))  # the decimal that its owner sees
    if isinstance(node, sympy.Atom | BooleanAtom) and node in _CONSTANTS:
        return _CONSTANTS[node]
    if getattr(node, "is_Atom", False) and node.is_number and not node.is_finite:
        raise InputError("undefined", f"{node} is not a finite number")
    raise InputError("unsupported", f"symint does not know SymPy's {type(node).__name__}")


def register(given: Any, symbols: dict[str, Any]) -> str:
    """Notes a caller's symbol, and returns its name."""
    name = str(given)
    if symbols.setdefault(name, given) != given:
        raise InputError("ambiguous_variable", f"two different SymPy symbols are both named {name}")
    if given.is_real is False:
        raise InputError("unsupported", f"symbols stand for real numbers, and {name} is declared not to be one")
    return name


def unwrap_integral(given: Any) -> tuple[Any, Any]:
    """The integrand and variable of an indefinite `Integral`; of anything else, itself and None."""
    if not isinstance(given, sympy.Integral):
        return given, None
    if [len(limit) for limit in given.limits] != [1]:
        raise InputError("unsupported", "limits of integration and repeated integrals are not supported")
    return given.function, given.limits[0][0]
