"""The ways in which a compound check can be met, each as a simpler check."""

from collections.abc import Callable, Iterator

from ..ir.checks import NEVER, Check, call, has_kind
from ..ir.evaluate import SIZES
from ..ir.values import ALL_KINDS, kind_of

COMPOUND = ("any_of", "one_of", "none_of", "if_else")

_NULL = has_kind(["null"])
_OBJECT, _ARRAY = has_kind(["object"]), has_kind(["array"])
_OPPOSITES = {
    "minimum": "exclusive_maximum",
    "exclusive_minimum": "maximum",
    "maximum": "exclusive_minimum",
    "exclusive_maximum": "minimum",
}


def negation(*checks: Check) -> Check:
    return call("all_of", *(Check("none_of", (check,)) for check in checks))


def ways(check: Check, look_up: Callable[[str], Check]) -> Iterator[Check]:
    args = check.args
    if check.op == "any_of":
        yield from sorted(args, key=_NULL.__eq__)
    elif check.op == "one_of":
        for at, part in enumerate(args):
            yield call("all_of", part, negation(*args[:at], *args[at + 1 :]))
    elif check.op == "if_else":
        yield call("all_of", args[0], args[1])
        yield call("all_of", negation(args[0]), args[2])
    elif len(args) > 1:
        yield negation(*args)
    else:
        yield from _ways_to_fail(args[0], look_up)


def _ways_to_fail(check: Check, look_up: Callable[[str], Check]) -> Iterator[Check]:
    """`fails(check)` is for the rest: it only filters the guesses."""
    op, args = check.op, check.args
    if op == "matches":
        yield negation(look_up(args[0].name))
    elif op == "all_of":
        yield from map(negation, args)
    elif op == "any_of":
        yield negation(*args)
    elif op == "none_of":
        yield from args
    elif op == "one_of":
        yield negation(*args)
        yield from (call("all_of", a, b) for at, a in enumerate(args) for b in args[:at])
    elif op == "if_else":
        yield call("if_else", args[0], negation(args[1]), negation(args[2]))
    elif op == "has_kind":
        yield has_kind(ALL_KINDS.difference(args))
    elif op in _OPPOSITES:
        yield call("all_of", has_kind(["integer", "fraction"]), call(_OPPOSITES[op], *args))
    elif op in SIZES:
        end, _, measure = op.partition("_")
        other, size = ("max", args[0] - 1) if end == "min" else ("min", args[0] + 1)
        kind = has_kind([kind_of(SIZES[op]())])
        yield call("all_of", kind, call(f"{other}_{measure}", size))
    elif op == "required":
        yield from (call("all_of", _OBJECT, call("prop", key, NEVER)) for key in args)
    elif op == "prop":
        yield _with_field(args[0], negation(args[1]))
    elif op == "other_props":
        yield call("all_of", _with_field("undeclared", negation(args[2])), Check("fails", (check,)))
        yield Check("fails", (check,))
    elif op in ("item", "items_from"):
        wrong = call("item", args[0], negation(args[1]))
        yield call("all_of", _ARRAY, call("min_items", args[0] + 1), wrong)
    elif op == "unique_items":
        yield call("all_of", _ARRAY, call("min_items", 2), Check("fails", (check,)))
    else:
        yield Check("fails", (check,))


def _with_field(key: str, check: Check) -> Check:
    return call("all_of", _OBJECT, call("required", key), call("prop", key, check))
