"""Calls hand-written code, so that it can neither alter a message nor leak it."""

from collections.abc import Callable
from math import isfinite
from typing import Any, NamedTuple, NoReturn, TypeAlias

from .trees import MAX_DEPTH, plain, with_stack

Fields: TypeAlias = dict[str, Any]
Hook: TypeAlias = Callable[
    [Fields, Callable[[str], None], Callable[[str], NoReturn]], Fields
]


class Answer(NamedTuple):
    fields: Fields | None
    """None if the hook refused or failed."""
    lost: list[str]
    reason: str | None
    """Its own, if it refused."""


class _Refused(Exception):
    pass


def call_hook(hook: Hook, given: Fields) -> Answer:
    lost: list[str] = []
    reasons: list[str] = []

    def refuse(reason: str) -> NoReturn:
        reasons.append(reason)
        raise _Refused

    def work(fields: Fields) -> Any:
        return _copied(hook(_copied(fields), lost.append, refuse))

    try:
        fields = with_stack(work, given)
    except (Exception, SystemExit):
        # What it raised may quote a value, so it goes no further.
        fields = None
    if reasons or not isinstance(fields, dict):
        return Answer(None, [], reasons[0] if reasons else None)
    return Answer(fields, lost, None)


def _copied(value: Any, depth: int = 0) -> Any:
    """A copy that holds only what JSON has, with `3` for `3.0`."""
    from decimal import Decimal

    value = plain(value)
    if value is None or type(value) in (str, int, bool):
        return value
    if type(value) is float and isfinite(value):
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    if type(value) is Decimal and value.is_finite():
        return value
    if type(value) is list and depth < MAX_DEPTH:
        return [_copied(item, depth + 1) for item in value]
    if type(value) is dict and depth < MAX_DEPTH and set(map(type, value)) <= {str}:
        return {key: _copied(item, depth + 1) for key, item in value.items()}
    raise TypeError("not a JSON value")
