"""Converts to and from SymPy's expressions, node by node. Importing this imports SymPy."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean, BooleanAtom

from symint.caching import cached_property
from symint.core.expression import (
    CATALAN,
    EULER,
    EULER_GAMMA,
    HALF,
    IMAGINARY_UNIT,
    INFINITY,
    MINUS_INFINITY,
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
    substitute,
    symbol,
)
from symint.core.expression.binders import name_of_index, summed
from symint.core.expression.formulas import chosen_formula, fill, formula, special_case
from symint.core.expression.functions import ARGUMENTS, CONDITION_NAMES, CONNECTIVES, FUNCTIONS, SHORTHANDS, hyper_name
from symint.core.expression.functions.gamma import GAMMA, MAX_EXPANDED
from symint.core.expression.functions.polynomials import HERMITE_BY_KUMMER, POLYNOMIALS
from symint.core.expression.functions.unknown import MARK, Unknown
from symint.core.expression.limits import MAX_CHARACTERS, MAX_NESTING, UndefinedError, too_deep, too_long
from symint.core.expression.root_sums import bind
from symint.core.syntax.derivatives import differentiated
from symint.core.syntax.function_calls import hyper, polylogarithm, with_impulses_shown
from symint.core.syntax.parser import parse
from symint.core.syntax.typography import NOT_A_NUMBER
from symint.errors import InputError

_CONSTANTS = {sympy.pi: PI, sympy.I: IMAGINARY_UNIT, sympy.E: EULER, sympy.true: ONE, sympy.false: ZERO}
_CONSTANTS |= {sympy.EulerGamma: EULER_GAMMA, sympy.Catalan: CATALAN}
_RELATIONS = {getattr(sympy, name): name for name in CONDITION_NAMES}  # `Lt` is an alias of a class
_COMPOSITE = (sympy.Add, sympy.Mul, sympy.Pow, sympy.polylog)
# Each of these is one constant unless it holds the variable.
_CONSTANT_UNLESS_VARYING = (sympy.re, sympy.im, AppliedUndef, sympy.Derivative, sympy.Subs, sympy.Sum)
_NEEDS = {
    sympy.Piecewise: "a condition of Piecewise must be made of comparisons, such as x > 0",
}
_WRITTEN_OUT = ("erfc", "zeta", "frac", "Mod", "elliptic_e", "elliptic_pi", "DiracDelta")
_INFINITIES = {sympy.oo: INFINITY, -sympy.oo: MINUS_INFINITY}
_BOUND = sympy.Dummy("z")


def to_sympy(expression: Expression, symbols: Mapping[str, Any]) -> Any:
    """Uses the given SymPy symbols, and plain ones for other names."""

    def visit(node: Expression, arguments: list[Any]) -> Any:
        match node:
            case Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Symbol(name):
                given = symbols[name] if name in symbols else sympy.Symbol(name)
                return to_sympy(given, symbols) if isinstance(given, Expression) else given
            case Constant() if index := name_of_index(node):
                return symbols[index] if getattr(symbols.get(index), "is_Symbol", False) else sympy.Symbol(index)
            case Call("Sum" | "Integral" as name):
                return getattr(sympy, name)(arguments[0], tuple(arguments[1:]))
            case Constant(name):
                return _BOUND if node is ROOT else getattr(sympy, name)
            case RootSum():
                polynomial = sympy.Poly((arguments[1:] or node.label)[::-1], _BOUND)
                return sympy.RootSum(polynomial, sympy.Lambda(_BOUND, arguments[0]))
            case Call(label) if unknown := Unknown.of(label):
                function = symbols.get(MARK + unknown.name) or sympy.Function(unknown.name)
                return _derivative_of(function, unknown, arguments)
            case Call(name) if family := node.function.family:
                return getattr(sympy, family[0])(family[1], *arguments)
            case Call() if tuples := node.function.tuples:
                return sympy.hyper(arguments[: tuples[0]], arguments[tuples[0] : -1], arguments[-1])
            case Call("hyperu"):  # DLMF 13.14.5 and 16.18: this form holds for whole parameters too
                a, b, z = arguments
                return sympy.exp(z) * sympy.meijerg([[], [a - b + 1]], [[0, 1 - b], []], z)
            case Call("owens_t"):
                (h, a), t = arguments, sympy.Dummy("t")
                return sympy.Integral(sympy.exp(-(h**2) * (1 + t**2) / 2) / (1 + t**2), (t, 0, a)) / (2 * sympy.pi)
            case Call() if node.function in POLYNOMIALS and not node.function.in_sympy:
                return _polynomial(node, arguments, symbols)
            case Call() if text := node.function.in_sympy:
                simpler = special_case(node) or chosen_formula(node.function.definition_at, node)
                return to_sympy(simpler or fill(text, node), symbols)
            case Call("Piecewise"):
                return sympy.Piecewise(*zip(arguments[::2], map(_truth, arguments[1::2]), strict=True))
            case Call(name) if name in CONNECTIVES:
                return getattr(sympy, name)(*map(_truth, arguments))
            case Call(name) if (
                node.function in GAMMA and not node.function.shares_name and any(map(_is_large, arguments))
            ):
                return getattr(sympy, name)(*arguments, evaluate=False)  # SymPy would work out every digit
            case Call(name):
                return getattr(sympy, node.function.shares_name or name)(*arguments)
            case Sum():
                return sympy.Add(*arguments)
            case Product():
                return sympy.Mul(*arguments)
        return sympy.Pow(*arguments)

    return fold(expression, visit)


def _polynomial(node: Call, arguments: list[Any], symbols: Mapping[str, Any]) -> Any:
    """SymPy's own simplifications need a whole degree. At another, a call that they would change is written out."""
    function, degree = getattr(sympy, node.label), arguments[0]
    with suppress(ValueError):
        value = function(*arguments)
        if (degree.is_integer and degree.is_nonnegative) or (value.func, [*value.args]) == (function, arguments):
            return value
    with suppress(UndefinedError):
        text = HERMITE_BY_KUMMER if node.label == "hermite" else node.function.definition
        if (
            other := special_case(node)
            or chosen_formula(node.function.definition_at, node)
            or (text and fill(text, node))
        ):
            return to_sympy(other, symbols)
    return function(*arguments, evaluate=False)


def decimal_to_sympy(decimal: str) -> Any:
    """Converts a decimal such as `1.5`, `2.5*I` or `1.5 - 2.5*I`."""
    parts = decimal.replace("+ ", "").replace("- ", "-").split()
    return sum(sympy.Float(part.removesuffix("*I")) * (sympy.I if part.endswith("I") else 1) for part in parts)


def _derivative_of(function: Any, unknown: Unknown, arguments: list[Any]) -> Any:
    if not any(unknown.orders):
        return function(*arguments)
    slots = [sympy.Dummy("z") for _ in arguments]
    value = function(*slots).diff(*((slot, order) for slot, order in zip(slots, unknown.orders, strict=True) if order))
    return sympy.Subs(value, slots, arguments).doit(deep=False)


def _is_large(argument: Any) -> bool:
    return bool(argument.is_Rational and abs(argument) > MAX_EXPANDED)


def _truth(condition: Any) -> Any:
    return bool(condition) if condition.is_Number else condition


def from_sympy(root: Any, symbols: dict[str, Any], variable: str | None = None) -> Expression:
    """A part that symint does not know becomes a symbol with that part's text as its name, if it is free of the
    variable. By default the variable is the only symbol, or else x.

    Each symbol that is met is added to `symbols`, and so is each unknown function, with `MARK` before its name.
    """
    if isinstance(root, Boolean) and not root.is_Symbol:
        raise InputError("unsupported", NOT_A_NUMBER)
    _require_small(root)
    try:
        return _Converter(root, symbols, variable).convert()
    except RecursionError:  # in SymPy's own methods
        raise too_deep() from None


def _require_small(root: Any) -> None:
    """The limits are those of typed text, with a node for a character."""
    stack, count = [(root, 0)], 0
    while stack:
        node, depth = stack.pop()
        if (count := count + 1) > MAX_CHARACTERS:
            raise too_long()
        if depth > MAX_NESTING:
            raise too_deep()
        stack += [(argument, depth + _nests(node, argument)) for argument in _children(node)]


class _Converter:
    def __init__(self, root: Any, symbols: dict[str, Any], variable: str | None) -> None:
        self._root, self._symbols, self._variable = root, symbols, variable

    def convert(self) -> Expression:
        done: list[Expression] = []
        stack = [(self._root, False)]
        while stack:
            node, entered = stack.pop()
            if entered:
                done.append(_combine(node, [done.pop() for _ in _children(node)]))
                self._leave(node)
            elif _is_known(node) or (isinstance(node, _CONSTANT_UNLESS_VARYING) and self._varies(node)):
                stack += [(node, True), *((argument, False) for argument in _children(node))]
            else:
                done.append(self._leaf(node))
        return done[0]

    def _leave(self, node: Any) -> None:
        if isinstance(node, AppliedUndef):
            self._symbols[MARK + node.name] = node.func
        elif isinstance(node, sympy.RootSum):
            self._symbols.pop(str(_BOUND), None)
        elif isinstance(node, sympy.Subs):
            for bound in set(node.variables) - self._root.free_symbols:
                self._symbols.pop(str(bound), None)

    @cached_property
    def _fixed(self) -> set[Any]:
        """The symbols that are neither the variable, nor bound, nor differentiated by in a part that varies."""
        free = self._root.free_symbols
        variable = self._variable or (str(*free) if len(free) == 1 else "x")
        varying = (each for each in self._root.atoms(sympy.Derivative) if variable in map(str, each.free_symbols))
        moving = {by for each in varying for by in each.variables}
        moving |= {index for each in self._root.atoms(sympy.Sum) for index in each.variables}
        return {each for each in free if str(each) != variable and each not in moving}

    def _varies(self, node: Any) -> bool:
        return not node.free_symbols <= self._fixed

    def _leaf(self, node: Any) -> Expression:
        if isinstance(node, sympy.Symbol) or (node.is_Symbol and str(node) == self._variable):
            return symbol(register(node, self._symbols))
        if isinstance(node, sympy.Rational):
            return number(Fraction(int(node.p), int(node.q)))
        if isinstance(node, sympy.Float):
            return parse(str(node))  # the decimal that its owner sees
        if isinstance(node, sympy.Atom | BooleanAtom) and node in _CONSTANTS:
            return _CONSTANTS[node]
        if getattr(node, "is_Atom", False) and node.is_number and not node.is_finite:
            raise InputError("undefined", f"{node} is not a finite number")
        if isinstance(node, sympy.Expr) and not node.is_Matrix and not self._varies(node):
            return symbol(register(node, self._symbols))
        raise InputError("unsupported", _NEEDS.get(type(node), f"symint does not know SymPy's {type(node).__name__}"))


def _function_name(node: Any) -> str | None:
    """The name of symint's function, if the node is a call of SymPy's own function of that name."""
    name = _RELATIONS.get(type(node), type(node).__name__)
    function = FUNCTIONS.get(name)
    fits = function and (
        function.arity == len(node.args) or function.is_associative or name in ("Piecewise", "Heaviside", "log")
    )
    is_ours = fits or name in CONDITION_NAMES or (name in _WRITTEN_OUT and (name, len(node.args)) in SHORTHANDS)
    return name if is_ours and type(node) is getattr(sympy, name, None) else None


def _is_known(node: Any) -> bool:
    if isinstance(node, sympy.Piecewise):
        return all(_is_condition(condition) for _, condition in node.args)
    if isinstance(node, sympy.polylog):
        return True
    if isinstance(node, sympy.hyper):
        return hyper_name(len(node.ap), len(node.bq)) in FUNCTIONS
    return isinstance(node, (*_COMPOSITE, sympy.RootSum)) or _function_name(node) is not None


def _children(node: Any) -> Any:
    if isinstance(node, sympy.Derivative):
        return [node.expr, *(part for pair in node.variable_count for part in pair)]
    if isinstance(node, sympy.hyper):
        return [*node.ap, *node.bq, node.argument]
    if isinstance(node, sympy.Subs):
        return [node.expr, *node.variables, *node.point]
    if isinstance(node, sympy.Sum):
        return [node.function, *(part for limits in node.limits for part in limits if not part.is_infinite)]
    if isinstance(node, sympy.Piecewise):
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
    if isinstance(node, sympy.Sum):
        value, finite = arguments[0], iter(arguments[1:])
        for limits in node.limits:
            index, low, high = (_INFINITIES.get(part) or next(finite) for part in limits)
            value = summed(value, index.label, low, high)
        return value
    if isinstance(node, AppliedUndef):
        return call(Unknown(node.name, (0,) * len(arguments)).label, *arguments)
    if isinstance(node, sympy.Derivative):
        if not all(each.is_Symbol for each, _ in node.variable_count):
            raise InputError("unsupported", "a derivative must be by a symbol")
        return differentiated(arguments[0], zip(arguments[1::2], arguments[2::2], strict=True))
    if isinstance(node, sympy.Subs):
        return substitute(arguments[0], dict(zip(map(str, node.variables), arguments[-len(node.point) :], strict=True)))
    if isinstance(node, sympy.polylog):
        return polylogarithm(*arguments)
    if isinstance(node, sympy.hyper):
        return hyper(arguments[: len(node.ap)], arguments[len(node.ap) : -1], arguments[-1])
    if isinstance(node, sympy.Heaviside):
        place, at_zero = arguments
        return call("Heaviside", place) if at_zero is HALF else formula("Heaviside(u, v)", u=place, v=at_zero)
    if isinstance(node, sympy.log) and len(arguments) == 2:
        return call("log", arguments[0]) / call("log", arguments[1])
    if isinstance(node, sympy.re | sympy.im):
        return formula(SHORTHANDS[type(node).__name__, 1], u=arguments[0])
    if name := _function_name(node):
        if shorthand := SHORTHANDS.get((name, len(arguments))):
            return formula(shorthand, **dict(zip(ARGUMENTS, arguments, strict=False)))
        return with_impulses_shown(call(name, *arguments))
    return add(*arguments) if node.is_Add else multiply(*arguments) if node.is_Mul else power(*arguments)


def register(given: Any, symbols: dict[str, Any]) -> str:
    """Notes a caller's symbol, and returns its name."""
    name = str(given)
    if symbols.setdefault(name, given) != given:
        raise InputError("ambiguous_variable", f"two different SymPy symbols are both named {name}")
    if given.is_commutative is False or given.is_finite is False:
        raise InputError("unsupported", f"symbols stand for finite numbers, and {name} is declared not to be one")
    return name


def unwrap_integral(given: Any) -> tuple[Any, list[Any]]:
    """The integrand of an `Integral` with its variable, or with its limits; of anything else, itself and none."""
    if not isinstance(given, sympy.Integral):
        return given, []
    lengths = [len(limit) for limit in given.limits]
    if lengths != [1] and set(lengths) != {3}:
        raise InputError("unsupported", "either every integral has both limits, or there is only one")
    return given.function, [limit if len(limit) == 3 else limit[0] for limit in given.limits]
