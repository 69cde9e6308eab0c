"""A place in a message that is being converted, and what has been lost on the way."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from .paths import ABSENT
from .trees import MAX_DEPTH, limit_depth, plain, verdicts

Path: TypeAlias = tuple[str | int, ...]
LossKind: TypeAlias = Literal["dropped", "replaced", "filled"]
Check: TypeAlias = Callable[[Any], object]

LISTS = (list, tuple)


class Refusal(Exception):
    """The nearest `or_drop` around it with one of `scopes` drops its value instead."""

    def __init__(self, path: Path, reason: str, scopes: Sequence[str]) -> None:
        self.path, self.reason, self.scopes = path, reason, scopes


class Outcome(NamedTuple):
    given: Any
    """Holding it keeps its id from being used again."""
    result: Any
    losses: list[tuple[Path, LossKind]]
    refusal: Refusal | None


class Cursor:
    """It copies an object or a list before it changes it."""

    _outcomes: dict[Hashable, Outcome] | None = None
    _verdicts: dict[Hashable, Any] | None = None

    def __init__(self, value: Any, type: str, passed: Collection[str]) -> None:
        self.value, self.type, self._passed = value, type, passed
        self.losses: list[tuple[Path, LossKind]] = []
        self._path: list[str | int] = []
        self._draft: Any = None
        """The newest copy, which nothing else has seen and so may be changed."""

    def passes(self, check: Check) -> bool:
        return self._passes(check, self.value)

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def tag(self, key: str) -> Any:
        return plain(self.value.get(key)) if isinstance(self.value, dict) else None

    def _passes(self, check: Check, value: Any) -> bool:
        # Verdicts are remembered by identity, so the value must stay as it is.
        self._draft = None
        if self._verdicts is None:
            self._verdicts = {}
        token = verdicts.set(self._verdicts)
        try:
            return not check(plain(value))
        finally:
            verdicts.reset(token)

    def _lose(self, kind: LossKind, *keys: str | int) -> None:
        self.losses.append(((*self._path, *keys), kind))

    def _refusal(self, reason: str, scopes: Sequence[str], *keys: str | int) -> Refusal:
        return Refusal((*self._path, *keys), reason, scopes)

    def _writable(self) -> Any:
        if self.value is not self._draft:
            self.value = self._draft = self.value.copy()
        return self.value

    def on_field(self, key: str, step: Callable[[Self], object]) -> None:
        holder = self.value
        if not isinstance(holder, dict) or key not in holder:
            return
        draft, path = self._draft, self._path
        path.append(key)
        self.value = held = holder[key]
        if len(path) >= MAX_DEPTH:
            limit_depth(held, 0)
        step(self)
        path.pop()
        if (result := self.value) is not held:
            if holder is not draft:
                holder = draft = holder.copy()
            if result is ABSENT:
                del holder[key]
            else:
                holder[key] = result
        self.value, self._draft = holder, draft

    def on_items(
        self, step: Callable[[Self], object], start: int = 0, end: int | None = None
    ) -> None:
        items, path = self.value, self._path
        if not items or not isinstance(items, LISTS):
            return
        path.append(start)
        if len(path) >= MAX_DEPTH:
            limit_depth(items, 1)
        copy, dropped = None, False
        index = start
        for item in items if start == 0 and end is None else items[start:end]:
            path[-1] = index
            self.value = item
            step(self)
            if (result := self.value) is not item:
                if copy is None:
                    copy = list(items)
                copy[index] = result
                if result is ABSENT:
                    dropped = True
            index += 1
        path.pop()
        if copy and dropped:
            copy = [item for item in copy if item is not ABSENT]
        self.value = items if copy is None else copy

    def _attempt(self, step: Callable[[Self], object] | None) -> Outcome:
        """Runs a step and undoes it.

        Outcomes are remembered, or nested unions would take exponential time.
        """
        given, path, mark = self.value, tuple(self._path), len(self.losses)
        if step is None:
            return Outcome(given, given, [], None)
        if self._outcomes is None:
            self._outcomes = {}
        key = (step, id(given), path)
        if key not in self._outcomes:
            self._draft = refusal = None
            try:
                step(self)
            except Refusal as caught:
                refusal = caught
            losses = self.losses[mark:]
            self._outcomes[key] = Outcome(given, self.value, losses, refusal)
            del self.losses[mark:], self._path[len(path) :]
            self.value, self._draft = given, None
        return self._outcomes[key]
