"""Marquez on loopback: the strict receiver, the REST calls that Fieldline makes, and ways to fail."""

import gzip
import json
import threading
import time
from contextlib import contextmanager
from urllib.parse import unquote

from fieldline.demo.loopback import Reply, serving

from .receiver import Receiver, RefusedError, key, schema_fields


class Marquez(Receiver):
    def __init__(self):
        super().__init__()
        self.url = ""
        self.requests = 0
        self.fault = lambda event: None  # returns a status to answer with instead
        self.refusals = []
        self.hidden = set()
        self.tags = set()  # (dataset, field or None, tag)
        self._fields = {}
        self._lock = threading.Lock()

    @property
    def transport(self):
        return {"type": "http", "url": self.url, "timeout": 1}

    def stall(self, event):
        time.sleep(1.2)

    def answer(self, request):
        self.requests += 1
        if (request.method, request.path) != ("POST", "/api/v1/lineage"):
            return self._rest(request.method, *map(unquote, request.path.removeprefix("/api/v1/").split("/")))
        event = json.loads(gzip.decompress(request.body) if request.headers["Content-Encoding"] else request.body)
        if status := self.fault(event):
            return Reply(status)
        with self._lock:
            try:
                self.receive(event)
            except RefusedError as error:
                self.refusals.append(str(error))
                return Reply(400)
            for dataset in [*event.get("inputs", []), *event.get("outputs", []), *filter(None, [event.get("dataset")])]:
                self._fields[key(dataset)] = {field["name"] for field in schema_fields(dataset)}
                self.hidden.discard(dataset["name"])
            self.hidden.discard(event.get("job", {}).get("name"))
        return Reply(201)

    def _rest(self, method, *path):
        match method, path:
            case "DELETE", ("namespaces", _, "jobs", name) if name in self.latest:
                self.hidden.add(name)
            case "DELETE", ("namespaces", namespace, "datasets", name) if (namespace, name) in self._fields:
                self.hidden.add(name)
            case _, ("namespaces", namespace, "datasets", name, "tags", tag) if (namespace, name) in self._fields:
                (self.tags.add if method == "POST" else self.tags.discard)((name, None, tag))
            case _, ("namespaces", namespace, "datasets", name, "fields", field, "tags", tag) if (
                field in self._fields.get((namespace, name), ())
            ):
                (self.tags.add if method == "POST" else self.tags.discard)((name, field, tag.upper()))
            case _:
                return Reply(404, {"code": 404})
        return Reply(200, {})


@contextmanager
def running_marquez(port=0):
    marquez = Marquez()
    with serving(marquez.answer, port) as marquez.url:
        yield marquez
    assert not marquez.refusals
