"""The base of every generated record, and the marks that their definitions use."""

from collections.abc import Mapping
from copy import copy
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    ValidationError,
)
from pydantic_core import MISSING

from .codec import Codec, Text, decode, encode
from .descriptions import describe
from .errors import DecodeError
from .marks import EXACT, OPEN, UINT64, Check, IntEnum, Items, StrEnum
from .reading import adapt_fields
from .records import NULLABLE, OPTIONAL, Presence, Record, default, required
from .schemas import Schema, described, layers, noted, notes_of
from .unions import Branches, Tagged, When
from .workarounds import build_on_use
from .writing import guard_numbers, leave_out_absent

__all__ = [
    "CLOSED",
    "EXACT",
    "EXTRAS",
    "NULLABLE",
    "OPEN",
    "OPTIONAL",
    "UINT64",
    "AwareDatetime",
    "Branches",
    "Check",
    "Decimal",
    "Field",
    "IntEnum",
    "Items",
    "Model",
    "StrEnum",
    "Tagged",
    "When",
    "default",
    "required",
    "resolve",
]

CLOSED = ConfigDict(extra="forbid")
EXTRAS: Any = Field(init=False)
"""Tells type checkers that `__pydantic_extra__` is no argument of the constructor."""


class Model(BaseModel):
    # A record. Attributes give effective values, and `model_dump` writes what is set.

    model_config = ConfigDict(
        extra="allow",
        defer_build=True,
        hide_input_in_errors=True,
        protected_namespaces=(),
        serialize_by_alias=True,
    )
    __check__: ClassVar[Check | None] = None
    __null_as_absent__: ClassVar[bool] = False
    __record__: ClassVar[Record]
    __codec__: ClassVar[Codec]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "__null_as_absent__" not in vars(cls):  # Else it is a base with no fields.
            cls.__record__ = Record(cls, getattr(cls, "__record__", None))
        cls.__codec__ = Codec(cls)
        if vars(cls).get("__pydantic_extra__") is EXTRAS:
            del cls.__pydantic_extra__  # It would hide the slot of that name.

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        # Importing need not build every class, but an adapter of one should not wait:
        # FastAPI silences pydantic's warnings only while it makes its adapters.
        if hasattr(cls, "__record__"):
            cls.model_config["defer_build"] = False
            build_on_use(cls)

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: Any, handler: GetCoreSchemaHandler, /
    ) -> Schema:
        schema = handler(source)
        whole = handler.resolve_ref_schema(schema)
        model = next(part for part in layers(whole) if part["type"] == "model")
        if hasattr(cls, "__record__") and not notes_of(model).get("exact"):
            model.update(noted(model, exact=True))
            model["custom_init"] = cls.__init__ is not Model.__init__
            fields = adapt_fields(cls.__record__, model)
            guard_numbers(fields, handler)
            leave_out_absent(cls.__record__, notes_of(fields)["members"], model)
        return schema

    @classmethod
    def __get_pydantic_json_schema__(
        cls, schema: Schema, handler: GetJsonSchemaHandler, /
    ) -> dict[str, Any]:
        result = handler(described(schema))
        if hasattr(cls, "__record__"):
            _complete(cls.__record__, schema, handler.resolve_ref_schema(result))
        return result

    def __init__(self, /, **values: Any) -> None:
        record = self.__record__
        try:
            record.builder.validate_python(values, self_instance=self)
            if record.check:
                record.check.enforce(self)
            return
        except ValidationError as error:
            failure = self.__codec__.public(error)
        raise failure

    @classmethod
    def model_validate(cls, obj: Any, **options: Any) -> Self:
        try:
            model: Self = cls.__codec__.validate(obj, options)
            return model
        except (ValidationError, DecodeError) as error:
            failure = cls.__codec__.public(error)
        raise failure  # Unchained, since the first error holds the input.

    @classmethod
    def model_validate_json(cls, json_data: Text, **options: Any) -> Self:
        try:
            model: Self = cls.__codec__.validate_json(json_data, options)
            return model
        except (ValidationError, DecodeError) as error:
            failure = cls.__codec__.public(error)
        raise failure

    @classmethod
    def model_construct(cls, _fields_set: Any = None, **values: Any) -> Self:
        """As the constructor: it checks the values."""
        return cls(**values)

    def model_dump(
        self, *, mode: str = "json", exclude_unset: bool = True, **options: Any
    ) -> dict[str, Any]:
        """By default, a plain tree of the fields that are set, and the tags."""
        if not exclude_unset:
            return super().model_dump(mode=mode, **options)
        write = self.__codec__.to_python
        tree: dict[str, Any] = write(self, mode=mode, exclude_unset=True, **options)
        return tree

    def model_dump_json(self, *, exclude_unset: bool = True, **options: Any) -> str:
        if not exclude_unset:
            return super().model_dump_json(**options)
        return self.__codec__.to_json(self, options).decode()

    def model_copy(
        self, *, update: Mapping[str, Any] | None = None, deep: bool = False
    ) -> Self:
        """`update` is checked, as one change."""
        copied = super().model_copy(deep=deep)
        if update:
            _assign(copied, update)
        return copied

    @property
    def model_fields_set(self) -> set[str]:
        """The names of the declared fields that are set, to null or anything else."""
        names, values = self.__pydantic_fields_set__, self.__dict__
        return {
            name
            for name, member in self.__record__.members.items()
            if name in names
            and (values[name] is not None or member.presence is not Presence.OPTIONAL)
        }

    @property
    def model_extra(self) -> dict[str, Any] | None:
        """The undeclared fields, by wire key."""
        if type(others := self.__pydantic_extra__) is dict:
            others = _Undeclared(self.__record__, others)
            object.__setattr__(self, "__pydantic_extra__", others)
        return others

    def __wire__(self) -> dict[str, Any]:
        """The native values that are set, by wire key. Checks look at these."""
        members, names = self.__record__.members, self.model_fields_set
        declared = {m.key: self.__dict__[n] for n, m in members.items() if n in names}
        return declared | (self.__pydantic_extra__ or {})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return super().__eq__(other)
        return super().__eq__(other) and self.model_fields_set == other.model_fields_set

    def __delattr__(self, name: str) -> None:
        if name in self.__record__.members and not self.model_config.get("frozen"):
            _assign(self, {name: MISSING})
        else:
            super().__delattr__(name)

    if not TYPE_CHECKING:  # A type checker that sees it lets any name be assigned.

        def __setattr__(self, name: str, value: Any) -> None:
            is_data = name in self.__record__.members or not (
                name.startswith("_") or hasattr(type(self), name)
            )
            if is_data and not self.model_config.get("frozen"):
                _assign(self, {name: value})
            else:
                super().__setattr__(name, value)


def _complete(record: Record, schema: Schema, json_schema: dict[str, Any]) -> None:
    """Adds the fields' docstrings and the record's checks."""
    generated, properties = record.generated.cls, json_schema.get("properties", {})
    for name, member in notes_of([*layers(schema)][-1])["members"].items():
        field = properties.get(member.key, properties.get(name, {}))
        describe(field, generated.__module__, f"{generated.__name__}.{name}")
    if json_schema.get("additionalProperties") == {}:
        json_schema["additionalProperties"] = True
    if record.check:
        json_schema.update(record.check.keywords)


def _assign(model: Model, changes: Mapping[str, Any]) -> None:
    """MISSING unsets a field. If the record's checks then fail, nothing is changed."""
    record = model.__record__
    before = copy(model) if record.check else model
    try:
        for name, value in changes.items():
            record.assign(model, name, value)
        if record.check:
            record.check.enforce(model)
        return
    except ValidationError as error:
        failure = model.__codec__.public(error)
    model.__setstate__(before.__getstate__())
    raise failure


class _Undeclared(dict[str, Any]):
    """A model's undeclared fields. It takes no key that would hide a declared one."""

    def __init__(self, record: Record, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self._record = record

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, self._record.read_undeclared(key, value))

    def update(self, *sources: Any, **values: Any) -> None:
        for key, value in dict(*sources, **values).items():
            self[key] = value

    def setdefault(self, key: str, value: Any = None, /) -> Any:
        if key not in self:
            self[key] = value
        return self[key]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


M = TypeVar("M", bound=Model)


def resolve(model: M, overlay: Mapping[str, Any] | None = None) -> M:
    """Takes each field from the model if set, else the overlay, else the default."""
    members = {member.key: member for member in model.__record__.members.values()}
    tree = {key: m.default for key, m in members.items() if m.default is not MISSING}
    for key, value in (overlay or {}).items():
        if not (value is None and key in members and members[key].null_is_absent):
            tree[key] = value
    return decode(type(model), tree | encode(model))
