"""Whether a check of one version says anything that the other version has not already said."""

import math
from collections.abc import Collection, Mapping
from itertools import chain

from ..ir.checks import ALWAYS, NEVER, Check, call
from ..ir.evaluate import COMPARISONS, SIZES, is_multiple
from ..ir.schema import Schema
from ..ir.values import Kind, Value

_ABOUT = {
    op: frozenset(kinds)
    for kinds, ops in (
        (("integer", "fraction"), (*COMPARISONS, "multiple_of")),
        (("string",), ("min_length", "max_length", "pattern", "has_format")),
        (("array",), ("min_items", "max_items", "unique_items", "contains", "item", "items_from")),
        (("object",), ("min_properties", "max_properties", "required", "prop", "prop_names")),
    )
    for op in ops
}
_UNORDERED = ("all_of", "any_of", "one_of", "none_of")


def is_implied(check: Check, known: Collection[Check], kinds: frozenset[Kind]) -> bool:
    """Whether every value of these kinds that passes the known checks passes this simple one."""
    if check.op == "has_kind":
        return kinds <= set(check.args)
    if check.op in _ABOUT and kinds.isdisjoint(_ABOUT[check.op]):
        return True
    if check.op == "multiple_of":
        steps = [other.args[0] for other in known if other.op == check.op]
        steps += [] if "fraction" in kinds else [1]
        return any(is_multiple(step, check.args[0]) for step in steps)
    if check.op in COMPARISONS:
        whole, side = "fraction" not in kinds, check.op[-7:]
        return any(_reach(o, whole) <= _reach(check, whole) for o in known if o.op[-7:] == side)
    if check.op in SIZES:
        sign = -1 if check.op.startswith("min") else 1
        return any(sign * o.args[0] <= sign * check.args[0] for o in known if o.op == check.op)
    if check.op == "required":
        return set(check.args) <= {key for o in known if o.op == "required" for key in o.args}
    return False


def with_keys(
    check: Check,
    schema: Schema,
    keys: Mapping[str, str],
    values: Mapping[str, Mapping[Value, Value]] | None = None,
) -> Check:
    """The same check of an object whose fields are renamed and, by their new keys, mapped."""
    op, args = check.op, check.args
    if not keys and not values:
        return check
    if op == "matches":
        return with_keys(schema.validator(args[0].name), schema, keys, values)
    if op in (*_UNORDERED, "if_else"):
        return call(op, *(with_keys(part, schema, keys, values) for part in args))
    if op == "required":
        return call(op, *(keys.get(key, key) for key in args))
    if op == "other_props":
        return call(op, tuple(keys.get(key, key) for key in args[0]), *args[1:])
    if op != "prop":
        return check
    key, inner = keys.get(args[0], args[0]), args[1]
    if inner.op == "among" and values and key in values:
        inner = Check("among", tuple(values[key].get(value, value) for value in inner.args))
    return call(op, key, inner)


def assuming(check: Check, kinds: frozenset[Kind]) -> Check:
    """A shorter check that gives the same verdict on values of these kinds."""
    if check.op == "has_kind" and not kinds.isdisjoint(check.args):
        return ALWAYS if kinds <= set(check.args) else check
    if check.op in ("has_kind", "all_of", "any_of"):
        parts = (assuming(part, kinds) for part in check.args)
        return NEVER if check.op == "has_kind" else call(check.op, *parts)
    return check


def _reach(bound: Check, whole: bool) -> tuple[float, bool]:
    """How far a bound lets numbers go; less is stricter."""
    limit = bound.args[0] if bound.op.endswith("maximum") else -bound.args[0]
    inclusive = not bound.op.startswith("exclusive")
    if whole:
        return (math.floor(limit) if inclusive else math.ceil(limit) - 1), True
    return limit, inclusive


class Equivalence:
    """Compares checks of two versions by structure, however they are named, inlined or ordered."""

    def __init__(self, source: Schema, target: Schema, unchanged: frozenset[str]) -> None:
        self._source, self._target, self._unchanged = source, target, unchanged
        self._assumed: dict[tuple[Check, Check], None] = {}
        self._different: set[tuple[Check, Check]] = set()

    def same(self, a: Check, b: Check) -> bool:
        if a.op == "matches" and a == b and a.args[0].name in self._unchanged:
            return True
        if "matches" not in (a.op, b.op):
            return self._same_parts(a, b)
        if (a, b) in self._assumed or (a, b) in self._different:
            return (a, b) in self._assumed
        # Recursive types are equal if assuming so leads to no difference.
        mark = len(self._assumed)
        self._assumed[a, b] = None
        if self.same(_unfolded(a, self._source), _unfolded(b, self._target)):
            return True
        while len(self._assumed) > mark:
            self._assumed.popitem()
        self._different.add((a, b))
        return False

    def is_among(self, check: Check, sources: Collection[Check]) -> bool:
        """Whether a check of the target is one of the source's. Most are spelled alike."""
        likely = [check] if check in sources else []
        return any(self.same(source, check) for source in chain(likely, sources))

    def _same_parts(self, a: Check, b: Check) -> bool:
        if a.op != b.op or len(a.args) != len(b.args):
            return False
        if a.op in ("required", "among"):
            return set(a.args) == set(b.args)
        if a.op not in _UNORDERED:
            return all(map(self._same_argument, a.args, b.args))
        left = list(b.args)
        for part in a.args:
            at = next((i for i, other in enumerate(left) if self.same(part, other)), None)
            if at is None:
                return False
            del left[at]
        return True

    def _same_argument(self, a: object, b: object) -> bool:
        if isinstance(a, Check) and isinstance(b, Check):
            return self.same(a, b)
        return set(a) == set(b) if isinstance(a, tuple) and isinstance(b, tuple) else a == b


def _unfolded(check: Check, schema: Schema) -> Check:
    while check.op == "matches":
        check = schema.validator(check.args[0].name)
    if check.op == "all_of":
        return call("all_of", *(_unfolded(part, schema) for part in check.args))
    return check
