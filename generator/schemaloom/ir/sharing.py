"""Equal inline unions become one type in a binding. Rules and reports still see each place."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from . import ids
from .checks import Check
from .types import Definition, Ref, Union

_SHARED = "(shared)"
_LONGEST_NAME = 48
"""Characters in a name such as "string or integer"."""


def with_shared_unions(
    definitions: Mapping[str, Definition], first_version: Callable[[str], int]
) -> dict[str, Definition]:
    """Each place keeps its name, as an alias, so code survives when one of them later differs."""
    groups: dict[tuple[Union, tuple[Check, ...]], list[Definition]] = {}
    for name, definition in sorted(definitions.items()):
        # A union with one branch names a list that holds itself, which no alias can do.
        body = definition.body
        if isinstance(body, Union) and len(body.branches) > 1 and ids.head_of(name) != name:
            groups.setdefault((body, definition.checks), []).append(definition)
    shared = dict(definitions)
    for (union, _), group in groups.items():
        kept, *others = sorted(group, key=lambda definition: first_version(definition.id))
        if not others:
            continue
        # One that was alone at first keeps its name, which its branches' names are made from.
        arrived_together = first_version(others[0].id) == first_version(kept.id)
        named = _named_after_branches(kept, union)
        if arrived_together and len(named.name) <= _LONGEST_NAME:
            others.append(kept)
            kept = named
            shared[kept.id] = kept
        shared |= {other.id: replace(other, body=Ref(kept.id), checks=()) for other in others}
    return shared


def place_of(subject: str) -> str:
    """The id in the snapshot of a union, or a branch of one, that may be shared."""
    return subject.replace(_SHARED, "")


def _named_after_branches(definition: Definition, union: Union) -> Definition:
    return replace(
        definition,
        id=definition.id + _SHARED,
        name=" or ".join(branch.name or branch.label for branch in union.branches),
        other_names=(f"{definition.name} union",),
        doc="",
        deprecated=False,
    )
