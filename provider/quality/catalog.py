"""Finds the tables that rules name in the warehouse, as they are right now."""

import re
from dataclasses import dataclass, field
from datetime import tzinfo

from msgspec.structs import replace
from sqlglot import exp

from ..errors import FieldlineError
from ..model import Dataset, DatasetKind
from ..naming import Warehouse
from ..sources.database.catalogs import CATALOGS
from ..sources.database.describe import describe_tables
from ..sources.database.reader import SqlReader, catalog_cursor
from .columns import Table, name_parts, table_sql
from .queries import Client, RefusedQueryError
from .rules import RuleError


@dataclass
class Catalog:
    warehouse: Warehouse
    client: Client
    timezone: tzinfo
    _found: dict[str, Table | FieldlineError] = field(default_factory=dict)

    def find(self, name: str) -> Table:
        """A failure is remembered too, or each rule would wait for a server that is down."""
        if name not in self._found:
            try:
                self._found[name] = self._read(name)
            except FieldlineError as error:
                self._found[name] = error
        if isinstance(found := self._found[name], FieldlineError):
            raise found
        return found

    def _read(self, name: str) -> Table:
        warehouse, parts = self.warehouse, name_parts(name, self.warehouse)
        home, table = warehouse.locate(parts)
        if warehouse.dialect in ("hive", "spark"):
            dataset = self._describe(parts)
        else:
            # A mapped catalog is asked under its own name, and keeps the name that it has in the graph.
            own = Warehouse(warehouse.namespace, warehouse.engine, warehouse.database, lambda: warehouse.schema)
            with self.client.turn():
                dataset = self._look_up(parts, own)
        if dataset is None:
            raise RuleError(
                "table",
                f"the warehouse has no table {table.name!r} that its user may see. "
                "Check the name, and put it in quotes if its letter case matters.",
            )
        if home is not warehouse:
            fields = tuple(home.field(each.spelling or each.name, each.type) for each in dataset.fields)
            dataset = replace(dataset, id=table, fields=fields)
        return Table(parts, dataset, warehouse, self.timezone)

    def _look_up(self, parts: tuple[str, ...], warehouse: Warehouse) -> Dataset | None:
        table, catalog = warehouse.table_id(*parts), CATALOGS[warehouse.dialect]
        dataset = describe_tables(self.client.hook, warehouse, [table]).get(table)
        if dataset is None or "partition_keys" not in catalog.queries:
            return dataset
        database, schemas = parts[0] if len(parts) == 3 else warehouse.database, parts[-2:-1]
        with catalog_cursor(self.client.hook) as cursor:
            rows = SqlReader(cursor, catalog, warehouse, database).rows("partition_keys", schemas, parts[-1:])
            keys = [key for schema, name, key in rows if warehouse.table_id(database, schema, name) == table]
        return replace(dataset, partition_keys=tuple(dict.fromkeys(keys)))

    def _describe(self, parts: tuple[str, ...]) -> Dataset | None:
        """The columns come first, and then sections under headings that start with #."""
        try:
            _, rows = self.client.fetch(exp.Describe(this=table_sql(parts)))
        except RefusedQueryError:
            return None
        section, types, keys = "", dict[str, str](), list[str]()
        for name, kind in ((str(row[0] or "").strip(), str(row[1] or "").strip()) for row in rows):
            if name.startswith("#"):
                section = section if name == "# col_name" else name
            elif name and not section:
                types[name] = kind
            elif name and section.startswith("# Partition"):
                # Iceberg and Delta write `Part 0` and a transform, such as days(created_at).
                keys += [word for word in (re.findall(r"\w+", kind) if name not in types else [name]) if word in types]
        fields = tuple(self.warehouse.field(name, kind) for name, kind in types.items())
        return Dataset(self.warehouse.table_id(*parts), DatasetKind.TABLE, fields, partition_keys=tuple(keys))
