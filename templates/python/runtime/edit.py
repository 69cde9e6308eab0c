"""The operations that generated converters are made of.

One about objects or lists passes any other value through. `reason` and `scopes` are
those of the refusal that it may raise.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

from . import casts
from .cursor import LISTS, Check, Cursor, Refusal
from .hooks import Hook, call_hook
from .paths import ABSENT, CONFLICT, grafted, merged, pruned, same, value_at
from .trees import plain

Step: TypeAlias = Callable[["Edit"], object]
Keys: TypeAlias = Sequence[str]


class Edit(Cursor):
    # What `compare_as`, `part`, `expect` and `route` leave for the next operation.
    _spelled: Any = ABSENT
    _parts: tuple[tuple[Step | None, Sequence[Keys]], ...] = ()
    _expectations: list[tuple[Check, Check, bool]] | None = None
    _routes: tuple[tuple[Keys, Keys, int, Sequence[Any]], ...] = ()

    def become(self, type: str) -> None:
        """Names the type of a message whose own became several."""
        self.type = type

    def refuse(self, reason: str, *scopes: str) -> None:
        raise self._refusal(reason, scopes)

    def refuse_null(self, reason: str, *scopes: str) -> None:
        if self.value is None:
            raise self._refusal(reason, scopes)

    def require(self, check: Check, reason: str, *scopes: str) -> None:
        if not self._passes(check, self.value):
            raise self._refusal(reason, scopes)

    def swap(self, old: Any, new: Any) -> bool:
        """Exchanges a value for one that means the same, and tells whether it did."""
        if not same(self.value, old):
            return False
        self.value = new
        return True

    def replace(self, old: Any, new: Any) -> bool:
        """As `swap`, with a loss."""
        if not same(self.value, old):
            return False
        self.value = new
        self._lose("replaced")
        return True

    def if_from(self, version: str, step: Step) -> None:
        if version in self._passed:
            step(self)

    def or_drop(self, scope: str, step: Step) -> None:
        """Removes the value, with one loss, if the step refuses within this scope."""
        depth, mark = len(self._path), len(self.losses)
        try:
            step(self)
        except Refusal as refusal:
            if scope not in refusal.scopes:
                raise
            del self._path[depth:], self.losses[mark:]
            self._lose("dropped")
            self.value = ABSENT

    def first_of(self, steps: Sequence[Step], reason: str, *scopes: str) -> None:
        """Keeps the result of the first step that does not refuse."""
        for outcome in map(self._attempt, steps):
            if outcome.refusal is None:
                self.value = outcome.result
                self.losses += outcome.losses
                return
        raise self._refusal(reason, scopes)

    def part(self, check: Check, step: Step | None, *holds: Keys) -> None:
        """Adds a part to the next `merge`, if the value passes."""
        if self._passes(check, self.value):
            self._parts += ((step, holds),)

    def merge(self, otherwise: Step | None, reason: str, *scopes: str) -> None:
        """Converts the value as each part, and keeps the edits of them all."""
        parts, self._parts = self._parts, ()
        if not parts:
            if otherwise:
                otherwise(self)
            return
        outcomes = []
        for step, _ in parts:
            outcomes.append(outcome := self._attempt(step))
            if outcome.refusal:
                raise outcome.refusal
        whole = outcomes[0].result
        for outcome in outcomes[1:]:
            if (whole := merged(self.value, whole, outcome.result)) is CONFLICT:
                raise self._refusal(reason, scopes)
        for (_, holds), outcome in zip(parts, outcomes, strict=True):
            for keys in holds:
                if not same(value_at(whole, keys), value_at(outcome.result, keys)):
                    raise self._refusal(reason, scopes)
        self.value = whole
        self.losses += dict.fromkeys(loss for each in outcomes for loss in each.losses)

    def expect(self, after: Check, before: Check, last: bool = False) -> None:
        """Tells the next `verify` that only a value `before` may give one `after`."""
        if self._expectations is None:
            self._expectations = []
        self._expectations.append((after, before, last))

    def expect_last(self, after: Check, before: Check) -> None:
        """If the result passes `after`, the expectations that follow do not count."""
        self.expect(after, before, last=True)

    def verify(self, step: Step | None, reason: str, *scopes: str) -> None:
        expectations, self._expectations = self._expectations, None
        given, self._draft = self.value, None
        if step:
            step(self)
        for after, before, last in expectations or ():
            if self._passes(after, self.value):
                if not self._passes(before, given):
                    raise self._refusal(reason, scopes)
                if last:
                    break

    def skip_null(self, key: str) -> None:
        if isinstance(self.value, dict) and self.value.get(key, ABSENT) is None:
            del self._writable()[key]

    def compare_as(self, key: str, step: Step) -> None:
        """The next operation compares the step's result with its quiet values."""
        if self.has(key):
            holder, self._draft = self.value, None
            self.on_field(key, step)
            self._spelled, self.value = self.value[key], holder

    def _is_quiet(self, held: Any, quiet: Sequence[Any]) -> bool:
        if self._spelled is not ABSENT:
            held, self._spelled = self._spelled, ABSENT
        for each in quiet:
            if each is held:
                return True
            # Null and the booleans, the usual defaults, equal only themselves.
            if each is not None and type(each) is not bool and same(held, each):
                return True
        return False

    def drop(self, key: str, *quiet: Any) -> None:
        """Removes a field, with a loss unless it holds one of `quiet`."""
        value = self.value
        if isinstance(value, dict) and key in value:
            held = (value if value is self._draft else self._writable()).pop(key)
            if not self._is_quiet(held, quiet):
                self.losses.append(((*self._path, key), "dropped"))

    def leave_out(
        self, key: str, quiet: Sequence[Any], reason: str, *scopes: str
    ) -> None:
        """Removes a field that holds one of `quiet`, and refuses any other value."""
        value = self.value
        if isinstance(value, dict) and key in value:
            held = self._writable().pop(key)
            if not self._is_quiet(held, quiet):
                raise self._refusal(reason, scopes, key)

    def drop_undeclared(self, key: str, *quiet: Any) -> None:
        """As `drop`, but a field that holds one of `quiet` stays."""
        if self.has(key) and not self._is_quiet(self.value[key], quiet):
            self.drop(key)

    def refuse_undeclared(
        self, key: str, quiet: Sequence[Any], reason: str, *scopes: str
    ) -> None:
        value = self.value
        if isinstance(value, dict) and key in value:
            held = value[key]
            if not self._is_quiet(held, quiet):
                raise self._refusal(reason, scopes, key)

    def spell_out(self, key: str, filler: Any) -> None:
        """Writes the value that an absent field stands for."""
        if isinstance(self.value, dict) and key not in self.value:
            self._writable()[key] = filler

    def fill(self, key: str, filler: Any) -> None:
        """As `spell_out`, with a loss."""
        if isinstance(self.value, dict) and key not in self.value:
            self._lose("filled", key)
            self._writable()[key] = filler

    def need(self, key: str, reason: str, *scopes: str) -> None:
        if isinstance(self.value, dict) and key not in self.value:
            raise self._refusal(reason, scopes, key)

    def _others(self, known: Collection[str]) -> list[str]:
        value = self.value
        return sorted(value.keys() - known, key=str) if isinstance(value, dict) else []

    def on_others(self, known: Collection[str], step: Step) -> None:
        for key in self._others(known):
            self.on_field(key, step)

    def on_others_like(self, known: Collection[str], keys: Check, step: Step) -> None:
        for key in [key for key in self._others(known) if self._passes(keys, key)]:
            self.on_field(key, step)

    def on_item(self, index: int, step: Step) -> None:
        self.on_items(step, index, index + 1)

    def on_items_from(self, start: int, step: Step) -> None:
        self.on_items(step, start)

    def rename(self, old: str, new: str, reason: str, *scopes: str) -> None:
        value = self.value
        if isinstance(value, dict) and old in value:
            if new in value:
                raise self._refusal(reason, scopes, old)
            if value is not self._draft:
                value = self.value = self._draft = value.copy()
            value[new] = value.pop(old)

    def route(self, source: Keys, target: Keys, keep: int, *starts: Any) -> None:
        """Adds to the next `move`. `starts` are for absent objects on the way."""
        self._routes += ((source, target, keep, starts),)

    def move(self, step: Step | None, reason: str, *scopes: str) -> None:
        """Takes each route's value, converts the rest, and puts each in its place."""
        routes, self._routes = self._routes, ()
        if not isinstance(self.value, dict):
            return
        taken = []
        for source, target, keep, starts in routes:
            if (moved := value_at(self.value, source)) is not ABSENT:
                self.value = self._draft = pruned(self.value, source, keep)
                taken.append((source, target, starts, moved))
        if step:
            step(self)
        for source, target, starts, moved in taken:
            self.value = self._draft = grafted(self.value, target, starts, moved)
            if self.value is CONFLICT:
                raise self._refusal(reason, scopes, *source)

    def hook(
        self,
        name: str,
        hook: Hook | None,
        takes: Keys,
        gives: Keys,
        check: Check,
        reason: str,
        *scopes: str,
    ) -> None:
        """Gives hand-written code some fields, and puts in those that it returns."""
        value = self.value
        if not isinstance(value, dict):
            return
        if hook is None:
            raise self._refusal(f"the hook {name} has no Python file", scopes)
        fields, lost, own = call_hook(hook, {k: value[k] for k in takes if k in value})
        if own is not None:
            raise self._refusal(f"the hook {name} refuses: {own}", scopes)
        if (
            fields is None
            or any(key not in gives for key in fields)
            or any(key not in takes and key not in gives for key in lost)
            or not self._passes(check, fields)
        ):
            raise self._refusal(reason, scopes)
        for key in dict.fromkeys(lost):
            if key in takes:
                self._lose("replaced" if key in gives else "dropped", key)
            else:
                self._lose("filled", key)
        self.value = {k: v for k, v in value.items() if k not in takes} | fields

    def wrap(self) -> None:
        self.value, self._draft = [self.value], None

    def unwrap(self) -> None:
        """Takes the first item of a list. Each other one is a loss."""
        if self.value and isinstance(self.value, LISTS):
            for index in range(1, len(self.value)):
                self._lose("dropped", index)
            self.value = self.value[0]

    def to_entries(self, names: Keys, reason: str, *scopes: str) -> None:
        """`names` are the fields for each key and, unless it joins it, each value."""
        if not isinstance(self.value, dict):
            return
        entries = []
        for key in self._others(()):
            entry = {names[1]: self.value[key]} if names[1:] else self.value[key]
            if not isinstance(entry, dict) or names[0] in entry:
                raise self._refusal(reason, scopes, key)
            entries.append({names[0]: key} | entry)
        self.value = entries

    def from_entries(self, names: Keys, reason: str, *scopes: str) -> None:
        if not isinstance(self.value, LISTS):
            return
        fields = {}
        for index, entry in enumerate(self.value):
            key = plain(value_at(entry, names[:1]))
            if not isinstance(key, str) or key in fields:
                raise self._refusal(reason, scopes, index)
            rest = pruned(entry, names[:1], 0)
            if names[1:] and rest.keys() != {names[1]}:
                raise self._refusal(reason, scopes, index)
            fields[key] = rest[names[1]] if names[1:] else rest
        self.value = fields

    def respell_uuid(self) -> None:
        self.value = casts.lower_uuid(self.value) or self.value

    def respell_date_time(self) -> None:
        self.value = casts.in_utc(self.value) or self.value

    def _cast(self, result: Any, reason: str, scopes: Sequence[str]) -> None:
        if result is None:
            raise self._refusal(reason, scopes)
        self.value = result

    def to_text(self, reason: str, *scopes: str) -> None:
        self._cast(casts.to_text(self.value), reason, scopes)

    def to_integer(self, reason: str, *scopes: str) -> None:
        self._cast(casts.to_integer(self.value), reason, scopes)

    def to_date_time(self, per_second: int, reason: str, *scopes: str) -> None:
        self._cast(casts.to_date_time(self.value, per_second), reason, scopes)

    def to_epoch(self, per_second: int, reason: str, *scopes: str) -> None:
        self._cast(casts.to_epoch(self.value, per_second), reason, scopes)

    def scale(self, times: int, over: int, reason: str, *scopes: str) -> None:
        self._cast(casts.scaled(self.value, times, over), reason, scopes)
