"""A statement that lacked a schema, or did not fit one, is kept so that it can be traced again when that changes."""

from msgspec import Struct

from ...model import Dataset, DatasetId
from .events import Reported
from .outcomes import Outcome
from .steps import Lookup, Steps
from .tables import Tables

_SCHEMA_WAS_WRONG = frozenset({"unknown_column", "column_count"})


class Retry(Struct, frozen=True):
    steps: Steps
    settled: list[tuple[DatasetId, Dataset | None]]  # as they were when it ran, whatever happens to them later
    doubtful: list[tuple[DatasetId, Dataset | None]]
    reported: Reported | None = None

    def better_schemas(self, tables: Tables, time: float) -> Lookup | None:
        """Nothing while no more is known than before."""
        now = {table: tables.as_of(table, time) or before for table, before in self.doubtful}
        if now == dict(self.doubtful):
            return None
        now |= self.settled
        return lambda table: now[table] if table in now else tables.as_of(table, time)


def retry_for(outcome: Outcome) -> Retry | None:
    result = outcome.result
    was_wrong = any(problem.cause in _SCHEMA_WAS_WRONG for problem in result.found.problems)
    # A table is rightly missing if the statement creates it, or if the search path led to another of that name.
    created = {dataset.id for dataset in result.defined}
    resolved = {_leaf(table) for table, schema in result.schemas.items() if schema}
    used = {table for derivation in result.found.derivations for table in derivation.datasets()}
    doubtful = {
        table: schema
        for table, schema in result.schemas.items()
        if table not in created and (was_wrong if schema else table in used or _leaf(table) not in resolved)
    }
    settled = [(table, schema) for table, schema in result.schemas.items() if table not in doubtful]
    return Retry(result.steps, settled, list(doubtful.items()), outcome.reported) if doubtful else None


def _leaf(table: DatasetId) -> str:
    return table.name.rpartition(".")[2]
