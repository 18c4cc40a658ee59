"""OpenMetadata, through its REST API."""
