"""The rows of field tables."""

from enum import Enum
from typing import Any, Final, NamedTuple


class _NoDefault(Enum):
    NO_DEFAULT = "no default"


NO_DEFAULT: Final = _NoDefault.NO_DEFAULT
"""Differs from a default of None, which is null."""


class Row(NamedTuple):
    key: str
    """The field's name on the wire."""
    name: str
    """Its name in code."""
    type: str
    """Its type, as Python spells it."""
    default: Any = NO_DEFAULT
    """Its default, as on the wire."""
    required: bool = False
