"""Files and stages as lineage names them."""

from .engines import word_set

FILE_FORMATS = word_set("avro binaryfile csv delta gz json jsonl ndjson orc parquet text tsv xlsx zst")
# Their first argument is a path, or a list of paths.
FILE_FUNCTIONS = word_set(
    "read_csv read_csv_auto read_parquet parquet_scan read_json read_json_auto read_ndjson read_ndjson_auto read_xlsx "
    "read_avro read_text read_blob delta_scan iceberg_scan read_files cloud_files s3 gcs url file hdfs"
)


def clean_path(text: str) -> str:
    """Without credentials, query string or fragment."""
    scheme, separator, rest = text.strip().partition("://")
    if not separator:
        return scheme.partition("?")[0]
    rest = rest.partition("?")[0] if _is_container(scheme, rest) else _without_login(rest)
    return f"{scheme}://{rest.partition('#')[0]}"


def _is_container(scheme: str, rest: str) -> bool:
    """Azure writes container@account where others write a login."""
    return scheme.lower().startswith(("abfs", "wasb")) and ":" not in rest.partition("@")[0]


def _without_login(rest: str) -> str:
    authority = rest.partition("/")[0].partition("?")[0]
    has_port = authority.rpartition(":")[2].isdigit()
    # A password may itself hold a slash or a question mark, which would hide its "@" from a URL parser.
    if "@" in authority or (":" in authority and not has_port):
        rest = rest.rpartition("@")[2]
    return rest.partition("?")[0].partition(";")[0]


def looks_like_path(text: str) -> bool:
    return "://" in text or text.startswith(("/", "@", "dbfs:/", "file:/"))
