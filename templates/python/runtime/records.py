"""Records at run time: their fields, and which of those are set."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from pydantic_core import MISSING

from .errors import DecodeError
from .nodes import Node, enforce, read_entries
from .scalars import expect
from .trees import identity, to_tree

if TYPE_CHECKING:
    from .nodes import Check

ABSENT: Any = MISSING
"""Stands in a model's `__dict__` for a field that is not set. pydantic skips it."""


class Lent:
    """A mutable default that was read. Its field counts as set once it is changed."""

    def __init__(self, value: Any) -> None:
        self.value, self._original = value, to_tree(value)

    def settled(self) -> Any:
        same = identity(self.value) == identity(self._original)
        return ABSENT if same else self.value

    def __eq__(self, other: object) -> bool:
        return bool(self.settled() == settled(other))


def settled(stored: Any) -> Any:
    return stored.settled() if type(stored) is Lent else stored


class Field:
    """A field and, if it may be absent, the attribute that gives its value."""

    def __init__(self, name: str, key: str, node: Node) -> None:
        self.name, self.key, self.node = name, key, node
        self.required = False
        self.default: Any = ABSENT
        """As on the wire."""
        self.blank: Any = ABSENT
        """What is stored when nothing is given: the constant, if it is a tag."""
        self.none_is_absent = False
        """In code."""
        self.null_is_absent = False
        """On the wire."""

    @property
    def lends(self) -> bool:
        return isinstance(self.default, list | dict)

    @cached_property
    def _fallback(self) -> Any:
        return None if self.default is ABSENT else self.node.read(self.default)

    def read(self, value: Any, in_code: bool) -> Any:
        if value is ABSENT:
            if self.required and (not in_code or self.blank is ABSENT):
                raise DecodeError("invalid", "a required field is missing", self.key)
            return self.blank
        if value is None and (self.null_is_absent or in_code and self.none_is_absent):
            return self.blank
        try:
            return self.node.read(value)
        except DecodeError as error:
            raise error.under(self.key) from None

    def __get__(self, model: Any, _owner: Any = None) -> Any:
        if model is None:
            # pydantic would take a class attribute for a subclass's default.
            raise AttributeError(self.name)
        stored = model.__dict__[self.name]
        if stored is ABSENT:
            if not self.lends:
                return self._fallback
            stored = model.__dict__[self.name] = Lent(self.node.read(self.default))
        return stored.value if type(stored) is Lent else stored

    def __set__(self, model: Any, value: Any) -> None:
        model.__dict__[self.name] = self.read(value, in_code=True)


class Record(Node):
    kinds = ("object",)

    def __init__(
        self,
        cls: type[Any],
        define: Callable[[], tuple[list[Field], Node | None]],
        check: "Check | None",
    ) -> None:
        self.cls, self._define, self.check = cls, define, check

    @cached_property
    def _parts(self) -> tuple[list[Field], Node | None]:
        fields, others = self._define()
        for field in fields:
            if not field.required and field.blank is ABSENT:
                setattr(self.cls, field.name, field)
        return fields, others

    @cached_property
    def fields(self) -> dict[str, Field]:
        """By name in code."""
        return {field.name: field for field in self._parts[0]}

    @cached_property
    def by_key(self) -> dict[str, Field]:
        return {field.key: field for field in self._parts[0]}

    @cached_property
    def others(self) -> Node | None:
        """The type of undeclared fields, or None if there may be none."""
        return self._parts[1]

    def read(self, value: Any) -> Any:
        if isinstance(value, self.cls):
            return value
        if type(value) is not dict and hasattr(type(value), "__wire__"):
            raise DecodeError("invalid", f"expected {self.cls.__name__}")
        value = expect(value, dict, "an object")
        stored = {}
        for key, field in self.by_key.items():
            item = value.get(key, ABSENT)
            unset = item is ABSENT and not field.required
            stored[field.name] = field.blank if unset else field.read(item, False)
        others = self._read_others(value, self.by_key)
        if self.check:
            enforce(self.check, value)
        return self.fill(object.__new__(self.cls), stored, others)

    def build(self, model: Any, values: Mapping[str, Any]) -> None:
        """Sets up a model from values by their names in code."""
        stored = {
            n: f.read(values.get(n, ABSENT), True) for n, f in self.fields.items()
        }
        others = self._read_others(values, self.fields)
        for key in others:
            self.admit(key)
        self.fill(model, stored, others)
        if self.check:
            enforce(self.check, model)

    def admit(self, key: str) -> None:
        if key in self.by_key:
            reason = f"this field is declared; its name is {self.by_key[key].name!r}"
            raise DecodeError("invalid", reason, key)

    def read_other(self, key: str, value: Any) -> Any:
        self.admit(key)
        return self._read_others({key: value}, {})[key]

    def _read_others(
        self, values: Mapping[str, Any], declared: Mapping[str, Field]
    ) -> dict[str, Any]:
        if values.keys() <= declared.keys():
            return {}
        keys = [key for key in values if key not in declared]
        return read_entries(values, keys, self.others.read if self.others else _refuse)

    def fill(self, model: Any, stored: dict[str, Any], others: dict[str, Any]) -> Any:
        put = object.__setattr__
        put(model, "__dict__", stored)
        put(model, "__pydantic_extra__", others if self.others else None)
        put(model, "__pydantic_fields_set__", set())
        put(model, "__pydantic_private__", None)
        return model


def _refuse(_value: Any) -> NoReturn:
    raise DecodeError("invalid", "the field is not declared")


class Undeclared(dict[str, Any]):
    """A model's undeclared fields. It takes no key that would hide a declared one."""

    def __init__(self, record: Record, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self._record = record

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, self._record.read_other(key, value))

    def update(self, *sources: Any, **values: Any) -> None:
        for key, value in dict(*sources, **values).items():
            self[key] = value

    def setdefault(self, key: str, value: Any = None, /) -> Any:
        if key not in self:
            self[key] = value
        return self[key]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
