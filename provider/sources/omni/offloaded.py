"""Omni leaves the views of an offloaded schema out of a model's YAML, unless that schema is asked for."""

from msgspec.structs import replace

from ...errors import ApiError
from .api import OmniApi
from .definitions import Layer
from .reading.model_yaml import ModelFiles


def read_files(api: OmniApi, model_id: str, used_views: set[str]) -> ModelFiles:
    """The model, with each offloaded schema that a topic or a tile needs. A view's name starts with its schema's."""
    files = api.model(model_id)
    layer = files.layer
    missing = (used_views | _in_topics(layer)) - layer.views.keys()
    prefixes = {name.partition("__")[0] for name in missing if "__" in name}
    prefixes -= {name.partition("__")[0] for name in layer.views}
    try:
        for schema in api.schemas(model_id) if prefixes else ():
            name = schema.lower().replace(".", "_").replace("-", "_")
            if any(prefix == name or prefix.endswith(f"_{name}") for prefix in prefixes):
                layer = replace(layer, views=api.model(model_id, includeSchemas=schema).layer.views | layer.views)
    except ApiError as error:
        if error.transient:
            raise
    return ModelFiles(layer, files.unreadable)


def _in_topics(layer: Layer) -> set[str]:
    return {name for topic in layer.topics.values() for name in (topic.base_view or "", *topic.joined)}
