from pydantic import Field

from ..options import DestinationOptions


class Options(DestinationOptions):
    naming = ("metadata_namespace", "warehouses", "classifications")

    metadata_namespace: str = "primary"  # the Hive hook's atlas.metadata.namespace
    warehouses: dict[str, str] = {}  # another one, for a Hive warehouse that has its own
    create_missing: bool = False
    classifications: dict[str, str] = {}  # by tag; default: named after the tag
    batch_size: int = Field(125, gt=0)  # datasets or processes in one request
    timeout: float = Field(300, gt=0)
