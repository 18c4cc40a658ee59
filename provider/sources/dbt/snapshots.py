"""A snapshot's table holds its query's columns, and those that dbt adds to date each version of a row."""

from typing import Any


def snapshot_query(sql: str, config: dict[str, Any]) -> str:
    """A query with the columns and the lineage of that table. Its lines keep their numbers."""
    key = config.get("unique_key") or []
    updated_at = config.get("updated_at") or "current_timestamp"
    added = {
        "dbt_scd_id": f"md5(concat({', '.join([*([key] if isinstance(key, str) else key), updated_at])}))",
        "dbt_updated_at": updated_at,
        "dbt_valid_from": updated_at,
        "dbt_valid_to": f"nullif({updated_at}, {updated_at})",  # until the next version comes
    }
    if config.get("hard_deletes") == "new_record":
        added["dbt_is_deleted"] = "'False'"
    names = config.get("snapshot_meta_column_names") or {}
    columns = ", ".join(f"{value} as {names.get(name) or name}" for name, value in added.items())
    return f"select *, {columns} from ({sql}\n) snapshot_query"
