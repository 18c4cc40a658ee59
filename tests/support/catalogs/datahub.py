"""DataHub's metadata service. What aspects may hold is checked apart, against the SDK."""

import json
from collections import defaultdict

from . import RefusalError, StandIn, reachable


class DataHub(StandIn):
    authorization = "Bearer datahub-secret"

    def __init__(self):
        super().__init__()
        self.aspects = defaultdict(dict)  # by URN and name
        self.proposals = []

    def route(self, request):
        match request.method, request.path.split("/")[1:]:
            case "POST", ["aspects"] if request.query == {"action": "ingestProposalBatch"}:
                return self._ingest(request)
            case "POST", ["openapi", "v3", "entity", kind, "batchGet"]:
                if not all(asked["urn"].startswith(f"urn:li:{kind}:") for asked in request.json()):
                    raise RefusalError(400, f"not a {kind}")
                held = ((asked, self.aspects.get(asked["urn"], {})) for asked in request.json())
                return [
                    {"urn": asked["urn"]} | {name: {"value": aspects[name]} for name in asked if name in aspects}
                    for asked, aspects in held
                    if aspects
                ]
            case "GET", ["aspects", _]:
                return {"version": 0, "aspect": {}}
        raise RefusalError(404, request.path)

    def _ingest(self, request):
        proposals = request.json()["proposals"]
        if request.headers["X-RestLi-Protocol-Version"] != "2.0.0" or len(proposals) > 200:
            raise RefusalError(400, "wrong protocol, or too many proposals")
        for proposal in proposals:
            aspects, name, value = (
                self.aspects[proposal["entityUrn"]],
                proposal["aspectName"],
                proposal["aspect"]["value"],
            )
            if not value.isascii():
                raise RefusalError(400, "an aspect's value is no byte string")
            patch = proposal["changeType"] == "PATCH"
            aspects[name] = self._patched(aspects.get(name, {}), json.loads(value)) if patch else json.loads(value)
        self.proposals += proposals
        return {"value": "success"}

    def _patched(self, lineage, operations):
        entries = {("upstreams", upstream["dataset"]): upstream for upstream in lineage.get("upstreams", ())}
        for it in lineage.get("fineGrainedLineages", ()):
            key = ("fineGrainedLineages", it.get("transformOperation", "NONE"), it["downstreams"][0], "NONE")
            entries |= {(*key, upstream): {} for upstream in it["upstreams"]}
        for operation in operations:
            path = tuple(step.replace("~1", "/").replace("~0", "~") for step in operation["path"].split("/")[1:])
            if len(path) != {"upstreams": 2, "fineGrainedLineages": 5}[path[0]]:
                raise RefusalError(400, f"bad path {path}")
            if operation["op"] == "add":
                entries[path] = operation["value"]
            elif entries.pop(path, None) is None:
                raise RefusalError(400, f"nothing at {path}")
        columns = defaultdict(list)
        for _, how, downstream, _, upstream in (path for path in entries if len(path) == 5):
            columns[how, downstream].append(upstream)
        return {
            "upstreams": [value for path, value in entries.items() if len(path) == 2],
            "fineGrainedLineages": [
                {"transformOperation": how, "downstreams": [downstream], "upstreams": upstreams}
                for (how, downstream), upstreams in columns.items()
            ],
        }

    def column(self, dotted, platform="duckdb"):
        table, _, name = dotted.rpartition(".")
        return f"urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:{platform},{table},PROD),{name})"

    def lineage(self):
        links = set()
        for urn, aspects in self._live().items():
            for it in aspects.get("upstreamLineage", {}).get("fineGrainedLineages", ()):
                links |= {(upstream, it["downstreams"][0]) for upstream in it["upstreams"]}
            for it in aspects.get("inputFields", {}).get("fields", ()):
                links.add((it["schemaFieldUrn"], f"urn:li:schemaField:({urn},{it['schemaField']['fieldPath']})"))
        return links

    def has_edge(self, source, target):
        return (self.column(source), self.column(target)) in self.lineage()

    def dashboards_reached(self, column):
        reached = reachable(self.column(column), self.lineage())
        return {title for urn, title in self._titles().items() if any(f"({urn}," in field for field in reached)}

    def dashboards(self):
        return set(self._titles().values())

    def _titles(self):
        return {urn: it["dashboardInfo"]["title"] for urn, it in self._live().items() if "dashboardInfo" in it}

    def _live(self):
        return {urn: aspects for urn, aspects in self.aspects.items() if not aspects.get("status", {}).get("removed")}
