"""Bounds the wait for calls that have no timeout of their own, since Airflow drops an event that is late."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from ..errors import FieldlineError

T = TypeVar("T")


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def share(self, fraction: float) -> "Deadline":
        return Deadline(self.left() * fraction)

    def run(self, call: Callable[[], T]) -> T:
        """Raises TimeoutError when the time is up. The call is then left behind, and ends with the process."""
        future = Future[T]()

        def settle() -> None:
            try:
                future.set_result(call())
            except BaseException as error:  # some of Airflow's exceptions are no `Exception`
                future.set_exception(error if isinstance(error, Exception) else RuntimeError())

        threading.Thread(target=settle, name="fieldline", daemon=True).start()
        return future.result(self.left())


def reason(error: Exception) -> str:
    """A sentence that is safe to publish. The messages of drivers and parsers quote SQL and data."""
    if isinstance(error, FieldlineError):
        return str(error)
    return "It took too long." if isinstance(error, TimeoutError) else f"It failed with {type(error).__name__}."
