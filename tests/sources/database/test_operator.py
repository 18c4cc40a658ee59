DAG = """
    from airflow.sdk import DAG
    from fieldline.operators import DatabaseOperator

    with DAG("schemas"):
        DatabaseOperator(task_id="tables", warehouse="dwh", warehouses={"dwh": {"conn_id": "dwh"}}, tables=["t", "v"])
"""


def test_views_leave_as_jobs_and_catalog_queries_stay_out_of_lineage(postgres, workspace, airflow, events):
    database = postgres.create_database("CREATE TABLE t (a int); CREATE VIEW v AS SELECT a AS b FROM t")
    workspace.connect("dwh", postgres.url(database, "postgres"))

    assert airflow.run(DAG) == {"tables": "success"}

    server = f"postgres://127.0.0.1:{postgres.port}"
    assert events.edges == {((server, f"{database}.public.t", "a"), (server, f"{database}.public.v", "b"))}
    assert "pg_catalog" not in repr(events.latest)
