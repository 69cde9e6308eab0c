"""Faults of the pydantic releases before 2.14.2, which an SDK may have to run on."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from pydantic import VERSION
from pydantic_core import core_schema as cs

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


_failures: ContextVar[list[str] | None] = ContextVar("failures", default=None)
"""The first error inside the outermost union that is being written."""


def without_retries(union: Any, branch_of: Callable[[Any], str | None]) -> Any:
    """In 2.12, each tagged union around a value that cannot be written tries it again.

    That takes exponential time, so after the first error every try fails at once.
    """
    if _release >= [2, 13]:
        return union

    def write(value: Any, handler: Callable[[Any], Any]) -> Any:
        outer = _failures.get()
        failures = [] if outer is None else outer
        token = _failures.set(failures)
        try:
            if not failures:
                return handler(value)
        except Exception as error:
            if branch_of(value) is None:  # A union around this one may yet take it.
                raise
            failures.append(_reason(error))
        finally:
            _failures.reset(token)
        raise ValueError(failures[0])

    inner = union.get("serialization")
    writer = cs.wrap_serializer_function_ser_schema(write, schema=inner)
    return union | {"serialization": writer}


def _reason(error: Exception) -> str:
    """Without the other branches' complaints, which quote the value."""
    lines = [line for line in str(error).splitlines() if "input_value=" not in line]
    # The second try of a value that is too deep takes it for a cycle.
    return " ".join(lines).replace("(id repeated)", "(id repeated or depth exceeded)")
