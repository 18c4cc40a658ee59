"""Errors that stop a run. What only affects one object is a `Problem` instead."""

from collections.abc import Iterable
from difflib import get_close_matches


class FieldlineError(Exception):
    """The message names the place, the cause and the fix, and is safe to log."""


class ConfigError(FieldlineError):
    """Trying again cannot help until someone changes a setting or a file."""


class ApiError(FieldlineError):
    """`status` is None if no answer came. The message never quotes `body`, which may hold anything."""

    def __init__(self, message: str, status: int | None = None, body: bytes = b"", retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.body, self.retry_after = status, body, retry_after

    @property
    def transient(self) -> bool:
        return self.status is None or self.status in (408, 429) or self.status >= 500


def suggestion(given: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown name": the nearest known name, or else all of them."""
    names = sorted(known)
    if nearest := get_close_matches(given.lower(), names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    more = f" and {len(names) - 30} more" if len(names) > 30 else ""
    return f"Choose from: {', '.join(names[:30])}{more}." if names else "None is defined."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
