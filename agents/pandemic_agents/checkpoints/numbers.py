"""The kinds of number that a config holds."""

from typing import Annotated

from pydantic import Field

from pandemic_env.formats.schemas import NUMBER

Count = Annotated[int, NUMBER, Field(ge=0, lt=2**63)]
Size = Annotated[Count, Field(ge=1)]
Width = Annotated[Count, Field(ge=1, le=4096)]
Weight = Annotated[float, NUMBER, Field(ge=0, allow_inf_nan=False)]
Positive = Annotated[Weight, Field(gt=0)]
Share = Annotated[Weight, Field(le=1)]
