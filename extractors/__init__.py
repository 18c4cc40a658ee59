"""OpenLineage extractors for operators that others wrote."""
