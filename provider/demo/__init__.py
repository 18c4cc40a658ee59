"""A small bicycle shop on one machine, for `fieldline demo`. Its files are in `company/`."""

from pathlib import Path

COMPANY = Path(__file__).with_name("company")
