"""What generated annotations say beyond Python's own types."""

import enum
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import pydantic
from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import MISSING
from pydantic_core import core_schema as cs

from . import scalars
from .descriptions import describe
from .errors import DecodeError
from .exact import exact, free_form, integer, of_one_kind, replacing
from .faults import validation_error
from .schemas import Schema, described, noted, origin_of, without
from .trees import kind_of, plain, with_stack

Test: TypeAlias = Callable[[Any], tuple[Any, ...] | None]
"""One of the `checks`."""


class Exact:
    """Keeps an alias to the contract wherever it is used: "-5" is never an integer."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        return exact(handler(source))

    def __get_pydantic_json_schema__(
        self, schema: Schema, handler: GetJsonSchemaHandler
    ) -> Any:
        result = handler(described(schema))
        if "ref" in schema:
            describe(result, *origin_of(schema["ref"]))
        return result


EXACT = Exact()


class Check:
    """A check that pydantic lacks. `keywords` say the same in JSON Schema."""

    def __init__(self, test: Test, **keywords: Any) -> None:
        self._test, self.keywords = test, keywords

    def enforce(self, value: Any) -> Any:
        try:
            if fault := with_stack(self._test, plain(value)):
                raise DecodeError("invalid", *fault)
        except DecodeError as error:
            raise validation_error(error) from None
        return value

    def around(self, schema: Schema) -> Schema:
        """Checks are about the input, but its type's faults come first."""

        def validate(value: Any, read: Callable[[Any], Any]) -> Any:
            result = read(value)
            self.enforce(value if kind_of(plain(value)) else result)
            return result

        return noted(
            cs.no_info_wrap_validator_function(validate, schema), has_check=True
        )

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        if source in (str, int, float):
            return cs.no_info_after_validator_function(self.enforce, handler(source))
        return self.around(handler(source))

    def __get_pydantic_json_schema__(
        self, schema: Schema, handler: GetJsonSchemaHandler
    ) -> Any:
        return handler(schema) | self.keywords


class Items(Exact):
    """A tuple whose length can vary. With no `rest`, it ends at `items`."""

    def __init__(self, *items: Any, required: int, rest: Any = ...) -> None:
        self._items, self._required = items, required
        self._rest = [] if rest is ... else [rest]

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        count = len(self._items)
        items = [exact(handler.generate_schema(t)) for t in (*self._items, *self._rest)]
        for at in range(self._required, count):
            items[at] = cs.with_default_schema(
                items[at], default_factory=lambda: MISSING
            )
        # As a writer, a tuple with a variadic part takes any length.
        writer: Schema = cs.tuple_schema(
            items if self._rest else [*items, cs.any_schema()],
            variadic_item_index=count,
        )
        return cs.no_info_after_validator_function(
            lambda values: tuple(value for value in values if value is not MISSING),
            cs.tuple_schema(items, variadic_item_index=count if self._rest else None),
            serialization=writer,
        )

    def __get_pydantic_json_schema__(
        self, schema: Schema, handler: GetJsonSchemaHandler
    ) -> Any:
        result = super().__get_pydantic_json_schema__(schema, handler)
        return result | {"minItems": self._required}


class _Unsigned(Exact):
    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        schema: Schema = handler(source)
        return replacing({"ge": 0} | schema, integer(schema, scalars.UINT64))


UINT64 = _Unsigned()


class _FreeForm(Exact):
    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        return free_form(levels=1)


if TYPE_CHECKING:
    JsonValue: TypeAlias = pydantic.JsonValue
else:
    JsonValue = Annotated[Any, _FreeForm()]


class _Members:
    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        whole: Schema = handler.resolve_ref_schema(handler(source))
        if whole["type"] != "enum":
            return whole
        members = without(whole, "ref")
        if issubclass(cls, int):
            return of_one_kind(members, members["members"]) | {"ref": whole["ref"]}
        # A lax enum takes bytes, and a strict one takes no string from Python.
        text = cs.chain_schema([cs.str_schema(strict=True), members])
        return cs.json_or_python_schema(members, text, ref=whole["ref"])


class StrEnum(_Members, enum.StrEnum):
    pass


class IntEnum(_Members, enum.IntEnum):
    pass


class _Open(Exact):
    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        union = exact(handler(source))
        other, label = union["choices"][1]
        options = {
            "mode": "left_to_right",
            "custom_error_type": "string_type" if label == "str" else "int_type",
            "serialization": {"type": "any"},
        }
        read = scalars.read_string if label == "str" else scalars.read_integer
        return noted(union | options, exact=True, read=read)


OPEN = _Open()
"""On `Enum | str` or `Enum | int`: a known value is its member; any other is kept."""
