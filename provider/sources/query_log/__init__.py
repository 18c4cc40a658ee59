"""Lineage from the statements that a warehouse really ran."""
