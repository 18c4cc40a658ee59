"""Checks that the store takes writes, and tells of what is waiting or has failed."""

from collections.abc import Iterator

from ..project import Project
from ..store import runs
from ..tasks.spool import spool_folder, waiting
from .finding import Finding


def check_store(project: Project) -> Iterator[Finding]:
    if entries := waiting(project):
        message = f"Task results waiting in {spool_folder(project)}: {len(entries):,}."
        yield Finding(
            "store", "warn", message, "The next task on this machine stores them, as does `fieldline publish`."
        )
    with project.store.writing() as connection:
        reports = runs.reports(connection)
    yield Finding("store", "ok", f"{project.store.place} takes writes")
    for name in project.config.sources:
        if not (report := reports.get(name)):
            yield Finding("store", "warn", f"The source {name!r} has never run.", f"Run `fieldline sync {name}`.")
        elif report["failure"]:
            yield Finding("store", "warn", f"The last run of {name!r} failed: {report['failure']}")
