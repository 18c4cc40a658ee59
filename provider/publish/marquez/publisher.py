"""Hides retired jobs and datasets, and sets tags. Marquez ignores both in events."""

from functools import partial
from urllib.parse import quote

from airflow.providers.openlineage import conf

from ...errors import ApiError
from ...hooks.marquez import MarquezHook
from ...model import Dataset
from ...openlineage.facets import Published
from ...openlineage.names import job_name
from ...project import Project
from ...store.outbox import Change, Outbox
from ..endpoint import Endpoint
from ..sending import Sender
from .options import Options

Hook = MarquezHook


def deliver(options: Options, project: Project, marquez: Endpoint, outbox: Outbox) -> None:
    with Sender(outbox) as sender:
        for jobs in outbox.derivations():
            for job in jobs:
                outbox.settle(job.kind, job.id, job.revision)
        for jobs in outbox.derivations(retired=True):
            for job in jobs:
                name = job_name(job.source, job.value)
                sender.send(job, name, partial(marquez.delete, _path("namespaces", conf.namespace(), "jobs", name)))
        for datasets in outbox.datasets():
            for dataset in datasets:
                if dataset.memo or _tag_paths(dataset.value):
                    sender.send(dataset, dataset.value.id.name, partial(_set_tags, marquez, dataset))
                else:
                    outbox.settle(dataset.kind, dataset.id, dataset.revision)
        for datasets in outbox.datasets(retired=True):
            for dataset in datasets:
                sender.send(dataset, dataset.value.id.name, partial(_hide, marquez, dataset))


def _set_tags(marquez: Endpoint, change: Change[Dataset]) -> list[str]:
    """Only tags that were set from here are removed, so those that people set stay."""
    wanted, present = _tag_paths(change.value), set(change.memo or ())
    for path in sorted(present - wanted):
        marquez.delete(path)
    for path in sorted(wanted - present if change.delivered else wanted):
        try:
            marquez.write("POST", path)
        except ApiError as error:
            if error.status == 404:  # a refusal of this dataset, and no sign that Marquez is down
                raise ApiError(f"Marquez does not know {path}.", 422) from None
            raise
    return sorted(wanted)


def _hide(marquez: Endpoint, change: Change[Dataset]) -> object:
    marquez.delete(_dataset_path(Published(change.value)))
    return change.memo


def _tag_paths(dataset: Dataset) -> set[str]:
    published = Published(dataset)
    below = (_path("fields", field, "tags", tag) if field else _path("tags", tag) for tag, field in published.tags())
    return {_dataset_path(published) + path for path in below}


def _dataset_path(published: Published) -> str:
    return _path("namespaces", published.id.namespace, "datasets", published.id.name)


def _path(*segments: str) -> str:
    return "".join(f"/{quote(segment, safe='')}" for segment in segments)
