import json

import pytest

pytestmark = pytest.mark.usefixtures("company")


@pytest.fixture
def new_store(workspace, postgres, company):
    def switch():
        workspace.connect("lineage", postgres.url(postgres.create_database(), "postgres"))
        workspace.configure(**company, store={"conn_id": "lineage"})

    return switch


def test_the_lines_have_the_documented_shape(command):
    lines = [json.loads(line) for line in command("export").out.splitlines()]
    dashboard = {"type": "dataset", "namespace": "bi://acme", "name": "dashboard.2", "kind": "dashboard"}
    assert any(dashboard.items() <= line.items() and line["fields"][0]["name"] == "email" for line in lines)
    column = {"namespace": "postgres://db:5432", "name": "shop.dw.clean", "field": "email"}
    rows = {"namespace": "postgres://db:5432", "name": "shop.dw.revenue", "field": None}
    assert {"type": "edge", "kind": "group_by", "source": column, "target": rows} in lines


@pytest.mark.parametrize("options", [[], ["--backup"]])
def test_the_graph_moves_from_sqlite_to_postgres(workspace, command, new_store, options):
    workspace.write("etl/broken.sql", "INSERT INTO dw.other SELECT * FROM unknown")
    command("sync")
    graph, file = command("export").out, workspace.write("export.jsonl", command("export", *options).out)
    new_store()
    assert command("import", file).status == 0
    assert sorted(command("export").out.splitlines()) == sorted(graph.splitlines())
    assert "is not empty" in command("import", file).err
    if options:
        assert [delivery["sent"] for delivery in command("publish", "--format", "json").json()] == [0]
    reports = command("sync", "--no-publish", "--format", "json").json()["sources"]
    assert {report["counts"]["derivations_changed"] for report in reports} == {0}


def test_a_file_that_is_cut_short_or_damaged_imports_nothing(workspace, command, new_store):
    backup, graph = command("export", "--backup").out, command("export").out
    new_store()
    assert "cut short" in command("import", workspace.write("a", backup[: backup.rindex('{"type":"end"')])).err
    assert ", line 1: this is not" in command("import", workspace.write("b", graph[5:])).err
    assert command("export").out == ""
