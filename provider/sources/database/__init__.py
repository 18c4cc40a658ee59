"""The catalog of any database that an Airflow connection reaches."""
