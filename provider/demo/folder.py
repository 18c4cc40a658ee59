"""Lays the company out in a folder: its config, DAG files and warehouse."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from ..errors import ConfigError
from . import COMPANY

_OWN_MARK = ".fieldline-demo"
_LEFT_BY_A_RUN = ("airflow", "markers", "events.jsonl", "fieldline.db*", "shop.duckdb*")

_SHIPPED_DAGS = '''"""Fieldline's Airflow DAGs."""

from fieldline.dags import build_dags

globals().update(build_dags(__file__))
'''
_COMPANY_DAG = '''"""One of the company's own DAGs. It knows nothing of Fieldline: the extractor finds its lineage."""

from pathlib import Path

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.sdk import DAG

with DAG("customer_value", template_searchpath=str(Path(__file__).parents[1] / "airflow_sql")):
    SQLExecuteQueryOperator(task_id="refresh", conn_id="dwh", sql="customer_value.sql")
'''


def lay_out(folder: Path) -> None:
    """Starts afresh in a folder of an earlier demo, and refuses any other that holds files."""
    if folder.exists() and not (folder / _OWN_MARK).exists() and (folder.is_file() or any(folder.iterdir())):
        raise ConfigError(f"{folder} holds files that the demo did not make. Name a new or empty folder with --dir.")
    try:
        for path in [path for pattern in _LEFT_BY_A_RUN for path in folder.glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        (folder / "dags").mkdir(parents=True, exist_ok=True)
        (folder / _OWN_MARK).touch()
        for source in filter(Path.is_file, COMPANY.rglob("*")):
            copy = folder / source.relative_to(COMPANY)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        (folder / "dags/fieldline_dags.py").write_text(_SHIPPED_DAGS)
        (folder / "dags/customer_value.py").write_text(_COMPANY_DAG)
    except OSError as error:
        raise ConfigError(f"Cannot write to {folder}: {error.strerror}. Name another folder with --dir.") from None


def run_nightly_etl(folder: Path) -> datetime:
    """As a job outside Airflow would: the scripts in order, then the day's marker. Returns when it ran."""
    try:
        import duckdb
    except ImportError:
        raise ConfigError("The demo needs DuckDB. Install Fieldline with its `demo` extra.") from None

    now = datetime.now(UTC)
    with duckdb.connect(folder / "shop.duckdb") as warehouse:
        warehouse.execute("SET VARIABLE today = ?", [now.date()])
        for script in [folder / "raw.sql", *sorted(folder.glob("etl/*/*.sql"))]:
            warehouse.execute(script.read_text())
    (folder / "markers").mkdir()
    (folder / f"markers/etl_done_{now:%Y-%m-%d}.flag").touch()
    return now
