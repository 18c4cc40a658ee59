"""Folds a listing of files into datasets as it streams by. Memory grows with the datasets, not with the files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

SAMPLES = 3  # the newest file may be half written, or gone since the listing
_FORMATS = {name: name for name in ("parquet", "orc", "avro", "csv", "tsv", "json", "txt", "xml", "xlsx", "arrow")}
_FORMATS |= {"parq": "parquet", "pq": "parquet", "jsonl": "json", "ndjson": "json", "feather": "arrow"}
_COMPRESSIONS = frozenset({"gz", "bz2", "zst", "snappy", "lz4", "deflate", "xz", "zip"})
_FILE_WORDS = frozenset({"", "part", "data", "file", "bucket"})  # say nothing of what a file holds
# The first folder that splits one dataset: a date, or one of Hive's ACID and UNION folders.
_SPLIT = re.compile(r"(19|20)\d\d([-_]?[01]\d([-_T ]?\d.*)?)?|(delete_)?(base|delta)_\d+(_\w+)?|HIVE_UNION_SUBDIR_\d+")
_SERIAL = re.compile(r"(?:^|(?<=[-_. ]))[0-9a-f]{8,}(?![a-z])|\d")


class File(NamedTuple):
    modified: str  # sorts by time, within one listing
    key: str  # from the root of the listing
    size: int


@dataclass(slots=True)
class Files:
    """The files of one dataset."""

    newest: list[File] = field(default_factory=list)  # oldest first
    partitions: set[str] = field(default_factory=set)

    def add(self, files: Iterable[File], partitions: Iterable[str]) -> None:
        self.newest = sorted([*self.newest, *files])[-SAMPLES:]
        self.partitions.update(partitions)

    @property
    def format(self) -> str:
        return format_of(self.newest[-1].key) or ""

    @property
    def partition_keys(self) -> list[str]:
        *folders, _ = self.newest[-1].key.split("/")
        return list(dict.fromkeys(unquote(folder.partition("=")[0]) for folder in folders if "=" in folder[1:]))


class _Folder(NamedTuple):
    name: str  # with `*` for partitions that come before a named folder
    pattern: str  # with `*` for every partition
    partition: str


def is_hidden(name: str) -> bool:
    """Such as `_SUCCESS`, `_delta_log` and `.hive-staging`. A partition key may start with an underscore."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name) or name.endswith("_$folder$")


def format_of(key: str) -> str | None:
    """Empty for a file that does not say, as Hive and Trino write them. None for one that holds no table."""
    _, *suffixes = key.rpartition("/")[2].lower().split(".")
    last = next((suffix for suffix in reversed(suffixes) if suffix not in _COMPRESSIONS), "")
    return _FORMATS.get(last, None if last.isalpha() or last in ("mp3", "mp4") else "")


def fold(files: Iterable[File], keep_partitions: bool) -> dict[str, Files]:
    """By path from the root, which is "" for the root itself."""
    families = defaultdict[str, dict[str, Files]](lambda: defaultdict(Files))
    patterns, iceberg_roots = dict[str, str](), set[str]()
    for file in files:
        path, _, name = file.key.rpartition("/")
        folder = _folder(path)
        if not folder or not name or not file.size or is_hidden(name) or format_of(name) is None:
            continue
        if name.endswith(".metadata.json") and path.rpartition("/")[2] == "metadata":
            iceberg_roots.add(folder.name.removesuffix("metadata"))
        patterns[folder.name] = max(folder.pattern, patterns.get(folder.name, ""))
        partitions = [folder.partition] if keep_partitions and folder.partition else []
        families[folder.name][_family(name)].add([file], partitions)

    datasets = defaultdict[str, Files](Files)
    for folder_name, members in families.items():
        for name, found in _datasets(folder_name, patterns[folder_name], members, iceberg_roots):
            datasets[name].add(found.newest, found.partitions)
    return dict(sorted(datasets.items()))


@lru_cache(maxsize=4096)  # listings keep a folder's files together
def _folder(path: str) -> _Folder | None:
    names, partition = list[str](), list[str]()
    for name in filter(None, path.split("/")):
        if is_hidden(name):
            return None
        if "=" in name[1:] or _SPLIT.fullmatch(name) or (partition and _SERIAL.match(name)):
            partition.append(unquote(name))
            name = "*"
        names.append(name)
    pattern = "/".join(names)
    return _Folder(pattern.rstrip("*/"), pattern, "/".join(partition))


def _family(name: str) -> str:
    """`orders_*` for files that differ by a number or a date, and "" for those that are only parts of their folder."""
    serial = _SERIAL.search(name)
    stem = name[: serial.start()] if serial else name.partition(".")[0]
    if stem.strip("-_. ").lower().removesuffix("-r").removesuffix("-m") in _FILE_WORDS:
        return ""
    return f"{stem}*" if serial else name


def _datasets(
    folder: str, pattern: str, families: dict[str, Files], iceberg_roots: set[str]
) -> Iterator[tuple[str, Files]]:
    """A folder is one dataset, unless its files go by different names."""
    parts = folder.split("/")
    for depth, part in enumerate(parts):
        if part in ("data", "metadata") and (root := "".join(f"{name}/" for name in parts[:depth])) in iceberg_roots:
            yield from ((root.rstrip("/"), files) for files in families.values() if part == "data")
            return
    partitioned = pattern != folder
    for family, files in families.items():
        is_folder = partitioned or family.endswith("*") or family.partition(".")[0] == parts[-1]
        if not family or (len(families) == 1 and is_folder):
            yield folder, files
        else:
            alone = len(files.newest) == 1 and not partitioned
            yield (files.newest[0].key if alone else f"{pattern}/{family}".lstrip("/")), files
