"""Turns a rule into the aggregate that counts its bad rows, and the query that shows them."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from sqlglot import exp

from .columns import Column, Family, Table, number
from .conditions import Day, parse_condition, require_partition
from .dialects import TRAITS
from .rules import BoundRule, RuleError

SHOWN_ROWS = 100

_TIMES = (Family.DATE, Family.INSTANT, Family.TIMESTAMP)


@dataclass(frozen=True)
class Measure:
    demand: str  # what the rule asks, in words
    shows: exp.Select
    columns: Sequence[Column] = ()
    count: exp.Expr | None = None
    join: exp.Join | None = None  # never adds or drops a row
    bad_rows: Callable[[int, int], int] = lambda count, rows: count


def count_rows() -> exp.Expr:
    return exp.Count(this=exp.Star(), big_int=True)


def _is_null(value: exp.Expr) -> exp.Expr:
    return value.is_(exp.null())


def _all_filled(columns: Sequence[Column]) -> exp.Expr:
    return exp.and_(*(_is_null(column.sql()).not_() for column in columns))


@dataclass
class Measurer:
    """Has a method for each type of rule. `alias` is a name that no other rule on the table uses."""

    bound: BoundRule
    table: Table
    partition: exp.Expr | None
    day: Day
    moment: datetime
    alias: str
    find_table: Callable[[str], Table]

    def __post_init__(self) -> None:
        self.rule, self.dialect = self.bound.rule, self.table.warehouse.dialect
        self.traits = TRAITS[self.dialect]

    def measure(self) -> Measure:
        measure: Measure = getattr(self, f"_{self.rule.type}")()
        return measure

    @cached_property
    def columns(self) -> list[Column]:
        return [self.table.column(name) for name in self.rule.column_names]

    def _not_null(self) -> Measure:
        return self._of_rows("is never NULL", _is_null(self.columns[0].sql()))

    def _unique(self) -> Measure:
        keys, filled = [column.exact() for column in self.columns], _all_filled(self.columns)
        shown = [
            exp.Min(this=column.sql()) if column.family is Family.TEXT else column.sql() for column in self.columns
        ]
        shows = self._select(*shown, count_rows()).where(filled).group_by(*keys).having(count_rows() > 1)
        join, distinct = None, exp.Count(big_int=True)
        if len(keys) == 1:
            distinct.set("this", exp.Distinct(expressions=[keys[0].copy()]))
        elif self.traits.one_key:
            key = exp.case().when(filled, self.traits.one_key(keys))
            distinct.set("this", exp.Distinct(expressions=[key]))
        else:  # the engine counts distinct values of one column only, so this takes a second pass
            named = [key.as_(f"{self.alias}_{index}") for index, key in enumerate(keys)]
            found = self._select(*named).distinct().where(filled).subquery(f"{self.alias}_keys")
            counted = exp.select(count_rows().as_(f"{self.alias}_count")).from_(found).subquery(self.alias)
            join = exp.Join(this=counted, kind="CROSS")
        surplus = self._count(filled) - (exp.Max(this=exp.column(f"{self.alias}_count")) if join else distinct)
        return Measure("never repeats", shows.limit(SHOWN_ROWS), self.columns, surplus, join)

    def _range(self) -> Measure:
        (column,) = self.columns
        given = {"min": self.rule.min, "max": self.rule.max}
        bounds = {option: self.day.fill(text) for option, text in given.items() if text}
        is_numeric = all(number(text) is not None for text in bounds.values())
        if column.family is Family.TEXT and is_numeric:
            raise RuleError(
                "column", f"{column.name} holds text, where 9 is more than 10. Use a condition that casts it."
            )
        if column.family in (*_TIMES, Family.TEXT) or (column.family is Family.OTHER and not is_numeric):
            moments = {option: column.moment(text, option) for option, text in bounds.items()}
            tested, limits = column.as_time(), {option: column.time(moment) for option, moment in moments.items()}
            is_ordered = list(moments.values()) == sorted(moments.values())
        else:
            tested, limits = column.sql(), {option: column.number(text, option) for option, text in bounds.items()}
            numbers = [number(text) or 0 for text in bounds.values()]
            is_ordered = numbers == sorted(numbers)
        if not is_ordered:
            raise RuleError("min", "min is more than max. Swap them.")
        within = {"min": operator.ge, "max": operator.le}
        bad: exp.Expr = exp.and_(*(within[option](tested, limit) for option, limit in limits.items())).not_()
        has_nan = column.family is Family.FLOAT or (self.dialect == "postgres" and column.type.is_type("decimal"))
        if has_nan and self.traits.nan_is_greatest and "max" not in bounds:
            bad = bad.or_(column.sql().eq(exp.Literal.string("NaN")))
        return self._of_rows(f"is {_between(bounds.get('min'), bounds.get('max'))}", bad)

    def _accepted_values(self) -> Measure:
        (column,) = self.columns
        texts = [self.day.fill(text) for text in self.rule.values]
        if column.family in (Family.FLOAT, Family.NUMBER):
            tested, values = column.sql(), [column.number(text, "values") for text in texts]
        elif column.family is Family.BOOLEAN:
            tested, values = column.sql(), [column.truth(text, "values") for text in texts]
        elif column.family in _TIMES:
            tested, values = column.as_time(), [column.time(column.moment(text, "values")) for text in texts]
        else:
            tested, values = self.traits.exact(column.as_text()), [exp.Literal.string(text) for text in texts]
        listed = ", ".join(map(_quoted, texts[:10])) + (f" and {len(texts) - 10:,} more" if len(texts) > 10 else "")
        return self._of_rows(f"is one of {listed}", exp.paren(tested.isin(*values)).not_())

    def _pattern(self) -> Measure:
        pattern = self.day.fill(self.rule.pattern or "")
        matches = self.traits.matches(self.columns[0].as_text(), pattern)
        return self._of_rows(f"matches {_quoted(pattern)}", exp.paren(matches).not_())

    def _row_count(self) -> Measure:
        least, most = (self._whole_number(option) for option in ("min", "max"))
        if least and most is not None and least > most:
            raise RuleError("min", "min is more than max. Swap them.")
        return Measure(
            f"has {_between(self.rule.min, self.rule.max) or 'some'} rows",
            self._select(count_rows()),
            bad_rows=lambda _, rows: max(0, (least or 0) - rows, 0 if most is None else rows - most),
        )

    def _freshness(self) -> Measure:
        (column,) = self.columns
        if column.family in (Family.FLOAT, Family.NUMBER, Family.BOOLEAN):
            raise RuleError("column", f"{column.name} is of type {column.field.type}. Name a date or a timestamp.")
        oldest = self.moment.replace(microsecond=0) - (self.rule.max_age or timedelta())
        return Measure(
            f"has a value from {oldest.astimezone(column.timezone):%Y-%m-%d %H:%M %Z} or later",
            self._select(exp.Max(this=column.sql())),
            self.columns,
            self._count(column.as_time() >= column.time(oldest)),
            bad_rows=lambda fresh, rows: 0 if fresh else rows,
        )

    def _references(self) -> Measure:
        try:
            parent = self.find_table(self.rule.to or "")
        except RuleError as error:
            raise RuleError("to", str(error)) from None
        keys = [parent.column(name, "to_column") for name in self.rule.to_column or self.rule.column_names]
        text = self.rule.to_partition
        partition = parse_condition(text, "to_partition", parent, self.day) if text else None
        if not self.bound.full_scan:
            require_partition(partition, parent, "to_partition")
        names = [f"{self.alias}_{index}" for index in range(len(keys))]
        # ClickHouse fills a row without a match with zeros, not NULLs, so a match carries a 1.
        found = exp.column(f"{self.alias}_found")
        selected = [
            *(key.exact().as_(name) for key, name in zip(keys, names, strict=True)),
            exp.convert(1).as_(found.name),
        ]
        known = exp.select(*selected).distinct().from_(parent.sql()).where(partition).subquery(self.alias)
        pairs = zip(self.columns, names, strict=True)
        same = exp.and_(*(column.exact().eq(exp.column(name, self.alias)) for column, name in pairs))
        bad = _all_filled(self.columns).and_(exp.Coalesce(this=found, expressions=[exp.convert(0)]).eq(0))
        demand = f"is found in {parent.name}({', '.join(key.name for key in keys)})"
        return self._of_rows(demand, bad, exp.Join(this=known, side="LEFT", on=same))

    def _condition(self) -> Measure:
        holds = parse_condition(self.rule.condition or "", "condition", self.table, self.day)
        named = (self.table.find(each.name, each.this.args.get("quoted")) for each in holds.find_all(exp.Column))
        self.columns = self.columns or list(dict.fromkeys(filter(None, named)))
        return self._of_rows(f"meets {holds.sql(self.dialect)}", exp.paren(holds).not_())

    def _of_rows(self, demand: str, bad: exp.Expr, join: exp.Join | None = None) -> Measure:
        shows = self._select(exp.Star()).where(bad).limit(SHOWN_ROWS)
        return Measure(demand, shows.join(join.copy()) if join else shows, self.columns, self._count(bad), join)

    def _select(self, *columns: exp.Expr) -> exp.Select:
        return exp.select(*columns).from_(self.table.sql()).where(self.partition and self.partition.copy())

    def _count(self, condition: exp.Expr) -> exp.Expr:
        if self.traits.filters_aggregates:
            return exp.Filter(this=count_rows(), expression=exp.Where(this=condition.copy()))
        return exp.Count(this=exp.case().when(condition, exp.convert(1)), big_int=True)

    def _whole_number(self, option: str) -> int | None:
        if not (text := getattr(self.rule, option)):
            return None
        if (value := number(text)) is None or not 0 <= value < 10**18 or value != int(value):
            raise RuleError(option, "write a whole number of rows, with no separator for thousands.")
        return int(value)


def _between(least: str | None, most: str | None) -> str:
    if least and most:
        return f"from {least} to {most}"
    return f"at least {least}" if least else f"at most {most}" if most else ""


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
