"""Checks of a deployment, each of which says what to change."""
