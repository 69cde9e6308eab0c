"""Between typed values, plain trees and JSON text."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

import pydantic_core
from pydantic import VERSION
from pydantic_core import PydanticCustomError, ValidationError
from pydantic_core import core_schema as cs

from .errors import DecodeError
from .fast import WRITING, Reader, Writer
from .hints import node_of
from .nodes import Node
from .scalars import INFINITE
from .trees import TOO_DEEP, run, to_tree, with_stack

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")

# A vendored copy has no metadata to demand this, and older ones lose some JSON keys.
if [*map(int, re.findall("[0-9]+", VERSION)[:3])] < [2, 14, 2]:
    raise ImportError(f"these models need pydantic 2.14.2 or later, not {VERSION}")


class Codec:
    def __init__(self, node: Node) -> None:
        self.node = node

    # What pydantic has built for a class leads back here, so it must not be reused.
    @cached_property
    def _reader(self) -> pydantic_core.SchemaValidator:
        schema = Reader().schema(self.node)
        return pydantic_core.SchemaValidator(schema, _use_prebuilt=False)

    @cached_property
    def writer(self) -> pydantic_core.SchemaSerializer:
        schema = Writer().schema(self.node)
        return pydantic_core.SchemaSerializer(schema, WRITING, _use_prebuilt=False)

    def decode(self, tree: Any) -> Any:
        try:
            return self._reader.validate_python(tree)
        except (ValueError, RecursionError):
            pass  # This error holds the input, so nothing may be chained to it.
        return run(self.node.read, tree)

    def decode_json(self, text: str | bytes | bytearray) -> Any:
        try:
            return self._reader.validate_json(text)
        except (ValueError, RecursionError):
            pass
        try:
            tree = pydantic_core.from_json(text, allow_inf_nan=False)
        except (ValueError, TypeError) as error:
            raise _parse_error(text, error) from None
        try:
            return run(self.node.read, tree)
        except DecodeError as error:
            if error.reason == INFINITE:  # JSON cannot spell infinity.
                raise DecodeError("range", INFINITE, *error.steps) from None
            raise

    def embedded(self) -> cs.CoreSchema:
        """A schema for use inside other pydantic models and adapters."""

        def read(tree: Any) -> Any:
            try:
                return self.decode(tree)
            except DecodeError as error:
                raise validation_error("message", error) from None

        return cs.no_info_plain_validator_function(
            read,
            json_schema_input_schema=cs.dict_schema(),
            serialization=cs.plain_serializer_function_ser_schema(encode),
        )


def _parse_error(text: object, error: Exception) -> Exception:
    said = str(error)
    if said.startswith("recursion limit"):
        return DecodeError("range", TOO_DEEP)
    if said.startswith("number out of range"):
        return DecodeError("range", "a number has too many digits")
    if isinstance(error, TypeError):
        said = "not Unicode" if isinstance(text, str) else "not text"
    return DecodeError("invalid", f"broken JSON: {said}")


def validation_error(title: str, error: DecodeError) -> ValidationError:
    """The same fault as pydantic reports one, without the input."""
    fault = PydanticCustomError(error.kind, "{reason}", {"reason": error.reason})
    return ValidationError.from_exception_data(
        title, [{"type": fault, "loc": error.steps, "input": None}], hide_input=True
    )


@cache
def _codec_of(hint: Any) -> Codec:
    return Codec(node_of(hint, {}))


codec_of: Callable[[Any], Codec] = _codec_of


def decode(type: "TypeForm[T]", tree: Any) -> T:
    """Reads a tree as a model, union or other generated type. Raises DecodeError."""
    return cast(T, codec_of(type).decode(tree))


def decode_json(type: "TypeForm[T]", text: str | bytes | bytearray) -> T:
    """As `decode`, from JSON text."""
    return cast(T, codec_of(type).decode_json(text))


def encode(value: Any) -> Any:
    """A typed value as a plain tree."""
    if hasattr(type(value), "__wire__"):
        return codec_of(type(value)).writer.to_python(value, mode="json")
    return with_stack(to_tree, value)


def encode_json(value: Any) -> bytes:
    """A typed value as UTF-8 JSON."""
    if hasattr(type(value), "__wire__"):
        return codec_of(type(value)).writer.to_json(value)
    return pydantic_core.to_json(encode(value))
