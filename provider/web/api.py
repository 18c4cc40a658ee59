"""The JSON API's routes, as docs/api.md describes them. They only read."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field
from sqlalchemy import Connection

from ..impact import formats, health
from ..impact.resolve import MAX_NAME_LENGTH, UnresolvedNameError, resolve
from ..impact.search import Match, search
from ..impact.walk import Impact, walk
from ..model import DatasetId
from ..store import Store
from ..store.assets import find_asset
from . import answers

router = APIRouter(prefix="/api")


def _store(request: Request) -> Store:
    store: Store = request.app.state.open_store()
    return store


OpenStore = Annotated[Store, Depends(_store)]
Text = Annotated[str, Query(max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")]
RowId = Annotated[int, Field(ge=0, lt=2**63)]


@dataclass
class Question:
    """Without a namespace, `name` is taken as `fieldline impact` takes it."""

    name: Text
    namespace: Text = ""
    field: Text = ""
    direction: Literal["downstream", "upstream"] = "downstream"
    depth: Annotated[int | None, Query(ge=1)] = None
    values_only: bool = False

    def answer(self, connection: Connection) -> tuple[Impact, dict[str, object]]:
        """With the dataset that was asked about."""
        if self.namespace:
            dataset, field = DatasetId(self.namespace, self.name), self.field or None
        else:
            asset, field = resolve(connection, f"{self.name}.{self.field}" if self.field else self.name)
            dataset = asset.id
        if not (found := find_asset(connection, dataset)):
            raise UnresolvedNameError(f"There is no dataset {dataset.name!r} in {dataset.namespace}.")
        start = answers.dataset(connection, *found)
        if field and all(field != known["field"] for known in start["fields"]):
            raise UnresolvedNameError(f"{start['label']} has no field {field!r}.", [Match(found[1])])
        upstream = self.direction == "upstream"
        return walk(
            connection, dataset, field, upstream=upstream, depth=self.depth, values_only=self.values_only
        ), start


Asked = Annotated[Question, Depends()]


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


@router.get("/home")
def get_home(store: OpenStore) -> Response:
    with store.reading() as connection:
        return json_response(answers.home(connection))


@router.get("/search")
def get_search(store: OpenStore, q: Text, limit: Annotated[int, Query(ge=1, le=200)] = 20) -> Response:
    with store.reading() as connection:
        return json_response(list(map(answers.match, search(connection, q, limit))))


@router.get("/impact")
def get_impact(store: OpenStore, question: Asked) -> Response:
    with store.reading() as connection:
        impact, start = question.answer(connection)
        return json_response({"start": start, **answers.graph(connection, impact)})


@router.get("/impact.csv")
def get_impact_csv(store: OpenStore, question: Asked) -> Response:
    with store.reading() as connection:
        impact, _ = question.answer(connection)
    name = "-".join([*re.findall(r"[A-Za-z0-9_]+", impact.label)[-6:], question.direction])[-120:]
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    # Without the byte order mark, Excel does not take the file for UTF-8.
    return Response(formats.to_csv(impact).encode("utf-8-sig"), media_type="text/csv", headers=headers)


@router.get("/derivations")
def get_derivations(store: OpenStore, ids: Annotated[list[RowId], Query(alias="id", max_length=200)]) -> Response:
    with store.reading() as connection:
        return json_response(answers.derivations(connection, ids))


@router.get("/health/{part}")
def get_health(store: OpenStore, part: Literal["sources", "problems", "deliveries", "changes", "coverage"]) -> Response:
    if part == "deliveries":
        return json_response(health.deliveries(store))
    with store.reading() as connection:
        return json_response(_HEALTH[part](connection))


_HEALTH = {
    "sources": health.sources,
    "problems": health.problems,
    "changes": health.schema_changes,
    "coverage": health.coverage,
}
