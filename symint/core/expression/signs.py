"""What an expression's shape alone says about its sign, given that every symbol is real."""

import math
from collections.abc import Hashable, Mapping
from enum import Enum

from symint.core.expression import CATALAN, EULER_GAMMA, PI, Call, Expression, Number, Power, Product, Sum, Symbol, fold
from symint.core.expression.sharing import table


class Sign(Enum):
    """Holds wherever the expression is defined. Zero counts as positive, and as negative."""

    POSITIVE = 1
    NEGATIVE = -1
    REAL = 0
    UNKNOWN = None

    __hash__ = object.__hash__  # Enum's own is slow


class Signs:
    """Two of these with the same `key` give the same answers, and share their memos."""

    def __init__(self, symbols: Mapping[str, Sign] | None = None) -> None:
        self._symbols = symbols or {}
        self.key: Hashable = tuple(self._symbols.items())
        self._known: dict[Expression, Sign] = table("signs", self.key)

    def of(self, expression: Expression) -> Sign:
        return self._known.get(expression) or fold(expression, self._visit, self._known)

    def is_real(self, expression: Expression) -> bool:
        return self.of(expression) is not Sign.UNKNOWN

    def _visit(self, node: Expression, signs: list[Sign]) -> Sign:
        if Sign.UNKNOWN in signs:
            return Sign.UNKNOWN
        match node:
            case Number(value):
                return Sign.NEGATIVE if value < 0 else Sign.POSITIVE
            case Symbol(name):
                return self._symbols.get(name, Sign.REAL)
            case Sum():
                return signs[0] if len(set(signs)) == 1 else Sign.REAL
            case Product():
                return Sign(math.prod(sign.value or 0 for sign in signs))
            case Power() if signs[0] is Sign.POSITIVE:
                return Sign.POSITIVE
            case Power(_, Number(int(exponent))):
                return signs[0] if exponent % 2 else Sign.POSITIVE
            case Call() if not (function := node.function).definition:
                if function.real_on is None or (function.real_on == (0, None) and signs[-1] is Sign.POSITIVE):
                    return Sign.POSITIVE if function.bounds[0] == "0" else Sign.REAL
        return Sign.POSITIVE if node in (PI, EULER_GAMMA, CATALAN) else Sign.UNKNOWN
