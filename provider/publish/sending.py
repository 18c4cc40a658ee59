"""Tells a destination that is down from an object that it will not take."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from ..errors import ApiError
from ..store.outbox import Change, Outbox

REFUSALS = frozenset({400, 409, 413, 422})  # the fault is in what was sent
RETRY_DELAYS = (0.2, 1.0)
MAX_SUSPECTS = 20  # in a row
GIVE_UP_AFTER = 4.0  # seconds in which nothing got through


class Postponed(NamedTuple):
    """In place of a memo: the destination lacks something that the change needs, so it is tried again each run."""

    reason: str
    memo: Any = None


class Sender:
    """Sends changes one by one, and raises `ApiError` within seconds if the destination is down.

    Marquez answers 500 to an event that it cannot store, so a 500 makes the change a suspect, and the next is tried.
    Suspects stay pending, and leaving the `with` block raises the error of the last.
    """

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._suspects: list[tuple[Change[Any], str]] = []
        self._failing_since: float | None = None
        self._last_failure: ApiError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if self._last_failure and not raised:
            raise self._last_failure

    def send(self, change: Change[Any], label: str, request: Callable[[], Any]) -> bool:
        """Whether it was accepted. What `request` returns is kept as the change's memo."""
        try:
            self._record(change, label, self._with_retries(request))
            accepted = True
        except ApiError as error:
            reason = f"{label}: {error}"
            if error.status == 500 and len(self._suspects) < MAX_SUSPECTS and not self._out_of_time():
                self._suspects.append((change, reason))
                self._last_failure = error
                return False
            if error.status not in REFUSALS:
                raise
            self._outbox.refuse(change, reason)
            accepted = False
        self._proved_alive()
        return accepted

    def send_together(
        self,
        changes: Sequence[Change[Any]],
        label: Callable[[Change[Any]], str],
        request: Callable[[Sequence[Change[Any]]], Mapping[int, Any]],
    ) -> None:
        """`request` returns memos by change id. A batch that is refused is halved until the cause stands alone."""
        if len(changes) == 1:
            self.send(changes[0], label(changes[0]), lambda: request(changes).get(changes[0].id))
            return
        try:
            memos = self._with_retries(lambda: request(changes))
        except ApiError as error:
            if error.status not in (*REFUSALS, 500):
                raise
            self._failing_since = None  # a large request takes long to fail, which is no sign of a dead server
            for half in changes[: len(changes) // 2], changes[len(changes) // 2 :]:
                self.send_together(half, label, request)
        else:
            for change in changes:
                self._record(change, label(change), memos.get(change.id))
            self._proved_alive()

    def _record(self, change: Change[Any], label: str, memo: Any) -> None:
        if isinstance(memo, Postponed):
            self._outbox.postpone(change, f"{label}: {memo.reason}", memo.memo)
        else:
            self._outbox.accept(change, memo)

    def _proved_alive(self) -> None:
        for suspect in self._suspects:
            self._outbox.strike(*suspect)
        self._suspects, self._failing_since = [], None

    def _with_retries(self, request: Callable[[], Any]) -> Any:
        delays = iter(() if self._suspects else RETRY_DELAYS)
        while True:
            started = time.monotonic()
            try:
                return request()
            except ApiError as error:
                self._failing_since = self._failing_since or started
                if error.status in REFUSALS or self._out_of_time() or (delay := next(delays, None)) is None:
                    raise
                time.sleep(delay)

    def _out_of_time(self) -> bool:
        return self._failing_since is not None and time.monotonic() - self._failing_since > GIVE_UP_AFTER
