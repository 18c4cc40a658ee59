"""URNs as DataHub's own sources build them."""

import hashlib
import json
from collections.abc import Callable, Mapping

from ...model import WAREHOUSE_KINDS, Dataset, DatasetKind
from .options import WarehouseUrns

_RESERVED = str.maketrans({",": "%2C", "(": "%28", ")": "%29", "\u241f": "%E2%90%9F"})
_PLATFORMS = {"awsathena": "athena", "gs": "gcs", "abfss": "abs", "wasbs": "abs"}  # the rest go by their scheme
_DEFAULTS = WarehouseUrns()
_BUCKETS = ("s3", "gs")
_ENTITY_TYPES = {DatasetKind.DASHBOARD: "dashboard", DatasetKind.TILE: "chart", DatasetKind.CHART: "chart"}


def entity_type(dataset: Dataset) -> str:
    return _ENTITY_TYPES.get(dataset.kind, "dataset")


def owner_urn(owner: str) -> str:
    return f"urn:li:corpuser:{owner.translate(_RESERVED)}"


class Urns:
    def __init__(self, env: str, by_namespace: Mapping[str, WarehouseUrns]) -> None:
        self._env, self._by_namespace = env, by_namespace

    def platform(self, dataset: Dataset) -> str:
        scheme = dataset.id.namespace.partition(":")[0]
        return self._settings(dataset).platform or _PLATFORMS.get(scheme, scheme)

    def of(self, dataset: Dataset) -> str:
        settings, (scheme, _, host) = self._settings(dataset), dataset.id.namespace.partition("://")
        name = self._cased(dataset, dataset.spelling or dataset.id.name)
        name = f"{host}/{name}".rstrip("/") if scheme in _BUCKETS else name
        name = ".".join(filter(None, [settings.platform_instance, name])).translate(_RESERVED)
        if entity_type(dataset) != "dataset":
            return f"urn:li:{entity_type(dataset)}:({self.platform(dataset)},{name})"
        return f"urn:li:dataset:(urn:li:dataPlatform:{self.platform(dataset)},{name},{settings.env or self._env})"

    def field_urns(self, dataset: Dataset) -> Callable[[str], str]:
        parent, spellings = self.of(dataset), {field.name: field.spelling for field in dataset.fields}

        def field_urn(name: str) -> str:
            path = self._cased(dataset, spellings.get(name) or name)
            return f"urn:li:schemaField:({parent},{path.translate(_RESERVED)})"

        return field_urn

    def container(self, dataset: Dataset, folder: tuple[str, ...]) -> str:
        key = {"folder": list(folder), "instance": dataset.id.namespace, "platform": self.platform(dataset)}
        text = json.dumps(key, separators=(",", ":"), sort_keys=True)
        return f"urn:li:container:{hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()}"

    def _cased(self, dataset: Dataset, name: str) -> str:
        chosen = self._settings(dataset).lowercase
        return name.lower() if chosen or (chosen is None and self.platform(dataset) == "snowflake") else name

    def _settings(self, dataset: Dataset) -> WarehouseUrns:
        return (dataset.kind in WAREHOUSE_KINDS and self._by_namespace.get(dataset.id.namespace)) or _DEFAULTS
