"""Which definitions of a draft survive, and the id and name that each gets from its owner."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..ir import ids
from ..ir.types import (
    Branch,
    Const,
    Definition,
    Json,
    ListOf,
    MapOf,
    Nominal,
    Record,
    Ref,
    Tuple,
    Type,
    Union,
    children,
)
from .draft import Draft
from .labels import Labeller
from .named import own_name, short_title


@dataclass(frozen=True)
class Identity:
    id: str
    name: str
    other_names: tuple[str, ...] = ()
    """For when its name is taken. The last is the one that it would have with no titles."""
    word: str = ""
    """The last part of its name."""

    def child(self, suffix: str, word: str) -> "Identity":
        other_names = tuple(f"{name} {word}" for name in self.other_names)
        return Identity(self.id + suffix, f"{self.name} {word}", other_names, word)

    def called(self, name: str, *others: str) -> "Identity":
        other_names = dict.fromkeys([*others, self.name, *self.other_names])
        return replace(self, name=name, other_names=tuple(other_names))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def break_alias_cycles(draft: Draft, definitions: dict[str, Definition]) -> None:
    """Go and Kotlin cannot alias a list of itself, so such a list becomes a one-branch union."""
    state: dict[str, bool] = {}

    def visit(name: str) -> None:
        body = definitions[name].body
        if name in state or isinstance(body, Nominal):
            if state.get(name) and not isinstance(body, Nominal):
                cyclic.append(name)
            return
        state[name] = True
        for inner in (body, *children(body)):
            if isinstance(inner, Ref):
                visit(inner.id)
        state[name] = False

    cyclic: list[str] = []
    for name in list(definitions):
        visit(name)
    for name in dict.fromkeys(cyclic):
        inner = draft.add(definitions[name].body, origin=draft.origins.get(name))
        definitions[inner.id] = draft.definitions[inner.id]
        definitions[name] = replace(definitions[name], body=Union((Branch(inner),)))


class Identifier:
    """An inline type is named after the definition in which it was written, whoever inherits it."""

    def __init__(self, draft: Draft, definitions: Mapping[str, Definition]) -> None:
        self._draft, self._definitions = draft, definitions
        self.labeller = Labeller(draft, definitions)
        self.identities: dict[str, Identity] = {}
        self._titles = {draft.origins[name]: name for name in draft.named}
        """The outermost of the types that were made from a schema, which has its title."""
        self.models: set[str] = set()
        """Those reached through types, as opposed to checks alone."""
        for name, final_id in draft.named.items():
            self.identities[name] = Identity(final_id, definitions[name].name)
            if definitions[name].key is None:
                self.identities[name] = self.identities[name].called(own_name(draft.origins[name]))
        declared = [name for name in draft.named if definitions[name].key is not None]
        borrowed: deque[tuple[str, Identity]] = deque()
        for name in declared:
            self._claim(name, self.identities[name], name, borrowed)
        while borrowed:
            name, identity = borrowed.popleft()
            self._claim(name, self.identities.get(name, identity), name, borrowed)

    def _claim(
        self, name: str, identity: Identity, home: str, borrowed: deque[tuple[str, Identity]]
    ) -> None:
        body = self._definitions[name].body
        if name in self._draft.named or isinstance(body, Nominal) or self._converters_need(name):
            if name in self.models:
                return
            self.models.add(name)
            identity = self.identities[name] = self._titled(name, identity, home)
        for inner, place in (*self._parts(name, identity), *self._applied(name, identity)):
            if not isinstance(inner, Ref):
                continue
            if inner.id not in self._draft.named and self._is_written_in(inner.id, home):
                self._claim(inner.id, place, home, borrowed)
            else:
                borrowed.append((inner.id, place))

    def _titled(self, name: str, identity: Identity, home: str) -> Identity:
        """An inline type takes its title, unless that only repeats its field's key."""
        origin = self._draft.origins.get(name)
        if (
            origin is None
            or name in self._draft.named
            or self._titles.setdefault(origin, name) != name
        ):
            return identity
        azure = origin.annotation("x-ms-enum")
        title = azure.get("name") if isinstance(azure, dict) else short_title(origin)
        if not isinstance(title, str) or _letters(title) in ("", _letters(identity.word)):
            return identity
        owner = self.identities.get(home, identity)
        return identity.called(title, f"{owner.name} {title}")

    def _converters_need(self, name: str) -> bool:
        definition = self._definitions[name]
        return name in self._draft.applied or (
            bool(definition.bases) and not isinstance(definition.body, Ref | Json | Const)
        )

    def _applied(self, name: str, owner: Identity) -> Iterator[tuple[Type, Identity]]:
        """An id with `@` is no place of its own: its rules are those of where it applies."""
        checks = self._definitions[name].checks if self._draft.applied else ()
        names = (c.args[0].name for check in checks for c in check.walk() if c.op == "matches")
        applied = (inner for inner in dict.fromkeys(names) if inner in self._draft.applied)
        for count, inner in enumerate(applied):
            word = f"{self._draft.applied[inner]} {count}" if count else self._draft.applied[inner]
            yield Ref(inner), owner.child(f"@{word}", word)

    def _is_written_in(self, name: str, home: str) -> bool:
        origin, owner = self._draft.origins.get(name), self._draft.origins.get(home)
        if origin is None or owner is None:
            return True
        inside = origin.document is owner.document and origin.path[: len(owner.path)] == owner.path
        return inside and (
            bool(owner.path) or origin.path[:1] not in [("$defs",), ("definitions",)]
        )

    def _parts(self, name: str, owner: Identity) -> Iterator[tuple[Type | None, Identity]]:
        match body := self._definitions[name].body:
            case Ref():
                yield body, owner if name not in self.models else owner.child("(value)", "value")
            case ListOf(item):
                yield item, owner.child(ids.ITEM, "item")
            case MapOf(value):
                yield value, owner.child(ids.ENTRY, "value")
            case Record(fields, extra):
                for member in fields:
                    yield member.type, owner.child(ids.field_id("", member.key), member.key)
                yield extra, owner.child(ids.ENTRY, "value")
            case Tuple(items, _, rest):
                for index, item in enumerate(items):
                    yield item, owner.child(f"[{index}]", f"item {index}")
                yield rest, owner.child(ids.ITEM, "item")
            case Union(branches, _):
                for branch, label in zip(branches, self.labeller.labels(name), strict=True):
                    word = "base" if _letters(label.name) == _letters(owner.name) else label.name
                    yield branch.type, owner.child(ids.aspect_id("", label.id), word)
