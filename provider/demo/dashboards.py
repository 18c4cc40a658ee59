"""What the company has built in Omni and in DataLens, on the same warehouse."""

from . import COMPANY
from . import datalens_standin as lens
from .omni_standin import Connection, Document, Model, OmniStandIn, tile


def omni() -> OmniStandIn:
    folder = COMPANY / "omni"
    files = {
        path.relative_to(folder).with_suffix("").as_posix(): path.read_text() for path in sorted(folder.rglob("*.yaml"))
    }
    revenue = [
        tile("Revenue by month", ["daily_sales.day[month]", "daily_sales.total_revenue"], topic="sales"),
        tile("Margin by category", ["daily_sales.category", "daily_sales.margin"], topic="sales"),
    ]
    customers = [
        tile("Customers by tier", ["customer_value.tier", "customer_value.count"], topic="customers"),
        tile("Win-back list", ["customer_value.email"], topic="customers", filters=["customer_value.last_order_on"]),
    ]
    workshop = [
        tile("Orders by country", ["daily_sales.country", "daily_sales.order_count"], topic="sales"),
        tile("Slowest topics", sql="SELECT topic, max(hours_to_solve) AS hours FROM mart.support_load GROUP BY 1"),
    ]
    return OmniStandIn(
        connections=[Connection("Production", "duckdb", database="shop", schema="mart")],
        models=[Model("Shop", "Production", files)],
        documents=[
            Document("a41f09c2", "Revenue", "Shop", revenue, folder="Finance", owner="Finance team"),
            Document("b7d2e530", "Customers", "Shop", customers, folder="Marketing", owner="Marketing team"),
            Document("c95e1a77", "Workshop", "Shop", workshop, folder="Operations", owner="Operations team"),
        ],
    )


def datalens() -> lens.DataLensStandin:
    warehouse, sales, by_country, baskets = "conn000000001", "data000000001", "chart00000001", "chart00000002"
    fields = [
        lens.column("country", "Country"),
        lens.column("category", "Category"),
        lens.column("revenue", "Revenue", "float", aggregation="sum"),
        lens.column("orders", "Orders", "integer", aggregation="sum"),
        lens.formula("basket", "Average basket", "[Revenue] / [Orders]"),
    ]
    return lens.DataLensStandin(
        [
            lens.connection(warehouse, "Warehouse"),
            lens.dataset(sales, "Sales", warehouse, "shop.mart.daily_sales", fields),
            lens.wizard_chart(by_country, "Revenue by country", sales, ["country", "revenue"]),
            lens.wizard_chart(baskets, "Basket by category", sales, ["category", "basket"]),
            lens.dashboard("dash000000001", "Markets", {"Overview": [by_country, baskets]}, [(sales, "country")]),
        ],
        workbooks=[lens.workbook(lens.WORKBOOK, "Markets", "coll000000001")],
        collections=[lens.collection("coll000000001", "Sales")],
        members=[{"sub": lens.OWNER, "name": "Sales team"}],
    )
