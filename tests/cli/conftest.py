import pytest

SCRIPTS = {
    "etl/clean.sql": "CREATE OR REPLACE TABLE dw.clean AS SELECT id, amount, email, md5(email) AS hash FROM raw.orders",
    "etl/revenue.sql": "CREATE OR REPLACE TABLE dw.revenue AS "
    "SELECT email, hash, sum(amount) AS total FROM dw.clean GROUP BY 1, 2",
}


@pytest.fixture
def company(workspace, command):
    """raw.orders → dw.clean → dw.revenue → two dashboards."""

    def dashboard(name, title):
        return {"namespace": "bi://acme", "name": name, "kind": "dashboard", "title": title, "owners": f"{title} team"}

    datasets = {
        "orders": {"warehouse": "dwh", "name": "raw.orders", "fields": ["id", "amount", "fee", "email"]},
        "revenue": {"warehouse": "dwh", "name": "dw.revenue"},
        "money": dashboard("dashboard.1", "Finance") | {"fields": ["total", "hash"]},
        "people": dashboard("dashboard.2", "@Marketing") | {"fields": ["email"]},
    }
    shown = [("money", "total"), ("money", "hash"), ("people", "email")]
    edges = [{"from": f"revenue.{field}", "to": f"{where}.{field}"} for where, field in shown]
    sections = {
        "warehouses": {"dwh": {"namespace": "postgres://db", "dialect": "postgres", "database": "shop"}},
        "sources": {
            "etl": {"type": "sql_files", "warehouse": "dwh", "path": "etl"},
            "by_hand": {"type": "declared", "datasets": datasets, "edges": edges},
        },
        "tags": {"personal": {"columns": "raw.*.EMAIL", "stop_at": "hash"}},
    }
    workspace.configure(**sections)
    for name, script in SCRIPTS.items():
        workspace.write(name, script)
    assert command("sync", "--no-publish").status == 0
    return sections
