"""The `tags` section of the config."""

from ..settings import Settings


class TagOptions(Settings):
    pass
