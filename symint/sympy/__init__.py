"""Stand-ins for SymPy's functions, whose answers are checked: `from symint.sympy import integrate`."""

from symint.sympy.integrals import DiscontinuityWarning, integrate
from symint.sympy.transforms import (
    fourier_transform,
    inverse_fourier_transform,
    inverse_laplace_transform,
    laplace_transform,
    mellin_transform,
)

__all__ = [
    "DiscontinuityWarning",
    "fourier_transform",
    "integrate",
    "inverse_fourier_transform",
    "inverse_laplace_transform",
    "laplace_transform",
    "mellin_transform",
]
