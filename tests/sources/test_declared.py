import pytest

from fieldline.errors import ConfigError

DATASETS = {
    "crm": {"namespace": "sftp://crm", "name": "contacts.csv", "fields": ["email", "active"], "owners": "sales"},
    "people": {"warehouse": "snow", "name": 'raw."People"'},
}


def configure(workspace, *edges):
    workspace.configure(
        warehouses={"snow": {"namespace": "snowflake://org-acct", "dialect": "snowflake", "database": "shop"}},
        sources={"by_hand": {"type": "declared", "datasets": DATASETS, "edges": list(edges)}},
    )


def test_declared_edges_land_on_the_warehouses_own_names(workspace):
    configure(workspace, {"from": "crm.email", "to": "people.email"}, {"from": "crm.active", "to": "people"})
    workspace.sync("by_hand")
    assert workspace.edges() == {
        ("contacts.csv.email", "SHOP.RAW.People.EMAIL", "identity"),
        ("contacts.csv.active", "SHOP.RAW.People", "filter"),
    }
    assert [dataset.owners for dataset in workspace.datasets().values()] == [("sales",)]


@pytest.mark.parametrize(
    ("edge", "told"),
    [
        ({"from": "crm.emial", "to": "people.email"}, "Did you mean 'email'"),
        ({"from": "crm.email", "to": "peple.email"}, "Did you mean 'people'"),
        ({"from": "crm.email", "to": "people.email", "kind": "join"}, "ends at a whole dataset"),
        ({"from": "crm", "to": "people.email"}, "name a field"),
    ],
)
def test_an_edge_that_leads_nowhere_is_refused(workspace, edge, told):
    configure(workspace, edge)
    with pytest.raises(ConfigError, match=rf"line \d+: .*{told}"):
        workspace.project()


def test_a_reference_that_no_source_describes_is_a_problem(workspace):
    configure(workspace, {"from": "crm.email", "to": "people.email"})
    assert [problem.message for problem in workspace.sync("by_hand").problems] == [
        "No source describes SHOP.RAW.People."
    ]
