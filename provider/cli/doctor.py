"""`fieldline doctor`: checks a deployment and says what to change."""

from argparse import ArgumentParser, Namespace
from collections import Counter

import msgspec
from rich.text import Text

from ..doctor.finding import Finding
from ..errors import counted
from .arguments import add_config, add_format, print_json
from .terminal import console, using_airflow

MAX_LINES = 30  # of one check and status; JSON has them all
_STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red"}


def add_arguments(parser: ArgumentParser) -> None:
    add_config(parser)
    add_format(parser)


def run(arguments: Namespace) -> int:
    with using_airflow():
        from ..doctor.checkup import checkup

        findings = list(checkup(arguments.config))
    if arguments.format == "json":
        print_json(msgspec.to_builtins(findings))
    else:
        _print(findings)
    return int(any(finding.status == "fail" for finding in findings))


def _print(findings: list[Finding]) -> None:
    screen, seen = console(), Counter[tuple[str, str]]()
    for finding in findings:
        seen[finding.check, finding.status] += 1
        if seen[finding.check, finding.status] <= MAX_LINES:
            status = (f"{finding.status:<6}", _STYLES[finding.status])
            screen.print(Text.assemble(status, f"{finding.check:<13}", finding.message))
            if finding.fix:
                screen.print(f"{'':<19}{finding.fix}", style="bold")
    if hidden := sum(max(0, count - MAX_LINES) for count in seen.values()):
        screen.print(f"{hidden:,} more are listed by --format json.")
    statuses = Counter(finding.status for finding in findings)
    screen.print(f"\n{counted(statuses['fail'], 'failure')}, {counted(statuses['warn'], 'warning')}")
