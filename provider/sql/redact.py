"""The one redactor for all SQL that is stored, logged or published."""


def redact(sql: str, dialect: str) -> str:
    """The same SQL without comments, or any literal but those that decide lineage."""
    raise NotImplementedError
