"""Tells a student what is wrong with an answer. Each diagnosis is confirmed before it is told."""

from symint.presenting.hints.antiderivatives import hint_for
from symint.presenting.hints.messages import why_unreadable
from symint.presenting.hints.remarks import BLANK, for_a_student, remarks_on

__all__ = ["BLANK", "for_a_student", "hint_for", "remarks_on", "why_unreadable"]
