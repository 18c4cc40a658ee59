"""A dataset's fields, from the footer of its newest Parquet file. Statistics and rows are never read."""

from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from ...errors import ConfigError
from ...model import Field
from ...store.rows import digest
from ..context import SourceContext
from ..filesystems import Place
from .folding import Files

_THREADS = 8


class Footer(Struct):
    sample: str  # a digest, since a file's name may hold partition values
    fields: tuple[Field, ...] = ()
    error: str = ""


def read_footers(
    datasets: Mapping[str, Files], find_root: Callable[[], Place], context: SourceContext
) -> dict[str, Footer]:
    """Only where the newest file has changed. A dataset whose files cannot be read keeps the fields that it had."""
    known: dict[str, Footer] = dict(context.cache.items(kind=Footer))
    footers = {name: known.get(name, Footer("")) for name, files in datasets.items() if files.format in ("parquet", "")}
    outdated = [name for name, footer in footers.items() if footer.error or footer.sample != _sample(datasets[name])]
    try:
        root = find_root()
    except ConfigError as error:  # an inventory can be at hand where its bucket is not
        return footers | {name: Footer("", footers[name].fields, str(error)) for name in outdated}
    with ThreadPoolExecutor(_THREADS) as pool:
        fresh = pool.map(lambda name: _read(root, datasets[name], footers[name]), outdated)
        footers |= dict(zip(outdated, context.progress(fresh, "Reading footers", len(outdated)), strict=True))
    context.cache.put({name: footers[name] for name in outdated})
    context.cache.drop(known.keys() - footers.keys())
    return footers


def _sample(files: Files) -> str:
    return digest(repr(files.newest[-1]))


def _read(root: Place, files: Files, last: Footer) -> Footer:
    try:
        from pyarrow import ArrowInvalid
        from pyarrow.parquet import read_schema
    except ModuleNotFoundError:
        return Footer("", last.fields, "Fieldline's `parquet` extra is not installed." if files.format else "")
    cause = ""
    for file in reversed(files.newest):
        try:
            with root.filesystem.open((root / file.key).path, "rb", cache_type="none") as stream:
                schema = read_schema(stream)
        except ArrowInvalid:
            if not files.format:
                return Footer(_sample(files))  # a file with no suffix may be of any format
            cause = "It is damaged, or not Parquet."
        except Exception as error:  # storage clients share no base class, and their messages quote the key
            cause = f"Reading it gave {type(error).__name__}."
        else:
            spellings = Counter(name.lower() for name in schema.names)
            return Footer(_sample(files), tuple(as_field(each.name, str(each.type), spellings) for each in schema))
    return Footer("", last.fields, cause)


def as_field(name: str, kind: str, spellings: Mapping[str, int]) -> Field:
    """The engines that read files fold column names to lower case."""
    key = name if spellings.get(name.lower(), 0) > 1 else name.lower()
    return Field(key, kind, spelling="" if key == name else name)
