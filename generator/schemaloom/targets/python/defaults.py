"""Which defaults Python can spell as they are on the wire."""

from typing import Any

from ...ir import types as ir
from ...ir.formats import CHECKED_FORMATS
from ...ir.schema import Schema
from ...ir.values import Value


def enum_of(schema: Schema, shape: ir.Type, value: Value) -> str | None:
    """The id of the enum that a field's type names directly, if the value is a member."""
    match _past_null(shape):
        case ir.Ref(name) if isinstance(body := schema.definitions[name].body, ir.Enum):
            return name if value in body.values else None
    return None


def is_literal(schema: Schema, shape: ir.Type, data: Any) -> bool:
    """Whether decoding this value gives an equal one, of the same class."""
    body, _ = schema.resolve(_past_null(shape))
    if isinstance(data, list | dict):
        return not data and isinstance(body, ir.ListOf | ir.MapOf | ir.Json)
    parsed = isinstance(body, ir.String) and body.format in CHECKED_FORMATS
    parsed = parsed or body == ir.Number(decimal=True)
    return data is None or not (parsed or isinstance(body, ir.Enum | ir.Union))


def _past_null(shape: ir.Type) -> ir.Type:
    return shape.inner if isinstance(shape, ir.Nullable) else shape
