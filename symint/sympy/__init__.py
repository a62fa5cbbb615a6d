"""Stand-ins for SymPy's functions, whose answers are checked: `from symint.sympy import integrate`."""

from symint.sympy.integrals import DiscontinuityWarning, integrate

__all__ = ["DiscontinuityWarning", "integrate"]
