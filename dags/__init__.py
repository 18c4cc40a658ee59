"""The DAGs that users deploy."""
