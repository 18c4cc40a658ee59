"""What a task does, as an operator's author or an extractor describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Sql:
    """Rendered statements, run in one session. The rest is for what the operator changes about its connection."""

    text: str | Sequence[str]
    conn_id: str
    _: KW_ONLY
    hook: Any = None
    dialect: str | None = None
    database: str | None = None
    schema: str | None = None
    variables: Mapping[str, str] = field(default_factory=dict)

    @property
    def parts(self) -> list[str]:
        return [self.text] if isinstance(self.text, str) else list(self.text)

    @property
    def script(self) -> str:
        # On a line of its own, the separator cannot end up in a comment.
        return "\n;".join(self.parts)


@dataclass(frozen=True)
class Load:
    """Rows that go into `table`, by position, from queries or from files given by URL."""

    source: Sql | Sequence[str]
    table: str
    destination: Sql  # its text is what runs there first, and may be empty
    _: KW_ONLY
    columns: Sequence[str] = ()  # by default, all of the table's
    processed: bool = False  # Python code changes the rows on their way


Work = Sql | Load
