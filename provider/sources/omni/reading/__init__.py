"""Turns Omni's YAML and JSON into definitions. Whatever has an unexpected shape reads as empty."""
