"""The lineage of SQL that other operators run."""
