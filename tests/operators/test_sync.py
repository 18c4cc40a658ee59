import pytest

SHOP = {"shop": {"namespace": "postgres://db:5432", "dialect": "postgres", "database": "shop"}}
ORDERS = ("postgres://db:5432", "shop.raw.orders", "amount")
REVENUE = ("postgres://db:5432", "shop.mart.revenue", "total")


def dag_file(**arguments):
    return f"""
        from airflow.sdk import DAG
        from fieldline.operators import SqlFilesOperator

        with DAG("etl"):
            SqlFilesOperator(task_id="files", warehouse="shop", warehouses={SHOP}, path="sql", **{arguments})
    """


@pytest.fixture(autouse=True)
def script(workspace):
    return workspace.write(
        "sql/revenue.sql", "CREATE TABLE mart.revenue AS SELECT sum(amount) AS total FROM raw.orders"
    )


def test_each_derivation_leaves_as_a_job_and_only_once(airflow, events):
    assert airflow.run(dag_file()) == {"files": "success"}
    (job,) = events.jobs()
    assert events.edges == {(ORDERS, REVENUE)}
    complete = events.latest["etl.files"]
    assert complete["outputs"] == []
    assert complete["run"]["facets"]["fieldline"]["counts"]["derivations_changed"] == 1

    airflow.run(dag_file())
    assert [event["eventType"] for event in events.of_job(job)] == ["COMPLETE"]
    assert events.latest["etl.files"]["run"]["facets"]["fieldline"]["counts"]["derivations_changed"] == 0


def test_lineage_on_the_task_never_empties_the_job(airflow, events, script):
    airflow.run(dag_file(lineage="task"))
    assert not events.jobs()
    assert events.edges == {(ORDERS, REVENUE)}

    script.unlink()
    assert airflow.run(dag_file(lineage="task")) == {"files": "failed"}
    start, failure = events.of_job("etl.files")[-2:]
    assert (start["eventType"], failure["eventType"]) == ("START", "FAIL")
    for event in start, failure:
        assert [output["name"] for output in event["outputs"]] == ["shop.mart.revenue"]
        assert "columnLineage" not in event["outputs"][0]["facets"]
    assert "--accept-removals" in failure["run"]["facets"]["errorMessage"]["message"]


def test_too_much_for_one_event_is_refused_but_stored(airflow, events, workspace, monkeypatch):
    monkeypatch.setattr("fieldline.openlineage.on_task.MAX_FIELDS_AND_EDGES", 1)
    assert airflow.run(dag_file(lineage="task")) == {"files": "failed"}
    assert "lineage='jobs'" in events.latest["etl.files"]["run"]["facets"]["errorMessage"]["message"]
    assert workspace.edges()


def test_problems_reach_the_task_event(airflow, events, workspace):
    workspace.write("sql/broken.sql", "\nINSERT INTO FROM WHERE (")
    assert airflow.run(dag_file()) == {"files": "success"}
    (error,) = events.latest["etl.files"]["run"]["facets"]["extractionError"]["errors"]
    assert error["errorMessage"].startswith("sql/broken.sql, line 2")
    assert events.edges == {(ORDERS, REVENUE)}


def test_a_disabled_operator_publishes_nothing(airflow, events, workspace):
    workspace.setenv("AIRFLOW__OPENLINEAGE__DISABLED_FOR_OPERATORS", "fieldline.operators.sources.SqlFilesOperator")
    assert airflow.run(dag_file()) == {"files": "success"}
    assert not events.edges
    assert workspace.edges()
