"""sqlglot's log messages quote its input. They are dropped while it works for Fieldline, and only then."""

import logging
from contextvars import ContextVar

_muted = ContextVar("muted", default=False)
logging.getLogger("sqlglot").addFilter(lambda record: not _muted.get())


class Quiet:
    def __enter__(self) -> None:
        self._token = _muted.set(True)

    def __exit__(self, *error: object) -> None:
        _muted.reset(self._token)
