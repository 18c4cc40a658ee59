"""From text to statements: tokens, templates, blocks, and the statements that sqlglot does not parse."""

from .script import read
from .statement import Statement

__all__ = ["Statement", "read"]
