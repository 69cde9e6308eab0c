"""Types at run time. Each reads a tree exactly, and reports its first fault."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any

from . import scalars
from .errors import DecodeError
from .scalars import expect
from .trees import identity, kind_of, plain

if TYPE_CHECKING:
    Check = Callable[[Any], tuple[Any, ...] | None]

Read = Callable[[Any], Any]


class Node:
    kinds: Collection[str] = ()
    """The kinds of value that choose this type, as a branch with no other marks."""

    def read(self, value: Any) -> Any:
        raise NotImplementedError


class Leaf(Node):
    def __init__(self, read: Read, *kinds: str) -> None:
        self._read, self.kinds = read, kinds

    def read(self, value: Any) -> Any:
        return self._read(value)


class Json(Node):
    def read(self, value: Any) -> Any:
        if type(value := plain(value)) is dict:
            return read_entries(value, value, self.read)
        if type(value) is list:
            return read_items(value, repeat(self))
        return scalars.read_json_leaf(value)


NULL = Leaf(scalars.read_null, "null")
BOOLEAN = Leaf(scalars.read_boolean, "boolean")
INTEGER = Leaf(scalars.read_integer, "integer")
UNSIGNED = Leaf(scalars.read_unsigned, "integer")
NUMBER = Leaf(scalars.read_number, "integer", "fraction")
STRING = Leaf(scalars.read_string, "string")
DATE_TIME = Leaf(scalars.read_date_time, "string")
DATE = Leaf(scalars.read_date, "string")
UUID = Leaf(scalars.read_uuid, "string")
JSON = Json()


class Choice(Node):
    """A constant, or the members of an enum."""

    def __init__(self, members: Sequence[Any]) -> None:
        self.members = members
        self.kinds = (kind_of(plain(members[0])) or "",)
        self._by_value = {identity(member): member for member in members}

    def read(self, value: Any) -> Any:
        value = plain(value)
        if kind_of(value) in self.kinds and (key := identity(value)) in self._by_value:
            return self._by_value[key]
        allowed = ", ".join(repr(plain(member)) for member in self.members[:20])
        more = ", ..." if len(self.members) > 20 else ""
        raise DecodeError("invalid", f"expected one of: {allowed}{more}")


class ListOf(Node):
    kinds = ("array",)

    def __init__(self, item: Node) -> None:
        self.item = item

    def read(self, value: Any) -> Any:
        return read_items(expect(value, list, "an array"), repeat(self.item))


class TupleOf(Node):
    kinds = ("array",)

    def __init__(self, items: list[Node], required: int, rest: Node | None) -> None:
        self.items, self.required, self.rest = items, required, rest

    def read(self, value: Any) -> Any:
        length = len(value := expect(value, list, "an array"))
        if length < self.required or (length > len(self.items) and not self.rest):
            raise DecodeError("invalid", "the array has the wrong number of items")
        rest = [self.rest] * length if self.rest else []
        return tuple(read_items(value, self.items + rest))


class MapOf(Node):
    kinds = ("object",)

    def __init__(self, item: Node) -> None:
        self.item = item

    def read(self, value: Any) -> Any:
        value = expect(value, dict, "an object")
        return read_entries(value, value, self.item.read)


class Nullable(Node):
    def __init__(self, inner: Node) -> None:
        self.inner = inner

    def read(self, value: Any) -> Any:
        return None if value is None else self.inner.read(value)


class Checked(Node):
    def __init__(self, inner: Node, check: "Check") -> None:
        self.inner, self.check = inner, check

    def read(self, value: Any) -> Any:
        result = self.inner.read(value)
        enforce(self.check, value)
        return result


class Alias(Node):
    """A named type. It is looked at only when needed, so it may refer to itself."""

    def __init__(self, define: Callable[[], Node]) -> None:
        self._define = define

    @cached_property
    def inner(self) -> Node:
        return self._define()

    def read(self, value: Any) -> Any:
        return self.inner.read(value)


class Branch:
    def __init__(
        self,
        node: Node,
        kinds: Collection[str] = (),
        tags: Collection[str] = (),
        guard: "Check | None" = None,
    ) -> None:
        self.node, self.kinds, self.tags, self.guard = node, kinds, tags, guard


class Union(Node):
    """Picks one branch, by the tag or else by kind and guard, and never backtracks."""

    def __init__(self, branches: list[Branch], tag: str | None = None) -> None:
        self.branches, self.tag = branches, tag
        self.by_tag = {tag: at for at, b in enumerate(branches) for tag in b.tags}
        classes = (getattr(bare(branch.node), "cls", None) for branch in branches)
        self._by_class = {cls: at for at, cls in enumerate(classes)}

    def choose(self, value: Any) -> int:
        if type(value) in self._by_class:
            return self._by_class[type(value)]
        value = plain(value)
        tagged = self.tag is not None and type(value) is dict
        if tagged and self.tag in value:
            tag = plain(value[self.tag])
            if type(tag) is str and tag in self.by_tag:
                return self.by_tag[tag]
        else:
            kind = kind_of(value)
            for at, branch in enumerate(self.branches):
                if kind in branch.kinds and not (branch.guard and branch.guard(value)):
                    return at
        if tagged and self.tag is not None:
            known = ", ".join(sorted(self.by_tag))
            reason = f"the tag {self.tag!r} must be one of: {known}"
            raise DecodeError("invalid", reason, self.tag)
        raise DecodeError("invalid", "matches no branch of the union")

    def read(self, value: Any) -> Any:
        return self.branches[self.choose(value)].node.read(value)


def bare(node: Node) -> Node:
    """The type behind names and checks."""
    while isinstance(node, Alias | Checked):
        node = node.inner
    return node


def enforce(check: "Check", value: Any) -> Any:
    if fault := check(plain(value)):
        raise DecodeError("invalid", *fault)
    return value


def read_items(items: list[Any], nodes: Iterable[Node]) -> list[Any]:
    result = []
    try:
        for item, node in zip(items, nodes, strict=False):
            result.append(node.read(item))
    except DecodeError as error:
        raise error.under(len(result)) from None
    return result


def read_entries(holder: Any, keys: Iterable[Any], read: Read) -> dict[str, Any]:
    """Keeps the order of the keys. Of several faults, the least key's is reported."""
    result: dict[str, Any] = dict.fromkeys(map(scalars.read_key, keys))
    for key in sorted(result):
        try:
            result[key] = read(holder[key])
        except DecodeError as error:
            raise error.under(key) from None
    return result
