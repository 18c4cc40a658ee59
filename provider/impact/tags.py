"""Tags that follow a column's value downstream."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import translate
from itertools import chain

from sqlalchemy import Connection

from ..errors import suggestion
from ..model import DatasetId, Problem
from ..store import Store, graph, tags
from ..store.rows import digest, encode
from .options import TagOptions

Column = tuple[DatasetId, str]
Spread = dict[Column, Column | None]  # each tagged column, and the one that it got the tag from


def spread(connection: Connection, options: Mapping[str, TagOptions]) -> dict[str, Spread]:
    reached: dict[str, Spread] = {tag: {} for tag in options}
    matchers = {tag: _matcher(tagged.columns) for tag, tagged in options.items()}
    any_tag = _matcher([pattern for tagged in options.values() for pattern in tagged.columns])
    for column in filter(any_tag, _all_columns(connection)) if options else ():
        for tag, matches in matchers.items():
            if matches(column):
                reached[tag][column] = None
    for tag, tagged in options.items():
        stops = _matcher(tagged.stop_at)
        columns = reached[tag] = {column: None for column in reached[tag] if not stops(column)}
        frontier = list(columns)
        while frontier:
            links, frontier = sorted(tags.value_links(connection, frontier)), []
            for source, target in links:
                if target not in columns and not stops(target):
                    columns[target] = source
                    frontier.append(target)
    return reached


def unmatched(connection: Connection, options: Mapping[str, TagOptions]) -> Iterator[Problem]:
    """A misspelled column would pass for an all-clear. A pattern with `*` may well match nothing."""
    named = {(tag, name) for tag, tagged in options.items() for name in tagged.columns if "*" not in name}
    columns = defaultdict[str, list[Column]](list)
    for column in _all_columns(connection) if named else ():
        columns[column[1].lower()].append(column)
    for tag, name in sorted(named):
        last = name.lower().rpartition(".")[2]
        if not any(map(_matcher([name]), chain(*columns.values()) if "?" in last else columns.get(last, ()))):
            alike = (column for near in get_close_matches(last, columns) for column in columns[near])
            hint = suggestion(name, (f"{dataset.name}.{field}" for dataset, field in alike))
            yield Problem("unknown_column", f"No column is called {name}.", hint, f"tags.{tag}")


def path_to(column: Column, reached: Spread) -> list[Column]:
    """From the column that the config tags."""
    path = [column]
    while earlier := reached[path[-1]]:
        path.append(earlier)
    return path[::-1]


def refresh_tags(store: Store, options: Mapping[str, TagOptions]) -> None:
    """Puts the tags on the stored datasets, unless neither they nor the graph have changed."""
    settings = digest(encode({tag: tagged.model_dump() for tag, tagged in options.items()})) if options else ""
    with store.reading() as connection:
        if tags.are_current(connection, settings):
            return
    with store.writing() as connection:
        wanted = defaultdict[DatasetId, dict[str, list[str]]](dict)
        for tag, reached in sorted(spread(connection, options).items()):
            for dataset, field in reached:
                wanted[dataset].setdefault(field, []).append(tag)
        tags.replace_tags(connection, wanted, settings)


def _all_columns(connection: Connection) -> Iterator[Column]:
    for dataset in graph.all_datasets(connection):
        yield from ((dataset.id, field.name) for field in dataset.fields)


def _matcher(patterns: Sequence[str]) -> Callable[[Column], bool]:
    """A pattern with no dot is for the column's own name, so `*email*` does not tag all of an `emails` table."""
    bare = [translate(pattern) for pattern in patterns if "." not in pattern]
    dotted = [translate(f"*.{pattern}") for pattern in patterns if "." in pattern]
    by_name, by_path = (re.compile("|".join(some) or "(?!)", re.IGNORECASE).match for some in (bare, dotted))
    return lambda column: bool(by_name(column[1]) or (dotted and by_path(f".{column[0].name}.{column[1]}")))
