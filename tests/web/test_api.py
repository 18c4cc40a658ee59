import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from sqlalchemy import Engine, event

from fieldline.errors import FieldlineError
from fieldline.web import answers, api
from fieldline.web.server import serving

HEALTH = ["sources", "problems", "deliveries", "changes", "coverage"]


@pytest.fixture
def client(address):
    with httpx.Client(base_url=f"{address}api", timeout=60) as opened:
        yield opened


def test_an_answer_links_its_steps_by_position(client):
    answer = client.get("impact", params={"name": "orders.amount", "depth": 2}).json()
    steps = [(answer["datasets"][step["dataset"]]["label"], step["label"], step["via"]) for step in answer["steps"]]
    assert steps == [("shop.ods.orders", "amount", None), ("shop.dw.sales", "total", 0), ("Revenue by day", "Total", 1)]
    assert [link[:3] for link in answer["links"]] == [[0, 1, "aggregation"], [1, 2, "identity"]]
    assert [step["status"] for step in answer["steps"]] == ["fail", None, None]
    (made,) = client.get("derivations", params={"id": answer["links"][0][3]}).json().values()
    assert (made["origin"], made["expressions"]) == ("shop.dw.sales.sql", {"total": "SUM(amount)"})


def test_a_failure_is_shown_only_where_it_can_reach(client):
    def findings(name):
        return [(found["field"], found["depth"]) for found in client.get(f"impact?name={name}").json()["findings"]]

    assert (findings("sales.total"), findings("sales.orders")) == ([("amount", 1)], [])


def test_a_cut_answer_keeps_its_counts_whole(client, monkeypatch):
    monkeypatch.setattr(answers, "MAX_STEPS", 100)
    answer = client.get("impact?name=calendar.day").json()
    assert (len(answer["steps"]), len(answer["links"]), answer["omitted"]) == (101, 100, 4900)
    assert answer["counts"] == {"table": 5000}


@pytest.mark.parametrize(
    ("request_line", "status"),
    [
        ("impact?name=nothing", 404),
        ("impact?namespace=x&name=shop.ods.orders", 404),
        ("impact?namespace=postgres://db:5432&name=shop.ods.orders&field=gone", 404),
        ("impact?name=orders&depth=0", 422),
        ("impact?name=orders&direction=sideways", 422),
        ("impact?name=a%00b", 422),
        (f"search?q={'x' * 3000}", 422),
        (f"derivations?id={2**70}", 422),
        ("health/other", 422),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_requests_are_explained(client, request_line, status):
    response = client.get(request_line)
    assert (response.status_code, bool(response.json()["detail"])) == (status, True)


def test_no_route_writes(client):
    statements = []

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        for path in {route.path.format(part=part) for route in api.router.routes for part in HEALTH}:
            client.get(path.removeprefix("/api"), params={"name": "orders", "q": "orders", "id": 1}).raise_for_status()
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert {statement.split()[0] for statement in statements} == {"BEGIN", "SELECT"}
    assert "BEGIN IMMEDIATE" not in statements


def test_a_foreign_host_is_refused_and_every_answer_has_the_policy(address):
    assert httpx.get(address, headers={"Host": "rebound.example"}).status_code == 400
    for path in ("", "static/js/main.js", "api/home", "static/..%2fapp.py"):
        response = httpx.get(address + path, headers={"Host": "localhost:1234"})
        assert response.status_code == (404 if "app.py" in path else 200)
        assert "default-src 'none'; script-src 'self';" in response.headers["Content-Security-Policy"]


def test_a_port_that_is_taken_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(FieldlineError, match=f"port {port}"), serving(project, port):
            pass


def test_serve_prints_its_address_and_stops_cleanly(project):
    command = [Path(sys.executable).with_name("fieldline"), "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            assert httpx.get(f"{address}api/search?q=sales", timeout=60).json()[0]["dataset"]["name"] == "shop.dw.sales"
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_every_route_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    paths = {route.path.format(part=part) for route in api.router.routes for part in HEALTH}
    assert {path for path in paths if f"`GET {path}`" not in manual} == set()
