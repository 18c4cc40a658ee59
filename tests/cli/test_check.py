import json
import subprocess
import sys

import pytest

from fieldline.model import Field
from tests.support.graphs import save, table

pytestmark = pytest.mark.usefixtures("company")

CLEAN = "CREATE OR REPLACE TABLE dw.clean AS SELECT id, {}, email, md5(email) AS hash FROM raw.orders"
REVENUE = "CREATE OR REPLACE TABLE dw.revenue AS SELECT email, hash, sum({}) AS total FROM dw.clean GROUP BY 1, 2"


@pytest.fixture
def check(workspace, command):
    def run(*options, **scripts):
        files = [workspace.write(f"etl/{name}.sql", script) for name, script in scripts.items()]
        return command("check", *files, *(options or ["--format", "json"]))

    return run


def findings(outcome):
    return [
        (it["effect"], it["name"], it["field"], [at["title"] for at in it["affected"] if at["kind"] == "dashboard"])
        for it in outcome.json()["findings"]
    ]


def test_an_unchanged_file_and_a_new_column_pass(check):
    for columns in "amount", "amount, fee":
        outcome = check(clean=CLEAN.format(columns))
        assert (outcome.status, outcome.json()) == (
            0,
            {"status": "ok", "findings": [], "problems": [], "old_problems": []},
        )


def test_a_renamed_column_breaks_only_what_reads_it(check, command):
    before = command("export").out
    outcome = check(clean=CLEAN.format("amount AS gross"))
    assert outcome.status == 1
    assert findings(outcome) == [("break", "shop.dw.clean", "amount", ["Finance"])]
    assert outcome.json()["findings"][0]["owners"] == ["Finance team"]
    assert command("export").out == before


def test_a_rename_that_the_same_change_follows_through_breaks_nothing(check):
    outcome = check(revenue=REVENUE.format("gross"), clean=CLEAN.format("amount AS gross"))
    assert outcome.status == 0
    assert findings(outcome) == [("meaning", "shop.dw.revenue", "total", ["Finance"])]


def test_a_changed_reader_that_still_uses_the_old_name_breaks(check):
    outcome = check(revenue=REVENUE.format("amount"), clean=CLEAN.format("amount AS gross"))
    assert (outcome.status, findings(outcome)) == (1, [("break", "shop.dw.clean", "amount", ["Finance"])])


def test_other_inputs_and_other_rows_change_the_meaning(check):
    outcome = check(clean=CLEAN.format("amount - fee AS amount") + " WHERE id > 0")
    assert outcome.status == 0
    assert findings(outcome) == [
        ("meaning", "shop.dw.clean", None, ["Finance", "@Marketing"]),
        ("meaning", "shop.dw.clean", "amount", ["Finance"]),
    ]


@pytest.mark.parametrize(
    ("ddl", "broken"),
    [
        ("ALTER TABLE raw.orders DROP COLUMN amount", "amount"),
        ("ALTER TABLE raw.orders RENAME COLUMN amount TO gross", "amount"),
        ("ALTER TABLE raw.orders RENAME TO purchases", None),
        ("DROP TABLE raw.orders", None),
        ("DROP SCHEMA raw CASCADE", None),
        ("ALTER VIEW raw.orders RENAME COLUMN amount TO gross", "amount"),
    ],
)
def test_ddl_that_takes_something_away(check, ddl, broken):
    outcome = check(migration=ddl)
    assert outcome.status == 1
    assert [finding[:3] for finding in findings(outcome)] == [("break", "shop.raw.orders", broken)]


@pytest.mark.parametrize(
    ("sql", "status", "told"),
    [
        ("ALTER TABLE raw.orders ALTER COLUMN amount TYPE text", 0, "amount changes its type from int4 to"),
        ("ALTER TABLE raw.order DROP COLUMN amount", 2, "Did you mean 'shop.raw.orders'?"),
        ("CREATE TABLE dw.new AS SELECT id FROM raw.ordrs", 2, "Did you mean 'shop.raw.orders'?"),
        ("ALTER TABLE raw.counts DROP COLUMN n", 1, "etl/counts.sql"),
        (REVENUE.format("amount").replace("sum", "avg"), 0, "total is now AVG(amount), and was SUM(amount)"),
    ],
)
def test_what_shows_only_beside_the_catalog_and_the_stored_sql(workspace, command, sql, status, told):
    with workspace.project() as project:
        orders = table("shop.raw.orders", "id", Field("amount", "int4"), "email")
        save(project.store, "catalog", orders, table("shop.raw.counts", "email", "n"))
    workspace.write("etl/counts.sql", "INSERT INTO raw.counts SELECT email, count(*) FROM raw.orders GROUP BY 1")
    command("sync", "--no-publish")
    outcome = command("check", workspace.write("change/one.sql", sql).parent)
    assert (outcome.status, told in outcome.out) == (status, True), outcome.out


def test_dropping_a_column_that_nothing_reads_passes(check):
    assert check(migration="ALTER TABLE raw.orders DROP COLUMN fee").status == 0


def test_sql_that_cannot_be_read_does_not_pass(check):
    outcome = check(clean="CREATE TABLE AS SELECT FROM (")
    assert (outcome.status, outcome.json()["status"], findings(outcome)) == (2, "unchecked", [])


def test_a_name_behind_a_template_does_not_pass(check):
    assert check(model="SELECT id FROM {{ ref('orders') }}").json()["status"] == "unchecked"


def test_a_problem_that_the_graph_has_already_is_not_blamed_on_the_change(workspace, check, command):
    workspace.write("etl/clean.sql", CLEAN.format("amount, gone"))
    command("sync", "--no-publish")
    outcome = check(clean="-- moved down a line\n" + CLEAN.format("amount, gone"))
    assert (outcome.status, outcome.json()["problems"], len(outcome.json()["old_problems"])) == (0, [], 1)


def test_a_deleted_file_stops_writing_its_table(workspace, command):
    (workspace.folder / "etl/revenue.sql").unlink()
    outcome = command("check", workspace.folder / "etl/revenue.sql")
    assert "shop.dw.revenue is no longer written here" in outcome.out


def test_names_stay_text_in_markdown(check):
    text = check("--format", "markdown", migration="DROP TABLE dw.revenue").out
    assert "- dashboards: `@Marketing`, `Finance`" in text


def test_a_ci_job_needs_only_the_export(workspace, command, tmp_path_factory):
    checkout = tmp_path_factory.mktemp("checkout")
    (checkout / "graph.jsonl").write_text(command("export").out)
    (checkout / "new.sql").write_text(CLEAN.format("fee"))
    program = "import sys; sys.modules['airflow'] = None; from fieldline.cli.main import main; sys.exit(main())"
    arguments = [sys.executable, "-c", program, "check", "new.sql", "--export", "graph.jsonl"]
    done = subprocess.run(arguments, cwd=checkout, env={}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert "Breaks: shop.dw.clean.amount is dropped or renamed\n  dashboards: Finance" in done.stdout


def test_a_dbt_manifest_is_checked_model_by_model(workspace, command, company):
    def manifest(**models):
        nodes = {
            f"model.shop.{name}": {"resource_type": "model", "name": name, "unique_id": f"model.shop.{name}"}
            | {"database": "shop", "schema": "dw", "compiled_code": sql, "config": {"materialized": "table"}}
            for name, sql in models.items()
        }
        return workspace.write("manifest.json", json.dumps({"nodes": nodes}))

    clean, fees = "SELECT id, {}, email, md5(email) AS hash FROM raw.orders", "SELECT fee FROM raw.orders"
    (workspace.folder / "etl/clean.sql").unlink()
    company["sources"]["dbt"] = {"type": "dbt", "warehouse": "dwh", "path": "manifest.json"}
    workspace.configure(**company)
    file = manifest(clean=clean.format("amount"), fees=fees)
    assert command("sync", "--no-publish").status == 0
    assert command("check", file, "--format", "json").json()["status"] == "ok"

    outcome = command("check", manifest(clean=clean.format("amount AS gross")), "--format", "json")
    assert findings(outcome) == [
        ("break", "shop.dw.clean", "amount", ["Finance"]),
        ("meaning", "shop.dw.fees", None, []),
    ]
