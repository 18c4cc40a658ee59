"""A stand-in for the read methods of DataLens's API, version 3, and builders for the entries that it serves.

    standin = DataLensStandin(
        [
            connection("conn000000001", "Warehouse"),
            dataset("data000000001", "Orders", "conn000000001", "mart.orders", [
                column("region", "Region"),
                column("amount", "Revenue", "float", aggregation="sum"),
                formula("share", "Share", "[Revenue] / SUM([Revenue] TOTAL)"),
            ]),
            wizard_chart("chart00000001", "Revenue by region", "data000000001", ["region", "amount", "share"]),
            ql_chart("chart00000002", "Orders", "conn000000001", "SELECT count(id) AS n FROM mart.orders", ["n"]),
            dashboard("dash000000001", "Sales", {"Overview": ["chart00000001", "chart00000002"]},
                      selectors=[("data000000001", "region")]),
        ],
        workbooks=[workbook(WORKBOOK, "Sales", "coll000000001")],
        collections=[collection("coll000000001", "Commerce")],
        members=[{"sub": OWNER, "name": "Analytics"}],
    )
    with serving(standin.answer) as url:
        ...  # a connection of type datalens: host=url, login=ORGANISATION, password=TOKEN

The source is then `{type: datalens, conn_id: datalens, connections: {Warehouse: dwh}}`.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .loopback import Reply, Request

Json = dict[str, Any]

TOKEN, ORGANISATION, WORKBOOK, OWNER = "stand-in-token", "acme", "book000000001", "analytics"
_TIME = "2026-01-01T00:00:00.000Z"
_AUTHORSHIP = {"createdAt": _TIME, "createdBy": OWNER, "updatedAt": _TIME, "updatedBy": OWNER}
_GETTERS = {"_wizard_": "getWizardChart", "_ql_": "getQLChart"}


def refusal(status: int, code: str) -> Reply:
    return Reply(status, {"status": status, "code": code, "message": code, "requestId": "stand-in"})


class DataLensStandin:
    """Entries are rows of `getEntries`, with `data` in the stored form. Each public method answers that of the API."""

    def __init__(
        self,
        entries: Iterable[Json],
        workbooks: Iterable[Json] = (),
        collections: Iterable[Json] = (),
        members: Iterable[Json] = (),
    ) -> None:
        self.entries = {entry["entryId"]: entry for entry in entries}
        self.workbooks = {workbook["workbookId"]: workbook for workbook in workbooks}
        self.collections = {collection["collectionId"]: collection for collection in collections}
        self.members = list(members)
        self.tokens, self.organisation = {TOKEN}, ORGANISATION

    def answer(self, request: Request) -> Reply:
        method = request.path.rpartition("/rpc/")[2]
        if request.headers.get("x-dl-api-version") != "3":
            return refusal(400, "INVALID_API_VERSION_HEADER")
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
            return refusal(401, "UNAUTHORIZED")
        if request.headers.get("x-dl-org-id", "") != self.organisation:
            return refusal(403, "ACCESS_SERVICE_PERMISSION_DENIED")
        return self.call(method, request.json()) if request.method == "POST" else refusal(404, "ENDPOINT_NOT_FOUND")

    def call(self, method: str, body: Json) -> Reply:
        match method:
            case "getEntries":
                return self.list_entries(body)
            case "getWorkbooksByIds":
                return Reply(200, [self.workbooks[one] for one in body["workbookIds"] if one in self.workbooks])
            case "getCollectionsByIds":
                return Reply(200, [self.collections[one] for one in body["collectionIds"] if one in self.collections])
            case "batchListMembers":
                return Reply(200, {"members": self.members, "nextPageToken": ""})
            case "getConnection" | "getDataset" | "getDashboard" | "getWizardChart" | "getQLChart" | "getEditorChart":
                entry = self.entries.get(body["chartId" if "Chart" in method else f"{method[3:].lower()}Id"])
                return self.get(entry, body) if entry and _getter(entry) == method else refusal(404, "NOT_EXIST_ENTRY")
        return refusal(404, "ENDPOINT_NOT_FOUND")

    def list_entries(self, body: Json) -> Reply:
        size, scopes, ids = body.get("pageSize", 100), body.get("scopes") or [body.get("scope")], body.get("ids")
        if not 1 <= size <= 200 or not (ids or any(scopes)) or len(ids or ()) > 1000:
            return refusal(400, "VALIDATION_ERROR")
        chosen = (
            self.entries.keys() & ids if ids else (at for at, one in self.entries.items() if one["scope"] in scopes)
        )
        left = sorted(entry_id for entry_id in chosen if entry_id > body.get("pageToken", ""))
        rows = (self.row(self.entries[entry_id], body) for entry_id in left[:size])
        more = {"nextPageToken": left[size - 1]} if len(left) > size else {}
        return Reply(200, {"entries": list(filter(None, rows)), **more})

    def row(self, entry: Json, body: Json) -> Json | None:
        row = {key: value for key, value in entry.items() if key != "data" or body.get("includeData")}
        return row if body.get("includeLinks") else row | {"links": None}

    def get(self, entry: Json, body: Json) -> Reply:
        data, named = entry["data"], {"id": entry["entryId"], "name": entry["name"]}
        if entry["scope"] == "connection":
            return Reply(200, data | named | {"db_type": entry["type"]})
        if entry["scope"] == "dataset":
            return Reply(200, named | {"dataset": _respelled(data)})
        answer = entry | {"data": json.loads(data["shared"]) if "shared" in data else data}
        return Reply(200, answer if _getter(entry) == "getQLChart" else {"entry": answer})


def _getter(entry: Json) -> str:
    if entry["scope"] == "widget":
        return next((method for mark, method in _GETTERS.items() if mark in entry["type"]), "getEditorChart")
    return "getDashboard" if entry["scope"] == "dash" else f"get{entry['scope'].title()}"


def _respelled(data: Json) -> Json:
    """A stored dataset in the getter's spelling."""
    answer = {key: value for key, value in data.items() if key not in ("source_collections", "rls")}
    answer["sources"] = [
        {"id": source["id"], "title": source["title"], "source_type": source["origin"]["created_from"]}
        | {key: source["origin"][key] for key in ("connection_id", "parameters", "raw_schema")}
        for source in data["source_collections"]
    ]
    answer["avatar_relations"] = [
        relation | {"conditions": [{key.removesuffix("_part"): at[key] for key in at} for at in relation["conditions"]]}
        for relation in data["avatar_relations"]
    ]
    return answer | {"rls2": {rule["field_guid"]: [rule] for rule in data["rls"]}}


def workbook(id: str, title: str, collection_id: str | None = None) -> Json:
    return collection(id, title) | {"workbookId": id, "collectionId": collection_id}


def collection(id: str, title: str, parent_id: str | None = None) -> Json:
    details: Json = {"description": "", "meta": {}, "tenantId": ORGANISATION, **_AUTHORSHIP}
    return {"collectionId": id, "title": title, "parentId": parent_id, **details}


def entry(id: str, name: str, scope: str, type: str, data: Json, links: Iterable[str] = ()) -> Json:
    """It lies in `WORKBOOK` and belongs to `OWNER`: merge in `workbookId` or `createdBy` to change that."""
    named = {"entryId": id, "scope": scope, "type": type, "key": f"1/{name}", "name": name, "meta": {}}
    placed = {"workbookId": WORKBOOK, "collectionId": None, "hidden": False, "isFavorite": False}
    revision = {"savedId": "revision00001", "publishedId": "revision00001", **_AUTHORSHIP}
    return {**named, **placed, **revision, "links": {link: link for link in links}, "data": data}


def connection(id: str, name: str, type: str = "postgres", **address: Any) -> Json:
    return entry(id, name, "connection", type, address or {"host": "db.example", "port": 5432, "db_name": "shop"})


def column(name: str, title: str, type: str = "string", aggregation: str = "none", **more: Any) -> Json:
    """A field that reads a column, and has that column's name as its guid."""
    role = "DIMENSION" if aggregation == "none" else "MEASURE"
    typed = {"data_type": type, "cast": type, "initial_data_type": type, "type": role, "aggregation": aggregation}
    return {"guid": name, "title": title, "calc_mode": "direct", "avatar_id": "main", "source": name, **typed, **more}


def formula(guid: str, title: str, text: str, type: str = "float", **more: Any) -> Json:
    own = {"calc_mode": "formula", "formula": text, "avatar_id": None, "source": "", "type": "MEASURE"}
    return column(guid, title, type) | own | more


def dataset(id: str, name: str, connection_id: str, source: str, fields: Sequence[Json], prefix: str = "PG") -> Json:
    """`source` is `schema.table`, `database.schema.table` or a query."""
    parts = zip(["table_name", "schema_name", "db_name"], reversed(source.split(".")), strict=False)
    kind, parameters = ("SUBSELECT", {"subsql": source}) if " " in source else ("TABLE", dict(parts))
    columns = [{"name": column} for column in dict.fromkeys(field["source"] for field in fields) if column]
    origin = {"created_from": f"{prefix}_{kind}", "connection_id": connection_id, "parameters": parameters}
    data = {
        "source_collections": [{"id": "source", "title": name, "origin": origin | {"raw_schema": columns}}],
        "source_avatars": [{"id": "main", "source_id": "source", "title": name, "is_root": True}],
        "result_schema": list(fields),
        **{key: [] for key in ("avatar_relations", "obligatory_filters", "rls")},
    }
    return entry(id, name, "dataset", "", data, [connection_id])


def wizard_chart(
    id: str, name: str, dataset_id: str, shown: Sequence[str], filters: Sequence[str] = (), own: Sequence[Json] = ()
) -> Json:
    """A table of the fields with these guids. `own` are fields that the chart itself defines."""
    config = {
        "version": "15",
        "datasetsIds": [dataset_id],
        "visualization": _table({"guid": guid, "datasetId": dataset_id} for guid in shown),
        "filters": [{"guid": guid, "datasetId": dataset_id} for guid in filters],
        "updates": [{"action": "add_field", "field": field | {"datasetId": dataset_id}} for field in own],
    }
    return entry(id, name, "widget", "table_wizard_node", {"shared": json.dumps(config)}, [dataset_id])


def ql_chart(id: str, name: str, connection_id: str, sql: str, shown: Sequence[str], type: str = "postgres") -> Json:
    config = {
        "chartType": "sql",
        "connection": {"entryId": connection_id, "type": type},
        "queryValue": sql,
        "visualization": _table({"guid": guid, "title": guid, "datasetId": "ql-mocked-dataset"} for guid in shown),
    }
    return entry(id, name, "widget", "table_ql_node", {"shared": json.dumps(config)}, [connection_id])


def _table(items: Iterable[Json]) -> Json:
    return {"id": "flatTable", "placeholders": [{"id": "flat-table-columns", "items": list(items)}]}


def dashboard(id: str, name: str, tabs: Mapping[str, Sequence[str]], selectors: Sequence[tuple[str, str]] = ()) -> Json:
    """`tabs` are chart ids by title, and `selectors` a dataset's id with a field's guid, shared by all tabs."""
    sources = ({"datasetId": dataset_id, "datasetFieldId": guid} for dataset_id, guid in selectors)
    controls = [{"type": "control", "data": {"sourceType": "dataset", "source": source}} for source in sources]
    pages = [
        {"id": title, "title": title, "globalItems": controls}
        | {"items": [{"type": "widget", "data": {"tabs": [{"chartId": chart}]}} for chart in charts]}
        for title, charts in tabs.items()
    ]
    return entry(id, name, "dash", "", {"tabs": pages}, (chart for charts in tabs.values() for chart in charts))
