"""Omni: models, topics, views, tiles and dashboards."""
