"""Faults of the pydantic releases before 2.14.2, which an SDK may have to run on."""

import re
from typing import Any

from pydantic import VERSION

_release = [*map(int, re.findall("[0-9]+", VERSION)[:3])]

# A vendored copy has no metadata to demand this.
if _release < [2, 12]:
    raise ImportError(f"these models need pydantic 2.12 or later, not {VERSION}")

DROPS_KEYS = [2, 13] <= _release < [2, 14, 2]
"""From JSON, it drops an undeclared key that is an aliased field's Python name."""


class _BuiltOnUse:
    def __init__(self, cls: Any) -> None:
        self._cls, self._placeholder = cls, cls.__pydantic_serializer__

    def __get__(self, _model: Any, _owner: Any = None) -> Any:
        self._cls.__pydantic_serializer__ = self._placeholder
        self._cls.model_rebuild()
        return self._cls.__pydantic_serializer__


def build_on_use(cls: Any) -> None:
    """It cannot write a model in an `Any` field until that class is built."""
    if _release < [2, 14, 2] and not cls.__pydantic_complete__:
        cls.__pydantic_serializer__ = _BuiltOnUse(cls)
