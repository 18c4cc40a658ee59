"""Apache Atlas, through its REST API."""
