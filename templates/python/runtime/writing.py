"""Keeps what pydantic writes valid: no NaN, and no null for a field that is absent."""

from abc import ABCMeta
from collections.abc import Callable
from math import isfinite
from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import SchemaSerializer, ValidationError
from pydantic_core import core_schema as cs

from . import decimals
from .errors import DecodeError
from .records import Member, Presence, Record
from .schemas import Schema, Whole, children, noted, notes_of, rewritten, without

_CONTAINERS = (list, dict, tuple)
_NEVER_NAN = frozenset([str, int, bool, type(None)])


def refuse_nan(value: Any) -> bool:
    """Raises for a number that JSON lacks. It is an `exclude_if` that excludes nothing.

    Assignments are checked, so only a list or map that was changed can have one.
    """
    if isinstance(value, _CONTAINERS):
        for item in value.values() if isinstance(value, dict) else value:
            if type(item) not in _NEVER_NAN:
                refuse_nan(item)
    elif isinstance(value, float) and not isfinite(value):
        raise DecodeError("invalid", "JSON has no NaN or infinity")
    return False


def _may_hold_nan(schema: Schema, handler: GetCoreSchemaHandler) -> bool:
    seen, pending = set(), [(schema, False)]
    while pending:
        part, is_item = pending.pop()
        notes = notes_of(part)
        if part["type"] == "definition-ref":
            if (ref := (part["schema_ref"], is_item)) not in seen:
                seen.add(ref)
                try:
                    pending.append((handler.resolve_ref_schema(part), is_item))
                except LookupError:  # It is still being built, as part of a cycle.
                    continue
        elif notes.get("free_form") or (is_item and notes.get("is_number")):
            return True
        elif part["type"] != "model" and "read" not in notes:
            is_item = is_item or part["type"] in ("list", "dict")
            pending += [(child, is_item) for child in children(part)]
    return False


def guard_numbers(fields: Schema, handler: GetCoreSchemaHandler) -> None:
    for name, field in fields["fields"].items():
        if _may_hold_nan(field["schema"], handler):
            own = field.get("serialization_exclude_if")
            guard = _or_nan(own) if own else refuse_nan
            field = field | {"serialization_exclude_if": guard}
            fields["fields"][name] = noted(field, unguarded=own, plain=_unguarded)
    others = fields.get("extras_schema")
    if others and _may_hold_nan(cs.list_schema(others), handler):
        writer = cs.wrap_serializer_function_ser_schema(_write_finite, schema=others)
        fields["extras_schema"] = others | {"serialization": writer}


def _or_nan(exclude_if: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: exclude_if(value) or refuse_nan(value)


def _unguarded(field: Schema) -> Schema:
    own = notes_of(field)["unguarded"]
    field = without(field, "serialization_exclude_if")
    return field | {"serialization_exclude_if": own} if own else field


def _write_finite(value: Any, write: Callable[[Any], Any]) -> Any:
    refuse_nan(value)
    return write(value)


def leave_out_absent(record: Record, members: dict[str, Member], model: Schema) -> None:
    """Without `exclude_unset`, pydantic writes every field, and here that can be wrong.

    Null is not the same as absent, and a default can break a check of the record.
    """
    nullable = [name for name, m in members.items() if m.presence is Presence.NULLABLE]
    defaults = [name for name, m in members.items() if m.presence is Presence.DEFAULT]
    check = record.check if defaults else None
    if not nullable and not check:
        return
    by_alias = record.cls.model_config.get("serialize_by_alias")

    def write(value: Any, handler: Callable[[Any], Any], info: Any) -> Any:
        tree = handler(value)
        if info.exclude_unset or not isinstance(value, record.cls):
            return tree
        names, optional = value.__pydantic_fields_set__, nullable
        if check:
            try:
                filled = {members[name].key: getattr(value, name) for name in defaults}
                check.enforce(filled | value.__wire__())
            except ValidationError:
                optional = nullable + defaults
        by_key = by_alias if info.by_alias is None else info.by_alias
        for name in optional:
            if name not in names:
                tree.pop(members[name].key if by_key else name, None)
        return tree

    writer = cs.wrap_serializer_function_ser_schema(write, info_arg=True)
    own = model.get("serialization")
    if own is None:
        model.update(noted(model, leaves_out=True), serialization=writer)
    elif own["type"] == "function-wrap":
        own["schema"] = without(model, "ref", "metadata") | {"serialization": writer}


class Writer:
    """Writes what is set. It does without the Python that only other callers need."""

    def __init__(self, schema: Schema, *, of_text: bool) -> None:
        self._of_text = of_text
        self.marks_decimals = False
        self.may_write_nan = False
        config = cs.CoreConfig(ser_json_inf_nan="constants")
        self.serializer = SchemaSerializer(rewritten(schema, self._lighten), config)

    def _lighten(self, part: Schema) -> Schema:
        notes = notes_of(part)
        if "unguarded" in notes and self._of_text:
            self.may_write_nan = True
            return _unguarded(part)
        if "is_decimal" in notes and self._of_text:
            self.marks_decimals = True
            writer = part["serialization"]
            if writer.get("function") is decimals.write:
                writer["function"] = decimals.write_marked
        elif "leaves_out" in notes:
            part = without(part, "serialization")
        elif part["type"] == "model" and _would_be_reused(part["cls"]):
            stand_in = ABCMeta(part["cls"].__name__, (), {})
            stand_in.register(part["cls"])
            return part | {"cls": stand_in}
        return part


def _would_be_reused(cls: Any) -> bool:
    """Whether pydantic would take its own serializer of a class, with Python inside."""
    if not cls.__pydantic_complete__:
        return False
    return any(
        map(Whole(cls.__pydantic_core_schema__).has_note, ("leaves_out", "is_decimal"))
    )
