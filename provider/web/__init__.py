"""The impact page and its JSON API."""
