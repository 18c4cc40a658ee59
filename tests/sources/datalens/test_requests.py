"""What is fetched, and what happens when the service or the account's rights fall short."""

import pytest

from fieldline.demo.datalens_standin import (
    WORKBOOK,
    collection,
    column,
    dashboard,
    dataset,
    refusal,
    wizard_chart,
    workbook,
)
from fieldline.demo.loopback import Reply
from tests.support.datalens import FORBIDDEN, causes, connected, reconfigured
from tests.support.datalens_generator import generated


def charts(count, **more):
    return [wizard_chart(f"c{number:04}", "Chart", "orders", ["region"]) | more for number in range(count)]


def test_only_what_changed_is_fetched_and_its_users_follow(site):
    site.sync()
    assert site.service.methods() == ["getEntries", "getWorkbooksByIds", "batchListMembers"]
    assert site.sync().counts["derivations_changed"] == 0
    assert not any(body.get("includeData") for _, body, _ in site.service.requests)
    assert site.service.methods() == ["getEntries", "getWorkbooksByIds"]

    report = site.sync(dataset("orders", "Orders", "pg", "mart.orders", [column("region", "Region")]))
    assert site.service.requests[-1][1]["ids"] == ["orders"]
    assert causes(report) == ["unknown_field"] * 2
    assert site.edges("chart.bars") == {("dataset.orders.region", "region", "identity")}


def test_renames_and_moves_need_no_fetch(site, workspace):
    site.sync()
    site.service.entries["bars"] |= {"name": "Renamed", "key": "1/Renamed"}
    site.service.collections["top"] = collection("top", "Top")
    site.service.workbooks[WORKBOOK] = workbook(WORKBOOK, "Moved", "top")
    assert site.sync().counts["fetched"] == 0
    chart = workspace.datasets()["chart.bars"]
    assert (chart.title, chart.folder) == ("Renamed", ("Top", "Moved"))


def test_a_draft_counts_once_it_is_published(site):
    draft = wizard_chart("bars", "Bars", "orders", ["share"])
    site.service.save_draft(draft)
    site.service.save_draft(dataset("orders", "Orders", "pg", "mart.elsewhere", [column("share", "Share")]))
    assert causes(site.sync()) == []
    assert {target for _, target, _ in site.edges("chart.bars")} == {"region", "amount", None}
    site.service.save_draft(draft)
    assert site.sync().counts["fetched"] == 0

    site.service.entries["bars"]["publishedId"] = site.service.entries["bars"]["savedId"]
    site.sync()
    assert site.edges("chart.bars") == {("dataset.orders.share", "share", "identity")}


def test_an_entry_that_was_never_published_is_read_as_saved(site):
    site.service.entries["bars"]["publishedId"] = None
    site.service.withholds_data = True
    assert causes(site.sync()) == []


def test_an_unknown_shape_goes_to_the_getter_and_then_is_spared(site):
    site.sync()
    edges, stored = site.edges("chart.bars"), site.service.entries["bars"]
    odd = stored | {"data": {"future": 1}}
    assert causes(site.sync(odd)) == ["unknown_shape"]
    assert site.edges("chart.bars") == edges
    assert len(site.edges("dashboard.board")) == 3

    site.service.published["bars"] = reconfigured(stored, filters=[])["data"]
    assert causes(site.sync()) == []
    assert site.edges("chart.bars") < edges


def test_empty_pages_and_throttling_do_not_end_the_listing(site):
    site.service.forbidden.add("closed")
    site.service.throttles_every = 2
    assert causes(site.sync(*charts(450, workbookId="closed"))) == []
    assert site.edges("dataset.orders")


@pytest.mark.parametrize("reply", [refusal(500, ""), refusal(401, ""), Reply(200, b"<html>"), Reply(200, {})])
def test_a_partial_listing_retires_nothing(site, workspace, reply):
    site.sync(*charts(210))
    before = workspace.edges()
    site.service.interfere = lambda method, body: body.get("pageToken") and reply
    assert site.sync().failure
    assert workspace.edges() == before


def test_an_interrupted_first_run_keeps_what_it_fetched(site):
    site.service.interfere = lambda method, body: body.get("pageToken") and refusal(401, "")
    early = dataset("a", "A", "pg", "s.t", [column("region", "Region")])
    shown = [wizard_chart(f"a{number:04}", "Chart", "a", ["region"]) for number in range(210)]
    assert "service_account_key" in site.sync(early, *shown).failure
    site.service.interfere = lambda method, body: None
    assert site.sync().counts["fetched"] == 15


def test_pages_that_are_too_heavy_are_asked_for_in_parts(site):
    def too_heavy(method, body):
        return body.get("includeData") and len(body.get("ids", range(200))) > 25 and refusal(504, "")

    site.service.interfere = too_heavy
    report = site.sync(*charts(100))
    assert (causes(report), report.counts["chart_entries"]) == ([], 101)
    assert "getWizardChart" not in site.service.methods()


def test_one_entry_that_breaks_the_service_stops_no_other(site):
    def breaks(method, body):
        listed = body.get("includeData") and "c0007" in body.get("ids", ["c0007"])
        return (listed or body.get("chartId") == "c0007") and refusal(500, "")

    site.service.interfere = breaks
    report = site.sync(*charts(300))
    assert (causes(report), report.counts["chart_entries"]) == (["unreadable_entry"], 300)
    assert report.counts["requests"] < 50


def test_an_outage_stops_the_run_early(site):
    site.service.withholds_data = True
    site.service.interfere = lambda method, body: method == "getWizardChart" and refusal(503, "")
    assert "503" in site.sync(*charts(50)).failure
    assert len(site.service.requests) < 15


@pytest.mark.parametrize("place", [{}, {"workbookId": None}, {"workbookId": None, "collectionId": "shared"}])
def test_a_forbidden_entry_is_spared_and_a_deleted_one_retired(site, workspace, place):
    site.sync(site.service.entries["orders"] | place)
    before = workspace.edges()
    site.service.forbidden.add("orders")
    for _ in range(2):
        assert causes(site.sync()) == ["forbidden"]
        assert workspace.edges() == before

    del site.service.entries["orders"]
    assert causes(site.sync()) == ["missing_entry"] * 2
    assert "dataset.orders" not in {one.origin for one in workspace.derivations()}
    assert not site.edges("chart.bars")


def test_an_entry_that_is_closed_alone_is_spared(site):
    site.sync(*charts(30))
    site.service.forbidden.add("bars")
    for number in range(10):
        del site.service.entries[f"c{number:04}"]
    site.service.methods()
    assert causes(site.sync()) == ["forbidden"]
    assert site.edges("chart.bars")
    assert not site.edges("chart.c0009")
    assert site.service.methods().count("getWizardChart") == 5


def test_a_connections_name_may_have_spaces_around_it(site):
    site.configure(
        {"dwh": {"namespace": "postgres://other:1", "dialect": "postgres"}}, connections={"warehouse ": "dwh"}
    )
    assert causes(site.sync()) == []
    assert "postgres://other:1" in {used.namespace for one in site.workspace.derivations() for used in one.inputs}


def test_a_whole_forbidden_workbook_takes_one_question(site):
    site.sync(*charts(30, workbookId="closed"))
    site.service.forbidden.add("closed")
    assert causes(site.sync()) == ["forbidden"] * 30
    assert site.service.methods().count("getWizardChart") == 1


@pytest.fixture
def company(site):
    """Finance/Board holds a dashboard whose chart and dataset lie in a workbook outside all collections."""
    tree = [collection("fin", "Finance"), collection("board", "Board", "fin"), collection("lab", "Lab", "fin")]
    site.service.collections = {one["collectionId"]: one for one in tree}
    site.service.workbooks |= {"w1": workbook("w1", "Reports", "board"), "w2": workbook("w2", "Trials", "lab")}
    site.service.put(
        dashboard("report", "Report", {"Tab": ["bars"]}) | {"workbookId": "w1"},
        wizard_chart("trial", "Trial", "orders", ["region"]) | {"workbookId": "w2"},
        dashboard("old", "Old", {}) | {"workbookId": None, "key": "Users/team/Old", "createdBy": "uid:ops"},
    )
    return site


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "report bars orders trial board old"),
        ({"collections": {"allow": "fin*"}}, "report bars orders trial"),
        ({"collections": {"allow": "Finance/Lab"}}, "trial orders"),
        ({"collections": {"deny": "Lab"}}, "report bars orders board old"),
        ({"only_dashboards_in_collections": True}, "report bars orders"),
    ],
)
def test_scope_and_what_it_depends_on(company, workspace, options, expected):
    company.sync()
    company.configure(**options)
    assert causes(company.sync()) == []
    assert {name.partition(".")[2] for name in workspace.datasets() if "shop" not in name} == set(expected.split())


def test_a_hidden_collection_leaves_the_scope_in_doubt(company, workspace):
    company.configure(collections={"allow": "Finance"})
    company.sync()
    company.service.forbidden.add("fin")
    assert causes(company.sync()) == ["forbidden"] * 4
    assert company.edges("dashboard.report")
    assert company.edges("chart.bars")


@pytest.mark.parametrize("bulk_refused", [False, True])
def test_hierarchy_and_owners(company, workspace, bulk_refused):
    company.service.members = [{"sub": "analytics", "name": "Analytics"}]
    company.service.interfere = lambda method, body: bulk_refused and method.endswith("ByIds") and FORBIDDEN
    company.sync()
    report, old = (workspace.datasets()[f"dashboard.{name}"] for name in ("report", "old"))
    assert (report.folder, report.owners) == (("Finance", "Board", "Reports"), ("Analytics",))
    assert (old.folder, old.owners, old.url) == (("Users", "team"), ("ops",), "https://datalens.ru/old")


def test_a_generated_installation_gives_one_graph_from_listings_and_getters(workspace):
    with connected(workspace, generated(250, seed=1)) as site:
        # Two pages, the workbooks, the collections, the members and one draft.
        assert site.sync().counts["requests"] == 6
        described, derived = workspace.datasets(), workspace.derivations()
        (workspace.folder / "store.db").unlink()
        site.service.withholds_data = True
        assert site.sync().counts["requests"] > 200
    assert (workspace.datasets(), workspace.derivations()) == (described, derived)
