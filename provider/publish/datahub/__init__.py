"""DataHub, through its metadata service."""
