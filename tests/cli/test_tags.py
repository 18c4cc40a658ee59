import pytest

pytestmark = pytest.mark.usefixtures("company")


def tagged(workspace):
    return {
        (name, field.name) for name, dataset in workspace.datasets().items() for field in dataset.fields if field.tags
    }


def test_a_tag_follows_the_value_but_not_past_a_stop_or_along_a_group_key(workspace, command, events):
    tables = ("shop.raw.orders", "shop.dw.clean", "shop.dw.revenue", "dashboard.2")
    assert tagged(workspace) == {(name, "email") for name in tables}
    (showing,) = command("tags", "--format", "json").json()
    assert (showing["title"], [step["name"] for step in showing["path"]]) == ("@Marketing", list(tables))

    command("publish")
    outputs = {output["name"]: output["facets"] for event in events.drain() for output in event.get("outputs", [])}
    assert [(tag["key"], tag["field"]) for tag in outputs["dashboard.2"]["tags"]["tags"]] == [("personal", "email")]


def test_a_tag_vanishes_with_its_edge_or_its_entry(workspace, command, company):
    workspace.write(
        "etl/clean.sql", "CREATE TABLE dw.clean AS SELECT id, amount, '' AS email, '' AS hash FROM raw.orders"
    )
    command("sync", "--no-publish")
    assert tagged(workspace) == {("shop.raw.orders", "email")}
    assert command("tags").out == "personal: 1 column, 0 dashboards\n"

    workspace.configure(**company | {"tags": {}})
    command("sync", "--no-publish")
    assert tagged(workspace) == set()


def test_a_misspelled_column_is_no_all_clear(workspace, command, company):
    workspace.configure(**company | {"tags": {"personal": {"columns": ["raw.orders.emial", "*phone*"]}}})
    outcome = command("tags")
    assert (outcome.status, outcome.err.count("No column"), "'shop.raw.orders.email'" in outcome.err) == (1, 1, True)
