"""The columns that a table had when a script began. Unknown is better than those of another time."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping

from ..model import Dataset, DatasetId, Problem
from ..project import Project
from .result import SOURCE

Tables = Mapping[DatasetId, Dataset | None]  # None for a table that does not exist


def at_script_start(
    before: Tables, after: Tables, reshaped: Collection[DatasetId]
) -> tuple[dict[DatasetId, Dataset], list[Problem]]:
    """From the catalog as it was before and after the script, either of which may be lacking."""
    known, problems = {}, []
    for table in sorted(before.keys() | after.keys()):
        old, new = before.get(table), None if table in reshaped else after.get(table)
        if old and new and _columns(old) != _columns(new):
            message = f"The columns of {table.name} changed while the task ran, so it is traced without them."
            problems.append(Problem("changed_schema", message, "The next run will have them."))
        elif dataset := old or new:
            known[table] = dataset
    return known, problems


def recently_stored(project: Project, tables: Collection[DatasetId]) -> dict[DatasetId, Dataset]:
    """If the config allows it: what a recent sync read, unless a task has changed the table since."""
    if not project.config.extractors.schema_max_age_hours:
        return {}
    from ..store.claims import merge
    from ..store.tasks import dated_claims

    oldest = time.time() - project.config.extractors.schema_max_age_hours * 3600
    by_table = defaultdict[DatasetId, list[tuple[float, str, Dataset]]](list)
    with project.store.reading() as connection:
        for source, moment, dataset in dated_claims(connection, tables):
            if moment >= oldest:
                by_table[dataset.id].append((moment, source, dataset))
    known = {}
    for table, claims in by_table.items():
        # SQL files say what a table should be, so reading them again does not outdate a catalog or a task.
        observed = [claim for claim in claims if claim[1] == SOURCE or not claim[2].inferred]
        latest = max(observed, key=lambda claim: claim[0])[2] if observed else merge([claim[2] for claim in claims])
        if latest.fields:
            known[table] = latest
    return known


def _columns(dataset: Dataset) -> list[str]:
    return [field.name for field in dataset.fields]
