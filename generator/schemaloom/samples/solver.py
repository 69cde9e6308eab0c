"""A bounded search for a small value that passes a check.

A guess is built from the plain checks alone. Only when a compound check rejects it does the search
branch, on that check. The shallowest value wins, which is what ends recursive types.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ..base import limits
from ..ir.checks import NEVER, Check, call, has_kind
from ..ir.codec import governs
from ..ir.schema import Schema
from ..ir.values import Kind, Value, kind_of
from .choices import COMPOUND, ways
from .scalars import LONGEST, Facts, Seed, arguments, numbers, size_range, strings

NONE: Any = object()
"""No value was found. `None` is JSON's null."""

_STEPS = 3_000
_WIDTH_OF_A_STEP = 8
"""A step costs more under a wide union, since each guess is tried on all of it."""
_PATIENCE = 3
_FILTERS = ("fails", "has_kind")
_ON_PARTS = (*_FILTERS, "prop", "pattern_props", "other_props", "item", "items_from")
_PREFERRED: tuple[Kind, ...] = (
    "string", "fraction", "integer", "boolean", "object", "array", "null",
)  # fmt: skip
_STRING = has_kind(["string"])
_Problem = tuple[tuple[Check, ...], Seed]


class _OutOfStepsError(Exception):
    pass


class Solver:
    """The values that it returns share their parts, so nobody may change one."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._found: dict[_Problem, tuple[int, Any]] = {}
        """The depth at which each problem was solved, or up to which it was not."""
        self._sizes: dict[int, int] = {}
        self._steps = 0
        self._wanted_depth = False

    def find(self, check: Check, seed: Seed) -> Any:
        self._steps = _STEPS
        try:
            return self._shallowest((check,), seed, limits.MESSAGE_DEPTH - 1)
        except _OutOfStepsError:
            return NONE

    def _shallowest(self, checks: tuple[Check, ...], seed: Seed, limit: int) -> Any:
        problem = (checks, seed)
        depth, value = self._found.get(problem, (-1, NONE))
        wanted_before = self._wanted_depth
        while value is NONE and depth < limit:
            depth, self._wanted_depth = depth + 1, False
            value = self._solve({}, (), checks, seed, depth)
            if value is NONE and not self._wanted_depth:
                depth = limits.MESSAGE_DEPTH
            elif value is not NONE and self._size(value) > LONGEST:
                depth, value = limits.MESSAGE_DEPTH, NONE
            self._found[problem] = (depth, value)
            if isinstance(value, dict | list):
                self._sizes[id(value)] = self._size(value)
        missed = value is NONE or depth > limit
        self._wanted_depth = wanted_before or missed and depth < limits.MESSAGE_DEPTH
        return NONE if missed else value

    def _size(self, value: Any) -> int:
        if not isinstance(value, dict | list):
            return 1 + len(value) // 16 if isinstance(value, str) else 1
        parts = value.values() if isinstance(value, dict) else value
        return self._sizes.get(id(value)) or 1 + sum(map(self._size, parts))

    def _solve(
        self, known: Facts, open_: tuple[Check, ...], more: Iterable[Check], seed: Seed, depth: int
    ) -> Any:
        self._steps -= 1 + sum(len(check.args) for check in open_) // _WIDTH_OF_A_STEP
        if self._steps < 0:
            raise _OutOfStepsError
        facts = {op: list(checks) for op, checks in known.items()}
        pending, seen = list(more), set()
        for check in pending:
            if check.op == "all_of":
                pending += check.args
            elif check.op == "matches":
                if check.args not in seen:
                    seen.add(check.args)
                    pending.append(self._schema.validator(check.args[0].name))
            elif check.op in COMPOUND:
                open_ += (check,)
            else:
                facts.setdefault(check.op, []).append(check)
        guess = NONE if NEVER in open_ else next(self._guesses(facts, seed, depth), NONE)
        if guess is NONE:
            return NONE
        broken = next((c for c in open_ if not self._schema.passes(c, guess)), None)
        if broken is None:
            return guess
        rest = tuple(check for check in open_ if check is not broken)
        for way in ways(broken, self._schema.validator):
            if (value := self._solve(facts, rest, (way,), seed, depth)) is not NONE:
                return value
        return NONE

    def _guesses(self, facts: Facts, seed: Seed, depth: int) -> Iterator[Any]:
        """Values that pass the plain checks."""
        passes = self._schema.passes
        taboos = arguments(facts, "fails")
        kinds = [k for k in _PREFERRED if all(k in c.args for c in facts.get("has_kind", ()))]
        guesses: Iterable[Any]
        if "among" in facts:
            members = min((check.args for check in facts["among"]), key=len)
            start = seed.turn % max(len(members), 1)
            guesses = (member.data for member in members[start:] + members[:start])
        else:
            guesses = (v for kind in kinds for v in self._of_kind(kind, facts, seed, depth))
        for guess in guesses:
            if kind_of(guess) not in kinds or any(passes(taboo, guess) for taboo in taboos):
                continue
            # A built container's parts were found from these very checks.
            met = _ON_PARTS if "among" not in facts and isinstance(guess, dict | list) else _FILTERS
            if all(passes(c, guess) for op in facts if op not in met for c in facts[op]):
                yield guess

    def _of_kind(self, kind: Kind, facts: Facts, seed: Seed, depth: int) -> Iterable[Any]:
        match kind:
            case "string":
                return strings(facts, seed)
            case "integer" | "fraction":
                return numbers(facts, seed, whole=kind == "integer")
            case "boolean":
                return (seed.turn % 2 == 0, seed.turn % 2 == 1)
            case "object":
                return self._objects(facts, seed, depth)
            case "array":
                return self._arrays(facts, seed, depth)
        return (None,)

    def _objects(self, facts: Facts, seed: Seed, depth: int) -> Iterator[dict[str, Any]]:
        least, most = size_range(facts, "properties")
        named: dict[str, list[Check]] = {}
        for check in facts.get("prop", ()):
            named.setdefault(check.args[0], []).append(check.args[1])
        general = [*facts.get("pattern_props", ()), *facts.get("other_props", ())]
        names = arguments(facts, "prop_names")

        def entry(key: str) -> Any:
            checks = (*named.get(key, ()), *(c.args[-1] for c in general if governs(c, key)))
            return self._shallowest(checks, Seed(key, seed.turn), depth - 1)

        result = {}
        for key in dict.fromkeys(k for check in facts.get("required", ()) for k in check.args):
            result[key] = entry(key)
            if result[key] is NONE:
                return
        if least > most:
            return
        # An empty object is the same at every turn.
        least = max(least, min(most, bool(seed.turn)))
        if len(result) >= least:
            yield dict(result)
        for key in chain(named, self._fresh_keys(facts, least + 3)):
            allowed = key not in result and all(self._schema.passes(c, key) for c in names)
            if allowed and (value := entry(key)) is not NONE:
                result[key] = value
                if len(result) >= least:
                    yield dict(result)
        yield from self._last_resort({}, seed, depth)

    def _last_resort(self, empty: Any, seed: Seed, depth: int) -> Iterator[Any]:
        """A later turn settles for an empty value only once deeper ones have been tried."""
        self._wanted_depth |= bool(seed.turn) and depth < _PATIENCE
        if seed.turn and depth >= _PATIENCE:
            yield empty

    def _fresh_keys(self, facts: Facts, wanted: int) -> Iterator[str]:
        names = (_STRING, *arguments(facts, "prop_names"))
        spared = [regex for check in facts.get("other_props", ()) for regex in check.args[1]]
        regexes = dict.fromkeys([*arguments(facts, "pattern_props"), *spared])
        patterns = [(call("pattern", regex),) for regex in regexes]
        for turn in range(wanted):
            for pattern in (*patterns, ()):
                if (key := self._shallowest(names + pattern, Seed("key", turn), 0)) is not NONE:
                    yield key

    def _arrays(self, facts: Facts, seed: Seed, depth: int) -> Iterator[list[Any]]:
        least, most = size_range(facts, "items")
        contains = [check.args for check in facts.get("contains", ())]
        if max([least, *(times for _, times, _ in contains)]) > most:
            return
        least = max(least, min(most, bool(seed.turn)))
        items: list[Any] = []
        taken: set[Value] = set()
        owed = [times for _, times, _ in contains]
        spare = [limit if limit >= 0 else LONGEST for _, _, limit in contains]
        for at in range(min(most, least + sum(owed) + 8) + 1):
            if at >= least and not any(times > 0 for times in owed):
                yield list(items)
            own = (
                *(c.args[1] for c in facts.get("item", ()) if c.args[0] == at),
                *(c.args[1] for c in facts.get("items_from", ()) if c.args[0] <= at),
                *(call("none_of", c[0]) for c, n in zip(contains, spare, strict=True) if n < 1),
            )
            due = [(c[0],) for c, times in zip(contains, owed, strict=True) if times > 0]
            turns = range(at, at + 24) if "unique_items" in facts else [0]
            options = (
                self._shallowest(own + extra, Seed(seed.name, seed.turn + turn), depth - 1)
                for extra in (*due, ())
                for turn in turns
            )
            item = next((v for v in options if v is not NONE and Value.of(v) not in taken), NONE)
            if item is NONE:
                break
            items.append(item)
            if "unique_items" in facts:
                taken.add(Value.of(item))
            for index, (check, _, _) in enumerate(contains):
                if self._schema.passes(check, item):
                    owed[index] -= 1
                    spare[index] -= 1
        yield from self._last_resort([], seed, depth)
