"""What one try of a task leaves for the store."""

from msgspec import Struct

from ..harvest import Found

SOURCE = "airflow tasks"  # with its space, a name that no configured source can have


class TaskResult(Struct, frozen=True):
    origin: str  # dag.task
    run_id: str
    run_started_at: float
    finished_at: float
    index: int = -1  # of a mapped task
    indexes: int = 0  # how many the task has in this run, where Airflow tells
    found: Found | None = None  # None if the task did not succeed, or could not be traced

    def supersedes(self, other: "TaskResult") -> bool:
        # The indexes of two runs may finish in any order, so there the run's own start decides.
        if self.run_id != other.run_id and min(self.index, other.index) >= 0:
            return self.run_started_at >= other.run_started_at
        return self.finished_at >= other.finished_at
