"""A seeded Omni instance whose true edges are known, since they are chosen first and the model is written from them."""

import random
from dataclasses import dataclass, field

import yaml

from fieldline.demo.omni_standin import Connection, Document, Model, tile
from tests.support.omni import FaultyOmni

MODELS, VIEWS, TOPICS, FOLDERS = 3, 40, 10, 20
PLAIN = ["id", "parent_id", "created_at", "status", "price", "cost", *(f"attribute_{number}" for number in range(6))]
# By name: the definition, and the columns that it reads.
DIMENSIONS = {
    **{name: ({"sql": f'"{name.upper()}"'}, [name]) for name in PLAIN},
    "customer": ({"sql": '"CUST_NO"'}, ["cust_no"]),
    "margin": ({"sql": "${price} - ${cost}"}, ["price", "cost"]),
    "is_open": ({"sql": "CASE WHEN ${status} = 'open' THEN TRUE ELSE FALSE END"}, ["status"]),
    "label": ({"sql": "CONCAT(${attribute_0}, ' ', ${customer})"}, ["attribute_0", "cust_no"]),
}
MEASURES = {
    "count": ({"aggregate_type": "count"}, []),
    "revenue": ({"aggregate_type": "sum", "sql": "${price}"}, ["price"]),
    "mean_margin": ({"aggregate_type": "average", "sql": "${margin}"}, ["price", "cost"]),
    "customers": ({"aggregate_type": "count_distinct", "sql": "${customer}"}, ["cust_no"]),
    "open_cost": (
        {"aggregate_type": "sum", "sql": "${cost}", "filters": {"status": {"is": "open"}}},
        ["cost", "status"],
    ),
    "per_customer": ({"sql": "${revenue} / NULLIF(${customers}, 0)"}, ["price", "cust_no"]),
}
FIELDS = DIMENSIONS | MEASURES
TIMEFRAMES = ["date", "week", "month", "quarter", "year"]


@dataclass
class Edges:
    """Value edges, in lower case. A column is `database.schema.table.column`, and a field `view.field`."""

    to_fields: set = field(default_factory=set)  # (column, field)
    to_tiles: set = field(default_factory=set)  # (field, document, tile key, the tile's field)
    to_dashboards: set = field(default_factory=set)  # (column, document, the tile's field)


def generate(dashboards, seed=7):
    """One view in ten is SQL. A dashboard has four tiles on two topics, one with no topic, and one of SQL."""
    omni, truth, chance = (
        FaultyOmni([Connection("Production", "snowflake", "DWH", "PUBLIC")]),
        Edges(),
        random.Random(seed),
    )
    for model in range(MODELS):
        _add_model(omni, truth, model)
    for number in range(dashboards):
        omni.documents.append(_document(truth, number, chance))
    return omni, truth


def _view(model, number):
    return f"area_{model}__table_{number}"


def _column(view, column):
    return f"dwh.{view.replace('__', '.')}.{column}"


def _add_model(omni, truth, model):
    files, views, schema = {}, {}, f"AREA_{model}"
    for number in range(VIEWS):
        name, table = _view(model, number), f"TABLE_{number}"
        columns = ", ".join([*PLAIN, "cust_no"])
        sql = f"WITH live AS (SELECT {columns} FROM {schema}.{table} WHERE NOT deleted) SELECT {columns} FROM live"
        is_sql = number % 10 == 9
        definition = {
            "schema": schema,
            **({"sql": sql} if is_sql else {"table_name": table}),
            "dimensions": {own: one for own, (one, _) in DIMENSIONS.items()},
            "measures": {own: one for own, (one, _) in MEASURES.items()},
        }
        path = f"{schema}/table_{number}{'.query' * is_sql}.view"
        files[path] = f"# Reference this view as {name}\n{yaml.safe_dump(definition)}"
        views[name] = _view_json(name, schema, {"raw_sql_select": {"sql": sql}} if is_sql else {"table_name": table})
        truth.to_fields |= {
            (_column(name, read), f"{name}.{own}") for own, (_, reads) in FIELDS.items() for read in reads
        }
    relationships, topics = [], {}
    for topic in range(TOPICS):
        base, *joined = members = _members(model, topic)
        files[f"topic_{topic}.topic"] = yaml.safe_dump({"base_view": base, "joins": {view: {} for view in joined}})
        relationships += [
            {"join_from_view": base, "join_to_view": view, "on_sql": f"${{{base}.parent_id}} = ${{{view}.id}}"}
            for view in joined
        ]
        answer = {"base_view_name": base, "relationships": [], "views": [views[view] for view in members]}
        topics[f"topic_{topic}"] = {"name": f"topic_{topic}", **answer}
    files["relationships"] = yaml.safe_dump(relationships)
    omni.models.append(Model(f"Model {model}", "Production", files))
    omni.topics[f"Model {model}"] = topics


def _members(model, topic):
    size = VIEWS // TOPICS
    return [_view(model, topic * size + number) for number in range(size)]


def _view_json(name, schema, source):
    """As real answers have it: each timeframe is a dimension, and only an aggregate has `display_sql`."""

    def described(own, one):
        kind = "TIMESTAMP" if own.startswith("created_at") else "NUMBER" if own in MEASURES else "STRING"
        shown = (
            {"display_sql": f"{one['aggregate_type'].upper()}({one.get('sql', '*')})"}
            if "aggregate_type" in one
            else {}
        )
        return {"field_name": own, "fully_qualified_name": f"{name}.{own}", "data_type": kind, **(shown or one)}

    timeframes = {f"created_at[{frame}]": DIMENSIONS["created_at"] for frame in TIMEFRAMES}
    return {
        "name": name,
        "schema": schema,
        **source,
        "dimensions": [described(own, one) for own, (one, _) in (DIMENSIONS | timeframes).items()],
        "measures": [described(own, one) for own, (one, _) in MEASURES.items()],
    }


def _document(truth, number, chance):
    model, identifier = number % MODELS, f"{number:08x}"
    document = Document(identifier, f"Dashboard {number}", f"Model {model}", folder=f"folder-{number % FOLDERS}")
    first, second = chance.sample(range(TOPICS), 2)
    for key, topic in enumerate([first, first, second, second, chance.randrange(TOPICS)], 1):
        base, *_ = members = _members(model, topic)
        # Each is a view, the tile's name for the field, and the shared field behind it.
        chosen = [(base, f"created_at[{chance.choice(TIMEFRAMES)}]", "created_at")]
        chosen.append((chance.choice(members), dimension := chance.choice(list(DIMENSIONS)), dimension))
        chosen.append((base, measure := chance.choice(list(MEASURES)), measure))
        if key == 1 and number % 5 == 0:
            own = {"field_name": "top_margin", "aggregate_type": "MAX", "original_sql_for_aggregation": "${margin}"}
            document.workbook = {"views": [{"name": base, "measures": [own]}]}
            chosen.append((base, "top_margin", "margin"))
        for view, shown, shared in chosen:
            truth.to_tiles.add((f"{view}.{shared}", identifier, str(key), f"{view}.{shown}"))
            truth.to_dashboards |= {(_column(view, read), identifier, f"{view}.{shown}") for read in FIELDS[shared][1]}
        names = [f"{view}.{shown}" for view, shown, _ in chosen]
        document.tiles.append(
            tile(f"Tile {key}", names, topic=f"topic_{topic}" * (key < 5), filters=[f"{base}.status"])
        )

    view, group = _view(model, chance.randrange(VIEWS)), chance.choice(PLAIN)
    sql = (
        f"WITH totals AS (SELECT {group} AS slice, SUM(price - cost) AS profit_{number} FROM {view.replace('__', '.')} "
        f"WHERE {{{{# {view}.created_at.filter }}}} created_at {{{{/ {view}.created_at.filter }}}} GROUP BY 1) "
        f"SELECT slice, profit_{number} AS profit FROM totals"
    )
    document.tiles.append(tile("SQL", ["totals.slice", "totals.profit"], sql=sql, rewriteSql=False))
    reads = [(group, "slice"), ("price", "profit"), ("cost", "profit")]
    truth.to_dashboards |= {(_column(view, column), identifier, shown) for column, shown in reads}
    return document


def found_edges(edges):
    """Fieldline's edges in the same form, from pairs of (dataset name, field). Dashboards are followed end to end."""
    found, sources = Edges(), {}
    for source, target in edges:
        sources.setdefault(target, set()).add(source)

    def columns(node):
        return (
            {f"{node[0]}.{node[1]}".lower()}
            if node[0].startswith("DWH.")
            else set().union(*map(columns, sources.get(node, ())))
        )

    for (name, own), feeding in sources.items():
        kind, *ids = name.split(".")
        if kind == "view":
            found.to_fields |= {(f"{table}.{column}".lower(), f"{ids[1]}.{own}") for table, column in feeding}
        elif kind == "tile":
            fields = [f"{view.split('.')[2]}.{shared}" for view, shared in feeding if view.startswith("view.")]
            found.to_tiles |= {(shared, *ids, own) for shared in fields}
        elif kind == "dashboard":
            found.to_dashboards |= {(column, ids[0], node[1].lower()) for node in feeding for column in columns(node)}
    return found
