"""What symint tells a caller when something is wrong or doubtful."""

from typing import Any, TypedDict


class Notice(TypedDict):
    """A warning: a stable code for programs, and a message for people."""

    code: str
    message: str


class Failure(Notice):
    """An error as it appears in a result. Columns count from 1."""

    column: int | None


class StoreError(OSError):
    """An object store does not answer."""


class StoreRefusedError(StoreError, PermissionError):
    """An object store answers, but refuses the credentials or lacks the bucket."""


class InputError(ValueError):
    """The input is malformed, unsupported or past a limit. `column` counts from 1, where a place can be named."""

    def __init__(self, code: str, message: str, column: int | None = None) -> None:
        super().__init__(message if column is None else f"{message} (column {column})")
        self.code = code
        self.message = message
        self.column = column

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message, self.column)

    def to_dict(self) -> Failure:
        return Failure(code=self.code, message=self.message, column=self.column)
