"""The table of functions. To add one, write its `FunctionSpec` in the module of its kind."""

from symint.expression.functions.elementary import ELEMENTARY, QUOTIENTS
from symint.expression.functions.spec import ARGUMENTS, FunctionSpec
from symint.expression.functions.special import MAX_ORDER, SPECIAL
from symint.expression.functions.steps import STEPS

__all__ = ["ARGUMENTS", "FUNCTIONS", "MAX_ORDER", "QUOTIENTS", "SHORTHANDS", "FunctionSpec", "spec_of"]

FUNCTIONS = {function.name: function for function in (*ELEMENTARY, *STEPS, *SPECIAL)}

# Spellings that the parser writes out at once, by name and number of arguments (`u`, then `v`).
SHORTHANDS = {
    ("sqrt", 1): "u**(1/2)",
    ("cbrt", 1): "u**(1/3)",
    ("root", 2): "u**(1/v)",
    ("log", 2): "log(u)/log(v)",
    ("log2", 1): "log(u)/log(2)",
    ("log10", 1): "log(u)/log(10)",
    ("Rational", 2): "u/v",
    ("CubeRoot", 1): "sign(u)*Abs(u)**(1/3)",
    ("pow", 2): "u**v",
    ("power", 2): "u**v",
    ("square", 1): "u**2",
    ("exp2", 1): "2**u",
    ("expm1", 1): "exp(u) - 1",
    ("log1p", 1): "log(1 + u)",
    ("erfc", 1): "1 - erf(u)",
}


def spec_of(name: str) -> FunctionSpec:
    return FUNCTIONS[name]
