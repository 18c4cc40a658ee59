"""Lists the files under a folder."""

from collections.abc import Callable, Iterator
from typing import Any

from ..filesystems import Place, reading
from .folding import File, is_hidden

_MODIFIED = ("LastModified", "last_modified", "updated", "mtime")  # S3, Azure, Google, the rest


def list_files(root: Place, on_error: Callable[[OSError], None]) -> Iterator[File]:
    with reading(root.url):
        root.filesystem.invalidate_cache()
        if root.filesystem.info(root.path)["type"] != "directory":
            raise NotADirectoryError("it is a file, not a folder")
        for entry in _entries(root, on_error):
            modified = next((entry[name] for name in _MODIFIED if name in entry), "")
            key = entry["name"].removeprefix(root.path).lstrip("/")
            yield File(f"{modified:020.6f}" if isinstance(modified, int | float) else str(modified), key, entry["size"])


def _entries(root: Place, on_error: Callable[[OSError], None]) -> Iterator[dict[str, Any]]:
    if root.filesystem.async_impl:  # object stores list a whole prefix in pages, far faster than folder by folder
        yield from root.filesystem.find(root.path, detail=True).values()
        return
    pending = [root.path]
    while pending:  # fsspec's own walk hides the errors of folders below the first
        try:
            entries = root.filesystem.ls(pending.pop(), detail=True)
        except OSError as error:
            on_error(error)
            continue
        for entry in entries:
            if entry["type"] != "directory":
                yield entry
            elif not is_hidden(entry["name"].rstrip("/").rpartition("/")[2]):
                pending.append(entry["name"])
