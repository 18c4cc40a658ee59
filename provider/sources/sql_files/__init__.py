"""SQL scripts on disk."""
