"""A symbolic integrator that never returns an unchecked answer."""

from symint.calculator.api import Calculation, calculate
from symint.engine.api import integrate, integrate_many, transform, verify, verify_many
from symint.errors import InputError
from symint.presenting.result import Result
from symint.verification.verdict import Verification
from symint.version import __version__

__all__ = [
    "Calculation",
    "InputError",
    "Result",
    "Verification",
    "__version__",
    "calculate",
    "integrate",
    "integrate_many",
    "transform",
    "verify",
    "verify_many",
]
