"""Airflow hooks for the services that Fieldline reads."""
