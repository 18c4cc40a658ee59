"""What Marquez takes only through its REST API."""
