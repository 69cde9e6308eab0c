"""What each node of a sketch can do to a value, as opposed to merely refusing it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, assert_never

from . import plan
from .sketch import Entry, Node, spread
from .steps import callees

_REVERSIBLE = (plan.Move, plan.Wrap, plan.Scale, plan.ToEntries)


@dataclass(frozen=True)
class Edit:
    kind: Literal["add", "remove", "drop", "rename", "change", "replace"]
    """A "drop" is reported as a loss, a "change" is inside a field or item, and a "replace" is
    of the whole value."""
    key: str | None = None
    """None is any key or item."""
    inner: str | None = None
    """The node that makes a "change"."""
    detail: object = None
    """Equal for two edits that do the same."""


class Edits:
    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self._nodes = nodes
        entries = [entry for node in nodes.values() for entry in node.entries]
        self._scopes = {scope for e in entries for effect in e.effects for scope, _ in effect.drops}
        self._known: dict[str, frozenset[Edit]] = {}
        self.altering = spread(nodes, lambda e, found: self._alters(e, found, ()))
        self.merging = spread(nodes, lambda e, found: self._alters(e, found, _REVERSIBLE))
        """The nodes that can make two different values equal."""

    def _alters(self, entry: Entry, found: set[str], harmless: tuple[type, ...]) -> bool:
        if entry.step is None:
            return False
        if not isinstance(entry.step, harmless) and any(self._direct(entry)):
            return True
        return not found.isdisjoint(_converters(entry.step))

    def of(self, name: str | None) -> frozenset[Edit]:
        if name is None or name not in self.altering:
            return frozenset()
        if name not in self._known:
            self._known[name] = frozenset()
            entries = self._nodes[name].entries
            self._known[name] = frozenset(edit for e in entries for edit in self._of_entry(e))
        return self._known[name]

    def _of_entry(self, entry: Entry) -> Iterator[Edit]:
        if (step := entry.step) is None:
            return
        yield from self._direct(entry)
        for name in (name for name in _converters(step) if name in self.altering):
            if isinstance(step, plan.OnField | plan.OnOthers | plan.OnItem | plan.OnItems):
                yield Edit("change", step.key if isinstance(step, plan.OnField) else None, name)
            else:
                yield from self.of(name)

    def _direct(self, entry: Entry) -> Iterator[Edit]:
        """What the step does itself, apart from the functions that it calls."""
        assert entry.step
        match step := entry.step:
            case plan.OnField() | plan.OnOthers() | plan.OnItems():
                if not entry.cannot_drop and not self._scopes.isdisjoint(entry.holds):
                    yield Edit("drop", step.key if isinstance(step, plan.OnField) else None)
            case plan.SkipNull(key):
                yield Edit("remove", key, detail=step)
            case plan.LeaveOut(key, quiet, refusal):
                yield from [Edit("remove", key, detail=quiet)] if quiet else []
                yield from [] if refusal else [Edit("drop", key)]
            case plan.Undeclared(key, _, refusal):
                yield from [] if refusal else [Edit("drop", key)]
            case plan.Fill(key):
                yield Edit("add", key, detail=step)
            case plan.Move(routes):
                for route in routes:
                    is_rename = len(route.source) == len(route.target) == 1
                    for key in (route.source[0], route.target[0]):
                        yield Edit("rename" if is_rename else "add", key, detail=route)
                        yield Edit("rename" if is_rename else "remove", key, detail=route)
            case plan.Hook(name, takes, gives):
                for key in (*takes, *gives):
                    yield from (Edit("add", key, detail=name), Edit("remove", key, detail=name))
            case (
                plan.Replace() | plan.Wrap() | plan.Unwrap() | plan.Respell() | plan.Cast()
                | plan.Scale() | plan.ToEntries() | plan.FromEntries()
            ):  # fmt: skip
                yield Edit("replace", detail=step)
            case (
                plan.Refuse() | plan.Require() | plan.Need() | plan.Choose() | plan.FirstOf()
                | plan.Merge() | plan.Expect() | plan.IfFrom() | plan.OnItem()
            ):  # fmt: skip
                pass
            case _:
                assert_never(step)


def _converters(step: plan.Step) -> tuple[str, ...]:
    """A spelling is only looked at, so it alters nothing."""
    return () if isinstance(step, plan.LeaveOut | plan.Undeclared) else callees(step)
