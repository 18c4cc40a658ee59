"""What every entry under `destinations` has."""

from ..settings import Settings


class DestinationOptions(Settings):
    type: str
