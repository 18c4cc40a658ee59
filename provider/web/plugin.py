"""Puts the page into Airflow's navigation."""

from airflow.plugins_manager import AirflowPlugin


class FieldlinePlugin(AirflowPlugin):
    name = "fieldline"
