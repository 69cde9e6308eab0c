"""Joins the models of one version to the trees of the others."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from .codec import decode, encode
from .converter import Converted, Converter
from .errors import UnknownTypeError

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")


class Versioned:
    def __init__(self, converter: Converter, version: str, types: Mapping[str, Any]):
        self._converter, self._version, self._types = converter, version, types
        self._keys = {hint: key for key, hint in types.items()}
        # A definition that allows null is also known without its `| None`.
        self._keys |= {
            args[0]: k for k, hint in types.items() if (args := get_args(hint))
        }

    def encode_for(self, value: Any, version: str, type: Any = None) -> Converted[Any]:
        """A model as a tree of another version. Give `type` for any other value."""
        hint = value.__class__ if type is None else type
        key = self._keys.get(hint) or self._key(hint)
        return self._converter.convert(encode(value), self._version, version, key)

    def decode_from(self, type: "TypeForm[T]", tree: Any, version: str) -> Converted[T]:
        """A tree of another version as a model of this one."""
        key = self._key(type)
        if key is None:
            result = self._converter.convert(tree, version, self._version)
        else:
            result = self._converter.convert_into(key, tree, version, self._version)
        return Converted(decode(type, result.message), result.type, result.losses)

    def _key(self, hint: Any) -> str | None:
        """None for a union of messages, where the tag decides."""
        for known in getattr(hint, "__mro__", [hint]):  # It may be a user's subclass.
            if known in self._keys:
                return self._keys[known]
        members = get_args(getattr(hint, "__value__", None))[:1]
        if members and self._keys.keys() >= {*(get_args(members[0]) or members)}:
            return None
        raise UnknownTypeError(f"type {hint!r}", self._types)
