"""Datasets and edges written by hand, for systems that have no source."""
