"""Operators that read a source, or deliver what it changed."""
