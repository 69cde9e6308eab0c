"""MessagePack on top of value trees. Only this module needs the `msgpack` package."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from .codec import decode, encode
from .errors import DecodeError
from .trees import TOO_DEEP

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")

# The package ships no type information.
_msgpack = import_module("msgpack")


def unpack(data: bytes) -> Any:
    """One value as a tree, with its timestamps exact. Raises DecodeError."""
    try:
        return _msgpack.unpackb(data)
    except _msgpack.StackError:
        failure = DecodeError("range", TOO_DEEP)
    except (ValueError, _msgpack.UnpackException):
        failure = DecodeError("invalid", "broken MessagePack")
    raise failure  # Unchained, since the library's errors can hold the input.


def pack(tree: Any) -> bytes:
    # In a decoded tree, an integer past 64 bits is one that a double holds exactly.
    packed: bytes = _msgpack.packb(tree, default=float)
    return packed


def decode_msgpack(type: "TypeForm[T]", data: bytes) -> T:
    """Reads a model, union or other generated type. Raises DecodeError."""
    return decode(type, unpack(data))


def encode_msgpack(value: Any) -> bytes:
    return pack(encode(value))
