import io
import json
import subprocess
import sys

import pytest

from fieldline import Schemas, trace
from fieldline.cli.main import main

SQL = "INSERT INTO sales SELECT id, sum(amount) FROM ods.orders WHERE nope GROUP BY 1"
TABLES = {"ods.orders": {"id": "int", "amount": "int"}, "dw.sales": {"no": "int", "total": "int"}}
YAML = "ods.orders: [id, amount]\ndw.sales:\n  no: int\n  total:\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sql").write_text(SQL, encoding="utf-8-sig")
    (tmp_path / "s.json").write_text(json.dumps(TABLES))
    (tmp_path / "s.yaml").write_text(YAML)
    return tmp_path


def run(capsys, words):
    status = main(["trace", "--dialect", "hive", *words.split()])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("schemas", ["s.json", "s.yaml"])
def test_text(capsys, schemas):
    status, output, _ = run(capsys, f"a.sql --schemas {schemas} --schema dw")
    assert status == 0
    assert output.splitlines() == [
        "dw.sales <- ods.orders",
        "  no      <- ods.orders.id (identity)",
        "  total   <- ods.orders.amount (aggregation)",
        "  (rows)  <- ods.orders.id (group_by)",
        "",
        "Problems (1)",
        "  a.sql, line 1: Column nope is not in ods.orders. Check the name, or refresh the schema.",
    ]


def test_json_from_standard_input(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SQL.encode())))
    _, output, _ = run(capsys, "- --schemas s.json --schema dw --format json")
    assert json.loads(output) == trace(SQL, "hive", Schemas(TABLES), schema="dw").to_dict()


def test_later_files_know_the_tables_of_earlier_ones(capsys, folder):
    (folder / "1.sql").write_text("USE dw; CREATE TABLE t (k int)")
    (folder / "2.sql").write_text("INSERT INTO dw.t SELECT x FROM u;\nSELEC")
    result = json.loads(run(capsys, "1.sql 2.sql --format json")[1])
    assert [(edge["source_table"], edge["target_column"]) for edge in result["edges"]] == [("u", "k")]
    assert [(problem["where"], problem["line"]) for problem in result["problems"]] == [("2.sql", 2)]


def test_an_unreadable_file_does_not_stop_the_others(capsys, folder):
    (folder / "wide.sql").write_text(SQL, encoding="utf-16")
    status, output, errors = run(capsys, "gone.sql wide.sql a.sql")
    assert status == 2
    assert "Cannot read gone.sql" in errors
    assert "wide.sql is not UTF-8" in errors
    assert output.startswith("sales <- ods.orders")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.json", '{"a":\n}', "s.json, line 2: not valid JSON"),
        ("s.yaml", "a: b\n c: d", "s.yaml, line 2: not valid YAML"),
        ("s.yaml", "- a", "does not map tables to their columns"),
        ("s.yaml", "ods: {orders: {id: int}}", "the columns of ods are not understood"),
    ],
)
def test_a_bad_schema_file_is_explained(capsys, folder, name, text, message):
    (folder / name).write_text(text)
    status, output, errors = run(capsys, f"a.sql --schemas {name}")
    assert (status, output) == (2, "")
    assert message in errors


def test_it_imports_nothing_heavy():
    code = """
import sys
from fieldline.cli.main import main
main(["trace", "a.sql", "--dialect", "hive"])
sys.exit(", ".join({"airflow", "pydantic", "sqlalchemy", "yaml", "rich"} & sys.modules.keys()) or None)
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
