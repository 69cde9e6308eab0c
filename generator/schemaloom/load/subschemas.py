"""The one walk over the schemas in a file's data."""

from collections.abc import Iterator
from typing import Any

from ..ir.values import DataPath

_DATA = ("default", "const", "enum", "examples", "example")
_BY_NAME = frozenset(
    "properties patternProperties $defs definitions dependencies dependentSchemas"
    " schemas responses requestBodies parameters headers webhooks".split()
)
"""Their keys are the author's own, so that `default` there is a name and not a keyword."""


def subschemas(data: Any, path: DataPath = ()) -> Iterator[tuple[DataPath, dict[str, Any]]]:
    """Each object that may be a schema: not those inside defaults, examples and the like."""
    pending = [(path, data, False)] if isinstance(data, dict | list) else []
    while pending:
        path, value, has_names = pending.pop()
        if isinstance(value, dict) and not has_names:
            yield path, value
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, dict | list) and (has_names or key not in _DATA):
                pending.append(((*path, key), item, not has_names and key in _BY_NAME))
