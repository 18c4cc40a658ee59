"""Walks the graph from a column or a dataset, and tells where its value goes from where it only decides rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection

from ..model import DatasetId, DatasetKind
from ..store.assets import Asset, find_asset, load_assets
from ..store.interning import WHOLE
from ..store.reach import Link, reachable_links

Effect = Literal["value", "rows"]


class Step(Struct, gc=False, eq=False):
    """A field that the walk reached, or with an empty `field`, a dataset's rows. The rest is its shortest way there."""

    node: int
    asset: Asset
    field: str
    effect: Effect
    depth: int
    parent: "Step | None" = None  # the step before, nearer to the start
    kind: str | None = None  # of the edge from there; None where one dataset just reads the other
    derivation: int | None = None

    @property
    def label(self) -> str:
        return label_of(self.asset, self.field)

    def path(self) -> list["Step"]:
        """From the start to this step."""
        steps = [self]
        while parent := steps[-1].parent:
            steps.append(parent)
        return steps[::-1]


@dataclass
class Impact:
    asset: Asset
    field: str | None
    upstream: bool
    depth: int | None
    starts: list[Step]
    steps: list[Step]  # each node once, without the starts
    links: Mapping[int | None, list[Link]]  # by nearer node

    @property
    def label(self) -> str:
        return label_of(self.asset, self.field)

    @cached_property
    def assets(self) -> list[Asset]:
        return list(dict.fromkeys([step.asset for step in self.steps]))

    @property
    def dashboards(self) -> list[Asset]:
        return [asset for asset in self.assets if asset.kind == DatasetKind.DASHBOARD]

    @property
    def owners(self) -> list[str]:
        return sorted({owner for asset in self.assets for owner in asset.owners})

    def counts(self) -> dict[DatasetKind, int]:
        """The datasets of each kind, those that people look at first."""
        found = Counter(asset.kind for asset in self.assets)
        return {kind: found[kind] for kind in _KINDS_BY_INTEREST if found[kind]}

    def hops(self) -> Iterator[tuple[Step, Step, str | None, int | None]]:
        """Every edge that was walked, not only the shortest ways: nearer step, farther step, kind and derivation."""
        steps = {step.node: step for step in (*self.starts, *self.steps)}
        for near in steps.values():
            if near.depth != self.depth:
                for _, node, kind, derivation, _, field in self.links.get(near.node, ()):
                    if node in steps and _carries(near.field, field, kind, self.upstream):
                        yield near, steps[node], kind, derivation


_KINDS_BY_INTEREST = [
    DatasetKind(kind)
    for kind in ("dashboard", "tile", "chart", "topic", "dataset", "semantic_view", "view", "table", "path")
]


def label_of(asset: Asset, field: str | None) -> str:
    return f"{asset.label}.{asset.field_label(field)}" if field else asset.label


def walk(
    connection: Connection,
    dataset: DatasetId,
    field: str | None = None,
    *,
    upstream: bool = False,
    depth: int | None = None,
    values_only: bool = False,
) -> Impact:
    """What depends on the field, or where it comes from. Without a field, the same for the whole dataset.

    A dataset or field that the store does not know has no steps.
    """
    found = reachable_links(connection, dataset, field, upstream, depth, values_only)
    assets = load_assets(connection, set(map(itemgetter(4), found)))
    links: defaultdict[int | None, list[Link]] = defaultdict(list)
    for link in found:
        links[link[0]].append(link)
    starts = [
        Step(node, assets[dataset_id], name, "value" if name else "rows", 0)
        for _, node, _, _, dataset_id, name in sorted(links[None], key=lambda link: (not link[5], link[5]))
    ]
    if upstream:
        # A column may both feed the value and decide the rows. The value counts for more.
        values = _spread([start for start in starts if start.field], links, assets, upstream, depth)
        rows = _spread([start for start in starts if not start.field], links, assets, upstream, depth)
        reached = values | {node: step for node, step in rows.items() if node not in values}
    else:
        reached = _spread(starts, links, assets, upstream, depth)
    if starts:
        asset = starts[0].asset
    else:
        _, asset = find_asset(connection, dataset) or (0, Asset(dataset, described=False))
    return Impact(asset, field, upstream, depth, starts, [step for step in reached.values() if step.depth], links)


def _spread(
    starts: list[Step],
    links: Mapping[int | None, list[Link]],
    assets: Mapping[int, Asset],
    upstream: bool,
    limit: int | None,
) -> dict[int, Step]:
    """Breadth first, so each node is met by its shortest way and a cycle ends where it began."""
    reached = {step.node: step for step in starts}
    queue = list(starts)
    for near in queue:
        if near.depth == limit:
            break
        for _, node, kind, derivation, dataset_id, field in links.get(near.node, ()):
            if node not in reached and _carries(near.field, field, kind, upstream):
                effect = near.effect if field else "rows"
                step = Step(node, assets[dataset_id], field, effect, near.depth + 1, near, kind, derivation)
                reached[node] = step
                queue.append(step)
    return reached


def _carries(near_field: str, far_field: str, kind: str | None, upstream: bool) -> bool:
    """From a dataset as a whole, only rows follow."""
    return kind is None or (far_field if upstream else near_field) != WHOLE
