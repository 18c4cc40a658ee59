from unittest.mock import Mock

import pytest

from fieldline.operators.quality import QualityOperator
from fieldline.store import quality
from tests.support.ports import free_port
from tests.support.quality import Dwh, add_dashboard, running_webhook


def dag_file(retries=1):
    return f"""
        from datetime import timedelta
        from airflow.sdk import DAG
        from fieldline.operators.quality import QualityOperator

        with DAG("etl"):
            QualityOperator(
                task_id="check",
                conn_id="dwh",
                table="public.orders",
                partition="dt = '${{bizdate}}'",
                rules=[{{"type": "not_null", "column": "id"}}, {{"type": "range", "column": "id", "max": 987654}}],
                alerts={{"team": {{"type": "webhook", "conn_id": "chat"}}}},
                retries={retries},
                retry_delay=timedelta(0),
            )
    """


@pytest.fixture
def webhook(workspace, postgres):
    Dwh(workspace, "postgres", postgres).run(
        "CREATE TABLE orders (id INT, dt DATE); INSERT INTO orders VALUES (NULL, '2026-03-10'), (1, '2026-03-11')"
    )
    workspace.configure()
    with running_webhook() as hook:
        workspace.connect("chat", hook.url)
        yield hook


def states(events):
    return [event["eventType"] for event in events.of_job("etl.check")]


def test_a_failed_rule_is_saved_told_and_published_but_not_retried(airflow, events, workspace, webhook):
    assert airflow.run(dag_file(), run_conf={"bizdate": "2026-03-10"}) == {"check": "failed"}
    assert states(events) == ["START", "FAIL"]
    assert [alert["status"] for alert in webhook.drain()] == ["fail"]
    assert workspace.read(quality.current_findings)
    start, failure = (event["inputs"][0] for event in events.of_job("etl.check"))
    assert start["name"] == failure["name"]
    assert failure["name"].endswith(".public.orders")
    facets = failure["inputFacets"]
    assertions = [
        (each["assertion"], each["column"], each["success"]) for each in facets["dataQualityAssertions"]["assertions"]
    ]
    assert assertions == [("not_null", "id", False), ("range", "id", True)]
    assert (
        facets["dataQualityMetrics"]["rowCount"]
        == facets["dataQualityMetrics"]["columnMetrics"]["id"]["nullCount"]
        == 1
    )

    assert airflow.run(dag_file(), run_conf={"bizdate": "2026-03-11"}) == {"check": "success"}
    assert [alert["status"] for alert in webhook.drain()] == ["recovered"]
    (checked,) = events.latest["etl.check"]["inputs"]
    assert all(each["success"] for each in checked["inputFacets"]["dataQualityAssertions"]["assertions"])


def test_an_outage_is_retried_and_told_only_on_the_last_try(airflow, events, workspace, webhook):
    workspace.connect("dwh", f"postgresql://tester@127.0.0.1:{free_port()}/shop")
    assert airflow.run(dag_file()) == {"check": "failed"}
    assert states(events).count("FAIL") == 2
    (alert,) = webhook.drain()
    assert "Cannot connect" in alert["text"]


def test_with_no_channel_the_log_names_the_dashboards(airflow, workspace, monkeypatch):
    dwh = Dwh(workspace, "sqlite")
    dwh.run("CREATE TABLE orders (id INT)", "INSERT INTO orders VALUES (1)")
    dwh.write_rules({"type": "range", "column": "id", "min": 987654, "warn": 0})
    add_dashboard(workspace, "orders", "id", "Revenue", ["finance"])
    monkeypatch.setattr(QualityOperator, "log", log := Mock())
    code = """
        from airflow.sdk import DAG
        from fieldline.operators.quality import QualityOperator

        with DAG("etl"):
            QualityOperator(task_id="check")
    """
    assert airflow.run(code) == {"check": "success"}
    assert "Revenue (finance), through id" in str(log.warning.mock_calls)
    assert "987654" not in str(log.mock_calls)
