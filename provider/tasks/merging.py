"""An origin has one derivation for each output, however many statements or map indexes write it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ..harvest import Found
from ..model import DatasetId, Derivation

MAX_SCRIPTS = 20  # kept for one output; a thousand map indexes may each have their own


def merged(parts: Iterable[Found]) -> Found:
    whole, writers = Found(), defaultdict[DatasetId, list[Derivation]](list)
    for part in parts:
        whole.datasets += part.datasets
        whole.problems += part.problems
        for derivation in part.derivations:
            writers[derivation.output].append(derivation)
    return Found(
        list({dataset.id: dataset for dataset in whole.datasets}.values()),
        list(map(_union, writers.values())),
        list(dict.fromkeys(whole.problems)),
    )


def _union(writers: Sequence[Derivation]) -> Derivation:
    return replace(
        writers[0],
        inputs=frozenset().union(*(writer.inputs for writer in writers)),
        edges=frozenset().union(*(writer.edges for writer in writers)),
        expressions={field: text for writer in writers for field, text in writer.expressions.items()},
        sql=";\n".join(list(dict.fromkeys(writer.sql for writer in writers if writer.sql))[:MAX_SCRIPTS]),
        problems=tuple(dict.fromkeys(problem for writer in writers for problem in writer.problems)),
    )
