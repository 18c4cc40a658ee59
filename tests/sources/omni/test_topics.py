from fieldline.demo.omni_standin import tile
from fieldline.impact.walk import walk
from fieldline.model import DatasetId

SELLERS = """
    --- market.topic
    base_view: orders
    joins: {buyers: {}, sellers: {}}
    views:
      sellers: {extends: [users], dimensions: {country: {label: Origin}}}
      orders:
        dimensions: {abroad: {sql: "${buyers.country} <> ${sellers.country}"}, amount: {sql: amount_usd}}
    relationships:
      - {join_from_view: orders, join_to_view: users, join_to_view_as: buyers,
         on_sql: "${orders.user_id} = ${buyers.id}"}
      - {join_from_view: orders, join_to_view: sellers, on_sql: "${orders.id} = ${sellers.id}"}
"""


def test_standing_filters_and_governance(site):
    site.add("""
        --- model
        cache_policies: {hourly: {max_cache_age: 1 hour}}
        default_cache_policy: hourly
        access_grants: {finance: {user_attribute: department, allowed_values: [SECRET]}}
        --- Sales & More/Paid.topic
        extends: [Sales]
        label: Paid orders
        group_label: Finance
        owners: [finance@example.com]
        always_where_sql: ${orders.amount} > {{ omni_attributes.floor }}
        always_where_filters: {orders.status: {is: SECRET}}
        default_filters: {created_at: {before: SECRET}}
        access_filters: [{field: users.country, user_attribute: country, values_for_unfiltered: [SECRET]}]
        required_access_grants: [finance]
    """)
    assert not site.sync().problems
    filters = {
        f"view.{name} filter" for name in ("orders.amount", "orders.status", "orders.created_at", "users.country")
    }
    assert site.into("topic.paid") == filters | {"view.orders.user_id join", "view.users.id join"}
    topic = site.datasets()["topic.paid"]
    assert (topic.title, topic.folder, topic.owners) == ("Paid orders", ("Shop", "Finance"), ("finance@example.com",))
    assert topic.properties == {
        "base_view": "orders",
        "access_filters": "users.country",
        "access_grants": "finance",
        "user_attributes": "country, department, floor",
        "cache_policy": "hourly",
        "max_cache_age": "1 hour",
    }


def test_a_join_key_reaches_dashboards_through_their_topic(site):
    site.dashboard(tile("T", ["users.country"], topic="sales"))
    site.dashboard(tile("T", ["orders.id"]), identifier="d2")
    site.sync()
    with site.workspace.project() as project, project.store.reading() as connection:
        impact = walk(connection, DatasetId("dwh://host:1", "shop.mart.orders"), "user_id")
    assert [asset.id.name for asset in impact.dashboards] == ["dashboard.d1"]


def test_the_models_default_access_filter(site):
    site.add("--- model\ndefault_topic_access_filters: [{field: status, user_attribute: status}]")
    site.sync()
    assert "view.orders.status filter" in site.into("topic.sales")


def test_aliases_stand_for_their_view(site):
    site.add(SELLERS)
    site.dashboard(tile("T", ["buyers.country", "sellers.country", "orders.abroad"], topic="market"))
    assert not site.sync().problems
    assert site.into("tile.d1.1.buyers.country") == site.into("tile.d1.1.sellers.country")
    assert site.into("tile.d1.1.buyers.country") == {"view.users.country identity"}
    assert site.into("tile.d1.1.orders.abroad") == {"view.users.country transformation"}
    assert site.into("topic.market.orders.abroad") == {"view.users.country transformation"}
    assert site.into("topic.market") == {"view.orders.user_id join", "view.orders.id join", "view.users.id join"}


def test_a_topics_override_reaches_the_fields_built_on_it(site):
    site.add(SELLERS)
    site.dashboard(tile("In", ["orders.total"], topic="market"), tile("Out", ["orders.total"], topic="sales"))
    site.sync()
    assert site.into("tile.d1.1.orders.total") == {"mart.orders.amount_usd aggregation"}
    assert site.into("tile.d1.2.orders.total") == {"view.orders.total identity"}


def test_a_query_view_inside_a_topic(site):
    site.add("""
        --- value.topic
        base_view: users
        joins: {worth: {}}
        views:
          worth:
            query: {base_view: orders, topic: sales, fields: {orders.user_id: id, orders.total: spend}}
            dimensions: {id: {}, spend: {}}
        relationships: [{join_from_view: users, join_to_view: worth, on_sql: "${users.id} = ${worth.id}"}]
    """)
    site.dashboard(tile("T", ["worth.spend"], topic="value"))
    assert not site.sync().problems
    assert site.into("tile.d1.1.worth.spend") == {"view.orders.total identity"}


def test_a_composite_topic(site):
    site.add("""
        --- people.topic
        base_view: users
        --- both.composite_topic
        topics: [sales, people]
        shared_views: [users]
        shared_dimensions:
          who: {mappings: {sales: {field: orders.user_id}, people: {field: users.id}}}
        shared_measures:
          double: {sql: "${@sales.orders.total} * 2"}
    """)
    fields = [
        "@_shared_dimensions_.who",
        "@_shared_views_.users.country",
        "@_shared_measures_.double",
        "@sales.orders.total",
    ]
    site.dashboard(tile("T", fields, topic="both", table=""))
    assert not site.sync().problems
    assert [site.into(f"tile.d1.1.{name}") for name in fields] == [
        {"view.orders.user_id identity", "view.users.id identity"},
        {"view.users.country identity"},
        {"view.orders.total transformation"},
        {"view.orders.total identity"},
    ]
    assert site.into("topic.both") == {"view.orders.user_id join", "view.users.id join"}
    assert {"topic.sales", "topic.people"} < site.inputs("topic.both")


def test_a_join_that_nothing_defines(site):
    site.add("--- t.view\nschema: s\n--- odd.topic\nbase_view: orders\njoins: {t: {}, nope: {}}")
    site.sync()
    assert site.causes() == ["dangling_reference", "unknown_join"]
