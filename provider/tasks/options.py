"""The `extractors` section of the config."""

from ..settings import Settings


class TaskOptions(Settings):
    pass
