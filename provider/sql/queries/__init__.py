"""Queries: one pass over sqlglot's tree, in which each query becomes a `Relation` and each expression a `Value`."""

from .query import trace_query

__all__ = ["trace_query"]
