"""The `alerts` and `quality` sections of the config."""

from ..settings import Settings


class ChannelOptions(Settings):
    pass


class QualityOptions(Settings):
    pass
