"""Secrets planted in every form of literal and comment reach no event, no store, no spool and no line that we log."""

import json
import os
import re
from pathlib import Path

import pytest
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator

from fieldline.extractors import Sql, SqlExtractor, SqlLineageMixin
from tests.support.extractors import as_event, edges, instance, registered

SECRET = re.compile(rb"hunter|8675309|68756e746572", re.IGNORECASE)
TABLES = "CREATE TABLE users (id int, name text); CREATE TABLE copies (id int, name text)"
POSTGRES = r"""
    -- hunter1
    INSERT INTO copies /* hunter2 /* hunter3 */ hunter4 */
    SELECT id + 8675309, name || 'hunter5' || E'it\'s hunter6' || $$hunter7$$ || $tag$hunter8$tag$ || U&'hunter9'
        || N'hunter10' || 'it''s hunter11' || X'68756e746572'::text
    FROM users WHERE name NOT IN ('hunter12', 'hunter'
        '13') AND name::jsonb <> '{"token": "hunter14"}'
"""
TASKS = {
    "literals": {"sql": POSTGRES},
    "parameters": {"sql": "INSERT INTO copies SELECT id, %(name)s FROM users", "parameters": {"name": "hunter"}},
    "no_datasets": {"sql": "CREATE ROLE leaky PASSWORD 'hunter'; DROP ROLE leaky"},
    "dynamic": {"sql": "DO $$ BEGIN EXECUTE format('SELECT %L', 'hunter'); /* hunter */ END $$"},
    "refused": {"sql": "INSERT INTO copies SELECT 'hunter'::int, name FROM users"},
    "malformed": {"sql": "INSERT INTO copies VALUES ('hunter' 8675309, 'hunter"},
}
OTHER_DIALECTS = {
    "bigquery": '''INSERT d.t (a) SELECT CONCAT(b, r'hunter', b"hunter", """hunter""") FROM d.s # hunter''',
    "hive": 'SET fs.s3a.secret.key=hunter; INSERT INTO d.t (a) SELECT concat(b, "hunter") FROM d.s',
    "mysql": """INSERT INTO d.t (a) SELECT concat(b, "hunter", _utf8'hunter', 0x68756e746572) FROM d.s # hunter""",
    "oracle": "CREATE USER u IDENTIFIED BY hunter; INSERT INTO d.t (a) SELECT b || q'[it's hunter]' FROM d.s",
    "redshift": "COPY d.t FROM 's3://me:hunter@bucket/key?sig=hunter' CREDENTIALS 'aws_secret_access_key=hunter'",
    "snowflake": "COPY INTO d.t FROM 's3://bucket/key' CREDENTIALS = (AWS_SECRET_KEY = 'hunter') // hunter",
    "spark": "CREATE TABLE d.t USING jdbc OPTIONS (url 'jdbc:mysql://db?password=hunter', password \"hunter\")",
    "tsql": "INSERT INTO d.t (a) SELECT b + N'hunter' FROM d.s; EXEC sp_addlogin 'me', 'hunter'",
}


def assert_clean(workspace, *texts):
    spool = Path(os.environ["AIRFLOW_HOME"], "fieldline-spool")
    files = [*workspace.folder.glob("store.db*"), *spool.rglob("*.json")]
    for content in [*(file.read_bytes() for file in files if file.is_file()), *(text.encode() for text in texts)]:
        found = SECRET.search(content)
        assert not found, content[max(0, found.start() - 300) : found.end() + 100]


@pytest.fixture
def dwh(workspace, postgres):
    workspace.connect("dwh", postgres.url(postgres.create_database(TABLES), "postgres"))


def test_tasks_through_airflow(airflow, events, workspace, dwh, monkeypatch):
    code = f"""
        from airflow.providers.common.sql.operators.generic_transfer import GenericTransfer
        from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
        from airflow.sdk import DAG

        with DAG("leaks"):
            for name, arguments in {TASKS}.items():
                SQLExecuteQueryOperator(task_id=name, conn_id="dwh", **arguments)
            GenericTransfer(
                task_id="transfer", source_conn_id="dwh", destination_conn_id="dwh", destination_table="copies",
                sql="SELECT id, 'hunter' FROM users", preoperator="DELETE FROM copies WHERE name = 'hunter'",
            )
    """
    with registered(monkeypatch):
        states = airflow.run(code)

    assert sorted(name for name, state in states.items() if state != "success") == ["malformed", "refused"]
    assert all(len(events.of_job(f"leaks.{name}")) == 2 for name in states)
    assert all(edges(events.latest[f"leaks.{name}"]) for name in ("literals", "parameters", "transfer"))
    assert "INSERT INTO copies" in events.latest["leaks.literals"]["job"]["facets"]["sql"]["query"]
    error = events.latest["leaks.refused"]["run"]["facets"]["errorMessage"]["message"]
    assert error.startswith("InvalidTextRepresentation (SQLSTATE 22P02)")
    assert_clean(workspace, json.dumps(events.events))


def test_nothing_is_logged_or_spooled(workspace, dwh, monkeypatch, caplog, capfd):
    workspace.configure(store={"path": "fieldline.yaml/not a folder"})
    caplog.set_level("INFO")
    with registered(monkeypatch):
        for name, arguments in TASKS.items():
            extractor = SqlExtractor(SQLExecuteQueryOperator(task_id=name, conn_id="dwh", **arguments))
            extractor.extract()
            extractor.extract_on_complete(instance())
    assert "could not store" in caplog.text
    assert_clean(workspace, caplog.text, *capfd.readouterr())


@pytest.mark.parametrize("dialect", OTHER_DIALECTS)
def test_other_dialects(workspace, monkeypatch, caplog, dialect):
    class Hook:
        def get_conn_id(self):
            return "dwh"

    class Task(SqlLineageMixin):
        dag_id, task_id = "dag", "task"

        def sql_work(self):
            return Sql(OTHER_DIALECTS[dialect], "dwh", hook=Hook(), dialect=dialect, schema="d")

    workspace.connect("dwh", conn_type="generic", host="dwh.invalid")
    with registered(monkeypatch):
        event = as_event(Task().get_openlineage_facets_on_complete(instance()))
    assert event["outputs"]
    assert_clean(workspace, json.dumps(event), caplog.text)
