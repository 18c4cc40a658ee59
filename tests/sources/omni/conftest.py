import pytest

from fieldline.demo.loopback import serving
from fieldline.demo.omni_standin import Connection, Document, Model
from tests.support.omni import FaultyOmni, model_files

SHOP = """
    --- mart/orders.view
    schema: mart
    table_name: orders
    dimensions:
      id: {}
      user_id: {}
      status: {}
      created_at: {}
      amount: {sql: amount_eur, label: Amount, description: In euros}
    measures:
      count: {aggregate_type: count}
      total: {sql: "${amount}", aggregate_type: sum}
    --- mart/users.view
    schema: mart
    dimensions:
      id: {}
      country: {}
    --- relationships
    - {join_from_view: orders, join_to_view: users, on_sql: "${orders.user_id} = ${users.id}"}
    --- sales.topic
    base_view: orders
    joins: {users: {}}
"""


class Site:
    """A stand-in with one model, and a workspace that syncs it. Names are shortened, to keep expectations readable."""

    def __init__(self, workspace, omni, url):
        self.workspace, self.omni, self.url = workspace, omni, url
        self.model = omni.models[0]
        self.dialect, self.sources = "postgres", {}
        workspace.connect("omni", conn_type="omni", host=url, password=omni.api_key)

    def add(self, text):
        self.model.files |= model_files(text)

    def dashboard(self, *tiles, identifier="d1", **attributes):
        self.omni.documents.append(Document(identifier, f"Board {identifier}", "Shop", list(tiles), **attributes))
        return self.omni.documents[-1]

    def harvested(self, ddl):
        self.workspace.write("tables.sql", ddl)
        self.sources["tables"] = {"type": "sql_files", "warehouse": "dwh", "path": "tables.sql"}
        self.configure()
        assert not self.workspace.sync("tables").problems

    def configure(self, **options):
        usual = {"connections": {"Production": "dwh"}, "requests_per_minute": 100_000, "backoff": 0, "max_tries": 3}
        self.workspace.configure(
            warehouses={"dwh": {"namespace": "dwh://host:1", "dialect": self.dialect, "database": "shop"}},
            sources={"omni": {"type": "omni", **usual, **options}, **self.sources},
        )

    def sync(self, **options):
        self.configure(**options)
        self.omni.requests.clear()
        self.report = self.workspace.sync("omni")
        return self.report

    def short(self, name):
        return name.replace(f".{self.model.id}", "").removeprefix("shop.")

    def edges(self):
        return {(self.short(source), self.short(target), kind) for source, target, kind in self.workspace.edges("omni")}

    def into(self, target):
        """The edges that end at a field, or at a dataset's rows, as "source kind"."""
        return {f"{source} {kind}" for source, end, kind in self.edges() if end == target}

    def inputs(self, output):
        (derivation,) = (one for one in self.workspace.derivations("omni") if self.short(one.output.name) == output)
        return {self.short(dataset.name) for dataset in derivation.inputs}

    def datasets(self):
        return {self.short(name): dataset for name, dataset in self.workspace.datasets().items()}

    def causes(self):
        return sorted({problem.cause for problem in self.report.problems})


@pytest.fixture
def site(workspace):
    omni = FaultyOmni([Connection("Production", "postgres", "shop")], [Model("Shop", "Production", model_files(SHOP))])
    with serving(omni.answer) as url:
        yield Site(workspace, omni, url)
