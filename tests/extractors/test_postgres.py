from pathlib import Path

import yaml
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator

from tests.support.extractors import as_event, edges, errors, names, stored_edges

FILE = yaml.safe_load(Path(__file__).with_name("postgres_cases.yaml").read_text())
CASES = FILE["cases"]
DAG = f"""
    from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
    from airflow.sdk import DAG, chain

    with DAG("cases"):
        chain(*(
            SQLExecuteQueryOperator(task_id=name, conn_id="dwh", sql=sql, trigger_rule="all_done")
            for name, sql in { {name: case["sql"] for name, case in CASES.items()} }.items()
        ))
"""


def dropped(event):
    return [output for output in event["outputs"] if "lifecycleStateChange" in output["facets"]]


def test_every_case_through_airflow(airflow, extractor, events, workspace, postgres):
    database = postgres.create_database(FILE["tables"])
    workspace.connect("dwh", postgres.url(database, "postgres"))
    prefix = f"{database}."

    states = airflow.run(DAG)

    assert states == {name: "failed" if case.get("fails") else "success" for name, case in CASES.items()}
    ends = {name: events.latest[f"cases.{name}"] for name in CASES}
    expected = {name: set(case.get("edges", ())) for name, case in CASES.items()}
    assert {name: edges(event, prefix) for name, event in ends.items()} == expected
    assert {name: stored_edges(workspace, prefix, f"cases.{name}") for name in CASES} == expected
    for name, case in CASES.items():
        assert [case["problem"] in error for error in errors(ends[name])] == [True] * ("problem" in case), name
        assert names(dropped(ends[name]), prefix) == case.get("dropped", []), name
    assert not [event["job"]["name"] for event in events.events if ".query." in event["job"]["name"]]

    start, end = events.of_job("cases.upper_case")
    assert not edges(start)
    for event in start, end:
        (source,), (target,) = event["inputs"], event["outputs"]
        assert (source["namespace"], target["name"]) == (f"postgres://127.0.0.1:{postgres.port}", f"{prefix}mart.pair")
        assert [field["type"] for field in source["facets"]["schema"]["fields"]] == ["int4", "int4", "int4", "text"]


def test_the_stock_results_are_as_documented(workspace, postgres):
    database = postgres.create_database(FILE["tables"])
    workspace.connect("dwh", postgres.url(database, "postgres"))
    verdicts = {}
    for name, case in CASES.items():
        operator = SQLExecuteQueryOperator(task_id=name, conn_id="dwh", sql=case["sql"])
        if not case.get("fails"):
            operator.get_db_hook().run(case["sql"])
        found = edges(as_event(operator.get_openlineage_facets_on_complete(None)), f"{database}.")
        to_columns = {edge for edge in case.get("edges", ()) if edge.count(".") == 4}
        verdicts[name] = "none" if not found else "right" if found == to_columns else "wrong"
    assert verdicts == {name: case["stock"] for name, case in CASES.items()}
