"""Omni on loopback for tests: every route that the source can call, and the ways in which each can fail."""

import re
import textwrap
import time
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cache

import yaml

from fieldline.demo.loopback import Reply
from fieldline.demo.omni_standin import MOMENT, OmniStandIn, page, refusal, stable_id

HTML = b"<html><body>Please wait</body></html>"


@cache
def workbook_id(identifier):
    return stable_id("workbook", identifier)


@dataclass
class Fault:
    """Answers the requests whose path and query match `pattern`, after letting `after` of them through."""

    pattern: str
    reply: Reply
    times: float = float("inf")
    after: int = 0


@dataclass
class FaultyOmni(OmniStandIn):
    faults: list = field(default_factory=list)
    limit: tuple | None = None  # so many requests in so many seconds
    retry_after: bool = False
    refuses_export: bool = False
    classic: set = field(default_factory=set)  # documents in the classic layout
    looping: str = ""  # the listing whose cursor never ends
    withholds_sql: str | None = None  # "blank" or "omit"
    workbook_files: dict = field(default_factory=dict)  # YAML of workbook models, by document
    topics: dict = field(default_factory=dict)  # answers for topics, by model and name
    offloaded: set = field(default_factory=set)  # schemas whose views are sent only on request
    requests: list = field(default_factory=list)
    refused: int = 0
    _arrivals: deque = field(default_factory=deque)

    def fail(self, pattern, status=503, body=None, **options):
        self.faults.append(Fault(pattern, Reply(status, body) if body else refusal(status, "Refused"), **options))

    def calls(self, pattern=""):
        return [line for line in self.requests if re.search(pattern, line)]

    def answer(self, request):
        line = request.path + "?" + "&".join(f"{name}={value}" for name, value in request.query.items())
        self.requests.append(line)
        if self.limit and (wait := self._wait()):
            self.refused += 1
            headers = {"X-Omni-Waf-Action": "block"} | ({"Retry-After": f"{wait:.3f}"} if self.retry_after else {})
            return Reply(429, HTML, headers)
        for fault in self.faults:
            if fault.times and re.search(fault.pattern, line):
                fault.after -= 1
                if fault.after < 0:
                    fault.times -= 1
                    return fault.reply
        reply = super().answer(request)
        if self.looping and request.path.endswith(self.looping):
            reply.body["pageInfo"] |= {"hasNextPage": True, "nextCursor": "1"}
        return reply

    def _wait(self):
        (limit, window), now = self.limit, time.monotonic()
        while self._arrivals and self._arrivals[0] <= now - window:
            self._arrivals.popleft()
        if len(self._arrivals) >= limit:
            return self._arrivals[0] + window - now
        self._arrivals.append(now)
        return 0

    def routes(self):
        return super().routes() | {
            "/v2/documents/([^/]+)": self._state,
            "/v1/documents/([^/]+)": self._document,
            "/v1/models/([^/]+)/topic/([^/]+)": self._topic,
            "/v1/documents/([^/]+)/queries": self._queries,
            "/v1/models/([^/]+)/schemas": self._schemas,
        }

    def _topic(self, _, model_id, name):
        """A workbook's model has the topics of its shared model."""
        document = self._workbooks().get(model_id)
        model = next(one for one in self.models if one.id == model_id or (document and one.name == document.model))
        return {
            "success": True,
            "topic": next(one for own, one in self.topics.get(model.name, {}).items() if own == name),
        }

    def _document(self, request, identifier):
        document, queries = self.document(identifier), self._queries(request, identifier)["queries"]
        if not document.has_dashboard:
            return refusal(400, "The document has no dashboard")
        return {
            "name": document.name,
            "modelId": workbook_id(identifier),
            "documentMetadata": document.metadata,
            "filterConfig": document.filters,
            "filterOrder": list(document.filters),
            "facetFilters": False,
            "refreshInterval": None,
            "queryPresentations": [
                one | {"topicName": one["query"].get("join_paths_from_topic_name")} for one in queries
            ],
        }

    def _workbooks(self):
        return {workbook_id(document.identifier): document for document in self.documents}

    def _models(self, request):
        if "modelKind" in request.query:
            return super()._models(request)

        def record(document):
            ids = {"id": workbook_id(document.identifier), "baseModelId": stable_id("model", document.model)}
            times = {"createdAt": MOMENT, "updatedAt": MOMENT, "deletedAt": None}
            return {
                **ids,
                **times,
                "name": None,
                "modelKind": "WORKBOOK",
                "connectionId": self._connection_id(document.model),
            }

        shared = super()._models(replace(request, query={"pageSize": "100"}))["records"]
        every = [*shared, *map(record, self.documents)]
        return page(request, [one for one in every if request.query.get("modelId") in (None, one["id"])], dict, 20)

    def _schemas(self, _, model_id):
        files = next(model.files for model in self.models if model.id == model_id)
        return {"schemas": sorted({path.partition("/")[0] for path in files if "/" in path})}

    def _yaml(self, request, model_id):
        if request.query.get("mode") == "extension" and (document := self._workbooks().get(model_id)):
            return {"files": self.workbook_files.get(document.identifier, {}), "version": 1}
        files, asked = super()._yaml(request, model_id)["files"], request.query.get("includeSchemas")

        def is_sent(path):
            schema = path.partition("/")[0] if "/" in path else None
            return schema in (asked, None) if asked else schema not in self.offloaded

        return {"files": {path: self._shown(text) for path, text in files.items() if is_sent(path)}, "version": 1}

    def _shown(self, text):
        if not self.withholds_sql:
            return text
        data = yaml.safe_load(text)
        sections = [data.get(section) or {} for section in ("dimensions", "measures")] if isinstance(data, dict) else []
        for one in (one for section in sections for one in section.values() if one and "sql" in one):
            del one["sql"]
            one |= {"sql": ""} if self.withholds_sql == "blank" else {}
        return yaml.safe_dump(data)

    def _export(self, request, identifier):
        return refusal(403, "Permission denied") if self.refuses_export else super()._export(request, identifier)

    def _state(self, _, identifier):
        document = self.document(identifier)
        if identifier in self.classic:
            return refusal(422, "The dashboard uses the classic layout")
        tiles, by_tile = document.keyed_tiles(), document.metadata.get("tileFilterMap", {})
        shown = [key for key in tiles if key not in document.metadata.get("hiddenTiles", ())]
        controls = {
            name: {"config": config, "map": {key: chosen[name] for key, chosen in by_tile.items() if name in chosen}}
            for name, config in document.filters.items()
        }
        layout = {
            "controls": {"data": controls, "order": list(controls)},
            "containers": [{"containerType": "stack", "metadata": {"attachedQueryKey": key}} for key in shown],
        }
        return {
            "name": document.name,
            "modelId": stable_id("model", document.model),
            "workbookModelId": workbook_id(identifier),
            "queryPresentations": {"data": tiles, "order": list(tiles)},
            **(layout if document.has_dashboard else {}),
        }

    def _queries(self, _, identifier):
        model = {"modelId": workbook_id(identifier)}
        return {
            "queries": [
                {
                    "id": stable_id(identifier, key),
                    "name": tile["name"],
                    "url": f"/w/{identifier}?key={key}",
                    "queryIdentifierMapKey": key,
                    "query": tile["query"] | model,
                }
                for key, tile in self.document(identifier).keyed_tiles().items()
            ]
        }


def model_files(text):
    """From one text in which a line `--- path` starts each file."""
    parts = re.split(r"^--- (.+)\n", textwrap.dedent(text), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def git_synced_files(folder):
    paths = sorted(folder.rglob("*.yaml"))
    return {str(path.relative_to(folder)).removesuffix(".yaml"): path.read_text(encoding="utf-8") for path in paths}
