"""The reasons why work on an integral stops short of an answer."""

from enum import Enum, auto


class StopReason(Enum):
    TIME = auto()  # The clock ended some of the work, so another machine might get further.
    TOO_LARGE = auto()  # A size bound stopped a step that would most likely have succeeded.
    DEAD_END = auto()  # No source is likely to find an answer, so no more are asked.
