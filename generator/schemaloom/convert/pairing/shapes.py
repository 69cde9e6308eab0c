"""A type with its references followed, and the types that its checks apply."""

from dataclasses import dataclass

from ...ir.checks import Check, conjuncts, has_kind
from ...ir.schema import Schema
from ...ir.types import Checked, Definition, Json, Nullable, Ref, Shape, Type


@dataclass(frozen=True)
class Resolved:
    type: Type
    body: Shape
    checks: tuple[Check, ...]


def resolved(schema: Schema, shape: Type) -> Resolved:
    body, checks = schema.resolve(shape)
    return Resolved(shape, body, conjuncts(checks))


def alias_chain(schema: Schema, shape: Type) -> list[Definition]:
    """The definition that a type names, and those that this is an alias of."""
    found = []
    while isinstance(shape, Ref | Checked):
        if isinstance(shape, Checked):
            shape = shape.inner
            continue
        found.append(schema.definitions[shape.id])
        if not isinstance(body := found[-1].body, Ref):
            break
        shape = body
    return found


def without_null(shape: Type) -> Type:
    return shape.inner if isinstance(shape, Nullable) else shape


def applied_type(schema: Schema, check: Check) -> Ref | Nullable | None:
    """The definition that a check stands for, if it is one."""
    if check.op == "any_of" and len(check.args) == 2 and check.args[0] == has_kind(["null"]):
        inner = applied_type(schema, check.args[1])
        return Nullable(inner) if isinstance(inner, Ref) else None
    is_definition = check.op == "matches" and check.args[0].name in schema.definitions
    return Ref(check.args[0].name) if is_definition else None


def as_type(schema: Schema, check: Check) -> Type:
    """The type of the values that pass a check."""
    if found := applied_type(schema, check):
        return found
    inner = Checked(Json(), (check,))
    return Nullable(inner) if schema.passes(check, None) else inner
