"""Runs the command line in this process."""

import json
from typing import NamedTuple

from fieldline.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)


def run_command(capsys, *words):
    capsys.readouterr()
    status = main([str(word) for word in words])
    return Outcome(status, *capsys.readouterr())
