"""Seeded random DuckDB queries. Tables share column names, so that a name resolved wrongly gives a wrong edge."""

from itertools import count

TABLES = {"t1": ["k", "a", "b", "c"], "t2": ["k", "a", "d", "e"], "t3": ["k", "b", "e", "f"]}
NAMES = ["a", "b", "c", "d", "e", "f", "g", "h"]


class Queries:
    """Each method gives SQL and the names of its columns, all of them integers."""

    def __init__(self, random):
        self.random = random
        self.aliases = count()

    def query(self, depth, tables):
        shapes = [self.select] * 3 + [self.star, self.grouped]
        if depth:
            shapes += [self.with_ctes, self.union, self.union_by_name, self.unpivot, self.pivot, self.using]
        return self.random.choice(shapes)(depth, tables)

    def names(self, size):
        return self.random.sample(NAMES, size)

    def item(self, depth, tables):
        alias = f"x{next(self.aliases)}"
        if depth and self.random.random() < 0.6:
            sql, columns = self.query(depth - 1, tables)
            if self.random.random() < 0.2 and len(columns) <= len(NAMES):
                columns = self.names(len(columns))
                return f"({sql}) {alias} ({', '.join(columns)})", alias, columns
            return f"({sql}) {alias}", alias, columns
        name = self.random.choice(sorted(tables))
        return f"{name} {alias}", alias, tables[name]

    def source(self, depth, tables):
        """A FROM clause, and every way to refer to its columns."""
        sql, alias, columns = self.item(depth, tables)
        pairs = [(alias, column) for column in columns]
        if self.random.random() < 0.4:
            other, alias, columns = self.item(max(depth - 1, 0), tables)
            left, kind = ".".join(self.random.choice(pairs)), self.random.choice(["", "LEFT", "FULL", "SEMI"])
            sql += f" {kind} JOIN {other} ON {left} % 3 = {alias}.{self.random.choice(columns)} % 3"
            pairs += [(alias, column) for column in columns if kind != "SEMI"]
        bare = [column for _, column in pairs]
        return sql, [".".join(pair) for pair in pairs] + [name for name in bare if bare.count(name) == 1]

    def expression(self, references, tables, depth=2):
        pick = self.random.choice
        if not depth or self.random.random() < 0.4:
            return pick(references)
        x, y, z = (self.expression(references, tables, depth - 1) for _ in range(3))
        p, q = pick(references), pick(references)
        table = pick(sorted(TABLES))
        outer = pick([name for name in references if "." in name])
        return pick(
            [
                f"({x} + {y})",
                f"CASE WHEN {x} % 2 = 0 THEN {y} ELSE {z} END",
                f"coalesce({x}, 0)",
                f"struct_pack(u := {x}, v := {y}).{pick('uv')}",
                f"list_sum(list_transform([{p}, 1], lambda n: n + {q}))",
                f"(SELECT max({pick(tables[table])}) FROM {table} s WHERE s.{pick(tables[table])} <= {outer})",
                f"sum({p}) OVER (PARTITION BY {q} % 2)" if depth == 2 else p,
            ]
        )

    def where(self, references):
        return f" WHERE {self.random.choice(references)} % 5 <> 0" if self.random.random() < 0.25 else ""

    def select(self, depth, tables, size=None):
        source, references = self.source(depth, tables)
        names, items, usable = self.names(size or self.random.randint(2, 4)), [], list(references)
        for name in names:
            expression = self.expression(usable, tables)
            items.append(f"{expression} AS {name}")
            is_plain = "SELECT" not in expression and "OVER" not in expression and "lambda" not in expression
            if is_plain and not any(reference.endswith(f".{name}") for reference in references):
                usable.append(name)  # a lateral alias
        return f"SELECT {', '.join(items)} FROM {source}{self.where(references)}", names

    def star(self, depth, tables):
        source, _, columns = self.item(depth, tables)
        if len(columns) < 3:
            return f"SELECT * FROM {source}", columns
        gone, changed, *_ = self.random.sample(columns, 2)
        sql = f"SELECT * EXCLUDE ({gone}) REPLACE ({gone} + {changed} AS {changed}) FROM {source}"
        return sql, [column for column in columns if column != gone]

    def grouped(self, depth, tables):
        source, references = self.source(depth, tables)
        key, total, counted = self.names(3)
        p, q, r = (self.random.choice(references) for _ in range(3))
        items = f"{p} % 4 AS {key}, sum({q}) FILTER (WHERE {r} % 2 = 0) AS {total}, count(*) AS {counted}"
        return f"SELECT {items} FROM {source} GROUP BY {self.random.choice(['1', 'ALL'])}", [key, total, counted]

    def with_ctes(self, depth, tables):
        tables, definitions = dict(tables), []
        for name in self.random.sample(["w1", "w2", "t1", "t2"], 2):  # some hide a table
            sql, tables[name] = self.query(depth - 1, tables)
            definitions.append(f"{name} AS ({sql})")
        sql, columns = self.select(depth - 1, tables)
        return f"WITH {', '.join(definitions)} {sql}", columns

    def union(self, depth, tables):
        first, columns = self.select(depth - 1, tables)
        second, _ = self.select(depth - 1, tables, len(columns))
        return f"{first} UNION ALL {second}", columns

    def union_by_name(self, depth, tables):
        (first, columns), (second, more) = self.select(depth - 1, tables), self.select(depth - 1, tables)
        return f"{first} UNION ALL BY NAME {second}", list(dict.fromkeys(columns + more))

    def using(self, depth, tables):
        (left, columns), (right, more) = self.select(depth - 1, tables), self.select(depth - 1, tables)
        shared = [column for column in columns if column in more]
        condition = f"USING ({', '.join(shared)})" if shared else "ON true"
        side = self.random.choice(["LEFT", "RIGHT", "FULL"])
        sql = f"SELECT * FROM ({left}) {side} JOIN ({right}) {condition}"
        return sql, list(dict.fromkeys(columns + more))

    def unpivot(self, depth, tables):
        sql, (kept, *folded) = self.select(depth - 1, tables, 3)
        clause = f"UNPIVOT INCLUDE NULLS (v FOR label IN ({', '.join(folded)}))"
        return f"SELECT * EXCLUDE (label) FROM ({sql}) {clause}", [kept, "v"]

    def pivot(self, depth, tables):
        sql, (kept, key, value) = self.select(depth - 1, tables, 3)
        inner = f"SELECT {kept}, {key} % 2 AS {key}, {value} FROM ({sql})"
        return f"SELECT * FROM ({inner}) PIVOT (max({value}) FOR {key} IN (0 AS even, 1 AS odd))", [kept, "even", "odd"]
