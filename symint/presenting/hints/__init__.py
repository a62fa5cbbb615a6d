"""Tells a student what is wrong with an answer. Each diagnosis is confirmed before it is told."""

from symint.presenting.hints.antiderivatives import hint_for
from symint.presenting.hints.values import hint_for_value

__all__ = ["hint_for", "hint_for_value"]
