"""What a check has to say."""

from typing import Literal

from msgspec import Struct

Check = Literal["config", "connections", "transport", "extractors", "store", "tables"]


class Finding(Struct, frozen=True):
    check: Check
    status: Literal["ok", "warn", "fail"]
    message: str
    fix: str = ""
