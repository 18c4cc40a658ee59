"""Errors that stop a run. What only affects one object is a `Problem` instead."""

from collections.abc import Iterable
from difflib import get_close_matches


class FieldlineError(Exception):
    """The message names the place, the cause and the fix, and is safe to log."""


class ConfigError(FieldlineError):
    """Trying again cannot help until someone changes a setting or a file."""


def suggestion(given: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown name": the nearest known name, or else all of them."""
    names = sorted(known)
    if nearest := get_close_matches(given.lower(), names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "None is defined."
