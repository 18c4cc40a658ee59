"""The datasets of a shared model: its views and its topics."""

from collections import Counter
from collections.abc import Iterable

from ...harvest import Harvest
from ...model import ROW_KINDS, DatasetKind, EdgeKind, Field
from . import problems
from .assembly import Assembly
from .definitions import MEASURE, PARAMETER, FieldDef, Names
from .omni_sql import user_attributes
from .resolving import joins, queries
from .resolving.lineage import Lineage, combined, failing
from .resolving.resolver import Resolver
from .resolving.scope import Topic, View
from .resolving.shared_model import SharedModel

_NUMERIC = ("count", "sum", "average", "median", "percentile")


def add_model(model: SharedModel, base_url: str, harvest: Harvest) -> None:
    to_columns, to_views = Resolver(model), Resolver(model, to_views=True)
    url = f"{base_url}/models/{model.id}/ide"
    for name in model.layer.views:
        if view := model.listed_view(name):
            _add_view(to_columns, view, url, harvest)
    for name in filter(model.lists_topic, model.layer.topics):
        if topic := model.scope.topic(name):
            _add_topic(to_views.in_topic(topic), topic, url, harvest)


def expression(model: SharedModel, field: FieldDef) -> str:
    if model.database is None:
        return ""
    sql = ", ".join(model.database.for_reading(part) for part in field.duration or [field.sql or ""] if part)
    function = "duration" if field.duration else field.aggregate
    return f"{function.upper()}({sql or '*'})" if function and (sql or function == "count") else sql


def described(model: SharedModel, name: str, field: FieldDef, lineage: Lineage, reported_type: str = "") -> Field:
    return Field(
        name,
        _column_type(model, lineage) or reported_type or field.type or _aggregate_type(field),
        (field.description or "").strip(),
        field.label or "",
        field.role,
        field.tags or (),
    )


def _column_type(model: SharedModel, lineage: Lineage) -> str:
    values = [source for source in lineage.sources if source.kind not in ROW_KINDS]
    if model.database and len(values) == 1 and values[0].kind is EdgeKind.IDENTITY:
        is_column = values[0].dataset.namespace != model.namespace
        return model.database.column_type(values[0].dataset, values[0].field) if is_column else ""
    return ""


def _aggregate_type(field: FieldDef) -> str:
    return "number" if field.role == MEASURE and (field.aggregate or "").startswith(_NUMERIC) else ""


def _assembly(model: SharedModel, kind: str, name: str, counts: Counter[str]) -> Assembly:
    dataset = model.view_id(name) if kind == "view" else model.topic_id(name)
    return Assembly(dataset, dataset.name, f"Omni model {model.name}, {kind} {name}", counts)


def _add_view(resolver: Resolver, view: View, url: str, harvest: Harvest) -> None:
    model, own = resolver.model, view.definition
    assembly = _assembly(model, "view", view.name, harvest.counts)
    for name, field in own.fields.items():
        if field.role != PARAMETER and not field.ignored:
            lineage = resolver.field(name, view)
            reported_type = model.types.get(f"{view.name}.{name}", "")
            assembly.add_field(described(model, name, field, lineage, reported_type), lineage, expression(model, field))
    relation = resolver.relation(view)
    rows = relation.rows
    if relation.unlisted and rows.inputs:  # a `*` costs nothing here, since each field asks for its column by name
        rows = rows._replace(problems=tuple(problem for problem in rows.problems if problem.cause != "missing_schema"))
    clashes = (problems.clash(f"{view.name}.{name}") for name in own.clashes or ())
    assembly.add_rows(combined([rows, failing(*view.problems, *clashes)]))
    texts = [view.table.sql or "", *(field.sql or "" for field in own.fields.values())]
    items = assembly.finish(
        DatasetKind.SEMANTIC_VIEW,
        model.database.redact(view.table.sql) if model.database and view.table.sql else "",
        title=own.label or view.name,
        description=(own.description or "").strip(),
        url=url,
        folder=(model.name,),
        tags=own.tags or (),
        properties=_governance(model, own.grants or (), (), texts),
    )
    harvest.add(assembly.id.name, *items)


def _add_topic(resolver: Resolver, topic: Topic, url: str, harvest: Harvest) -> None:
    model, own = resolver.model, topic.definition
    assembly = _assembly(model, "topic", topic.name, harvest.counts)
    fields = {f"{view}.{name}": one for view, scoped in own.views.items() for name, one in scoped.fields.items()}
    for name, field in (fields | own.shared).items():
        found = resolver.find(name)
        field = found.definition if found else field
        is_own = name in own.shared or (found and field.role != PARAMETER and resolver.field(name).is_local)
        if is_own:
            lineage = resolver.field(name)
            assembly.add_field(described(model, name, field, lineage), lineage, expression(model, field))
    assembly.add_rows(_topic_rows(resolver, topic))
    policy = own.cache_policy or model.layer.default_cache_policy
    properties = {
        "base_view": own.base_view,
        "access_filters": ", ".join(own.filters.get("access_filters", ())),
        "cache_policy": policy,
        "max_cache_age": model.layer.cache_policies.get(policy),
        **_governance(model, own.grants or (), own.user_attributes or (), own.conditions.values()),
    }
    items = assembly.finish(
        DatasetKind.TOPIC,
        title=own.label or topic.name,
        description=(own.description or "").strip(),
        url=url,
        owners=own.owners or (),
        folder=tuple(filter(None, [model.name, own.group])),
        properties=properties,
    )
    harvest.add(assembly.id.name, *items)


def _topic_rows(resolver: Resolver, topic: Topic) -> Lineage:
    own, base = topic.definition, topic.definition.base_view
    parts = [failing(*topic.problems), queries.standing_filters(resolver, topic, defaults=True)]
    if base:
        parts.append(resolver.rows(base))
        parts += [joins.along(resolver, (parent or base, view)) for view, parent in own.joined.items() if view != base]
    for name in own.members or ():
        member = resolver.scope.topic(name)
        parts.append(queries.topic_rows(resolver, member) if member else failing(resolver.model.unknown("topic", name)))
    return combined([*parts, combined(map(resolver.field, own.mappings)).through(EdgeKind.JOIN)])


def _governance(model: SharedModel, grants: Names, attributes: Names, texts: Iterable[str]) -> dict[str, str]:
    """Names only: who may see what stays in Omni."""
    tested = [model.layer.grants.get(name, "") for grant in grants for name in grant.replace("&", "|").split("|")]
    used = {*attributes, *tested, *(name for text in texts for name in user_attributes(text))} - {""}
    return {"access_grants": ", ".join(grants), "user_attributes": ", ".join(sorted(used))}
