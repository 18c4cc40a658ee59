"""From SQL files to the store and out again, at two sizes. Ten times the files should cost about ten times as much."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

GROWTH_LIMIT = 13
CONFIG = """
store: {path: store.db}
warehouses: {dwh: {namespace: "postgres://db:5432", dialect: postgres, database: shop}}
sources: {etl: {type: sql_files, warehouse: dwh, path: etl}}
tags: {personal: {columns: [raw.*.c3]}}
"""
COMMANDS = {
    "first sync": ["sync", "--no-publish"],
    "unchanged sync": ["sync", "--no-publish"],
    "export": ["export"],
    "check one file": ["check", "etl/t00001.sql"],
}


def write_company(folder, files):
    """Tables of 20 columns, each joined from two earlier ones. A tenth are raw."""
    chance, raw = random.Random(7), files // 10
    (folder / "etl").mkdir()
    (folder / "fieldline.yaml").write_text(CONFIG)
    names = [f"{'raw' if number < raw else 'mart'}.t{number}" for number in range(files)]
    for number, name in enumerate(names):
        if number < raw:
            sql = f"CREATE TABLE {name} ({', '.join(f'c{column} int' for column in range(20))})"
        else:
            one, other = (names[chance.randrange(number)] for _ in range(2))
            columns = [f"a.c{n}" if n % 4 else f"a.c{n} + b.c{n} * 2 AS c{n}" for n in range(20)]
            sql = f"CREATE TABLE {name} AS SELECT {', '.join(columns)} FROM {one} a JOIN {other} b ON a.c1 = b.c1"
        (folder / f"etl/t{number:05}.sql").write_text(sql)


def measure(folder, words):
    """CPU seconds and peak megabytes."""
    process = subprocess.Popen([sys.executable, "-m", "fieldline", *words], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000)
    sizes = [(usual := parser.parse_args().files), 10 * usual]
    results = {name: [] for name in COMMANDS}
    for files in sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_company(Path(folder), files)
            for name, words in COMMANDS.items():
                results[name].append(measure(folder, words))
    print(f"{'':16}" + "".join(f"{f'{files:,} files':>20}" for files in sizes))
    for name, figures in results.items():
        print(f"{name:16}" + "".join(f"{seconds:10.2f} s {megabytes:4.0f} MB" for seconds, megabytes in figures))
    return any(large > GROWTH_LIMIT * small for (small, _), (large, _) in results.values())


if __name__ == "__main__":
    sys.exit(main())
