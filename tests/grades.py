"""Grades the form of an answer against a given one, as Nasser Abbasi's tests of integrators do. SymPy reads both."""

import re

import sympy

from tests import referee

ELEMENTARY, SPECIAL, HYPERGEOMETRIC, APPELL, ROOT_SUM = range(5)
_TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc")
_CLASSES = (
    dict.fromkeys(["exp", "log", "Abs", "sign", "floor", "ceiling", "Heaviside", "Max", "Min", "Piecewise"], ELEMENTARY)
    | dict.fromkeys(["re", "im", "arg", "atan2", "arctangent", "Mod", "frac", "KroneckerDelta", "sinc"], ELEMENTARY)
    | {f"{a}{name}{h}": ELEMENTARY for name in _TRIGONOMETRIC for a in ("", "a") for h in ("", "h")}
    | {"hyper": HYPERGEOMETRIC, "meijerg": HYPERGEOMETRIC, "appellf1": APPELL}
)


def _tree(text):
    """Rubi's arctangent may have two arguments, which SymPy's refuses. A sum over roots is left as it is written."""
    return referee.read(re.sub(r"\batan\(", "arctangent(", text).replace("RootSum(", "root_sum("))


def _leaves(tree):
    is_triple = lambda node: node is sympy.I or (isinstance(node, sympy.Rational) and node.q > 1)  # noqa: E731
    return sum(3 if is_triple(node) else 1 for node in sympy.preorder_traversal(tree))


def _class_of(tree):
    names = {type(node).__name__ for node in sympy.preorder_traversal(tree) if isinstance(node, sympy.Function)}
    return max((ROOT_SUM if name == "root_sum" else _CLASSES.get(name, SPECIAL) for name in names), default=ELEMENTARY)


def compared(answer, given):
    """Returns the ratio of their leaves, and what keeps the answer from grade A: "long", "complex" or "higher"."""
    ours, theirs = _tree(answer), _tree(given)
    ratio = _leaves(ours) / _leaves(theirs)
    faults = {
        "long": ratio > 2,
        "complex": ours.has(sympy.I) and not theirs.has(sympy.I),
        "higher": _class_of(ours) > _class_of(theirs),
    }
    return ratio, [name for name, holds in faults.items() if holds]
