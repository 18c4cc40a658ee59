"""Hides retired jobs and datasets, and sets tags. Marquez ignores both in events."""

from functools import partial
from urllib.parse import quote

from ...api_client import ApiClient
from ...connections import get_connection, service_url
from ...errors import ApiError
from ...model import Dataset
from ...openlineage.facets import Published
from ...openlineage.names import job_name
from ...project import Project
from ...store.outbox import Change, Outbox
from ..sending import Sender
from .options import Options


class Publisher:
    def __init__(self, options: Options, project: Project) -> None:
        connection = get_connection(options.conn_id)
        self.address = service_url(connection).removesuffix("/api/v1")
        headers = {"Authorization": f"Bearer {connection.password}"} if connection.password else {}
        self._api = ApiClient("Marquez", f"{self.address}/api/v1/namespaces", options, headers=headers)

    def deliver(self, outbox: Outbox) -> None:
        from airflow.providers.openlineage import conf

        with self._api, Sender(outbox) as sender:
            for jobs in outbox.derivations():
                for job in jobs:
                    outbox.settle(job.kind, job.id, job.revision)
            for jobs in outbox.derivations(retired=True):
                for job in jobs:
                    name = job_name(job.source, job.value)
                    sender.send(job, name, partial(self._delete, _path(conf.namespace(), "jobs", name)))
            for datasets in outbox.datasets():
                for dataset in datasets:
                    if dataset.memo or _tag_paths(dataset.value):
                        sender.send(dataset, dataset.value.id.name, partial(self._set_tags, dataset))
                    else:
                        outbox.settle(dataset.kind, dataset.id, dataset.revision)
            for datasets in outbox.datasets(retired=True):
                for dataset in datasets:
                    sender.send(dataset, dataset.value.id.name, partial(self._hide, dataset))

    def _set_tags(self, change: Change[Dataset]) -> list[str]:
        """Only tags that were set from here are removed, so those that people set stay."""
        wanted, present = _tag_paths(change.value), set(change.memo or ())
        for path in sorted(present - wanted):
            self._delete(path)
        for path in sorted(wanted - present if change.delivered else wanted):
            try:
                self._api.request("POST", path, endpoint="tags")
            except ApiError as error:
                if error.status == 404:  # a refusal of this dataset, and no sign that Marquez is down
                    raise ApiError(f"Marquez does not know {path}.", 422) from None
                raise
        return sorted(wanted)

    def _hide(self, change: Change[Dataset]) -> object:
        namespace, name = Published(change.value).id
        self._delete(_path(namespace, "datasets", name))
        return change.memo

    def _delete(self, path: str) -> None:
        try:
            self._api.request("DELETE", path, endpoint="delete")
        except ApiError as error:
            if error.status != 404:
                raise


def _tag_paths(dataset: Dataset) -> set[str]:
    published = Published(dataset)
    own = _path(published.id.namespace, "datasets", published.id.name)
    return {
        own + (_path("fields", field, "tags", tag) if field else _path("tags", tag)) for tag, field in published.tags()
    }


def _path(*segments: str) -> str:
    return "".join(f"/{quote(segment, safe='')}" for segment in segments)
