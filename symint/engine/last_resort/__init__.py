"""The source `sympy`: `sympy.integrate`, in a process that the deadline can kill."""

from symint.engine.last_resort.source import ask
from symint.engine.last_resort.workers import delegate_to, prepare

__all__ = ["ask", "delegate_to", "prepare"]
