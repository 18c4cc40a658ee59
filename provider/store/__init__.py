"""The graph and its delivery state, in SQLite or PostgreSQL. Nothing here imports Airflow."""

from .database import Store

__all__ = ["Store"]
