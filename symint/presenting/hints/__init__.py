"""Tells a student what is wrong with an answer. Each diagnosis is confirmed before it is told."""

from symint.presenting.hints.antiderivatives import hint_for
from symint.presenting.hints.messages import why_unreadable
from symint.presenting.hints.remarks import BLANK, for_a_student, remarks_on
from symint.presenting.hints.values import hint_for_value

__all__ = ["BLANK", "for_a_student", "hint_for", "hint_for_value", "remarks_on", "why_unreadable"]
