"""What generated annotations and defaults say beyond Python's own types."""

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

if TYPE_CHECKING:
    from .nodes import Check


class Mark(Enum):
    OPTIONAL = "may be left out, but not null"
    NULLABLE = "may be left out or null"
    UNSIGNED = "a uint64"


OPTIONAL: Any = Mark.OPTIONAL
"""The field has no default and cannot be null, so None means that it is absent."""
NULLABLE: Any = Mark.NULLABLE
"""The field has no default. It reads as None if absent; a None that is set is null."""

UInt64: TypeAlias = Annotated[int, Mark.UNSIGNED]


class Preset:
    def __init__(self, tree: Any, required: bool) -> None:
        self.tree, self.required = tree, required


def default(tree: Any) -> Any:
    """A default, spelled as on the wire."""
    return Preset(tree, required=False)


def required(constant: Any) -> Any:
    """A constant that the wire must carry, and that a constructor fills in."""
    return Preset(constant, required=True)


class Key:
    """A field's name on the wire."""

    def __init__(self, key: str) -> None:
        self.key = key


class When:
    """The values that go to a branch of a union."""

    def __init__(
        self, *kinds: str, tags: Sequence[str] = (), guard: "Check | None" = None
    ) -> None:
        self.kinds, self.tags, self.guard = kinds, tags, guard


class Tagged:
    """A union whose objects are told apart by this field."""

    def __init__(self, key: str) -> None:
        self.key = key

    def __get_pydantic_core_schema__(self, source: Any, _handler: Any) -> Any:
        from .codec import Codec
        from .hints import node_of

        return Codec(node_of(Annotated[source, self], {})).embedded()


class Items:
    """A tuple whose length can vary. With no `rest`, it ends at `items`."""

    def __init__(self, *items: Any, required: int, rest: Any = ...) -> None:
        self.items, self.required, self.rest = items, required, rest
