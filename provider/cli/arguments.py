"""Options that mean the same in every subcommand."""

import json
from argparse import ArgumentParser
from pathlib import Path


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, help="default: $FIELDLINE_CONFIG, else ./fieldline.yaml")


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))
