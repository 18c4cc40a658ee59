"""Names as they are published. Marquez stores some names that it then cannot look up, and refuses others."""

import hashlib
import re

from ..model import WAREHOUSE_KINDS, Dataset, DatasetId, Derivation, Field

MAX_LENGTH = 255

# Percent-escapes, which `urllib.parse.unquote` undoes. A "%" is escaped only where it could be read as one.
_IN_NAME = re.compile(r"^[0-9]|^/(?=/)|[#:\x00]|%(?=[0-9A-Fa-f]{2})")
_IN_FIELD = re.compile(r"^[0-9]|^/(?=/)|[#\x00]|%(?=[0-9A-Fa-f]{2})")
_NOT_IN_NAMESPACE = re.compile(r"[^A-Za-z0-9_.:/@+-]")


def published_id(dataset: Dataset) -> DatasetId:
    """Warehouse names are not escaped, since they must meet those that Airflow's providers send."""
    name = dataset.spelling or dataset.id.name
    if dataset.kind not in WAREHOUSE_KINDS:
        name = _IN_NAME.sub(_escape, name)
    return DatasetId(published_namespace(dataset.id.namespace), shortened(name))


def published_namespace(namespace: str) -> str:
    # "%" is itself refused here, so "+" marks the escape.
    return shortened(_NOT_IN_NAMESPACE.sub(lambda match: _escape(match).replace("%", "+"), namespace))


def published_field(dataset: Dataset, field: Field) -> str:
    name = field.spelling or field.name
    return shortened(name if dataset.kind in WAREHOUSE_KINDS else _IN_FIELD.sub(_escape, name))


def job_name(source: str, derivation: Derivation) -> str:
    """From the derivation's key alone. The digest tells apart keys that read alike."""
    origin, output = derivation.origin, derivation.output
    readable = ".".join(dict.fromkeys([source, origin, output.name]))
    return shortened(_IN_NAME.sub(_escape, f"{readable}.{_digest(repr((source, origin, *output)))}"))


def _escape(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def shortened(name: str) -> str:
    return name if len(name) <= MAX_LENGTH else f"{name[: MAX_LENGTH - 9]}.{_digest(name)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
