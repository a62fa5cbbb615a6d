"""The largest input that symint takes, and the ways in which exact algebra can fail."""

from symint.errors import InputError

MAX_CHARACTERS = 10_000
MAX_NESTING = 200
MAX_DIGITS = 1_000


class TooLargeError(Exception):
    """Exact algebra gives up on this expression."""


class UndefinedError(Exception):
    """The expression divides by something that is identically zero, or takes its logarithm."""


# Algebra that outgrows its bounds, or the limit on digits, settles nothing.
GIVES_UP = (TooLargeError, UndefinedError, InputError)


def is_too_large(error: Exception) -> bool:
    """Whether a size bound stopped the work. That says nothing about whether there is an answer."""
    return isinstance(error, TooLargeError) or (isinstance(error, InputError) and error.code == "too_many_digits")


def too_long() -> InputError:
    return InputError("too_long", f"the expression is longer than the limit of {MAX_CHARACTERS:,} characters")


def too_deep(column: int | None = None) -> InputError:
    return InputError("too_deep", f"the expression is nested deeper than the limit of {MAX_NESTING} levels", column)


def too_many_digits(column: int | None = None) -> InputError:
    return InputError("too_many_digits", f"a number is longer than the limit of {MAX_DIGITS:,} digits", column)
