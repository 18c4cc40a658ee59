"""Data types, which the YAML lacks and only the route for a topic has."""

import time
from collections.abc import Sequence

import msgspec

from ...errors import ApiError
from ...store.cache import Cache
from .api import OmniApi
from .resolving.shared_model import SharedModel

_PREFIX = "types:"


class _Entry(msgspec.Struct):
    read_at: float
    types: dict[str, str]


def add_types(models: Sequence[SharedModel], api: OmniApi, cache: Cache, *, refresh: bool) -> list[str]:
    """Reads each topic that is needed once, and with `refresh` the stalest again. Gives those left without types."""
    topics = {f"{_PREFIX}{model.id}.{topic}": (model, topic) for model in models for topic in _covering_topics(model)}
    entries: dict[str, _Entry] = dict(cache.items(_PREFIX, _Entry))
    known = sorted(topics.keys() & entries.keys(), key=lambda key: (entries[key].read_at, key))
    for key in [key for key in topics if key not in entries] or known[:refresh]:
        model, topic = topics[key]
        try:
            types = api.topic_types(model.id, model.layer.topics[topic].spelling or topic)
        except ApiError as error:
            if error.transient:
                break  # types are not worth holding up lineage for, and the next run asks again
            types = entries[key].types if key in entries else {}
        entries[key] = _Entry(time.time(), types)
        cache.put({key: entries[key]})
    for key in topics.keys() & entries.keys():
        topics[key][0].types |= entries[key].types
    return [key.removeprefix(_PREFIX) for key in topics if key not in entries or not entries[key].types]


def _covering_topics(model: SharedModel) -> list[str]:
    """Few topics that between them hold every view that any topic holds."""
    topics = filter(None, map(model.scope.topic, filter(model.lists_topic, model.layer.topics)))
    views = {name: {own.base_view, *own.joined} & model.layer.views.keys() for name, own, *_ in topics}
    chosen, covered = [], set[str | None]()
    for name in sorted(views, key=lambda name: (-len(views[name]), name)):
        if views[name] - covered:
            chosen.append(name)
            covered |= views[name]
    return chosen
