"""Each source's last run: its report, and the warehouses and schemas that it traced with."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec
from sqlalchemy import Connection, and_, select

from ..model import DatasetId
from .rows import encode, insert, upsert
from .tables import datasets, schema_reads, sources, warehouses


def record_reads(connection: Connection, source: str, read: Collection[DatasetId], started_at: float) -> None:
    connection.execute(sources.update().where(sources.c.name == source).values(traced_at=started_at))
    mine = schema_reads.c.source == source
    stored = connection.execute(select(schema_reads.c.namespace, schema_reads.c.name).where(mine))
    if {DatasetId(*row) for row in stored} != set(read):
        connection.execute(schema_reads.delete().where(mine))
        insert(connection, schema_reads, ["source", "namespace", "name"], ((source, *table) for table in read))


def stale_sources(connection: Connection) -> set[str]:
    """Those that used a schema, or missed one, which another source has changed since."""
    same_table = and_(datasets.c.namespace == schema_reads.c.namespace, datasets.c.name == schema_reads.c.name)
    query = (
        select(sources.c.name)
        .distinct()
        .join_from(sources, schema_reads, schema_reads.c.source == sources.c.name)
        .join(datasets, same_table)
        .where(datasets.c.reshaped_at > sources.c.traced_at, datasets.c.reshaped_by != sources.c.name)
    )
    return set(connection.scalars(query))


def record_report(connection: Connection, source: str, report: object) -> None:
    if not connection.execute(sources.update().where(sources.c.name == source).values(report=encode(report))).rowcount:
        connection.execute(sources.insert().values(name=source, scope="", as_jobs=True, report=encode(report)))


def record_warehouses(connection: Connection, described: Mapping[str, Mapping[str, Any]]) -> None:
    stored = known_warehouses(connection)
    merged = {name: {**stored.get(name, {}), **options} for name, options in described.items()}
    upsert(connection, warehouses, [{"name": name, "options": encode(options)} for name, options in merged.items()])


def known_warehouses(connection: Connection) -> dict[str, dict[str, Any]]:
    """As their hooks last described them, for work that has no Airflow to ask."""
    rows = connection.execute(select(warehouses).order_by(warehouses.c.name))
    return {name: msgspec.json.decode(options) for name, options in rows}


def reports(connection: Connection) -> dict[str, Any]:
    rows = connection.execute(select(sources.c.name, sources.c.report))
    return {name: report and msgspec.json.decode(report) for name, report in rows}
