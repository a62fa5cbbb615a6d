"""The functions that have tokens."""

# The functions that version 1 of the corpora and models knows, in the order of their tokens. This never grows.
# fmt: off
VERSION_1 = (
    "exp", "log", "Abs", "sign", "conjugate", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth",
    "sech", "csch", "asin", "acos", "atan", "acot", "asec", "acsc", "asinh", "acosh", "atanh", "acoth", "asech",
    "acsch", "floor", "erf", "erfi", "fresnels", "fresnelc", "Ei", "li", "Si", "Ci",
    *(f"polylog{order}" for order in range(2, 10)),
)
# fmt: on
