"""What depends on a column, and where it comes from."""
