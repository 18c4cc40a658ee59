"""`fieldline publish`: sends what is pending."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TextIO

import msgspec

from ..errors import ConfigError
from ..project import Project
from ..publish.delivery import Delivery, publish
from .arguments import add_config, add_format, print_json
from .terminal import console, using_airflow

SHOWN_REASONS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("destinations", nargs="*", metavar="DESTINATION", help="`openlineage`, or a name in the config")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--all", action="store_true", help="send everything again")
    choice.add_argument(
        "--dry-run", metavar="FILE", type=Path, help="write the catalogs' requests to this file instead"
    )
    add_config(parser)
    add_format(parser)


def run(arguments: Namespace) -> int:
    with Project.load(arguments.config) as project, using_airflow(), _rehearsal(arguments.dry_run) as rehearsal:
        deliveries = publish(project, arguments.destinations, everything=arguments.all, rehearsal=rehearsal)
    if arguments.format == "json":
        print_json(msgspec.to_builtins(deliveries))
    else:
        if arguments.dry_run:
            console().print(f"A dry run: nothing was changed, and the requests are in {arguments.dry_run}.")
        print_deliveries(deliveries)
        if not deliveries and not arguments.dry_run:
            console().print("Nowhere to publish: OpenLineage is off or has no transport. See `fieldline doctor`.")
    return int(any(delivery.failure for delivery in deliveries))


def _rehearsal(path: Path | None) -> AbstractContextManager[TextIO | None]:
    try:
        return path.open("w", encoding="utf-8") if path else nullcontext()
    except OSError as error:
        raise ConfigError(f"Cannot write {path}: {error.strerror}.") from None


def print_deliveries(deliveries: Sequence[Delivery]) -> None:
    for delivery in deliveries:
        if delivery.address:
            console().print(f"{delivery.address}: {delivery.sent:,} sent, {delivery.pending:,} pending")
        for reason in delivery.refused[:SHOWN_REASONS]:
            console().print(f"  set aside: {reason}", style="yellow")
        if len(delivery.refused) > SHOWN_REASONS:
            console().print(f"  and {len(delivery.refused) - SHOWN_REASONS:,} more: add --format json to see all")
        if delivery.failure:
            console(stderr=True).print(delivery.failure, style="red")
