"""Follows references from definitions to the fields and columns behind them."""
