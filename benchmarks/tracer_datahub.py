"""Runs in DataHub's environment, and prints its best CPU time for the TPC-DS queries read as postgres."""

import json
import sys
import time
from pathlib import Path

from datahub.sql_parsing import sqlglot_lineage, sqlglot_utils
from datahub.sql_parsing.schema_resolver import SchemaResolver


def main(data):
    queries = [json.loads(line)["sql"] for line in (data / "tpcds.jsonl").read_text().splitlines()]
    resolver = SchemaResolver(platform="postgres")
    for name, columns in json.loads((data / "tpcds_schema.json").read_text()).items():
        resolver.add_raw_schema_info(f"urn:li:dataset:(urn:li:dataPlatform:postgres,db.{name},PROD)", columns)
    times = []
    for _ in range(3):
        for module in (sqlglot_lineage, sqlglot_utils):
            for member in vars(module).values():
                if hasattr(member, "cache_clear") and not isinstance(member, type):
                    member.cache_clear()
        start = time.process_time()
        results = [sqlglot_lineage.sqlglot_lineage(sql, resolver, default_db="db") for sql in queries]
        times.append(time.process_time() - start)
        assert all(result.column_lineage for result in results)
    print(min(times))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
