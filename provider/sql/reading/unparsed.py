"""Statements that sqlglot leaves unparsed in some dialect, read from its tokens. Queries go back to its parser."""

from collections.abc import Callable

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from ..engines import Engine, word_set
from ..paths import FILE_FORMATS, looks_like_path
from .blocks import queries_in
from .column_changes import read_column_changes
from .commands import (
    Assign,
    ChangeColumns,
    ColumnChange,
    Command,
    Inert,
    Load,
    MoveRows,
    Opaque,
    Rename,
    SearchPath,
    Swap,
    Transaction,
    Unload,
    Use,
)
from .cursor import Cursor, NoMatchError
from .grammar import STRINGS, identifier, word
from .repairs import keyword
from .routines import object_kind
from .templates import describe

Read = exp.Expr | Command | None  # None leaves the statement to sqlglot

_INERT = word_set(
    "ADD ANALYZE ASSERT ATTACH BREAK CHECK CHECKPOINT CLEAR CLOSE CLUSTER COMMENT COMPUTE CONTINUE DBCC DEALLOCATE "
    "DENY DESC DESCRIBE DETACH DFS DISCARD EXIT FETCH FLUSH FSCK GET GOTO GRANT INSTALL INVALIDATE ITERATE KILL LEAVE "
    "LIST LISTEN LOCK LS MOVE MSCK NOTIFY NULL OPTIMIZE PRAGMA PRINT PURGE PUT QUIT RAISE RAISERROR REASSIGN REFRESH "
    "REINDEX RELEASE RELOAD REMOVE REORG REPAIR RESIGNAL RESTORE REVOKE RM SHOW SIGNAL SUMMARIZE SYSTEM THROW "
    "UNCACHE UNDROP UNLISTEN UNLOCK UNSET VACUUM WAITFOR PREPARE"
)


def read_command(cursor: Cursor, engine: Engine) -> Read:
    cursor.accept("\\")
    verb = cursor.peek().partition(" ")[0]
    if reader := _READERS.get(verb):
        return reader(cursor, engine)
    if verb in _INERT or cursor.peek() == "UPDATE STATISTICS":
        return Inert()
    if verb in ("SELECT", "WITH", "UPDATE", "DELETE", "MERGE", "FROM", "(", "VALUES", "TABLE"):
        return None
    name = cursor.name()
    if cursor.peek() == ":=" or cursor.accept(": =") or (cursor.peek() == "=" and engine.declare_sections):
        return Assign({}, _queries(cursor))
    cursor.group_tokens()
    if engine.batch_separator == "/" and cursor.done:  # PL/SQL calls need no CALL
        return _routine_call(cursor.text(name))
    return None


def _parsed(cursor: Cursor, tokens: list[Token]) -> exp.Expr:
    node = cursor.grammar.parse(tokens, cursor.sql)
    if node is None or isinstance(node, exp.Command):
        raise NoMatchError
    return node


def _queries(cursor: Cursor) -> list[exp.Expr]:
    return [_parsed(cursor, tokens) for tokens in queries_in(cursor)]


def _table_named(cursor: Cursor, text: str) -> exp.Expr:
    return Cursor(cursor.grammar.tokenize(text)[0], text, cursor.grammar).table()


# Writes


def _replace(cursor: Cursor, engine: Engine) -> Read:
    first = cursor.take()
    if cursor.peek() == "TABLE":
        return None
    cursor.skip("LOW_PRIORITY", "DELAYED", "INTO")
    return _parsed(cursor, [keyword("INSERT", first), keyword("INTO", first), *cursor.rest()])


def _insert(cursor: Cursor, engine: Engine) -> Read:
    if not engine.optional_semicolons:
        return None
    head = cursor.until(("EXEC", "EXECUTE"))
    if cursor.done:
        return None
    call = _execute(cursor, engine)
    target = cursor.over(head)
    target.skip("INSERT", "INTO")
    return Opaque(call.routine if isinstance(call, Opaque) else "", target.table())


def _rename(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    if cursor.accept("USER", "DATABASE", "DICTIONARY"):
        return Inert()
    cursor.accept("TABLE", "TABLES", "OBJECT")
    pairs = []
    for item in cursor.items():
        old = item.table()
        item.expect("TO")
        pairs.append((old, item.table()))
    return Rename(pairs)


def _exchange(cursor: Cursor, engine: Engine) -> Read:
    cursor.expect("EXCHANGE TABLES")
    first = cursor.table()
    cursor.expect("AND")
    return Swap(first, cursor.table())


def _create_or_drop(cursor: Cursor, engine: Engine) -> Read:
    kind, _ = object_kind(cursor)
    return Inert() if kind not in ("TABLE", "VIEW", "") else None


def _alter(cursor: Cursor, engine: Engine) -> Read:
    kind, ahead = object_kind(cursor)
    cursor.index = ahead + 1
    if kind == "SESSION" and cursor.accept("SET CURRENT_SCHEMA ="):
        return Use("schema", cursor.table())
    if kind == "SCHEMA" and cursor.peek(1) == "TRANSFER":
        schema = cursor.take()
        cursor.skip("TRANSFER", "OBJECT ::")
        return _to_schema(cursor.table(), schema)
    if kind not in ("TABLE", "VIEW"):
        return Inert()
    cursor.skip("IF EXISTS", "ONLY")
    start = cursor.index
    table = cursor.table()
    name = cursor.tokens[start : cursor.index]
    if cursor.accept("ON CLUSTER"):
        cursor.take()
    return _alter_action(cursor, table, name, engine) or _alter_columns(cursor, kind, name)


def _alter_action(cursor: Cursor, table: exp.Expr, name: list[Token], engine: Engine) -> Read:
    first = cursor.tokens[0]
    if cursor.accept("RENAME TO", "RENAME AS") or (
        cursor.peek() == "RENAME" and "TO" not in map(word, cursor.tokens) and cursor.take()
    ):
        return Rename([(table, cursor.table())], engine.rename_keeps_schema)
    if cursor.accept("SET SCHEMA"):
        return _to_schema(table, cursor.take())
    if cursor.accept("SWAP WITH"):
        return Swap(table, cursor.table())
    if cursor.accept("APPEND FROM"):
        return MoveRows(cursor.table(), table)
    if cursor.accept("UPDATE"):
        return _parsed(cursor, [keyword("UPDATE", first), *name, keyword("SET", first), *_mutation(cursor)])
    if cursor.accept("DELETE"):
        return _parsed(cursor, [keyword("DELETE", first), keyword("FROM", first), *name, *_mutation(cursor)])
    if action := cursor.accept("EXCHANGE", "SWITCH", "MOVE PARTITION", "REPLACE PARTITION", "ATTACH PARTITION"):
        cursor.until(("WITH", "TO", "FROM"))
        if not (direction := cursor.accept("WITH TABLE", "TO TABLE", "TO", "FROM")) or cursor.peek() in _STORAGE:
            return Inert()
        other = cursor.table()
        if direction.startswith("TO"):
            return MoveRows(table, other)
        return MoveRows(other, table, both_ways=action == "EXCHANGE" and not engine.generators)
    return None


_STORAGE = ("DISK", "VOLUME", "(")


def _mutation(cursor: Cursor) -> list[Token]:
    """The rest of ClickHouse's ALTER TABLE ... UPDATE or DELETE."""
    tokens = cursor.until(("WHERE",))
    words = [word(token) for token in tokens]
    partition = next((i for i in range(len(words)) if words[i : i + 2] == ["IN", "PARTITION"]), len(words))
    return tokens[:partition] + cursor.until(("SETTINGS",))


def _alter_columns(cursor: Cursor, kind: str, name: list[Token]) -> Read:
    if kind == "VIEW":
        cursor.until(("AS",))
        return Inert() if cursor.done else None
    replaces_all = cursor.peek() == "REPLACE"
    changes = read_column_changes(cursor)
    return ChangeColumns(cursor.over(name).table(), changes, replaces_all) if changes else Inert()


def _to_schema(table: exp.Expr, schema: Token) -> Rename:
    moved = table.copy()
    moved.set("db", identifier(schema))
    return Rename([(table, moved)])


# Files


def _load(cursor: Cursor, engine: Engine) -> Read:
    if not cursor.accept("LOAD DATA", "LOAD XML"):
        return Inert()
    if cursor.accept("INTO", "OVERWRITE"):  # BigQuery
        cursor.accept("TEMP TABLE")
        return Load(cursor.table(), _uris(cursor))
    while not cursor.done and cursor.tokens[cursor.index].token_type not in STRINGS:
        cursor.take()
    path = cursor.string()
    cursor.until(("INTO",))
    cursor.expect("INTO TABLE")
    return Load(cursor.table(), [path])


def _uris(cursor: Cursor) -> list[str]:
    return [token.text for token in cursor.rest() if token.token_type in STRINGS and "://" in token.text]


def _bulk_insert(cursor: Cursor, engine: Engine) -> Read:
    cursor.expect("BULK INSERT")
    table = cursor.table()
    cursor.expect("FROM")
    return Load(table, [cursor.string()])


def _copy(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    into = cursor.accept("INTO")
    if into and (path := _path(cursor)):
        cursor.expect("FROM")
        return Unload(_parsed(cursor, cursor.group()) if cursor.peek() == "(" else cursor.table(), path)
    if cursor.peek() == "(":
        query = _parsed(cursor, cursor.group())
        cursor.expect("TO")
        return Unload(query, _path(cursor))
    start = cursor.index
    table = cursor.table()
    name, columns = cursor.tokens[start : cursor.index], cursor.group_tokens()
    first = cursor.tokens[0]
    if cursor.expect("FROM", "TO") == "TO":
        listed = columns[1:-1] or [keyword("*", first, TokenType.STAR)]
        return Unload(
            _parsed(cursor, [keyword("SELECT", first), *listed, keyword("FROM", first), *name]), _path(cursor)
        )
    if cursor.peek() != "(":
        return Load(table, list(filter(None, [_path(cursor)])))
    inside = cursor.group()
    if inside and inside[-1].token_type in STRINGS:  # Databricks names the files with a string
        inside[-1] = keyword(inside[-1].text, inside[-1], TokenType.IDENTIFIER)
    insert = _parsed(cursor, [keyword("INSERT", first), keyword("INTO", first), *name, *columns, *inside])
    insert.set("by_name", engine.generators and not columns)
    return insert


def _path(cursor: Cursor) -> str | None:
    if cursor.done:
        return None
    token = cursor.tokens[cursor.index]
    if token.token_type in STRINGS:
        return cursor.string()
    is_file = token.token_type is TokenType.IDENTIFIER and token.text.rpartition(".")[2] in FILE_FORMATS
    if is_file and cursor.peek(-1) != "INTO":
        return cursor.take().text
    return cursor.text(cursor.name()) if looks_like_path(word(token)) else None


def _unload(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    inside = cursor.over(cursor.group())
    if len(inside.tokens) == 1:  # Redshift quotes the query
        text = "\n" * (cursor.tokens[0].line - 1) + inside.string()
        inside = Cursor(cursor.grammar.tokenize(text)[0], text, cursor.grammar)
    cursor.expect("TO")
    return Unload(_parsed(inside, inside.tokens), cursor.string())


def _export(cursor: Cursor, engine: Engine) -> Read:
    if cursor.accept("EXPORT DATA"):
        paths = _uris(cursor.over(cursor.until(("AS",))))
        cursor.expect("AS")
        return Unload(_parsed(cursor, cursor.rest()), next(iter(paths), None))
    if not cursor.accept("EXPORT TABLE", "IMPORT TABLE", "IMPORT EXTERNAL TABLE"):
        return Inert()
    table = cursor.table()
    cursor.until(("TO", "FROM"))
    return Unload(table, cursor.string()) if cursor.expect("TO", "FROM") == "TO" else Load(table, [cursor.string()])


# Sessions and variables


def _use(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    level = cursor.accept("DATABASE", "CATALOG", "SCHEMA", "NAMESPACE") if len(cursor.tokens) > 2 else ""
    if len(cursor.tokens) > 2 and cursor.peek() in ("ROLE", "WAREHOUSE", "SECONDARY") and cursor.peek(1) != ".":
        return Inert()
    if level == "CATALOG" or (level == "DATABASE" and engine.use_sets_database):
        return Use("database", cursor.table())
    return Use("schema" if level else "either", cursor.table())


def _set(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    cursor.skip("SESSION", "LOCAL", "VARIABLE", "VAR")
    if cursor.accept("SEARCH_PATH", "SCHEMA"):
        cursor.accept("TO", "=")
        if cursor.peek() == "DEFAULT":
            return SearchPath([])
        if len(cursor.tokens) == cursor.index + 1 and "," in (text := cursor.tokens[-1].text):
            return SearchPath([exp.Identifier(this=name.strip(' "')) for name in text.split(",")])
        return SearchPath([identifier(item.take()) for item in cursor.items()])
    if cursor.accept("CATALOG"):
        return Use("database", _table_named(cursor, cursor.take().text))
    name = cursor.text(cursor.until(("=", ":=", "TO", "DEFAULT"))).lower().removesuffix(":")
    if cursor.done:
        return Inert()
    cursor.take()
    value = cursor.rest()
    text = value[0].text if len(value) == 1 and not engine.generators else cursor.text(value)
    if name in ("@@dataset_id", "@@dataset_project_id"):
        return Use("database" if "project" in name else "schema", _table_named(cursor, f"`{text}`"))
    is_constant = engine.generators or (len(value) == 1 and value[0].token_type in STRINGS)
    key = name.rpartition(":")[2].partition(" ")[0]
    if not engine.generators and not engine.dollar_columns:
        return Assign({}, _queries(cursor.over(value)))
    return Assign({f"${key}": text if is_constant else None}, _queries(cursor.over(value)))


def _reset(cursor: Cursor, engine: Engine) -> Read:
    return SearchPath([]) if cursor.peek(1) in ("SEARCH_PATH", "ALL") else Inert()


def _declare(cursor: Cursor, engine: Engine) -> Read:
    first = cursor.take()
    cursor.skip("OR REPLACE", "VARIABLE", "VAR")
    if cursor.peek(1) == "HANDLER":
        return Inert()
    values: dict[str, str | None] = {}
    tables = []
    for item in cursor.over(cursor.until(("SELECT", "WITH"))).items():
        name = item.name()
        item.accept("AS")
        if item.accept("TABLE"):
            create = [keyword("CREATE", first), keyword("TABLE", first), *name, *item.group_tokens()]
            tables.append(_parsed(cursor, create))
        elif word(name[0]) != "@":
            last = item.tokens[-1]
            is_constant = last.token_type in STRINGS and word(item.tokens[-2]) in ("DEFAULT", "=", ":=")
            values[name[0].text.lower()] = last.text if is_constant else None
    return Assign(values, [] if tables else _queries(cursor.over(cursor.tokens)), tuple(tables))


def _queries_only(cursor: Cursor, engine: Engine) -> Read:
    """RETURN, OPEN ... FOR and their like."""
    first = cursor.take()
    if word(first) == "PERFORM":
        return _parsed(cursor, [keyword("SELECT", first), *cursor.rest()])
    return Opaque("") if "EXECUTE" in (cursor.peek(1), cursor.peek(2)) else Assign({}, _queries(cursor))


def _transaction(cursor: Cursor, engine: Engine) -> Read:
    verb = word(cursor.take()).partition(" ")[0]
    cursor.skip("TRANSACTION", "TRAN", "WORK", "TO", "SAVEPOINT")
    name = "" if cursor.done or cursor.peek() in ("AND", "PREPARED") else cursor.take().text.lower()
    if verb in ("BEGIN", "START"):
        return Transaction("begin")
    if verb in ("SAVEPOINT", "SAVE"):
        return Transaction("savepoint", name)
    return Transaction("commit") if verb in ("COMMIT", "END") else Transaction("rollback", name)


def _explain(cursor: Cursor, engine: Engine) -> Read:
    """With ANALYZE, the statement does run."""
    options = cursor.until(("INSERT", "UPDATE", "DELETE", "MERGE", "CREATE", "WITH", "SELECT"))
    words = {word(token) for token in options}
    runs = "ANALYZE" in words and not words & {"FALSE", "OFF"} and not cursor.done
    return _parsed(cursor, cursor.rest()) if runs else Inert()


# Calls


def _execute(cursor: Cursor, engine: Engine) -> Read:
    verb = word(cursor.take())
    if cursor.peek() == "AS":
        return Inert()
    if cursor.peek() == "@" and cursor.peek(2) == "=":
        cursor.index += 3
    names_routine = verb == "CALL" or engine.batch_separator in ("GO", "/")
    if not names_routine or cursor.peek() in ("(", "@", "IMMEDIATE"):
        return Opaque("")
    name = cursor.name()
    if name[-1].text.lower() == "sp_rename":
        return _sp_rename(cursor)
    if any(token.token_type in STRINGS for token in name) or name[-1].text.lower() == "sp_executesql":
        return Opaque("")
    return _routine_call(cursor.text(name))


def _routine_call(name: str) -> Command:
    return Inert() if name.lower().startswith(("dbms_output.", "dbms_stats.", "raise_")) else Opaque(describe(name))


def _sp_rename(cursor: Cursor) -> Read:
    texts = [token.text for token in cursor.rest() if token.token_type in STRINGS]
    if len(texts) < 2:
        return Opaque("sp_rename")
    old, new, kind = texts[0], texts[1], texts[2].upper() if texts[2:] else "OBJECT"
    if kind == "COLUMN":
        table, _, column = old.rpartition(".")
        change = ColumnChange(exp.to_identifier(column.strip("[]")), exp.to_identifier(new))
        return ChangeColumns(_table_named(cursor, table), [change])
    return Rename([(_table_named(cursor, old), _table_named(cursor, new))], True) if kind == "OBJECT" else Inert()


_READERS: dict[str, Callable[[Cursor, Engine], Read]] = {
    "INSERT": _insert,
    "REPLACE": _replace,
    "RENAME": _rename,
    "EXCHANGE": _exchange,
    "CREATE": _create_or_drop,
    "DROP": _create_or_drop,
    "ALTER": _alter,
    "LOAD": _load,
    "BULK": _bulk_insert,
    "COPY": _copy,
    "UNLOAD": _unload,
    "EXPORT": _export,
    "IMPORT": _export,
    "USE": _use,
    "SET": _set,
    "RESET": _reset,
    "DECLARE": _declare,
    "LET": _declare,
    "EXPLAIN": _explain,
    **dict.fromkeys(("RETURN", "OPEN", "PERFORM"), _queries_only),
    **dict.fromkeys(("BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT", "SAVEPOINT", "SAVE"), _transaction),
    **dict.fromkeys(("CALL", "EXEC", "EXECUTE"), _execute),
}
