"""The DataLens stand-in with the service's bad days added, and a token service beside it."""

import functools
import json
import time
from contextlib import contextmanager
from datetime import UTC, datetime

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from fieldline.demo import datalens_standin as build
from fieldline.demo.datalens_standin import DataLensStandin, refusal
from fieldline.demo.loopback import Reply, serving

SHOP = {"shop": {"namespace": "postgres://db.example:5432", "dialect": "postgres", "database": "shop"}}
IAM_PATH, IAM_AUDIENCE = "/iam/v1/tokens", "https://iam.api.cloud.yandex.net/iam/v1/tokens"
FORBIDDEN = refusal(403, "ACCESS_SERVICE_PERMISSION_DENIED")
_SLOTS = ("colors", "labels", "shapes", "tooltips", "segments", "sort", "filters")


@functools.cache
def private_key():
    return rsa.generate_private_key(65537, 2048)


def service_account_key():
    pem = private_key().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return {"id": "key1", "service_account_id": "robot", "private_key": f"A LINE ABOVE THE KEY\n{pem.decode()}"}


class Installation(DataLensStandin):
    """Its getter gives wizard charts in the shape of API version 3. The attributes switch faults on."""

    def __init__(self, entries=(), workbooks=None, collections=(), members=()):
        super().__init__(entries, workbooks or [build.workbook(build.WORKBOOK, "Sales")], collections, members)
        self.requests = []  # method, body and headers
        self.interfere = lambda method, body: None  # a reply that it gives takes the place of the true one
        self.withholds_data = False
        self.throttles_every = 0
        self.forbidden = set()  # ids of entries, workbooks and collections
        self.published = {}  # by id, the data under a draft
        self.token_life, self.token_uses = 3600, None  # the latter expires a token after so many requests
        self.exchanges = 0

    def put(self, *entries):
        """Adds entries, or publishes new revisions of them."""
        for entry in entries:
            revision = f"{self.entries.get(entry['entryId'], entry)['savedId']}+"
            self.entries[entry["entryId"]] = entry | {"savedId": revision, "publishedId": revision}
            self.published.pop(entry["entryId"], None)

    def save_draft(self, entry):
        before = self.entries[entry["entryId"]]
        self.published.setdefault(entry["entryId"], before["data"])
        self.entries[entry["entryId"]] = before | {"data": entry["data"], "savedId": before["savedId"] + "d"}

    def methods(self):
        """Those called since the last time."""
        called, self.requests = [method for method, _, _ in self.requests], []
        return called

    def answer(self, request):
        method = request.path.rpartition("/")[2]
        if request.path == IAM_PATH or method == "exchangeServiceAccountToken":
            return self._exchange(request.json(), in_cloud=request.path == IAM_PATH)
        self.requests.append((method, request.json(), request.headers))
        if self.throttles_every and len(self.requests) % self.throttles_every == 0:
            return Reply(429, {"status": 429}, {"Retry-After": "0.01"})
        if self.token_uses and len(self.requests) % (self.token_uses + 1) == 0:
            self.tokens.clear()
        return self.interfere(method, request.json()) or super().answer(request)

    def call(self, method, body):
        if method in ("getWorkbook", "getCollection"):
            (wanted,) = body.values()
            found = (self.workbooks | self.collections).get(wanted)
            return Reply(200, found) if found and wanted not in self.forbidden else FORBIDDEN
        if method.endswith("ByIds"):
            body = {key: [one for one in ids if one not in self.forbidden] for key, ids in body.items()}
        return super().call(method, body)

    def row(self, entry, body):
        if not self._is_forbidden(entry):
            return super().row(entry, body | {"includeData": False} if self.withholds_data else body)
        if entry["workbookId"] or entry["collectionId"]:
            return None
        return {key: entry[key] for key in ("entryId", "scope", "type", "name")} | {"isLocked": True}

    def get(self, entry, body):
        if self._is_forbidden(entry):
            return FORBIDDEN
        if body.get("branch") == "published" and not entry["publishedId"]:
            return refusal(404, "NOT_EXIST_ENTRY")
        if body.get("branch") != "saved":
            entry = entry | {"data": self.published.get(entry["entryId"], entry["data"])}
        if "_wizard_" in entry["type"] and "shared" in entry["data"]:
            entry = entry | {"data": slotted(json.loads(entry["data"]["shared"]))}
        return super().get(entry, body)

    def _is_forbidden(self, entry):
        return not self.forbidden.isdisjoint([entry["entryId"], entry["workbookId"]])

    def _exchange(self, body, in_cloud):
        assertion = body["jwt" if in_cloud else "saToken"]
        try:
            claims = jwt.decode(
                assertion, private_key().public_key(), ["PS256"], audience=IAM_AUDIENCE if in_cloud else None
            )
        except jwt.PyJWTError:
            return refusal(401, "UNAUTHORIZED")
        is_ours = (jwt.get_unverified_header(assertion)["kid"], claims["iss"]) == ("key1", "robot")
        if not is_ours or claims["exp"] - claims["iat"] > (3600 if in_cloud else 600):
            return refusal(401, "UNAUTHORIZED")
        self.exchanges += 1
        expires_at = time.time() + self.token_life
        token = jwt.encode({"exp": expires_at, "number": self.exchanges}, "stand-in" * 4)
        self.tokens.add(token)
        expiry = f"{datetime.fromtimestamp(expires_at, UTC):%Y-%m-%dT%H:%M:%S.%f}123Z"  # in nanoseconds
        return Reply(200, {"iamToken": token, "expiresAt": expiry} if in_cloud else {"accessToken": token})


def slotted(config):
    """A stored wizard config in the shape of API version 3, whose items have neither title nor formula."""

    def bare(item):
        kept = ("guid", "datasetId", "fakeTitle", "backgroundSettings")
        if item.get("data_type") == "hierarchy":
            return {"guid": item["guid"], "data_type": "hierarchy", "fields": list(map(bare, item["fields"]))}
        return {"type": "PSEUDO"} if item.get("type") == "PSEUDO" else {key: item[key] for key in kept if key in item}

    def slots(holder, common, names):
        named = {slot["id"]: slot["items"] for slot in holder.get("placeholders", ())}
        named |= {name: common[name] for name in names if common.get(name)}
        return {name: {"items": [bare(item) for item in items]} for name, items in named.items()}

    drawn = config["visualization"]
    if layers := drawn.get("layers"):
        visualization = slots({}, config, ["segments"])
        visualization["layers"] = [slots(layer, layer["commonPlaceholders"], _SLOTS) for layer in layers]
    else:
        visualization = slots(drawn, config, _SLOTS[:-1])
    filters = [bare(item) for item in config.get("filters", ()) if not item.get("disabled")]
    sources = {key: config.get(key, []) for key in ("datasetsIds", "updates", "links")} | {"filters": filters}
    return {"sources": sources, "visualization": visualization | {"type": drawn["id"]}}


def connection_fields(url, **extra):
    """The token service's address is always the stand-in's, so that no key can reach the real one."""
    credentials = {"login": build.ORGANISATION, "password": build.TOKEN}
    return {"conn_type": "datalens", "host": url, **credentials, "extra": {**extra, "iam_url": url + IAM_PATH}}


class Site:
    """An installation that a workspace is connected to."""

    def __init__(self, workspace, installation, url):
        self.workspace, self.service, self.url = workspace, installation, url
        workspace.connect("datalens", **connection_fields(url))
        self.configure()

    def configure(self, warehouses=SHOP, sources=(), **options):
        quick = {"type": "datalens", "backoff": 0, "max_tries": 2, "requests_per_minute": 1_000_000}
        self.workspace.configure(warehouses=warehouses, sources={"datalens": quick | options, **dict(sources)})

    def sync(self, *entries):
        self.service.put(*entries)
        return self.workspace.sync("datalens")

    def edges(self, output):
        """Into one dataset, as `("table.column", "field" or None, kind)`."""
        found = (edge for one in self.workspace.derivations() if one.output.name == output for edge in one.edges)
        return {(f"{source.name}.{name}", target, str(kind)) for source, name, target, kind in found}


@contextmanager
def connected(workspace, installation):
    with serving(installation.answer) as url:
        yield Site(workspace, installation, url)


def causes(report):
    assert not report.failure
    return sorted(problem.cause for problem in report.problems)


def reconfigured(chart, **changes):
    """A wizard or QL chart with other values in its config."""
    return chart | {"data": {"shared": json.dumps(json.loads(chart["data"]["shared"]) | changes)}}


def small_shop():
    return [
        build.connection("pg", "Warehouse"),
        build.dataset(
            "orders",
            "Orders",
            "pg",
            "mart.orders",
            [
                build.column("region", "Region", description="Where it went"),
                build.column("amount", "Revenue", "float", "sum"),
                build.column("status", "Status"),
                build.formula("share", "Share", "[Revenue] / SUM([Revenue] WITHIN [Region])"),
            ],
        ),
        build.wizard_chart("bars", "Revenue by region", "orders", ["region", "amount"], ["status"]),
        build.dashboard("board", "Sales", {"Overview": ["bars"]}, [("orders", "region")]),
    ]
