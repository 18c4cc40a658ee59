"""Names for the user ids that entries carry."""

import time
from collections.abc import Iterable

from ...errors import ApiError
from ...store.cache import Cache
from .api import DataLensApi
from .entries import Entry

MAX_AGE = 7 * 24 * 3600  # seconds; a large organisation's member list takes many requests

_KEY = "owners"


def user_id(entry: Entry) -> str:
    return (entry.created_by or "").removeprefix("uid:")


def owner_names(api: DataLensApi, cache: Cache, entries: Iterable[Entry]) -> dict[str, str]:
    """By user id. One that the member list does not explain stands for itself."""
    wanted = set(filter(None, map(user_id, entries)))
    listed_at, known = cache.get(_KEY, tuple[float, dict[str, str]]) or (0.0, dict[str, str]())
    if wanted <= known.keys() and time.time() - listed_at < MAX_AGE:
        return known
    names = {user: known.get(user, user) for user in wanted}
    try:
        for member in api.members() if wanted else ():
            if member.sub in wanted:
                names[member.sub] = member.email or member.name or member.sub
                wanted.remove(member.sub)
            if not wanted:
                break
    except ApiError as error:  # listing members takes a right that lineage does not need
        if error.transient:
            return names
    cache.put({_KEY: (time.time(), names)})
    return names
