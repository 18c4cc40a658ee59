import pytest

pytestmark = pytest.mark.usefixtures("company")


def test_a_held_removal_fails_until_it_is_accepted(workspace, command):
    for script in workspace.folder.glob("etl/*"):
        script.unlink()
    held = command("sync", "etl")
    assert (held.status, len(workspace.derivations("etl"))) == (1, 2)
    assert "fieldline sync etl --accept-removals" in held.err
    assert command("sync", "etl", "--accept-removals").status == 0
    assert workspace.derivations("etl") == []


def test_a_source_that_left_the_config_can_be_forgotten(workspace, command, company):
    workspace.configure(**company | {"sources": {"etl": company["sources"]["etl"]}})
    assert "fieldline sync by_hand --forget" in command("doctor").out
    assert command("sync", "by_hand", "--forget").status == 0
    assert "--forget" not in command("doctor").out
    assert workspace.datasets().keys() == {"shop.dw.clean", "shop.dw.revenue"}


def test_one_source_that_fails_does_not_stop_the_rest(workspace, command, company):
    company["warehouses"]["other"] = {"conn_id": "nowhere"}
    company["sources"]["tables"] = {"type": "database", "warehouse": "other"}
    workspace.configure(**company)
    outcome = command("sync", "--format", "json")
    failures = {report["source"]: report["failure"] for report in outcome.json()["sources"]}
    assert outcome.status == 1
    assert (failures["etl"], "AIRFLOW_CONN_NOWHERE" in failures["tables"]) == ("", True)


def test_a_misspelled_source_gets_a_suggestion(command):
    assert command("sync", "elt")[::2] == (2, "fieldline: Unknown source 'elt'. Did you mean 'etl'?\n")


def test_a_fault_in_one_source_quotes_no_data_and_stops_no_other(command, monkeypatch):
    row = {"email": "hunter2"}
    monkeypatch.setattr("fieldline.sources.declared.source.harvest", lambda options, context: int(row["email"]))
    outcome = command("sync", "--no-publish")
    assert (outcome.status, "etl: 2 datasets" in outcome.out) == (1, True)
    assert "unexpected ValueError" in outcome.err
    assert "hunter2" not in outcome.err


def test_a_connection_that_leads_elsewhere_renames_nothing_until_accepted(workspace, command, company):
    workspace.configure(**company | {"warehouses": {"dwh": {"conn_id": "dwh", "schema": "public"}}})
    workspace.connect("dwh", "postgres://db/shop")
    assert command("sync", "--no-publish").status == 0
    before = workspace.edges()
    workspace.connect("dwh", "postgres://db/empty")
    outcome = command("sync", "--no-publish")
    assert (outcome.status, "database empty, and not shop" in outcome.err, workspace.edges()) == (1, True, before)
    assert command("sync", "--no-publish", "--accept-removals").status == 0
    assert not workspace.edges() & before


def test_reading_commands_create_no_store(workspace, command, company):
    workspace.configure(**company, store={"path": "typo/store.db"})
    for words in ["export"], ["impact", "orders"], ["tags"], ["check", "any.sql"]:
        assert command(*words).err.startswith("fieldline: There is no store at")
    assert not (workspace.folder / "typo").exists()
