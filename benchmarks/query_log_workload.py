"""A made-up day of a PostgreSQL warehouse, as csvlog: interleaved sessions, transactions and a few failures."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

TABLES = 200
SESSIONS = 50
COLUMNS = ("id", "customer_id", "amount", "quantity", "status", "city", "created_at", "note")

# One in five only reads. {a} and {b} are read and {t} is written; {n}, {m} and {s} are new in each statement.
_TEMPLATES = (
    "insert into mart.{t} (id, amount, city) select o.id, o.amount * {m}, c.city from raw.{a} o "
    "join raw.{b} c on c.id = o.customer_id where o.status = '{s}' and o.{c} > {n}",
    "insert into mart.{t} (customer_id, amount)\nselect customer_id, sum(amount)\nfrom raw.{a}\n"
    "where created_at >= '2027-01-01 10:{m}' and {c} <> {n}\ngroup by 1",
    "update mart.{t} t set amount = s.amount + {m}, note = '{s}' from raw.{a} s where s.id = t.id and s.{c} = {n}",
    "/* job {n} */ insert into mart.{t} select * from raw.{a} where {c} between {m} and {n} "
    "and status in ('{s}', 'new')",
    "select o.id, o.{c}, c.city from raw.{a} o join mart.{t} c on c.id = o.customer_id where o.id = {n} limit {m}",
)


class Line(NamedTuple):
    session: int
    sql: str
    fails: bool = False


def schema_sql() -> str:
    columns = ", ".join(f"{column} int" for column in COLUMNS)
    names = (f"{schema}.table_{number}" for schema in ("raw", "mart") for number in range(TABLES))
    return "".join(f"create table {name} ({columns});\n" for name in names)


def templates(count: int, chance: random.Random) -> list[str]:
    found: dict[str, None] = {}
    while len(found) < count:
        names = {key: f"table_{chance.randrange(TABLES)}" for key in "abt"}
        template = _TEMPLATES[len(found) % len(_TEMPLATES)]
        found[template.format(**names, c=chance.choice(COLUMNS[:4]), n="{n}", m="{m}", s="{s}")] = None
    return list(found)


def statements(count: int, shapes: int) -> Iterator[Line]:
    """With as many shapes as statements, each comes once and there are no transactions."""
    chance = random.Random(7)
    known, remaining = templates(shapes, chance), [0] * SESSIONS
    for number in range(count):
        session, repeats = chance.randrange(SESSIONS), number >= shapes
        if remaining[session] == 1:
            remaining[session] = 0
            yield Line(session, "rollback" if chance.random() < 0.05 else "commit")
        elif repeats and not remaining[session] and chance.random() < 0.02:
            remaining[session] = chance.randint(3, 8)
            yield Line(session, "begin")
        else:
            template = chance.choice(known) if repeats else known[number]
            sql = template.format(
                n=chance.randrange(10**7), m=chance.randrange(10, 60), s=f"s{chance.randrange(10**5)}"
            )
            yield Line(session, sql, repeats and not remaining[session] and chance.random() < 0.002)
            remaining[session] = max(remaining[session] - 1, 0)


def csvlog(lines: Iterator[Line]) -> Iterator[str]:
    start = datetime(2027, 1, 1, tzinfo=UTC)
    for number, (session, sql, fails) in enumerate(lines):
        stamp = (start + timedelta(milliseconds=80 * number)).isoformat(" ", "milliseconds")[:23]
        pid = 4000 + session
        head = (
            f'{stamp} UTC,"etl","shop",{pid},"10.0.0.7:{pid + 30000}",6b38fa7a.{pid:x},{number},"idle",'
            f"2027-01-01 00:00:00 UTC,{session}/{number},0"
        )
        yield f'{head},LOG,00000,"statement: {sql}",,,,,,,,,"nightly","client backend",,0\n'
        if fails:
            yield f'{head},ERROR,40P01,"deadlock detected",,,,,,"{sql}",,,"nightly","client backend",,0\n'
