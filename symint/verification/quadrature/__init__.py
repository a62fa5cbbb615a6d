"""The value of a definite integral by quadrature, at one setting of its parameters.

There are two levels. `estimate` is fast, and serves to confirm a closed form that was derived in another way.
`enclose` and `enclose_iterated` bound their error, and give the digits that are shown or that a closed form is
recognised from. Each is accurate relative to the integral of the modulus, and `relative` makes any of them accurate
relative to the value.
"""

from symint.core.numerics.quadrature import Estimate
from symint.verification.quadrature.cancellation import relative
from symint.verification.quadrature.enclosures import enclose
from symint.verification.quadrature.estimates import estimate
from symint.verification.quadrature.iterated import enclose_iterated

__all__ = ["Estimate", "enclose", "enclose_iterated", "estimate", "relative"]
