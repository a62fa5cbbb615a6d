"""The table of functions, under its released name."""

from symint.expression.functions import FUNCTIONS, MAX_ORDER, QUOTIENTS, SHORTHANDS

__all__ = ["FUNCTIONS", "MAX_ORDER", "QUOTIENTS", "SHORTHANDS"]
