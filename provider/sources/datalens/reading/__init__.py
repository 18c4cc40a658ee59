"""Turns what the API answers into documents. Data of an unknown shape raises `ValueError`."""
