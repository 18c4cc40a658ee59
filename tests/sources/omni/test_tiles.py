from fieldline.demo.omni_standin import tile


def test_a_column_reaches_the_dashboard(site):
    site.dashboard(tile("Revenue", ["users.country", "orders.total"], topic="sales", filters=["orders.status"]))
    assert not site.sync().problems
    assert site.into("view.orders.total") == {"mart.orders.amount_eur aggregation"}
    assert site.into("tile.d1.1.orders.total") == {"view.orders.total identity"}
    assert site.into("dashboard.d1.orders.total") == {"tile.d1.1.orders.total identity"}
    assert site.into("tile.d1.1") == {"view.orders.status filter", "view.users.country group_by"}
    assert site.into("topic.sales") == {"view.orders.user_id join", "view.users.id join"}
    assert site.inputs("tile.d1.1") == {"topic.sales", "view.orders", "view.users"}
