"""What every section of params.yaml is made from."""

from typing import Annotated, dataclass_transform

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[float, Meta(gt=0)]


@dataclass_transform(frozen_default=True)  # tells type checkers what msgspec does: subclasses are frozen too
class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """Settings have no defaults here: those are written only in params.yaml."""
