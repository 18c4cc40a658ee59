"""What every entry under `destinations` has."""

from typing import ClassVar

from pydantic import Field

from ..api_options import ApiOptions


class DestinationOptions(ApiOptions):
    follows_openlineage: ClassVar[bool] = False  # it amends what events have made, so it must come after them

    type: str
    conn_id: str
    requests_per_minute: int = Field(60_000, gt=0)
    max_tries: int = Field(1, gt=0)  # `Sender` tries again, and what fails for longer waits in the store
