"""Long integrands as they are written, with a name for each part, so that a model can point at it.

A sketch brings an integrand over one denominator, which a long derivative does not survive. This view keeps the tree.
Its question begins with `point`, and uses these placeholders:

    S1(body)   names an argument or a sum where it first occurs
    s1         is that part
    D(s1)      is a sum that equals the derivative of s1, which need not be spelled out
    p3(x)      is a polynomial of degree 3, with any coefficients

Constant factors are not shown. So `(6*x + 3*cos(x))*cos(x**2 + sin(x))` is `point(cos(S1(x**2 + sin(x)))*D(s1))`, and
its answer is `sin(s1)`, for which `fit` finds the coefficient. An answer may also hold functions that a part implies:

    atan(Z(s1))       is atan(w) or atanh(w), where s1 is a multiple of 1 + w**2 or 1 - w**2
    asin(Z(s1))       is asin(w), asinh(w) or acosh(w), likewise
    acosh(s1 + s2)    is acosh(w), where s1 and s2 are the same multiple of w + 1 and w - 1
"""

from symint.models.pointers.answers import point_at
from symint.models.pointers.filling import fill
from symint.models.pointers.parts import LEAF_TOKENS, POINTER_VERSION, UNARY_TOKENS, NamedParts

__all__ = ["LEAF_TOKENS", "POINTER_VERSION", "UNARY_TOKENS", "NamedParts", "fill", "point_at"]
