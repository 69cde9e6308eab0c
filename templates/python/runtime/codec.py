"""Between typed values, plain trees and JSON text."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

import pydantic_core
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from . import decimals, scalars
from .errors import DecodeError
from .faults import first_fault, validation_error, without_input
from .schemas import Whole
from .trees import (
    MAX_DEPTH,
    TOO_DEEP,
    limit_depth,
    limit_text_depth,
    plain,
    run,
    with_stack,
)
from .writing import Writer, refuse_nan

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")
Text = str | bytes | bytearray
_MODEL_TYPE: Any = type(BaseModel)
_N, _I = b"NI"


class Codec:
    """pydantic's validator and serializer of one type, with the limit on depth."""

    def __init__(self, hint: Any) -> None:
        self._hint = hint

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        def build(hint: Any) -> TypeAdapter[Any]:
            if isinstance(hint, _MODEL_TYPE):
                hint.model_rebuild()
            adapter: TypeAdapter[Any] = TypeAdapter(hint)
            adapter.rebuild()
            return adapter

        return with_stack(build, self._hint)

    @cached_property
    def _whole(self) -> Whole:
        return Whole(self._adapter.core_schema)

    @cached_property
    def _validator(self) -> Any:
        return self._adapter.validator

    @cached_property
    def _may_be_deep(self) -> bool:
        return with_stack(Whole.nesting, self._whole) + scalars.SHALLOW > MAX_DEPTH

    @cached_property
    def _has_decimals(self) -> bool:
        return self._whole.has_note("is_decimal")

    @cached_property
    def _checks_nest(self) -> bool:
        """Each level's check reads all that is below it, unless verdicts are shared."""
        return self._may_be_deep and self._whole.has_note("has_check")

    def validate(self, tree: Any, options: dict[str, Any]) -> Any:
        """Raises pydantic's own error, which holds the input, or a DecodeError."""
        seen, validate = scalars.deep_values, self._validator.validate_python
        if self._has_decimals:
            validate = partial(decimals.with_exact_floats, validate)
        if self._checks_nest:
            return run(partial(validate, **options), tree)
        value = validate(tree, **options)
        if self._may_be_deep or seen != scalars.deep_values:
            limit_depth(tree)
        return value

    def validate_json(self, text: Text, options: dict[str, Any]) -> Any:
        if self._checks_nest or self._has_decimals and decimals.may_be_rounded(text):
            return self.validate(self._parse(text), options)
        seen = scalars.deep_values
        if options:
            value = self._validator.validate_json(text, **options)
        else:  # Unpacking no options shows in the time of a small message.
            value = self._validator.validate_json(text)
        if self._may_be_deep or seen != scalars.deep_values:
            limit_text_depth(text)
        return value

    def _parse(self, text: Text) -> Any:
        try:
            tree = pydantic_core.from_json(text, allow_inf_nan=False)
        except (ValueError, TypeError) as error:
            raise _parse_error(text, error) from None
        return decimals.parse(text) if self._has_decimals else tree

    def decode(self, tree: Any) -> Any:
        try:
            return self.validate(tree, {})
        except ValidationError as error:
            failure = error
        # That error holds the input, so nothing may be chained to it.
        limit_depth(tree)
        # A date-time whose text is kept is a string, and may come as a timestamp too.
        if (spelled := with_stack(scalars.spell_timestamps, tree)) is not tree:
            return self.decode(spelled)
        if self._may_be_deep and "type=recursion_loop" in str(failure):
            # pydantic counts a union as a level of a tree, but not of JSON.
            try:
                text = pydantic_core.to_json(scalars.read_json(tree))
                return self._validator.validate_json(text)
            except ValidationError as error:
                failure = error
        raise with_stack(partial(first_fault, self._whole), failure) from None

    def decode_json(self, text: Text) -> Any:
        try:
            return self.validate_json(text, {})
        except ValidationError:
            pass
        try:
            return self.decode(self._parse(text))
        except DecodeError as error:
            if error.reason == scalars.INFINITE:  # JSON cannot spell infinity.
                raise DecodeError("range", scalars.INFINITE, *error.steps) from None
            raise

    def public(self, error: ValidationError | DecodeError) -> ValidationError:
        """What a model's own methods raise."""
        if isinstance(error, DecodeError):
            return validation_error(error, self._hint.__name__)
        return without_input(error, self._hint.__name__)

    @cached_property
    def to_python(self) -> Callable[..., Any]:
        writer = with_stack(partial(Writer, of_text=False), self._whole.schema)
        dump = writer.serializer.to_python
        return partial(decimals.to_tree, dump) if self._has_decimals else dump

    @cached_property
    def _text_writer(self) -> Writer:
        return with_stack(partial(Writer, of_text=True), self._whole.schema)

    def to_json(self, value: Any, options: dict[str, Any]) -> bytes:
        writer = self._text_writer
        if options:
            text = writer.serializer.to_json(value, exclude_unset=True, **options)
        else:
            text = writer.serializer.to_json(value, exclude_unset=True)
        # Searching the text is quicker than looking at each value, but not certain.
        if writer.may_write_nan and _spells_nan(text):
            filters = {
                key: options.get(key) for key in ("include", "exclude", "context")
            }
            self.to_python(value, exclude_unset=True, **filters)
        return decimals.unmark(text) if writer.marks_decimals else text


def _spells_nan(text: bytes) -> bool:
    """Each search starts at its first letter, which is much quicker to find."""
    if _N in text and text.find(b"NaN", text.find(_N)) >= 0:
        return True
    return _I in text and text.find(b"Infinity", text.find(_I)) >= 0


def _parse_error(text: object, error: Exception) -> Exception:
    said = str(error)
    if said.startswith("recursion limit"):
        return DecodeError("range", TOO_DEEP)
    if said.startswith("number out of range"):
        return DecodeError("range", "a number has too many digits")
    if isinstance(error, TypeError):
        said = "not Unicode" if isinstance(text, str) else "not text"
    return DecodeError("invalid", f"broken JSON: {said}")


@cache
def _alias_codec(hint: Any) -> Codec:
    return Codec(hint)


def _codec_of(hint: Any) -> Codec:
    codec: Codec = hint.__codec__ if type(hint) is _MODEL_TYPE else _alias_codec(hint)
    return codec


def decode(type: "TypeForm[T]", tree: Any) -> T:
    """Reads a tree as a model, union or other generated type. Raises DecodeError."""
    return cast(T, _codec_of(type).decode(tree))


def decode_json(type: "TypeForm[T]", text: Text) -> T:
    """As `decode`, from JSON text."""
    return cast(T, _codec_of(type).decode_json(text))


def encode(value: Any) -> Any:
    """A typed value as a plain tree. Raises DecodeError for a value that JSON lacks."""
    return with_stack(_encode_parts, value)


def encode_json(value: Any) -> bytes:
    """A typed value as UTF-8 JSON. Raises DecodeError for a value that JSON lacks."""
    if codec := getattr(type(value), "__codec__", None):
        try:
            return cast(bytes, codec.to_json(value, {}))
        except (PydanticSerializationError, ValueError) as error:
            _raise_unless_deep(value, error)
    return pydantic_core.to_json(encode(value))


def _raise_unless_deep(model: Any, error: Exception) -> None:
    """pydantic counts a union as a level, so it can give up within the limit on depth.

    The outer levels are then written here, unless a subclass has a say in them. That
    also finds a DecodeError of which pydantic kept only the text.
    """
    if isinstance(error.__cause__, DecodeError):
        raise error.__cause__ from None
    record, said = model.__record__, str(error)
    is_ours = "depth exceeded" in said or "DecodeError" in said
    if not is_ours or record.generated is not record:
        raise error


def _encode_parts(value: Any) -> Any:
    if codec := getattr(type(value), "__codec__", None):
        try:
            return codec.to_python(value, mode="json", exclude_unset=True)
        except (PydanticSerializationError, ValueError) as error:
            _raise_unless_deep(value, error)
    if isinstance(value, Decimal):
        return decimals.write(value)
    if type(value := plain(value)) is dict:
        return {key: _encode_parts(item) for key, item in value.items()}
    if type(value) is list:
        return [_encode_parts(item) for item in value]
    refuse_nan(value)
    return value
