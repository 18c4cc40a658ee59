"""Which literals decide lineage, and so survive redaction. All the others go."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from sqlglot.tokenizer_core import Token, TokenType

from .engines import Engine, word_set
from .paths import FILE_FUNCTIONS, looks_like_path
from .reading.grammar import STRINGS, word
from .reading.routines import OBJECTS, ROUTINES
from .reading.templates import variables_in


class Fate(Enum):
    KEEP = auto()
    HIDE = auto()
    DROP = auto()
    PATH = auto()  # kept without its credentials
    SQL = auto()  # a string of statements that are traced, and redacted in turn


_KEYED_CLAUSES = frozenset({"GROUP BY", "ORDER BY", "SORT BY", "CLUSTER BY", "DISTRIBUTE BY"})
_CLAUSES = _KEYED_CLAUSES | word_set("SELECT FROM WHERE HAVING QUALIFY LIMIT OFFSET FETCH SETTINGS VALUES SET USING")
_KEY_GROUPS = frozenset({"ROLLUP", "CUBE", "GROUPING SETS", "(", ",", "DISTINCT ON"}) | _KEYED_CLAUSES
_NAMING_FUNCTIONS = frozenset({"IDENTIFIER", "TABLE", "COLUMNS"})
_SIZED_TYPES = word_set(
    "DECIMAL NUMERIC NUMBER VARCHAR VARCHAR2 NVARCHAR NVARCHAR2 VARBINARY DATETIME2 FIXEDSTRING BIGNUMERIC"
)
_PATH_WORDS = word_set("INPATH INFILE OUTFILE DUMPFILE DIRECTORY LOCATION")
_FILE_VERBS = word_set("COPY UNLOAD BULK EXPORT IMPORT LOAD \\")
_SECRET_OBJECTS = word_set("USER ROLE LOGIN SECRET CREDENTIAL KEY SERVER INTEGRATION CONNECTION LINK GROUP")
_SECRET_WORDS = ("PASSWORD", "PASSWD", "SECRET", "TOKEN", "CREDENTIAL", "ACCESS_KEY", "KEY_ID", "MASTER_KEY")
_SECRET_LISTS = word_set("CREDENTIALS CREDENTIAL OPTIONS ENCRYPTION TBLPROPERTIES SERDEPROPERTIES SOURCE")
_SETTINGS_THAT_NAME = word_set("SEARCH_PATH SCHEMA CATALOG DATASET_ID DATASET_PROJECT_ID")
_AFTER_KEY = word_set(
    ", ) ; ASC DESC NULLS WITH UNION EXCEPT INTERSECT MINUS ON RETURNING INSERT WINDOW FOR INTO FORMAT OPTION"
)


@dataclass(slots=True)
class _Level:
    """One pair of brackets, or the statement itself."""

    opener: str = ""  # the word before the bracket
    clause: str = ""
    argument: int = 0
    names_columns: bool = False  # in PIVOT's list of values
    pivots: bool = False


class Literals:
    def __init__(self, tokens: list[Token], sql: str, engine: Engine) -> None:
        self.sql = sql
        self.engine = engine
        self._tokens = tokens
        self._words = [*map(word, tokens), ";", ";", ";"]  # the padding also stands before the first
        self._naming_variables = self._find_naming_variables()
        self._start_statement(0)

    def fates(self) -> Iterator[tuple[Token, Fate]]:
        for index, token in enumerate(self._tokens):
            kind = token.token_type
            if kind is TokenType.SEMICOLON:
                self._start_statement(index + 1)
                yield token, Fate.KEEP
            elif self._hidden_from is not None and index >= self._hidden_from:
                yield token, Fate.HIDE if index == self._hidden_from else Fate.DROP
            elif kind in STRINGS:
                yield token, self._string(index)
            elif kind is TokenType.NUMBER:
                yield token, Fate.KEEP if self._number_decides(index) else Fate.HIDE
            else:
                yield token, self._other(index)
                self._follow(index)

    def _start_statement(self, start: int) -> None:
        words = self._words
        end = words.index(";", start)
        self._statement = statement = words[start:end]
        self._start = start
        self._verb = words[start].partition(" ")[0]
        self._object = next((word for word in statement[:12] if word in OBJECTS), "")
        self._levels = [_Level(pivots=self._verb == "PIVOT")]
        self._hidden_from = self._unquoted_value(start, end)

    def _unquoted_value(self, start: int, end: int) -> int | None:
        """Where the rest of a statement is a value or may be a secret, even without quotes."""
        statement = self._statement
        if self._verb in ("CREATE", "ALTER") and self._object in _SECRET_OBJECTS:
            return min(start + statement.index(self._object) + 2, end)
        if self._verb in ("DFS", "!", "CONNECT", "CONN", "DEFINE") or (self._verb == "\\" and "COPY" not in statement):
            return start + 1
        is_setting = self._verb == "SET" and "=" in statement and not self._names_something()
        is_unquoted = self.engine.generators or any(part in w for w in statement[:6] for part in _SECRET_WORDS)
        if is_setting and is_unquoted and "SELECT" not in statement:
            return start + statement.index("=") + 1
        return None

    def _names_something(self) -> bool:
        """Whether the statement sets a default schema, or a variable that a table's name is made from."""
        statement = self._statement
        head = statement[: statement.index("=")] if "=" in statement else statement[:4]
        if self._verb not in ("SET", "DECLARE", "LET"):
            return False
        is_default = not self.engine.generators or "CATALOG" in head[:2]
        name = "".join(head[1:]).lower().rpartition(":")[2]
        return (is_default and not _SETTINGS_THAT_NAME.isdisjoint(head)) or not self._naming_variables.isdisjoint(
            [name, *map(str.lower, head)]
        )

    def _find_naming_variables(self) -> set[str]:
        names, words = set(), self._words
        for index, text in enumerate(words):
            if "${" in text and (words[index - 1] in _BEFORE_NAMES or words[index + 1] == "." or text[0] != "$"):
                names |= variables_in(text.lower())
            elif text in ("IDENTIFIER", "TABLE") and words[index + 1] == "(":
                names.add(words[index + 3 if words[index + 2] in ("$", ":") else index + 2].lower().lstrip("$"))
        return names

    def _follow(self, index: int) -> None:
        text, before, level = self._words[index], self._words[index - 1], self._levels[-1]
        if text in ("(", "[", "{"):
            opener = "DISTINCT ON" if (self._words[index - 2], before) == ("DISTINCT", "ON") else before
            keyed = opener == "DISTINCT ON" or (level.clause in _KEYED_CLAUSES and opener in _KEY_GROUPS)
            names_columns = (level.pivots and before == "IN") or level.names_columns
            if text == "[" and before == "(":
                opener = level.opener
            self._levels.append(_Level(opener, "GROUP BY" if keyed else "", 0, names_columns, before == "PIVOT"))
        elif text in (")", "]", "}") and len(self._levels) > 1:
            self._levels.pop()
        elif text == ",":
            level.argument += 1
        elif text == "PIVOT" and before in ("AS", "(", ")") and self._words[index + 1] != "(":
            level.pivots = True
        elif text in _CLAUSES:
            level.clause = text
            level.names_columns = False
            level.pivots = level.pivots and text != "USING"

    def _number_decides(self, index: int) -> bool:
        words, level, token = self._words, self._levels[-1], self._tokens[index]
        before, after = words[index - 1], words[index + 1]
        touches = index > 0 and self._tokens[index - 1].end + 1 == token.start
        if touches and (before in ("$", "#") or (before == "-" and self._in_project_name(index))):
            return True
        if level.clause in _KEYED_CLAUSES and before in _KEY_GROUPS and len(token.text) <= 4 and token.text.isdigit():
            return after in _AFTER_KEY or after in _CLAUSES or (after[:1].isalpha() and after not in _OPERATORS)
        is_size = level.opener in _SIZED_TYPES and len(token.text) <= 5
        return level.names_columns or is_size or (level.opener == "STACK" and level.argument == 0)

    def _in_project_name(self, index: int) -> bool:
        """BigQuery's my-project-123.dataset.table needs no quotes."""
        start = index
        while start > 0 and self._tokens[start - 1].end + 1 == self._tokens[start].start:
            start -= 1
        return self.engine.unnest_alias_is_value and self._words[start - 1] in _BEFORE_NAMES - {"."}

    def _string(self, index: int) -> Fate:
        words, level, token = self._words, self._levels[-1], self._tokens[index]
        before, after = words[index - 1], words[index + 1]
        if self._is_body(index):
            return Fate.SQL
        if self._is_path(index):
            return Fate.PATH
        is_name = (
            level.names_columns
            or (level.opener in _NAMING_FUNCTIONS and before in ("(", "[", ",", "LIKE", "ILIKE") and after != "||")
            or (level.opener == "NAMED_STRUCT" and level.argument % 2 == 0)
            or (before in ("LIKE", "ILIKE", "SIMILAR TO") and words[index - 2] == "*")
            or (before == "AS" and level.clause == "SELECT")
            or (after == ":" and before in ("{", ",") and level.opener != "MAP" and self.engine.files_as_tables)
            or (self._names_something() and token.text.replace(",", " ").isprintable())
            or "SP_RENAME" in words[max(index - 12, self._start) : index]
        )
        return Fate.KEEP if is_name and "://" not in token.text else Fate.HIDE

    def _is_body(self, index: int) -> bool:
        before, statement = self._words[index - 1], self._statement
        if before == "(" and self._words[index - 2] == "UNLOAD":
            return True
        if before == "IMMEDIATE":
            return self.sql[self._tokens[index].start] == "$"
        if self._verb != "DO" and not (before == "AS" and self._object in ROUTINES and self._verb == "CREATE"):
            return False
        language = statement[statement.index("LANGUAGE") + 1 :][:1] if "LANGUAGE" in statement else ["SQL"]
        return language in (["SQL"], ["PLPGSQL"], [""]) and before != "LANGUAGE"

    def _is_path(self, index: int) -> bool:
        words, level, text = self._words, self._levels[-1], self._tokens[index].text
        before = words[index - 1]
        if before in _PATH_WORDS or (level.opener.lower() in FILE_FUNCTIONS and self._is_first_argument(index)):
            return True
        if self._verb in _FILE_VERBS:
            is_uri = "://" in text and not {"URI", "URIS"}.isdisjoint(
                (words[index - 2], level.opener, words[index - 3])
            )
            if (
                is_uri
                or (before in ("FROM", "TO", "INTO") and len(self._levels) == 1)
                or (before == "," and "://" in text and self._verb == "LOAD")
            ):
                return True
        is_table = before in ("FROM", "JOIN") and words[index - 2] != "DISTINCT" and level.clause == "FROM"
        is_query = len(self._levels) == 1 or level.opener not in ("TRIM", "SUBSTRING", "EXTRACT", "OVERLAY")
        return is_table and is_query and (self.engine.files_as_tables or looks_like_path(text))

    def _is_first_argument(self, index: int) -> bool:
        in_list = self._words[index - 1] == "[" or (self._levels[-2].opener == self._levels[-1].opener)
        return in_list or self._words[index - 1] == "("

    def _other(self, index: int) -> Fate:
        token, words = self._tokens[index], self._words
        before = words[index - 1]
        if before == "BY" and words[index - 2] == "IDENTIFIED":
            return Fate.HIDE
        if "://" in token.text or (token.text.startswith("@") and "?" in token.text):
            return Fate.PATH
        in_options = any(level.opener in _SECRET_LISTS for level in self._levels[1:][-3:])
        key = words[index - 2] if before in ("=", "=>") else before if in_options else ""
        is_value = token.token_type in (TokenType.IDENTIFIER, TokenType.VAR) and self._verb not in _QUERY_VERBS
        if (
            is_value
            and self._levels[-1].clause in ("", "SETTINGS", "USING")
            and any(part in key for part in _SECRET_WORDS)
        ):
            return Fate.HIDE
        return Fate.KEEP


_QUERY_VERBS = word_set("SELECT WITH UPDATE DELETE MERGE INSERT")
_BEFORE_NAMES = word_set("FROM JOIN INTO TABLE UPDATE USE VIEW EXISTS USING OVERWRITE MERGE .")
_OPERATORS = word_set("AND OR IN IS LIKE BETWEEN NOT DIV MOD PRECEDING FOLLOWING")
