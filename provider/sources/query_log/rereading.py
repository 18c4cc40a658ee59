"""After a change to how a log is understood, it is read again, and the new results take the place of the old."""

from msgspec import Struct

from ...model import DatasetId
from ...store.rows import digest, encode
from .events import Batch
from .options import Options
from .origins import Origins
from .steps import StepTracer
from .tables import Tables

_DECIDING = {"format", "columns", "day_first", "log_line_prefix", "history_table", "region", "lookback_days"}


class Outdated(Struct):
    """Found under the old settings. What came from a log that is gone stays, and ages as usual."""

    origins: dict[str, float] = {}  # each with its time then: one that has been seen since is current
    tables: list[tuple[DatasetId, float]] = []

    @classmethod
    def of(cls, origins: Origins, tables: Tables) -> "Outdated":
        seen = {origin: record.seen_at for origin, record in origins.records.items()}
        return cls(seen, [(table, entry.at) for table, entry in tables.definitions.items()])

    def give_way(self, batch: Batch, origins: Origins, tables: Tables) -> None:
        if not batch.events or not (self.origins or self.tables):
            return
        first, last, where = batch.events[0].time, batch.events[-1].time, batch.events[0].where
        records, definitions = origins.records, tables.definitions
        old = {name: at for name, at in self.origins.items() if name in records and records[name].seen_at == at}
        replaced = {
            name
            for name, at in old.items()
            if first <= at <= last or (batch.is_undated and records[name].where == where)
        }
        origins.forget(replaced)
        self.origins = {name: at for name, at in old.items() if name not in replaced}

        made = {table: at for table, at in self.tables if table in definitions and definitions[table].at == at}
        remade = {table for table, at in made.items() if first <= at <= last or definitions[table].by in replaced}
        tables.restore([(table, None) for table in remade])
        self.tables = [(table, at) for table, at in made.items() if table not in remade]


def settings_digest(options: Options, tracer: StepTracer) -> str:
    warehouse = tracer.warehouse
    names = warehouse.namespace, warehouse.dialect, sorted(warehouse.catalogs), tracer.first_setting
    return digest(encode([options.model_dump(mode="json", include=_DECIDING), names]))
