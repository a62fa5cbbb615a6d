"""The rules of integration, filed by the class of integrand. `solving.catalogue` gives each its priority.

A rule is a function from an integrand to the moves that it allows, and its docstring states the identity that it uses.
The modules beside the class folders are what the rules share. Here, and in the search and the simplifier, the variable
is always `x`, parameters are `n`, `n1`..., and every expression is collected.
"""
