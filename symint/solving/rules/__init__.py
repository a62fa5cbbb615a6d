"""The rules of integration. A rule is a function from an integrand to the moves that it allows, and its docstring is
its identity.

Here, and in `search` and `simplify`, the variable is always `x`, parameters are `n`, `n1`..., and every expression is
collected.
"""
