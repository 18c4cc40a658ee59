"""Statements that sqlglot leaves unparsed in some dialect, read from its tokens. Queries go back to its parser."""

from collections.abc import Callable

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from ..engines import Engine, word_set
from ..paths import FILE_FORMATS, looks_like_path
from . import commands
from .blocks import queries_in
from .column_changes import read_column_changes
from .commands import Assign, Command, Inert, Load, MoveRows, Opaque, Rename, Transaction, Unload, Use
from .cursor import Cursor, NoMatchError
from .grammar import STRINGS, identifier, word
from .routines import object_kind
from .templates import describe
from .trees import parse_tree

Read = exp.Expr | Command | None  # None leaves the statement to sqlglot

_INERT = word_set(
    "ADD ANALYZE ASSERT ATTACH BREAK CHECK CHECKPOINT CLEAR CLOSE CLUSTER COMMENT COMPUTE CONTINUE DBCC DEALLOCATE "
    "DENY DESC DESCRIBE DETACH DFS DISCARD EXIT FETCH FLUSH FORCE FSCK GET GOTO GRANT INSTALL INVALIDATE ITERATE KILL "
    "LEAVE LIST LISTEN LOCK LS MOVE MSCK NOTIFY NULL OPTIMIZE PRAGMA PRINT PURGE PUT QUIT RAISE RAISERROR REASSIGN "
    "REFRESH REINDEX RELEASE RELOAD REMOVE REORG REPAIR RESIGNAL RESTORE REVOKE RM SHOW SIGNAL SUMMARIZE SYSTEM THROW "
    "UNCACHE UNDROP UNLISTEN UNLOCK UNSET VACUUM WAITFOR"
)
_NOT_DATABASES = word_set("LINK ROLE SCOPED AUDIT ENCRYPTION INTEGRATION AUTHORIZATION")
_CONSTANTS = STRINGS | {TokenType[name] for name in word_set("NUMBER NULL TRUE FALSE DASH COMMA L_PAREN R_PAREN")}
_WRITES = ("INSERT", "UPDATE", "DELETE", "MERGE")


def read_command(cursor: Cursor, engine: Engine) -> Read:
    cursor.accept("\\")
    verb = cursor.peek().partition(" ")[0]
    if verb in _INERT or cursor.peek() == "UPDATE STATISTICS":
        return Inert()
    if reader := _READERS.get(verb):
        return reader(cursor, engine)
    name = cursor.name()
    if cursor.accept(":=", ": =") or (engine.declare_sections and cursor.accept("=")):
        return Opaque("") if cursor.peek(1) == "EXECUTE" else Assign({}, _queries(cursor))
    cursor.optional_group()
    return _call_of(cursor.text(name)) if engine.bare_calls and cursor.done else None


def _parsed(cursor: Cursor, *parts: str | list[Token]) -> exp.Expr:
    """The tree of a statement made of new words and the old one's tokens."""
    return parse_tree(cursor.over(cursor.joined(*parts)))


def _queries(cursor: Cursor) -> list[exp.Expr]:
    return [_parsed(cursor, tokens) for tokens in queries_in(cursor)]


# Writes


def _query_or_write(cursor: Cursor, engine: Engine) -> Read:
    """sqlglot parses these, but for a few clauses."""
    if len(cursor.tokens) > 100 and cursor.peek() == "INSERT" and (first_row := _one_of_many_rows(cursor)):
        return _parsed(cursor, first_row)
    if engine.output_clause:
        return _insert_exec(cursor, engine) or _output_into(cursor.over(cursor.tokens))
    if engine.into_outfile:
        return _into_outfile(cursor) if cursor.peek() != "INSERT" else _inline_data(cursor)
    if cursor.accept("SELECT SET_CONFIG (", "SELECT PG_CATALOG . SET_CONFIG (") and cursor.string() == "search_path":
        cursor.expect(",")
        return _search_path(cursor.over([cursor.take()]))
    return None


def _one_of_many_rows(statement: Cursor) -> list[Token] | None:
    """A bulk INSERT up to the end of its first row, if nothing but constants follow."""
    cursor = statement.over(statement.tokens)
    head = cursor.until(("VALUES", "SELECT", "OUTPUT"))
    if cursor.peek() != "VALUES":
        return None
    head += [cursor.take(), *cursor.optional_group()]
    return head if _CONSTANTS.issuperset([token.token_type for token in cursor.rest()]) else None


def _insert_exec(cursor: Cursor, engine: Engine) -> Read:
    head = cursor.over(cursor.until(("EXEC", "EXECUTE")))
    if cursor.done or not head.accept("INSERT INTO", "INSERT"):
        return None
    call = _execute(cursor, engine)
    return Opaque(call.routine if isinstance(call, Opaque) else "", head.table())


def _output_into(cursor: Cursor) -> Read:
    head = cursor.until(("OUTPUT",)) + cursor.until(("INTO", "FROM", "SELECT", "VALUES"))
    if not cursor.accept("INTO"):
        return None
    into = _parsed(cursor, "INSERT INTO", cursor.name(), cursor.optional_group(), "VALUES (NULL)").this
    node = _parsed(cursor, head, cursor.rest())
    node.args["returning"].set("into", into)
    return node


def _into_outfile(cursor: Cursor) -> Read:
    query = cursor.until(("INTO",))
    if not cursor.accept("INTO OUTFILE"):
        return None
    path = cursor.string()
    cursor.until(("FROM",))
    return Unload(_parsed(cursor, query, cursor.rest()), path)


def _inline_data(cursor: Cursor) -> Read:
    cursor.expect("INSERT INTO TABLE", "INSERT INTO")
    name = cursor.name()
    cursor.optional_group()
    return Load(cursor.over(name).table(), []) if cursor.peek() == "FORMAT" else None


def _replace(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    if cursor.peek() == "TABLE":
        return _parsed(cursor, "CREATE", cursor.rest())
    cursor.skip("LOW_PRIORITY", "DELAYED", "INTO")
    return _parsed(cursor, "INSERT INTO", cursor.rest())


def _apply_changes(cursor: Cursor, engine: Engine) -> Read:
    """Databricks keeps the latest row of each key."""
    cursor.expect("APPLY CHANGES INTO", "AUTO CDC INTO", "AUTO CDC ONCE INTO")
    target, source = cursor.name(), cursor.until(("KEYS",))
    cursor.expect("KEYS")
    keys = cursor.group()
    cursor.until(("SEQUENCE",))
    cursor.expect("SEQUENCE BY")
    order = cursor.until(("COLUMNS", "STORED", "TRACK"))
    columns = cursor.until(("STORED", "TRACK"))[1:] or "*"
    return _parsed(
        cursor, "INSERT INTO", target, "BY NAME SELECT", columns, source, "GROUP BY", keys, "ORDER BY", order
    )


def _explain(cursor: Cursor, engine: Engine) -> Read:
    """With ANALYZE, the statement does run."""
    options = {word(token) for token in cursor.until((*_WRITES, "CREATE", "WITH", "SELECT"))}
    runs = "ANALYZE" in options and not options & {"FALSE", "OFF"} and not cursor.done
    return _parsed(cursor, cursor.rest()) if runs else Inert()


# Definitions


def _rename(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    if cursor.accept("USER", "DATABASE", "DICTIONARY"):
        return Inert()
    stays_in_schema = cursor.accept("TABLE", "TABLES", "OBJECT ::", "OBJECT").startswith("OBJECT")
    pairs = []
    for item in cursor.items():
        old = item.table()
        item.expect("TO")
        pairs.append((old, item.table()))
    return Rename(pairs, stays_in_schema)


def _exchange(cursor: Cursor, engine: Engine) -> Read:
    cursor.expect("EXCHANGE TABLES")
    first = cursor.table()
    cursor.expect("AND")
    return commands.Swap(first, cursor.table())


def _create_or_drop(cursor: Cursor, engine: Engine) -> Read:
    if cursor.accept("CREATE FLOW"):
        cursor.until(("AS",))
        cursor.expect("AS")
        return _apply_changes(cursor, engine) if cursor.peek() != "INSERT" else _parsed(cursor, cursor.rest())
    kind, ahead = object_kind(cursor)
    if kind == "TRIGGER" and cursor.peek() == "CREATE":  # only one whose header cannot be read comes this far
        raise NoMatchError
    if kind not in ("SCHEMA", "DATABASE", "NAMESPACE", "CATALOG") or cursor.peek(ahead + 1) in _NOT_DATABASES:
        return None if kind in ("TABLE", "VIEW", "") else Inert()
    drops = cursor.peek() == "DROP" or cursor.peek(2) == "REPLACE"
    cursor.index = ahead + 1
    if cursor.accept("IF EXISTS", "IF NOT EXISTS") == "IF NOT EXISTS":
        return Inert()
    is_database = kind == "CATALOG" or (kind == "DATABASE" and not engine.database_is_schema)
    names = [item.table() for item in (cursor.items() if drops else [cursor])]
    return commands.Schemata(names, is_database, drops)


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
    name = cursor.name()
    table = cursor.over(name).table()
    if cursor.accept("ON CLUSTER"):
        cursor.take()
    if (action := _table_action(cursor, table, name, engine) or _partition_action(cursor, table, engine)) is not None:
        return action
    if kind == "VIEW" and cursor.peek() != "RENAME":
        cursor.until(("AS",))
        return Inert() if cursor.done else _parsed(cursor, "CREATE", cursor.tokens[1:])
    replaces_all = cursor.peek() == "REPLACE"
    changes = read_column_changes(cursor)
    return commands.ChangeColumns(table, changes, replaces_all, kind == "VIEW") if changes else Inert()


def _table_action(cursor: Cursor, table: exp.Expr, name: list[Token], engine: Engine) -> Read:
    if cursor.accept("RENAME TO", "RENAME AS") or ("TO" not in map(word, cursor.tokens) and cursor.accept("RENAME")):
        return Rename([(table, cursor.table())], engine.rename_keeps_schema)
    if cursor.accept("SET SCHEMA"):
        return _to_schema(table, cursor.take())
    if cursor.accept("SWAP WITH"):
        return commands.Swap(table, cursor.table())
    if cursor.accept("MODIFY QUERY"):
        return _parsed(cursor, "CREATE VIEW", name, "AS", cursor.rest())
    if cursor.accept("APPEND FROM"):
        return MoveRows(cursor.table(), table)
    if cursor.peek(1) != "COLUMN" and cursor.accept("UPDATE"):
        return _parsed(cursor, "UPDATE", name, "SET", _mutation(cursor))
    return _parsed(cursor, "DELETE FROM", name, _mutation(cursor)) if cursor.accept("DELETE") else None


def _partition_action(cursor: Cursor, table: exp.Expr, engine: Engine) -> Read:
    action = cursor.accept("EXCHANGE", "SWITCH", "MOVE PARTITION", "REPLACE PARTITION", "ATTACH PARTITION")
    if not action:
        return None
    cursor.until(("WITH", "TO", "FROM", "FOR"))
    direction = cursor.accept("WITH TABLE", "TO TABLE", "TO", "FROM")
    if not direction or cursor.peek() in ("DISK", "VOLUME"):
        return Inert()
    if direction.startswith("TO"):
        return MoveRows(table, cursor.table())
    return MoveRows(cursor.table(), table, both_ways=action == "EXCHANGE" and not engine.partition_columns)


def _mutation(cursor: Cursor) -> list[Token]:
    """The rest of ClickHouse's ALTER TABLE ... UPDATE or DELETE."""
    tokens = cursor.until(("WHERE",))
    words = [word(token) for token in tokens]
    partition = next((i for i in range(len(words)) if words[i : i + 2] == ["IN", "PARTITION"]), len(words))
    return tokens[:partition] + cursor.until(("SETTINGS",))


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
    cursor.until(("INPATH", "INFILE"))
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
    if cursor.accept("INTO") and (path := _path(cursor)):
        cursor.expect("FROM")
        return Unload(_parsed(cursor, cursor.group()) if cursor.peek() == "(" else cursor.table(), path)
    if cursor.peek() == "(":
        query = _parsed(cursor, cursor.group())
        cursor.expect("TO")
        return Unload(query, _path(cursor))
    name, columns = cursor.name(), cursor.optional_group()
    if cursor.accept("FROM", "TO") == "TO":
        return Unload(_parsed(cursor, "SELECT", columns[1:-1] or "*", "FROM", name), _path(cursor))
    if cursor.peek() != "(":
        return Load(cursor.over(name).table(), list(filter(None, [_path(cursor)])))
    insert = _parsed(cursor, "INSERT INTO", name, columns, cursor.group())
    insert.set("by_name", engine.copies_by_name and not columns)
    return insert


def _path(cursor: Cursor) -> str | None:
    if cursor.done:
        return None
    token = cursor.tokens[cursor.index]
    is_file = token.text.rpartition(".")[2] in FILE_FORMATS and cursor.peek(-1) != "INTO"
    if token.token_type in STRINGS or (token.token_type is TokenType.IDENTIFIER and is_file):
        return cursor.take().text
    return cursor.text(cursor.name()) if looks_like_path(word(token)) else None


def _unload(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    query = cursor.over(cursor.group())
    cursor.expect("TO")
    return Unload(_parsed(cursor, query.string() if len(query.tokens) == 1 else query.tokens), cursor.string())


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
    is_keyword = cursor.peek(1) not in (".", ";") and len(cursor.tokens) > 2
    if is_keyword and cursor.peek() in ("ROLE", "WAREHOUSE", "SECONDARY"):
        return Inert()
    level = cursor.accept("DATABASE", "CATALOG", "SCHEMA", "NAMESPACE") if is_keyword else ""
    if level == "CATALOG" or (level in ("DATABASE", "") and engine.use_sets_database):
        return Use("database", cursor.table())
    return Use("schema", cursor.table())


def _set(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    cursor.skip("SESSION", "LOCAL", "VARIABLE", "VAR")
    if not engine.text_variables and cursor.accept("SEARCH_PATH", "SCHEMA"):
        cursor.accept("TO", "=")
        return _search_path(cursor)
    if cursor.peek(1) != "=" and cursor.accept("CATALOG"):
        return Use("database", cursor.table_named(cursor.take().text))
    name = cursor.text(cursor.until(("=", ":=", "TO"))).lower()
    if cursor.done:
        return Inert()
    cursor.take()
    value = cursor.rest()
    constant = value[0].text if len(value) == 1 and value[0].token_type in STRINGS else None
    if constant and name in ("@@dataset_id", "@@dataset_project_id"):
        return Use("database" if "project" in name else "schema", cursor.table_named(f"`{constant}`"))
    text = cursor.text(value) if engine.text_variables else constant
    is_used_in_names = engine.text_variables or engine.dollar_columns
    is_query = not engine.text_variables or cursor.peek(-len(value)) == "("
    values = {f"${name.rpartition(':')[2]}": text} if is_used_in_names else {}
    return Assign(values, _queries(cursor.over(value)) if is_query else [])


def _search_path(cursor: Cursor) -> Read:
    if cursor.peek() == "DEFAULT":
        return commands.SearchPath([])
    if cursor.index + 1 == len(cursor.tokens) and cursor.tokens[-1].token_type in STRINGS:
        cursor = cursor.over(cursor.made(cursor.string()))
    return commands.SearchPath([identifier(item.take()) for item in cursor.items()])


def _reset(cursor: Cursor, engine: Engine) -> Read:
    return commands.SearchPath([]) if cursor.peek(1) in ("SEARCH_PATH", "ALL") else Inert()


def _declare(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    cursor.skip("OR REPLACE", "VARIABLE", "VAR")
    if cursor.peek(1) == "HANDLER":
        return Inert()
    values: dict[str, str | None] = {}
    tables = []
    for item in cursor.over(cursor.until(("SELECT", "WITH"))).items():
        name, last = item.name(), item.tokens[-1]
        if item.accept("AS TABLE", "TABLE"):
            tables.append(_parsed(cursor, "CREATE TABLE", name, item.optional_group()))
        elif word(name[0]) != "@":
            is_constant = last.token_type in STRINGS and word(item.tokens[-2]) in ("DEFAULT", "=", ":=")
            values[name[0].text.lower()] = last.text if is_constant else None
    return Assign(values, _queries(cursor.over(cursor.tokens)), tuple(tables))


def _queries_only(cursor: Cursor, engine: Engine) -> Read:
    if word(cursor.take()) == "PERFORM":
        return _parsed(cursor, "SELECT", cursor.rest())
    return Opaque("") if "EXECUTE" in (cursor.peek(1), cursor.peek(2)) else Assign({}, _queries(cursor))


def _transaction(cursor: Cursor, engine: Engine) -> Read:
    verb = word(cursor.take()).partition(" ")[0]
    cursor.skip("TRANSACTION", "TRAN", "WORK", "TO", "SAVEPOINT")
    name = "" if cursor.done or cursor.peek() == "AND" else cursor.take().text.lower()
    if verb in ("BEGIN", "START"):
        return Transaction("begin")
    if verb in ("SAVEPOINT", "SAVE"):
        return Transaction("savepoint", name)
    return Transaction("commit") if verb in ("COMMIT", "END") else Transaction("rollback", name)


# Calls


def _prepare(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    name = cursor.take().text.lower()
    cursor.optional_group()
    is_plain = cursor.accept("AS", "FROM") and cursor.peek() in (*_WRITES, "SELECT", "WITH", "CREATE")
    return commands.Prepare(name, _parsed(cursor, cursor.rest())) if is_plain else Inert()


def _execute(cursor: Cursor, engine: Engine) -> Read:
    verb = word(cursor.take())
    if cursor.peek() == "AS":
        return Inert()
    if cursor.peek() == "@" and cursor.peek(2) == "=":
        cursor.index += 3
    if cursor.peek() in ("(", "@", "IMMEDIATE", ""):
        return Opaque("")
    name = cursor.name()
    last = name[-1].text.lower()
    if verb != "CALL" and not engine.executes_routines:
        return commands.Execute(last)
    if last == "sp_rename":
        return _sp_rename(cursor)
    return Opaque("") if last == "sp_executesql" else _call_of(cursor.text(name))


def _call_of(name: str) -> Command:
    if "'" in name:
        return Opaque("")
    return Inert() if name.lower().startswith(("dbms_output.", "dbms_stats.", "raise_")) else Opaque(describe(name))


def _sp_rename(cursor: Cursor) -> Read:
    texts = [token.text for token in cursor.rest() if token.token_type in STRINGS]
    if len(texts) < 2:
        return Opaque("sp_rename")
    old, new, kind = texts[0], texts[1], texts[2].upper() if texts[2:] else "OBJECT"
    if kind == "COLUMN":
        table, _, column = old.rpartition(".")
        change = commands.ColumnChange(exp.to_identifier(column.strip("[]")), exp.to_identifier(new))
        return commands.ChangeColumns(cursor.table_named(table), [change])
    return Rename([(cursor.table_named(old), cursor.table_named(new))], True) if kind == "OBJECT" else Inert()


_READERS: dict[str, Callable[[Cursor, Engine], Read]] = {
    **dict.fromkeys((*_WRITES, "SELECT", "WITH", "FROM", "(", "VALUES", "TABLE", "TRUNCATE"), _query_or_write),
    "REPLACE": _replace,
    **dict.fromkeys(("APPLY", "AUTO"), _apply_changes),
    "EXPLAIN": _explain,
    "RENAME": _rename,
    "EXCHANGE": _exchange,
    **dict.fromkeys(("CREATE", "DROP"), _create_or_drop),
    "ALTER": _alter,
    "LOAD": _load,
    "BULK": _bulk_insert,
    "COPY": _copy,
    "UNLOAD": _unload,
    **dict.fromkeys(("EXPORT", "IMPORT"), _export),
    "USE": _use,
    "SET": _set,
    "RESET": _reset,
    **dict.fromkeys(("DECLARE", "LET"), _declare),
    **dict.fromkeys(("RETURN", "OPEN", "PERFORM"), _queries_only),
    **dict.fromkeys(("BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT", "SAVEPOINT", "SAVE"), _transaction),
    "PREPARE": _prepare,
    **dict.fromkeys(("CALL", "EXEC", "EXECUTE"), _execute),
}
