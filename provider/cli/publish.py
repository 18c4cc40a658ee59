"""`fieldline publish`: sends what is pending."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

import msgspec

from ..project import Project
from ..publish.delivery import Delivery, publish
from .arguments import add_config, add_format, print_json
from .terminal import console, using_airflow


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("destinations", nargs="*", metavar="DESTINATION", help="`openlineage`, or a name in the config")
    parser.add_argument("--all", action="store_true", help="send everything again")
    add_config(parser)
    add_format(parser)


def run(arguments: Namespace) -> int:
    with Project.load(arguments.config) as project, using_airflow():
        deliveries = publish(project, arguments.destinations, everything=arguments.all)
    if arguments.format == "json":
        print_json(msgspec.to_builtins(deliveries))
    else:
        print_deliveries(deliveries)
        if not deliveries:
            console().print("Nowhere to publish: OpenLineage is off or has no transport. See `fieldline doctor`.")
    return int(any(delivery.failure for delivery in deliveries))


def print_deliveries(deliveries: Sequence[Delivery]) -> None:
    for delivery in deliveries:
        if delivery.address:
            console().print(f"{delivery.address}: {delivery.sent:,} sent, {delivery.pending:,} pending")
        for reason in delivery.refused:
            console().print(f"  set aside: {reason}", style="yellow")
        if delivery.failure:
            console(stderr=True).print(delivery.failure, style="red")
