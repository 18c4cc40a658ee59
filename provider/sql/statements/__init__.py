"""Statements: what each one reads, writes, or sets in the session."""

from .dispatch import run, trace_statement

__all__ = ["run", "trace_statement"]
