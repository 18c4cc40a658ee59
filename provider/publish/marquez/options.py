from pydantic import Field

from ..options import DestinationOptions


class Options(DestinationOptions):
    follows_openlineage = True

    timeout: float = Field(5, gt=0)
