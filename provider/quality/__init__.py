"""Rules that run in the warehouse, and alerts that name the dashboards a failure reaches."""
