"""Compares, merges and moves the parts of trees. Nothing here changes its input."""

from collections.abc import Sequence
from typing import Any

from .trees import plain

ABSENT: Any = object()
CONFLICT: Any = object()


def same(a: Any, b: Any) -> bool:
    """Equality as JSON Schema defines it. Parts that both share are not looked into."""
    if a is b:
        return True
    if type(a) is str and type(b) is str:
        return a == b
    a, b = plain(a), plain(b)
    if type(a) is dict and type(b) is dict:
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if type(a) is list and type(b) is list:
        return len(a) == len(b) and all(map(same, a, b))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def value_at(value: Any, keys: Sequence[str]) -> Any:
    for key in keys:
        value = value.get(key, ABSENT) if isinstance(value, dict) else ABSENT
    return value


def merged(base: Any, a: Any, b: Any) -> Any:
    """`base` with the edits of both, or CONFLICT."""
    if same(b, base) or same(a, b):
        return a
    if same(a, base):
        return b
    three = (base, a, b)
    if all(isinstance(each, dict) for each in three):
        fields = {}
        for key in a | b | base:
            field = merged(*(each.get(key, ABSENT) for each in three))
            if field is CONFLICT:
                return CONFLICT
            if field is not ABSENT:
                fields[key] = field
        return fields
    if all(isinstance(each, list | tuple) and len(each) == len(base) for each in three):
        items = list(map(merged, base, a, b))
        return CONFLICT if any(item is CONFLICT for item in items) else items
    return CONFLICT


def pruned(holder: Any, keys: Sequence[str], keep: int) -> Any:
    """A copy without the value at `keys`, which is there.

    Past the first `keep` keys, an object that this empties goes too.
    """
    rest = holder.copy()
    if len(keys) > 1:
        rest[keys[0]] = pruned(holder[keys[0]], keys[1:], keep - 1)
    if len(keys) == 1 or (keep <= 0 and not rest[keys[0]]):
        del rest[keys[0]]
    return rest


def grafted(holder: Any, keys: Sequence[str], starts: Sequence[Any], moved: Any) -> Any:
    """A copy with a value at `keys`, or CONFLICT if that place is taken."""
    if not isinstance(holder, dict) or (len(keys) == 1 and keys[0] in holder):
        return CONFLICT
    if len(keys) > 1:
        inner = holder.get(keys[0], starts[0] if starts else {})
        moved = grafted(inner, keys[1:], starts[1:], moved)
    return CONFLICT if moved is CONFLICT else {**holder, keys[0]: moved}
