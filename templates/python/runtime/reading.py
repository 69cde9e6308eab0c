"""Adapts the schema that pydantic builds for a model, only where that is needed."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import MISSING
from pydantic_core import core_schema as cs

from .exact import exact, free_form
from .records import Member, Presence, Record, is_none
from .schemas import Schema, layers, noted, rewritten, without
from .trees import KINDS
from .workarounds import DROPS_KEYS

Members = dict[str, Member]
Parts = tuple[dict[str, Any], dict[str, Any] | None, set[str]]
"""What pydantic has read: a model's values, its extras and the names that are set."""

_FIELDS_SET: Any = vars(BaseModel)["__pydantic_fields_set__"]
_NO_RECORDS = ("builtins", "collections", "datetime", "decimal", "msgpack.ext", "uuid")


def adapt_fields(record: Record, model: Schema) -> Schema:
    """Changes a model's schema in place, and returns the part that holds its fields."""
    *_, holder, schema = layers(model)
    members = record.read_members(schema["fields"])
    known = members if record.generated is record else record.generated.members
    fields = {
        name: _field(name, members[name], field, is_declared=name in known)
        for name, field in schema["fields"].items()
    }
    if record.cls.model_config.get("str_min_length"):
        fields = {name: rewritten(f, _any_length) for name, f in fields.items()}
    inner = schema = noted(schema | {"fields": fields}, members=members)
    # To pydantic, an undeclared key that is a field's Python name sets that field.
    confusable = {
        name
        for name, member in members.items()
        if member.key != name
        and member.presence in (Presence.DEFAULT, Presence.NULLABLE)
    }
    if record.cls.model_config["extra"] == "allow":
        others = schema.get("extras_schema")
        schema["extras_schema"] = exact(others) if others else free_form()
        if confusable:
            schema["extras_keys_schema"] = cs.no_info_after_validator_function(
                lambda key: _Disguised(key) if key in confusable else key,
                cs.str_schema(min_length=0),
            )
            inner = cs.no_info_after_validator_function(_undisguise, inner)
        if DROPS_KEYS and any(member.key != name for name, member in members.items()):
            parsed = cs.no_info_before_validator_function(lambda tree: tree, inner)
            inner = noted(parsed, wire_only=True)
    if settle := _settler(record, members):
        inner = cs.no_info_after_validator_function(settle, inner)
    if record.check:
        inner = noted(record.check.around(inner), wire_only=True)
    holder["schema"] = _reading_objects(record, members, fields, inner)
    _watch_defaults(record, members)
    return schema


def _field(name: str, member: Member, field: Schema, is_declared: bool) -> Schema:
    schema = exact(field["schema"]) if is_declared else field["schema"]
    if member.key != name:
        field = {
            "validation_alias": member.key,
            "serialization_alias": member.key,
        } | field
    if member.presence is Presence.OPTIONAL:
        schema = _never_null(schema)
        field = {"serialization_exclude_if": is_none} | field
    if member.null_is_absent:
        schema = schema | {"schema": cs.nullable_schema(schema["schema"])}
    if member.presence is Presence.CONSTANT:
        schema = schema["schema"]
    elif member.presence in (Presence.OPTIONAL, Presence.NULLABLE):
        schema = without(schema, "default_factory") | {"default": None}
        schema["validate_default"] = False
        schema = noted(schema, plain=lambda own: without(own, "default"))
    elif member.presence is Presence.ALWAYS and "serialization" not in schema:
        # With no default to compare with, `exclude_defaults` leaves a tag in.
        if [*layers(schema)][-1]["type"] == "literal":
            schema = schema | {"serialization": {"type": "any"}}
    elif member.default in ([], {}):
        # This is far quicker than the deep copy that pydantic would make.
        schema = without(schema, "default") | {"default_factory": type(member.default)}
        schema = noted(schema, plain=lambda own: own | {"default": member.default})
    return field | {"schema": schema}


def _any_length(schema: Schema) -> Schema:
    """Leaves the least length of a string to the model's configuration."""
    return without(schema, "min_length") if schema.get("min_length") == 0 else schema


def _never_null(schema: Schema) -> Schema:
    if schema["type"] == "nullable":
        kept = {k: schema[k] for k in ("serialization", "metadata") if k in schema}
        return kept | schema["schema"]
    if "schema" in schema:
        return schema | {"schema": _never_null(schema["schema"])}
    return schema


class _Disguised(str):
    """An undeclared key, which for the moment equals no field's name."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


def _undisguise(parts: Parts) -> Parts:
    values, others, names = parts
    if not others:
        return parts
    others = {str(key): value for key, value in others.items()}
    return values, others, {name for name in names if type(name) is not _Disguised}


def _settler(record: Record, members: Members) -> Callable[[Parts], Parts] | None:
    """Sets the tags, and gives its default to a field in which null means absent."""
    always = {name for name, m in members.items() if m.presence is Presence.ALWAYS}
    lenient = [
        name
        for name, member in members.items()
        if member.null_is_absent and member.presence is not Presence.OPTIONAL
    ]

    def settle(parts: Parts) -> Parts:
        values, _, names = parts
        for name in lenient:
            if values[name] is None:
                values[name] = record.default_of(name)
                names.discard(name)
        if always:
            names |= always
        return parts

    return settle if always or lenient else None


class _Attributes:
    """An ORM's object by wire keys. None in an optional field means absent."""

    def __init__(self, source: Any, fields: dict[str, tuple[str, bool]]) -> None:
        unset = set()
        if hasattr(type(source), "__wire__"):  # Another generated model.
            unset = vars(source).keys() - source.model_fields_set

        def get(key: str) -> Any:
            name, is_optional = fields.get(key, (key, False))
            value = getattr(source, name, MISSING)
            if value is MISSING and name != key:
                value = getattr(source, key, MISSING)
            is_absent = is_optional or name in unset
            return MISSING if value is None and is_absent else value

        self.__get, self.__keys = get, fields

    def __getattr__(self, key: str) -> Any:
        if (value := self.__get(key)) is MISSING:
            raise AttributeError(key)
        return value

    def __wire__(self) -> dict[str, Any]:
        values = ((key, self.__get(key)) for key in self.__keys)
        return {key: value for key, value in values if value is not MISSING}


def _reading_objects(
    record: Record, members: Members, fields: dict[str, Schema], schema: Schema
) -> Schema:
    """Makes `from_attributes` take names and None as a constructor does."""
    by_key = {m.key: (n, m.presence is Presence.OPTIONAL) for n, m in members.items()}
    differs = any(key != name or optional for key, (name, optional) in by_key.items())
    # A user's own discriminated union could not find its tag through this.
    may_be_tagged = any(
        member.presence is not Presence.OPTIONAL
        and any(part["type"] == "literal" for part in layers(fields[name]["schema"]))
        for name, member in members.items()
    )
    if may_be_tagged or not (differs or record.check):
        return schema

    def adapt(value: Any) -> Any:
        if type(value) is dict or isinstance(value, (*KINDS, Mapping)):
            return value
        return (
            value
            if type(value).__module__ in _NO_RECORDS
            else _Attributes(value, by_key)
        )

    objects = cs.no_info_before_validator_function(adapt, schema)
    # Under `serialize_as_any`, the choice's own serializer would write a list.
    writer = [*layers(schema)][-1]
    choice = cs.json_or_python_schema(schema, objects, serialization=writer)
    return noted(choice, wire_only=True)


def _watch_defaults(record: Record, members: Members) -> None:
    """Makes a list, map or model count as set once its default is changed in place."""
    mutable = [
        name
        for name, member in members.items()
        if member.presence is Presence.DEFAULT
        and isinstance(member.default, list | dict)
    ]
    originals: dict[str, Any] = {}

    def fields_set(model: BaseModel) -> set[str]:
        names: set[str] = _FIELDS_SET.__get__(model)
        for name in mutable:
            if name not in names:
                if name not in originals:
                    originals[name] = record.default_of(name)
                if model.__dict__[name] != originals[name]:
                    names.add(name)
        return names

    if mutable:
        record.cls.__pydantic_fields_set__ = property(fields_set, _FIELDS_SET.__set__)
