"""Resolves documents into datasets and derivations."""
