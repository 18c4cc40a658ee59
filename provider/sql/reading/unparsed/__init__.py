"""Statements that sqlglot leaves unparsed in some dialect, read from its tokens. Queries go back to its parser."""
