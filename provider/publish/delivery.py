"""Brings every destination up to date with the store. One that is down does not hold up the others."""

from collections.abc import Callable, Collection
from contextlib import closing
from functools import partial
from importlib import import_module

from msgspec import Struct

from ..errors import ConfigError, FieldlineError, suggestion
from ..project import Project
from ..store.outbox import Outbox
from .sending import SendError

OPENLINEAGE = "openlineage"  # the destination that needs no entry in the config


class Delivery(Struct):
    destination: str
    address: str = ""
    sent: int = 0
    pending: int = 0
    refused: list[str] = []  # all that is set aside, from earlier runs too
    failure: str = ""


def publish(project: Project, names: Collection[str] = (), *, everything: bool = False) -> list[Delivery]:
    """`everything` sends again what was accepted or set aside."""
    known = [OPENLINEAGE, *project.config.destinations]
    for name in names:
        if name not in known:
            raise ConfigError(f"Unknown destination {name!r}. {suggestion(name, known)}")
    deliveries = []
    for name in known:
        if name in (names or known):
            try:
                deliveries += _to_destination(project, name, everything)
            except FieldlineError as error:
                deliveries.append(Delivery(name, failure=str(error)))
    return deliveries


def _to_destination(project: Project, name: str, everything: bool) -> list[Delivery]:
    if name == OPENLINEAGE:
        from ..openlineage.publisher import deliver
        from ..openlineage.transports import routes

        deliveries = []
        for route in routes():
            with closing(route):
                outbox = Outbox(project.store, f"{name} {route.address}", jobs_only=True)
                deliveries.append(_drain(outbox, name, route.address, partial(deliver, route), everything))
        return deliveries
    options = project.config.destinations[name]
    publisher = import_module(f".{options.type}.publisher", __package__).Publisher(options, project)
    outbox = Outbox(project.store, f"{options.type} {publisher.address}", jobs_only=publisher.jobs_only)
    return [_drain(outbox, name, publisher.address, publisher.deliver, everything)]


def _drain(outbox: Outbox, name: str, address: str, deliver: Callable[[Outbox], None], everything: bool) -> Delivery:
    failure = ""
    # One sender at a time, or an older state could arrive after a newer one.
    with outbox.store.exclusive(f"publish {outbox.destination}"), outbox:
        if everything:
            outbox.reset()
        try:
            deliver(outbox)
        except SendError as error:
            failure = (
                f"The destination at {address} {error}. Nothing is lost: "
                "what is pending goes out on the next run, or with `fieldline publish`."
            )
        return Delivery(name, address, outbox.counts["sent"], outbox.backlog(), outbox.refusals(), failure)
