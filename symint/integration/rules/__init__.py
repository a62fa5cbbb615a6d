"""The source `rules`: rewrites an integral by exact steps until its parts are in a table.

Within this package the variable is always `x`, parameters are `n`, `n1`..., and every expression is collected.
A rule is a function from an integrand to the moves that it allows. Its docstring is its identity.
"""

from symint.integration.rules.source import FAR, NEAR, antiderivative, ask, spellings_of

__all__ = ["FAR", "NEAR", "antiderivative", "ask", "spellings_of"]
