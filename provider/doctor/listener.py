"""Checks Airflow's OpenLineage settings: where events go, and which extractors make them."""

import os
import shlex
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name

from airflow.providers.openlineage import conf

from ..errors import FieldlineError
from ..openlineage.transports import routes
from ..project import Project
from ..sql.engines import engine_for
from .connections import reach
from .finding import Finding

EXTRACTOR = "fieldline.extractors.SqlExtractor"
_TRANSPORT = """AIRFLOW__OPENLINEAGE__TRANSPORT='{"type": "http", "url": "http://marquez:5000"}'"""


def check_transport() -> Iterator[Finding]:
    found = routes()
    if not found:
        message = "OpenLineage is switched off or has no transport, so no event is sent and no extractor runs."
        fix = f"Set {_TRANSPORT} with your server's URL, and unset AIRFLOW__OPENLINEAGE__DISABLED."
        yield Finding("transport", "fail", message, fix)
    for route in found:
        with closing(route):
            yield from map(_tried, route.address.split(" or "))


def check_extractors(project: Project | None) -> Iterator[Finding]:
    paths, ours = sorted(conf.custom_extractors()), resolve_name(EXTRACTOR)
    listed = project.config.extractors.operators if project else {}
    covered = {*ours.get_operator_classnames(), *listed}
    loaded = {}
    for path in paths:
        try:
            extractor = resolve_name(path)
            loaded[path] = extractor, set(extractor.get_operator_classnames())
        except Exception as error:
            message = f"{path} cannot be loaded ({type(error).__name__}), and Airflow ignores it."
            fix = "Correct the path, or ignore this if only Airflow's processes can import it. `;` separates paths."
            yield Finding("extractors", "warn", message, fix)
    own = next((path for path, (kind, names) in loaded.items() if _is_ours(kind, ours, names)), None)
    if own:
        yield Finding("extractors", "ok", f"{own} covers {len(covered)} operators")
    else:
        message = "Fieldline's extractor is not registered, so SQL tasks get Airflow's own lineage."
        meant = (part for path in paths for part in path.replace(",", " ").split())
        setting = shlex.quote(";".join([*(path for path in meant if not path.startswith("fieldline.")), EXTRACTOR]))
        yield Finding("extractors", "fail", message, f"Set AIRFLOW__OPENLINEAGE__EXTRACTORS={setting}")
    for path, (_, names) in loaded.items():
        if path != own and (shared := ", ".join(sorted(names & covered))):
            message = f"{path} also covers {shared}, and Airflow picks one of the two by chance."
            yield Finding("extractors", "warn", message, "Take those operators out of that extractor.")
    for name, options in listed.items():
        try:
            engine_for(options.dialect or "postgres")
        except FieldlineError as error:
            yield Finding("extractors", "fail", f"extractors.operators.{name}: {error}")


def _is_ours(extractor: type, ours: type, names: set[str]) -> bool:
    """A subclass that keeps Airflow's operators will do as well."""
    return issubclass(extractor, ours) and "SQLExecuteQueryOperator" in names


def _tried(address: str) -> Finding:
    if address.startswith(("http://", "https://")):
        try:
            return Finding("transport", "ok", f"{address}: {reach(address)}")
        except FieldlineError as error:
            return Finding("transport", "fail", f"{address}: {error}")
    if address.startswith("file ") and "://" not in address:
        file = Path(address.removeprefix("file "))
        if not os.access(file if file.exists() else file.parent, os.W_OK):
            return Finding("transport", "fail", f"{file} cannot be written.", "Make its folder, or change the path.")
    return Finding("transport", "ok", address)
