"""A stand-in for Omni's API that serves the plain data handed to it.

    omni = OmniStandIn(
        connections=[Connection("Production", "duckdb", database="shop", schema="main")],
        models=[
            Model("Shop", "Production", {
                "mart/orders.view": "schema: mart\\ntable_name: orders\\ndimensions: {status: {}}",
                "orders.topic": "base_view: orders",
            })
        ],
        documents=[
            Document("ab12cd34", "Revenue", "Shop", folder="Finance/Weekly", owner="Finance team", tiles=[
                tile("By status", ["orders.status"], topic="orders", filters=["orders.status"]),
                tile("Raw", sql="SELECT status FROM mart.orders"),
            ])
        ],
    )
    with serving(omni.answer) as url:  # an `omni` connection has this host, and `omni.api_key` as its password
        ...

The data may be changed while it is served. A changed document needs a new `updated_at`, as in Omni.
"""

import re
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from .loopback import Reply, Request

Json = dict[str, Any]
MOMENT = "2026-01-05T09:00:00.000Z"
MAX_PAGE_SIZE = 100


def stable_id(*names: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "/".join(names)))


@dataclass
class Connection:
    name: str
    dialect: str
    database: str | None = None
    schema: str | None = None

    @property
    def id(self) -> str:
        return stable_id("connection", self.name)


@dataclass
class Model:
    name: str
    connection: str  # by name
    files: dict[str, str]  # YAML text by path, such as "mart/orders.view", "orders.topic" or "relationships"
    kind: str = "SHARED"

    @property
    def id(self) -> str:
        return stable_id("model", self.name)


@dataclass
class Document:
    identifier: str
    name: str
    model: str  # by name
    tiles: list[Json] = field(default_factory=list)  # their keys count from "1"
    folder: str = "Shared"
    owner: str = "Analytics team"
    labels: Sequence[str] = ()
    description: str | None = None
    filters: Json = field(default_factory=dict)  # the dashboard's: {id: {"fieldName": ...}}
    metadata: Json = field(default_factory=dict)  # hiddenTiles, tileFilterMap
    workbook: Json = field(default_factory=dict)  # the workbook's own views and topics, as an export has them
    query_models: Json = field(default_factory=dict)
    schedules: Sequence[str] = ()  # cron expressions
    updated_at: str | None = MOMENT
    has_dashboard: bool = True
    deleted: bool = False

    def keyed_tiles(self) -> dict[str, Json]:
        return {str(key): tile for key, tile in enumerate(self.tiles, 1)}


def tile(
    name: str, fields: Sequence[str] = (), *, topic: str = "", filters: Sequence[str] = (), sql: str = "", **more: Any
) -> Json:
    """A tile that selects `view.field` names or runs SQL. `more` goes into its query as it is."""
    query = {
        "table": fields[0].partition(".")[0] if fields else "",
        "fields": list(fields),
        "filters": {name: {"type": "string", "kind": "EQUALS", "values": ["sample-value"]} for name in filters},
        "userEditedSQL": sql,
        **({"join_paths_from_topic_name": topic} if topic else {}),
    }
    return {"name": name, "type": "query", "query": query | more}


def refusal(status: int, detail: str) -> Reply:
    return Reply(status, {"detail": detail, "status": status})


@dataclass
class OmniStandIn:
    connections: list[Connection] = field(default_factory=list)
    models: list[Model] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    api_key: str = "omni_osk_stand_in"

    def answer(self, request: Request) -> Reply:
        if request.headers.get("Authorization") != f"Bearer {self.api_key}":
            return Reply(403, {"error": {"code": 403, "message": "Invalid bearer token"}})
        if not 0 < int(request.query.get("pageSize", 1)) <= MAX_PAGE_SIZE:
            return refusal(400, "Invalid pageSize")
        for pattern, route in self.routes().items():
            if request.method == "GET" and (match := re.fullmatch(f"/api{pattern}", request.path)):
                try:
                    body = route(request, *map(unquote, match.groups()))
                except StopIteration:  # no object has that id
                    break
                return body if isinstance(body, Reply) else Reply(200, body)
        return refusal(404, "Not found")

    def routes(self) -> dict[str, Callable[..., Json | Reply]]:
        return {
            "/v1/whoami": self._whoami,
            "/v1/connections": self._connections,
            "/v1/models": self._models,
            "/v1/models/([^/]+)/yaml": self._yaml,
            "/v1/documents": self._documents,
            "/v1/folders": self._folders,
            "/v1/schedules": self._schedules,
            "/unstable/documents/([^/]+)/export": self._export,
        }

    def document(self, identifier: str) -> Document:
        return next(document for document in self.documents if document.identifier == identifier)

    def _connection_id(self, model: str) -> str:
        return stable_id("connection", next((found.connection for found in self.models if found.name == model), ""))

    def _whoami(self, _: Request) -> Json:
        return {"user": {"id": stable_id("user")}, "keyScope": "organization", "orgRole": "ADMIN", "rolesByModel": {}}

    def _connections(self, _: Request) -> Json:
        unset = (
            "baseRole",
            "branchConnectionEnvironmentOverridesUserAttr",
            "deletedAt",
            "environmentConnectionSwitchesSchemaModel",
            "userAttributeNameForConnectionsEnvironments",
        )
        common: Json = {**dict.fromkeys(unset), "userAttributeValuesForDefaultEnvironment": []}
        records = [
            {"id": at.id, "name": at.name, "dialect": at.dialect, "database": at.database, "defaultSchema": at.schema}
            for at in self.connections
        ]
        return {"connections": [record | common for record in records]}

    def _models(self, request: Request) -> Json:
        def record(model: Model) -> Json:
            connection = stable_id("connection", model.connection)
            ids = {"id": model.id, "connectionId": connection, "baseModelId": connection}
            times = {"createdAt": MOMENT, "updatedAt": MOMENT, "deletedAt": None}
            return {"name": model.name, "modelKind": model.kind, **ids, **times}

        kind = request.query.get("modelKind")
        return page(request, [model for model in self.models if kind in (None, model.kind)], record, 20)

    def _yaml(self, _: Request, model_id: str) -> Json:
        return {"files": next(model.files for model in self.models if model.id == model_id), "version": 1}

    def _documents(self, request: Request) -> Json:
        included = request.query.get("include", "").split(",")

        def record(document: Document) -> Json:
            path = document.folder
            folder = {"id": stable_id(path), "name": path.rpartition("/")[2], "path": path, "scope": "organization"}
            return {
                "type": "document",
                "identifier": document.identifier,
                "name": document.name,
                "description": document.description,
                "url": f"http://{request.headers['Host']}/dashboards/{document.identifier}",
                "connectionId": self._connection_id(document.model),
                "hasDashboard": document.has_dashboard,
                "deleted": document.deleted,
                "scope": "organization",
                "updatedAt": document.updated_at,
                "owner": {"id": stable_id(document.owner), "name": document.owner},
                "folder": folder,
                **({"labels": list(document.labels)} if "labels" in included else {}),
            }

        listed = [document for document in self.documents if not document.deleted or "includeDeleted" in included]
        return page(request, listed, record, 50)

    def _folders(self, request: Request) -> Json:
        def record(path: str) -> Json:
            ids = {"id": stable_id(path), "ownerId": stable_id("owner")}
            return {**ids, "name": path.rpartition("/")[2].title(), "path": path, "url": f"/f/{path}"}

        splits = [document.folder.split("/") for document in self.documents]
        paths = {"/".join(parts[: depth + 1]) for parts in splits for depth in range(len(parts))}
        return page(request, sorted(paths), record, 20)

    def _schedules(self, request: Request) -> Json:
        def record(entry: tuple[Document, str]) -> Json:
            document, cron = entry
            unset = "disabledAt lastCompletedAt lastStatus slackRecipientType systemDisabledAt systemDisabledReason"
            return {
                **dict.fromkeys(unset.split()),
                "id": stable_id(document.identifier, cron),
                "identifier": document.identifier,
                "name": f"{document.name} by e-mail",
                "dashboardName": document.name,
                "content": "dashboard",
                "ownerId": stable_id(document.owner),
                "ownerName": document.owner,
                "recipientCount": 1,
                "schedule": cron,
                "timezone": "UTC",
                "destinationType": "email",
                "format": "pdf",
            }

        entries = [(document, cron) for document in self.documents for cron in document.schedules]
        return page(request, entries, record, 20)

    def _export(self, _: Request, identifier: str) -> Json | Reply:
        document = self.document(identifier)
        if not document.has_dashboard:
            return refusal(404, "The document has no dashboard")
        tiles = document.keyed_tiles()
        memberships = [
            {"queryPresentation": {**tile, "miniUuid": f"m{key}", "query": {"queryJson": tile.get("query")}}}
            for key, tile in tiles.items()
        ]
        collection = {"filterConfig": document.filters, "queryPresentationCollectionMemberships": memberships}
        return {
            "document": {
                "name": document.name,
                "sharedModelId": stable_id("model", document.model),
                "ephemeral": ",".join(f"{key}:m{key}" for key in tiles),
            },
            "dashboard": {"metadata": document.metadata, "queryPresentationCollection": collection},
            "workbookModel": {"model_kind": "WORKBOOK", **document.workbook},
            "queryModels": document.query_models,
            "exportVersion": "0.1",
        }


def page(request: Request, items: Sequence[Any], record: Callable[[Any], Json], default_size: int) -> Json:
    size, number = int(request.query.get("pageSize", default_size)), int(request.query.get("cursor", 1))
    more = number * size < len(items)
    info = {"hasNextPage": more, "nextCursor": str(number + 1) if more else None}
    return {
        "records": [record(item) for item in items[(number - 1) * size : number * size]],
        "pageInfo": {**info, "pageSize": size, "totalRecords": len(items)},
    }
