import pytest

from tests.support.needs import shared
from tests.support.query_logs import Log

CITY_SALES = {"mart.customers.city>mart.city_sales.city", "mart.orders.amount>mart.city_sales.total"}
BIG_ORDERS = {f"mart.orders.{name}>mart.big_orders.{name}" for name in ("id", "customer_id", "amount")}


def sample(workspace, name, **options):
    log = Log(workspace, dialect=name.partition("/")[0], path=str(shared(f"data/query-logs/{name}")), **options)
    return log, log.sync()


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "log", "*"])
@pytest.mark.parametrize("setting", ["log-statement-all", "log-min-duration-0"])
def test_postgres_gives_the_tables_that_the_server_held(workspace, setting, suffix):
    log = Log(workspace, path=f"{shared('data/query-logs/postgres')}/{setting}.{suffix}")
    assert not log.sync().problems
    tables = {"shop.public.orders", "shop.public.customers", "shop.mart.city_sales", "shop.mart.kept"}
    assert workspace.datasets().keys() == tables
    assert log.edges() == {
        "customers.city>mart.city_sales.city",
        "orders.amount>mart.city_sales.Total",
        "orders.id>mart.kept.id",
        "orders.amount>mart.kept.amount",
    }
    assert b"Fallon" not in b"".join(path.read_bytes() for path in workspace.folder.glob("store.db*") if path.is_file())


def test_a_log_without_transactions_says_so(workspace):
    _, report = sample(workspace, "postgres/log-statement-mod.csv")
    assert [problem.cause for problem in report.problems] == ["transactions_not_logged"]


@pytest.mark.parametrize("name", ["hive/driver.log", "hive/lineage-logger.jsonl"])
def test_hive(workspace, name):
    log, report = sample(workspace, name)
    assert not report.problems
    assert log.edges() == CITY_SALES | BIG_ORDERS | {
        "mart.big_orders.amount>mart.by_city.total",
        "mart.customers.city>mart.by_city.city",
        "mart.orders.customer_id>mart.customers.id",
    }


@pytest.mark.parametrize(
    ("name", "defaults"), [("query-completed", {}), ("system-runtime-queries", {"database": "hive", "schema": "mart"})]
)
def test_trino(workspace, name, defaults):
    log, report = sample(workspace, f"trino/{name}.jsonl", warehouse=defaults)
    assert not report.problems
    expected = CITY_SALES | BIG_ORDERS | {"mart.big_orders.amount>mart.city_sales.total"}
    assert log.edges() == {edge.replace("mart.", "hive.mart.") for edge in expected}


def test_a_table_is_not_named_without_its_schema(workspace):
    log, report = sample(workspace, "trino/system-runtime-queries.jsonl")
    assert {problem.cause for problem in report.problems} == {"unknown_schema"}
    assert not log.edges()


def test_clickhouse(workspace):
    log, _ = sample(workspace, "clickhouse/query-log.jsonl")
    assert log.edges() == {"mart.orders.amount>mart.totals.total", "mart.orders.customer_id>mart.totals.customer_id"}


def test_snowflake(workspace):
    log, _ = sample(workspace, "snowflake/query-history.jsonl")
    assert log.edges() == {"SHOP.RAW.ORDERS.ID>SHOP.MART.TOTALS.ID", "SHOP.RAW.ORDERS.AMOUNT>SHOP.MART.TOTALS.Total"}


def test_bigquery(workspace):
    log, _ = sample(workspace, "bigquery/jobs.jsonl", schema="create table shop.mart.history (key int64, sum int64)")
    assert len(workspace.derivations("log")) == 2
    assert log.edges() == {
        "raw.orders.id>mart.totals.id",
        "raw.orders.amount>mart.totals.total",
        "mart.totals.id>mart.history.key",
        "mart.totals.total>mart.history.sum",
    }


def test_following_the_advice_on_a_missing_default_schema_works(workspace):
    name = "trino/system-runtime-queries.jsonl"
    assert sample(workspace, name)[1].failure
    log, report = sample(workspace, name, warehouse={"database": "hive", "schema": "mart"})
    assert (report.failure, report.problems, len(log.edges())) == ("", [], 6)
