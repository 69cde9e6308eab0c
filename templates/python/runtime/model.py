"""The base of every generated record, and the marks that their definitions use."""

from collections.abc import Callable, Generator, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict
from pydantic_core import CoreSchema

from .codec import codec_of, encode, validation_error
from .errors import DecodeError
from .marks import (
    NULLABLE,
    OPTIONAL,
    Items,
    Key,
    Tagged,
    UInt64,
    When,
    default,
    required,
)
from .records import ABSENT, Record, Undeclared, settled
from .trees import run

__all__ = [
    "CLOSED",
    "NULLABLE",
    "OPTIONAL",
    "Items",
    "Key",
    "Model",
    "Tagged",
    "UInt64",
    "When",
    "default",
    "required",
    "resolve",
]

CLOSED = ConfigDict(extra="forbid")


class Model(BaseModel):
    """A record. Attributes give effective values, and only what is set is written."""

    model_config = ConfigDict(
        extra="allow",
        defer_build=True,
        hide_input_in_errors=True,
        protected_namespaces=(),
    )
    __check__: ClassVar[Any] = None
    __null_as_absent__: ClassVar[bool] = False

    def __init__(self, /, **values: Any) -> None:
        _validating(type(self), lambda v: _record(self).build(self, v), values)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        hooks = cls.__pydantic_decorators__
        if (
            hooks.field_validators
            or hooks.model_validators
            or hooks.field_serializers
            or hooks.model_serializers
            or hooks.computed_fields
            or cls.__pydantic_post_init__
        ):
            raise TypeError(
                f"{cls.__name__} would not run its hooks, since the schema decides how"
                " it is read and written. Make it a field of your own model instead."
            )

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any, /) -> CoreSchema:
        return codec_of(cls).embedded()

    @classmethod
    def model_validate(cls, obj: Any, **options: Any) -> Self:
        if options:
            _refuse_laxness(options)
        try:
            model: Self = codec_of(cls).decode(obj)
        except DecodeError as error:
            raise validation_error(cls.__name__, error) from None
        return model

    @classmethod
    def model_validate_json(cls, json_data: Any, **options: Any) -> Self:
        if options:
            _refuse_laxness(options)
        try:
            model: Self = codec_of(cls).decode_json(json_data)
        except DecodeError as error:
            raise validation_error(cls.__name__, error) from None
        return model

    @classmethod
    def model_construct(cls, _fields_set: Any = None, **values: Any) -> Self:
        return cls(**values)

    def model_dump(
        self, *, mode: str = "json", exclude_unset: bool = True, **options: Any
    ) -> dict[str, Any]:
        """A plain tree of the fields that are set, and the tags."""
        write = codec_of(type(self)).writer.to_python
        tree: dict[str, Any] = write(self, mode=mode, **options)
        return tree

    def model_dump_json(self, *, exclude_unset: bool = True, **options: Any) -> str:
        return codec_of(type(self)).writer.to_json(self, **options).decode()

    def model_copy(
        self, *, update: Mapping[str, Any] | None = None, deep: bool = False
    ) -> Self:
        copied = super().model_copy(deep=deep)
        for name, value in (update or {}).items():
            setattr(copied, name, value)
        return copied

    @property
    def model_fields_set(self) -> set[str]:
        """The names of the declared fields that are set, to null or anything else."""
        return {name for name, _ in self.__declared__()}

    @property
    def model_extra(self) -> dict[str, Any] | None:
        """The undeclared fields, by wire key."""
        if type(others := self.__pydantic_extra__) is dict:
            others = Undeclared(_record(self), others)
            object.__setattr__(self, "__pydantic_extra__", others)
        return others

    def __declared__(self) -> Iterator[tuple[str, Any]]:
        for name, stored in self.__dict__.items():
            if (value := settled(stored)) is not ABSENT:
                yield name, value

    def __wire__(self) -> dict[str, Any]:
        """The native values that are written, by wire key."""
        fields = _record(self).fields
        declared = {fields[n].key: v for n, v in self.__declared__() if n in fields}
        return declared | (self.__pydantic_extra__ or {})

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        yield from self.__declared__()
        yield from (self.__pydantic_extra__ or {}).items()

    def __repr_args__(self) -> list[tuple[str, Any]]:
        return list(self)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        # Reading the fields installs their attributes, which a new process lacks.
        stored = dict.fromkeys(_record(self).fields, ABSENT) | state["__dict__"]
        super().__setstate__(state | {"__dict__": stored})

    def __delattr__(self, name: str) -> None:
        self.__assign__(name, ABSENT)

    def __assign__(self, name: str, value: Any) -> None:
        record = _record(self)

        def assign(value: Any) -> None:
            if name in record.fields:
                record.fields[name].__set__(self, value)
            elif value is ABSENT:
                super(Model, self).__delattr__(name)
            else:
                others = {name: record.read_other(name, value)}
                others = (self.__pydantic_extra__ or {}) | others
                object.__setattr__(self, "__pydantic_extra__", others)

        _validating(type(self), assign, value)

    if not TYPE_CHECKING:  # A type checker that sees it lets any name be assigned.
        __setattr__ = __assign__


M = TypeVar("M", bound=Model)


def resolve(model: M, overlay: Mapping[str, Any] | None = None) -> M:
    """Takes each field from the model if set, else the overlay, else the default."""
    fields = _record(model).by_key
    tree = {key: f.default for key, f in fields.items() if f.default is not ABSENT}
    for key, value in (overlay or {}).items():
        if not (value is None and key in fields and fields[key].null_is_absent):
            tree[key] = value
    return cast(M, run(_record(model).read, tree | encode(model)))


def _record(model: Model) -> Record:
    return cast(Record, codec_of(type(model)).node)


def _validating(cls: type, work: Callable[[Any], None], values: Any) -> None:
    try:
        run(work, values)
    except DecodeError as error:
        raise validation_error(cls.__name__, error) from None


def _refuse_laxness(options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        if value and name not in ("strict", "context", "by_alias"):
            raise TypeError(f"{name} is not supported: the schema decides what is read")
