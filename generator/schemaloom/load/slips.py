"""Faults in a schema that have one possible meaning. They are read so, with a warning."""

import copy
from collections.abc import Iterator
from typing import Any

from ..ir.values import Value
from .subschemas import subschemas

_ANNOTATIONS = {"title": str, "description": str, "deprecated": bool}


def slips(schema: dict[str, Any], *, is_draft4: bool) -> Iterator[tuple[str, str, str]]:
    """The keyword of each slip in this one schema, how it is read, and the fix."""
    for key, kind in _ANNOTATIONS.items():
        if key in schema and not isinstance(schema[key], kind):
            wanted = "text" if kind is str else "true or false"
            yield key, f"{key} is not {wanted}, so it is left out", f"Make it {wanted}."
    for key in ("required", "enum"):
        values = schema.get(key)
        if isinstance(values, list) and len(set(map(Value.of, values))) < len(values):
            yield key, f"{key} lists something twice", "Keep one of the two."
    if is_draft4 and schema.get("required") == []:
        yield "required", "required is empty, which this dialect forbids", "Remove it."
    for key, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        value = schema.get(key)
        if is_draft4 and type(value) in (int, float):
            fix = f"Write `{bound}: {value}` and `{key}: true`."
            yield key, f"{key} is a flag in this dialect, and is read as a bound", fix


def without_slips(data: Any, *, is_draft4: bool) -> Any:
    """A copy for the metaschema to judge."""
    data = copy.deepcopy(data)
    for _, schema in subschemas(data):
        for key, _, _ in list(slips(schema, is_draft4=is_draft4)):
            value = schema.pop(key)
            if key in ("required", "enum") and value:
                schema[key] = list({Value.of(item): item for item in value}.values())
    return data
