"""Sensors that hold a task until the ETL's marker file for the day is there."""

from pathlib import Path
from typing import Any

from airflow.providers.common.compat.sdk import BaseSensorOperator, Context
from airflow.providers.standard.sensors.filesystem import FileSensor

from fieldline.bizdate import Bizdate


class FileMarkerSensor(FileSensor):
    """A `FileSensor` that fills in `${bizdate}`, and needs no `fs_default`: a fresh Airflow has none."""

    def __init__(self, *, bizdate: Bizdate | None = None, **kwargs: Any) -> None:
        super().__init__(**{"mode": "reschedule", "deferrable": False, **kwargs})
        self.bizdate = bizdate or Bizdate()

    def poke(self, context: Context) -> bool:
        self.path = self.bizdate.fill(self.filepath, self.bizdate.of_run(context["dag_run"]))
        return super().poke(context)


class ObjectMarkerSensor(BaseSensorOperator):
    """The same for a URL in any object storage that Airflow has a provider for."""

    template_fields = ("url",)

    def __init__(self, *, url: str, conn_id: str | None = None, bizdate: Bizdate | None = None, **kwargs: Any) -> None:
        super().__init__(**{"mode": "reschedule", **kwargs})
        self.url = url
        self.conn_id = conn_id
        self.bizdate = bizdate or Bizdate()

    def poke(self, context: Context) -> bool:
        from airflow.sdk import ObjectStoragePath

        url = self.bizdate.fill(self.url, self.bizdate.of_run(context["dag_run"]))
        marker = ObjectStoragePath(url, conn_id=self.conn_id)
        marker.fs.invalidate_cache()
        return bool(marker.fs.glob(marker.path))


def marker_sensor(marker: str, folder: Path, conn_id: str | None = None, **kwargs: Any) -> BaseSensorOperator:
    if "://" in marker:
        return ObjectMarkerSensor(url=marker, conn_id=conn_id, **kwargs)
    return FileMarkerSensor(filepath=str(folder / Path(marker).expanduser()), **kwargs)
