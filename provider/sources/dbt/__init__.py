"""The models of a dbt project, from the files that dbt writes to `target/`."""
