"""A partitioned table of 20 columns and 30 rules on it, as each tool takes them. Five rules fail by design."""

from datetime import UTC, datetime, timedelta

DAY = datetime.now(UTC).date()  # the peers measure freshness from the clock
PARTITION = f"dt = '{DAY}'"
MAX_AGE_HOURS = 72

NOT_NULL = [
    *("id", "token", "customer_id", "product_id", "store_id", "quantity", "price", "amount", "discount", "status"),
    *("channel", "currency", "country", "created_at"),
]
RANGES = {
    "customer_id": (0, 100_000),
    "product_id": (0, 5_000),
    "store_id": (0, 200),
    "quantity": (1, 20),
    "price": (0, 1_000),
    "amount": (0, 10_000),
    "discount": (0, 1),
    "weight": (0, 50),
}
ACCEPTED = {
    "status": ["new", "paid", "shipped", "returned"],
    "channel": ["web", "app", "shop"],
    "currency": ["EUR", "USD", "GBP"],
    "country": ["DE", "FR", "US", "GB", "JP"],
}
UNIQUE = ["id", "token"]


def _listed(values):
    return ", ".join(f"'{value}'" for value in values)


def _pick(column):
    return f"(ARRAY[{_listed(ACCEPTED[column])}])[1 + n % {len(ACCEPTED[column])}]"


def create_script(rows):
    def partition(name, day, count):
        return f"""
            CREATE TABLE {name} PARTITION OF orders FOR VALUES IN ('{day}');
            INSERT INTO {name} SELECT
                n, md5((n - (n % 100000 = 0)::int)::text), nullif(n % 1000, 0) * 97, n % 5000, n % 200,
                CASE WHEN n % 5000 = 0 THEN 0 ELSE 1 + n % 20 END, n % 99999 / 100.0,
                CASE WHEN n % 4000 = 0 THEN -1 ELSE n % 999999 / 100.0 END, n % 100 / 100.0, n % 500 / 10.0,
                CASE WHEN n % 10000 = 0 THEN 'lost' ELSE {_pick("status")} END,
                {_pick("channel")}, {_pick("currency")}, {_pick("country")}, n % 2 = 0, 'note ' || n % 1000, n % 5,
                timestamptz '{day}' + n % 86400 * interval '1 second', timestamptz '{day}', '{day}'
            FROM generate_series(1, {count}) n;"""

    return f"""
        CREATE TABLE orders (
            id bigint, token text, customer_id int, product_id int, store_id int, quantity int, price numeric(10, 2),
            amount numeric(12, 2), discount double precision, weight double precision, status text, channel text,
            currency text, country text, is_gift boolean, note text, priority int, created_at timestamptz,
            updated_at timestamptz, dt date
        ) PARTITION BY LIST (dt);
        {partition("orders_today", DAY, rows)} {partition("orders_before", DAY - timedelta(days=1), rows // 10)}"""


def tuned_sql():
    """Gives the bad rows of the first 28 rules, the row count and the latest time."""
    bad = [f"{column} IS NULL" for column in NOT_NULL]
    bad += [f"{column} < {low} OR {column} > {high}" for column, (low, high) in RANGES.items()]
    bad += [f"{column} NOT IN ({_listed(values)})" for column, values in ACCEPTED.items()]
    counts = [f"COUNT(*) FILTER (WHERE {condition})" for condition in bad]
    counts += ["COUNT(id) - COUNT(DISTINCT id)", 'COUNT(token) - COUNT(DISTINCT token COLLATE "C")']
    return f"SELECT {', '.join(counts)}, COUNT(*), MAX(created_at) FROM orders WHERE {PARTITION}"


def fieldline_rules():
    rules = [{"type": "not_null", "column": column} for column in NOT_NULL]
    rules += [{"type": "range", "column": column, "min": low, "max": high} for column, (low, high) in RANGES.items()]
    rules += [{"type": "accepted_values", "column": column, "values": values} for column, values in ACCEPTED.items()]
    rules += [{"type": "unique", "column": column} for column in UNIQUE]
    rules += [{"type": "row_count", "min": 1}]
    rules += [{"type": "freshness", "column": "created_at", "max_age": f"{MAX_AGE_HOURS}h"}]
    return [{"table": "public.orders", "partition": "dt = '${bizdate}'", "rules": rules}]


def soda_contract(database):
    checks = {column: [] for column in (*NOT_NULL, *RANGES)}
    for column in NOT_NULL:
        checks[column].append({"missing": None})
    for column, (low, high) in RANGES.items():
        checks[column].append({"invalid": {"valid_min": low, "valid_max": high}})
    for column, values in ACCEPTED.items():
        checks[column].append({"invalid": {"valid_values": values}})
    for column in UNIQUE:
        checks[column].append({"duplicate": None})
    fresh = {"column": "created_at", "threshold": {"unit": "hour", "must_be_less_than": MAX_AGE_HOURS}}
    return {
        "dataset": f"dwh/{database}/public/orders",
        "filter": PARTITION,
        "columns": [{"name": column, "checks": listed} for column, listed in checks.items()],
        "checks": [{"row_count": None}, {"freshness": fresh}],
    }


def airflow_checks():
    """The `column_mapping` of the column check, and the `checks` of the table check."""
    columns = {column: {} for column in (*NOT_NULL, *RANGES)}
    for column in NOT_NULL:
        columns[column]["null_check"] = {"equal_to": 0}
    for column, (low, high) in RANGES.items():
        columns[column] |= {"min": {"geq_to": low}, "max": {"leq_to": high}}
    for column in UNIQUE:
        columns[column]["unique_check"] = {"equal_to": 0}
    statements = {column: f"{column} IN ({_listed(values)})" for column, values in ACCEPTED.items()}
    oldest = datetime.now(UTC) - timedelta(hours=MAX_AGE_HOURS)
    statements |= {"row_count": "COUNT(*) >= 1", "fresh": f"MAX(created_at) >= '{oldest}'"}
    return columns, {name: {"check_statement": statement} for name, statement in statements.items()}
