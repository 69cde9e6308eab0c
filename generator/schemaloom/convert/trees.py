"""Edits of plain trees, for `run.py`. None of them changes its input."""

from collections.abc import Sequence
from typing import Any

from ..ir.values import Value

ABSENT: Any = object()


class ConflictError(Exception):
    """The edit would overwrite something."""


def same(a: Any, b: Any) -> bool:
    if a is ABSENT or b is ABSENT:
        return a is b
    return a is b or Value.of(a) == Value.of(b)


def at(value: Any, keys: Sequence[str]) -> Any:
    for key in keys:
        value = value.get(key, ABSENT) if isinstance(value, dict) else ABSENT
    return value


def present(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not ABSENT}


def merged(base: Any, a: Any, b: Any) -> Any:
    """`base` with the edits of both."""
    if same(b, base) or same(a, b):
        return a
    if same(a, base):
        return b
    three = (base, a, b)
    if all(isinstance(each, dict) for each in three):
        return present({k: merged(*(each.get(k, ABSENT) for each in three)) for k in a | b | base})
    if all(isinstance(each, list) and len(each) == len(base) for each in three):
        return list(map(merged, base, a, b))
    raise ConflictError


def take(holder: Any, keys: Sequence[str], keep: int) -> tuple[Any, Any]:
    """What is left, and the value that was at the keys."""
    if not isinstance(holder, dict) or keys[0] not in holder:
        return holder, ABSENT
    rest = dict(holder)
    if len(keys) == 1:
        return rest, rest.pop(keys[0])
    rest[keys[0]], moved = take(holder[keys[0]], keys[1:], keep - 1)
    if moved is not ABSENT and keep <= 0 and not rest[keys[0]]:
        del rest[keys[0]]
    return rest, moved


def put(holder: Any, keys: Sequence[str], starts: Sequence[Value], moved: Any) -> Any:
    if not isinstance(holder, dict) or (len(keys) == 1 and keys[0] in holder):
        raise ConflictError
    if len(keys) > 1:
        inner = holder.get(keys[0], starts[0].data if starts else {})
        moved = put(inner, keys[1:], starts[1:], moved)
    return holder | {keys[0]: moved}
