"""What a record needs beyond a plain model: its fields' keys and presence."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, partial
from operator import is_
from typing import Any

from pydantic import BaseModel, Field
from pydantic_core import MISSING, SchemaValidator
from pydantic_core import core_schema as cs

from .errors import DecodeError
from .faults import validation_error
from .marks import Check
from .schemas import Schema, Whole, layers, notes_of, without


class Presence(Enum):
    REQUIRED = auto()
    CONSTANT = auto()
    """The wire must carry it, and a constructor fills it in."""
    ALWAYS = auto()
    """It is written even if it was not given: a tag, or a default of a subclass's."""
    DEFAULT = auto()
    OPTIONAL = auto()
    NULLABLE = auto()


def _optional() -> None:
    return None


def _nullable() -> None:
    return None


class Constant:
    def __init__(self, value: Any) -> None:
        self.value = value

    def __call__(self) -> Any:
        return self.value


OPTIONAL: Any = Field(default_factory=_optional)
"""The field has no default and cannot be null, so None means that it is absent."""
NULLABLE: Any = Field(default_factory=_nullable)
"""The field has no default. It reads as None if absent; a None that is set is null."""
is_none: Callable[[Any], bool] = partial(is_, None)


def default(tree: Any) -> Any:
    """A default, spelled as on the wire."""
    return Field(default=tree, validate_default=True)


def required(constant: Any) -> Any:
    """A constant that the wire must carry, and that a constructor fills in."""
    return Field(default_factory=Constant(constant))


@dataclass(frozen=True)
class Member:
    key: str
    presence: Presence
    default: Any = MISSING
    null_is_absent: bool = False

    @property
    def none_is_absent(self) -> bool:
        return self.null_is_absent or self.presence is Presence.OPTIONAL


def _member(key: str, schema: Schema, null_as_absent: bool) -> Member:
    """What the declaration of a field says."""
    factory, value = schema.get("default_factory"), schema.get("default", MISSING)
    if schema["type"] != "default":
        return Member(key, Presence.REQUIRED)
    if factory is _optional:
        return Member(key, Presence.OPTIONAL, null_is_absent=null_as_absent)
    if factory is _nullable:
        return Member(key, Presence.NULLABLE)
    if isinstance(factory, Constant):
        return Member(key, Presence.CONSTANT, factory.value)
    inner = schema["schema"]
    takes_null = inner["type"] in ("nullable", "none") or "free_form" in notes_of(inner)
    is_tag = inner["type"] == "literal" and not schema.get("validate_default")
    presence = Presence.ALWAYS if is_tag else Presence.DEFAULT
    return Member(key, presence, value, null_as_absent and not takes_null)


def _heir(own: Member, inherited: Member | None) -> Member:
    """A subclass's field. A default that the snapshot lacks has to be written."""
    if own.presence not in (Presence.DEFAULT, Presence.ALWAYS):
        return own
    if inherited is None:
        return Member(own.key, Presence.ALWAYS, own.default)
    reads_as_none = inherited.presence in (Presence.OPTIONAL, Presence.NULLABLE)
    usual = None if reads_as_none else inherited.default
    if own.default is not MISSING and own.default == usual:
        return replace(inherited, key=own.key)
    return Member(own.key, Presence.ALWAYS, own.default, inherited.null_is_absent)


class Record:
    """Each model class has one. It learns the fields when pydantic builds the class."""

    def __init__(self, cls: Any, parent: "Record | None") -> None:
        self.cls = cls
        self.generated: Record = parent.generated if parent else self
        """That of the generated class which this one is, or extends."""
        self.check: Check | None = cls.__check__

    @cached_property
    def whole(self) -> Whole:
        self.cls.model_rebuild()
        return Whole(self.cls.__pydantic_core_schema__)

    @cached_property
    def _fields(self) -> Schema:
        return [*layers(self.whole.resolve(self.whole.schema))][-1]

    @cached_property
    def members(self) -> dict[str, Member]:
        """By Python name."""
        members: dict[str, Member] = notes_of(self._fields)["members"]
        return members

    @cached_property
    def names(self) -> dict[str, str]:
        """By wire key."""
        return {member.key: name for name, member in self.members.items()}

    def read_members(self, fields: dict[str, Schema]) -> dict[str, Member]:
        inherited = {} if self.generated is self else self.generated.members
        members = {}
        for name, field in fields.items():
            key = inherited[name].key if name in inherited else name
            key = field.get("serialization_alias", key)
            members[name] = _member(key, field["schema"], self.cls.__null_as_absent__)
            if self.generated is not self:
                members[name] = _heir(members[name], inherited.get(name))
        return members

    @cached_property
    def _validators(self) -> dict[str | None, SchemaValidator]:
        return {}

    def _validator(self, name: str | None) -> SchemaValidator:
        """That of one field, or of the undeclared ones."""
        if name not in self._validators:
            fields = self._fields
            part = fields["fields"][name]["schema"] if name else fields["extras_schema"]
            self._validators[name] = self.whole.validator(part)
        return self._validators[name]

    def default_of(self, name: str) -> Any:
        """A new copy of the value that a field has when it is not set."""
        if (some := self._validator(name).get_default_value()) is None:
            key = self.members[name].key
            raise self.error(DecodeError("invalid", "the field is required", key))
        return some.value

    def assign(self, model: Any, name: str, value: Any) -> None:
        """Checks and sets one field. MISSING unsets it."""
        member = self.members.get(name)
        if member is None:
            self.admit(name)
        elif value is MISSING or (value is None and member.none_is_absent):
            if member.presence is not Presence.CONSTANT:
                model.__dict__[name] = self.default_of(name)
            if member.presence not in (Presence.CONSTANT, Presence.ALWAYS):
                model.__pydantic_fields_set__.discard(name)
            return
        # pydantic would move an undeclared key into the field that has it as a name,
        # and a subclass's cached properties among the undeclared fields.
        values, others, names = (
            vars(model),
            model.__pydantic_extra__ or {},
            self.members,
        )
        cached = {key: values.pop(key) for key in values.keys() - names}
        apart = {key: others.pop(key) for key in others.keys() & names}
        try:
            self.builder.validate_assignment(model, name, value)
        finally:
            vars(model).update(cached)
            if apart:
                model.__pydantic_extra__.update(apart)

    def read_undeclared(self, key: str, value: Any) -> Any:
        self.admit(key)
        return self._validator(None).validate_python(value)

    def admit(self, key: str) -> str:
        if key in self.names:
            reason = f"this field is declared; its name is {self.names[key]!r}"
            raise self.error(DecodeError("invalid", reason))
        return key

    def error(self, error: DecodeError) -> ValueError:
        return validation_error(error, self.cls.__name__)

    @cached_property
    def builder(self) -> SchemaValidator:
        """Reads a constructor's arguments, and assignments."""
        return self.whole.validator(
            self._for_code(self.whole.resolve(self.whole.schema))
        )

    def _for_code(self, schema: Schema) -> Schema:
        if notes_of(schema).get("wire_only"):
            return self._for_code(schema.get("schema") or schema["json_schema"])
        if schema["type"] == "model-fields":
            return self._arguments(schema)
        copy = without(schema, "ref") | {"schema": self._for_code(schema["schema"])}
        if schema["type"] == "model":
            # pydantic fills the instance that it is given. For the real class, it would
            # use the validator that it already has.
            return copy | {"cls": BaseModel, "custom_init": False}
        return copy

    def _arguments(self, schema: Schema) -> Schema:
        """Takes Python names, None for an absent field, and no constants."""
        fields, constants = {}, set()
        for name, member in self.members.items():
            field = fields[name] = dict(schema["fields"][name])
            inner = field["schema"]
            if member.key != name:
                names = [name] if member.key in self.members else [name, member.key]
                field["validation_alias"] = [[each] for each in names]
            if member.presence is Presence.OPTIONAL:
                field["schema"] = inner | {
                    "schema": cs.nullable_schema(inner["schema"])
                }
            elif member.presence is Presence.CONSTANT:
                field["schema"] = cs.with_default_schema(inner, default=member.default)
                constants.add(name)
        schema = schema | {"fields": fields}
        if "extras_schema" in schema:
            keys = cs.str_schema(min_length=0)
            schema["extras_keys_schema"] = cs.no_info_after_validator_function(
                self.admit, keys
            )

        def add_constants(parts: tuple[Any, Any, set[str]]) -> Any:
            parts[2].update(constants)
            return parts

        if constants:
            return cs.no_info_after_validator_function(add_constants, schema)
        return schema
