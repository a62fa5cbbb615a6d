"""Integrands and answers without their numbers, which is how the `general` models see them.

A sketch is an expression in `x` and a few placeholders:

    S1(body)   names a part of the integrand, such as an argument or a denominator, where it first occurs
    s1         is that part
    p3(k)      is a polynomial of degree 3 in k, with any coefficients
    z1(k)      is the part s1, a quadratic in k, with its square completed: s1 is a multiple of z1(k)**2 ± 1
    also(k)    names the parts of k, which the derivative of an inverse function in the integrand has

No constant factor is shown, so `x*sin(3*x + 1)` and `7*x*sin(a*x - 2)` are both `x*sin(S1(p1(x)))`. The answer's sketch
is `sin(s1) + p1(x)*cos(s1)`, and `fit` solves for the coefficients.
"""

from symint.models.sketches.answers import sketch_answer
from symint.models.sketches.filling import fill
from symint.models.sketches.kernels import UnsketchableError
from symint.models.sketches.parts import LEAF_TOKENS, SKETCH_VERSION, UNARY_TOKENS, Sketch
from symint.models.sketches.text import read_sketch, write_sketch

__all__ = [
    "LEAF_TOKENS",
    "SKETCH_VERSION",
    "UNARY_TOKENS",
    "Sketch",
    "UnsketchableError",
    "fill",
    "read_sketch",
    "sketch_answer",
    "write_sketch",
]
