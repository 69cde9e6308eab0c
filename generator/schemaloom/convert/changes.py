"""The changes of a step: what the two directions found, joined by id."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..ir import ids
from ..ir.types import Place
from .planner import Planned
from .sites import without_aspects
from .sketch import Effect, Entry, Outcome, spread
from .steps import callees
from .suggestions import Suggestion, suggestions
from .travel import stands_alone, travelling

_SEVERITY: tuple[Outcome, ...] = ("carried", "decided", "refused")


@dataclass(frozen=True)
class Result:
    """What a change does in one direction."""

    outcome: Outcome = "carried"
    detail: str = ""
    options: tuple[str, ...] = ()
    """The operations that could decide it, while it needs a decision."""


@dataclass(frozen=True)
class Change:
    id: str
    kind: str
    summary: str
    up: Result
    down: Result
    place: Place | None = None
    suggestion: Suggestion | None = None

    @property
    def undecided(self) -> bool:
        return bool(self.up.options or self.down.options)

    @property
    def rename_of(self) -> str | None:
        """The old key of a removed field or type that looks like this new one."""
        return self.suggestion.former if self.suggestion else None


class _Direction:
    def __init__(self, planned: Planned, directions: Mapping[str, str]) -> None:
        self.context, snapshot = planned.context, planned.context.source_version
        keys = [key for key in snapshot.declared if stands_alone(snapshot, key)]
        self.found = [
            (name, effect)
            for name, entry in planned.entries(keys)
            for effect in entry.effects
            if effect.kind
        ]
        live = planned.entries(travelling(self.context, directions))
        self.live = {effect.id for _, entry in live for effect in entry.effects}
        """The changes that a message going this way can meet."""

    def effects(self, ruled: set[str]) -> list[Effect]:
        """Less those which only follow from a change that has a rule, or needs one."""
        explained: set[str] = set()
        if any(effect.follows for _, effect in self.found):
            nodes = self.context.nodes
            paths = map(ids.parts, ruled)
            places = {"".join(path[: at + 1]) for path in paths for at in range(len(path))}
            known = [name for name, node in nodes.items() if node.site in places]
            explained = spread(nodes, lambda entry, found: _is_ruled(entry, ruled, found), known)
        return [
            effect
            for name, effect in self.found
            if not (effect.follows and effect.outcome == "refused")
            or not (effect.is_explained or name in explained)
        ]

    def result(self, effect: Effect | None, opposite: Effect | None, *, is_alone: bool) -> Result:
        if effect is None:
            return Result()
        # A key that would come alive is decided with its field, unless that needs no decision.
        is_open = effect.outcome == "refused" and effect.id in self.live
        is_settled = is_alone or opposite is not None and opposite.outcome != "carried"
        if effect.undeclared and (is_settled or not is_open):
            words = "refused" if effect.outcome == "refused" else effect.detail.partition(":")[0]
            return Result("carried", f"{words} if it is sent undeclared")
        can_drop = "".join(without_aspects(ids.parts(effect.id))) in self.context.droppable
        options = tuple(option for option in effect.options if option != "drop" or can_drop)
        return Result(effect.outcome, effect.detail, options if is_open else ())


def _is_ruled(entry: Entry, ruled: set[str], found: set[str]) -> bool:
    is_inside = entry.step is not None and not found.isdisjoint(callees(entry.step))
    return is_inside or any(effect.id in ruled for effect in entry.effects)


def _rank(effect: Effect) -> float:
    """Of the effects with one id, the highest is shown."""
    if effect.undeclared:
        return 0 if effect.outcome == "carried" else 0.5
    return _SEVERITY.index(effect.outcome)


def changes_of(up: Planned, down: Planned, directions: Mapping[str, str]) -> tuple[Change, ...]:
    sides = _Direction(up, directions), _Direction(down, directions)
    every = [effect for side in sides for _, effect in side.found]
    ruled = {e.id for e in every if e.outcome != "carried" and not e.follows}
    ups, downs = ({e.id: e for e in sorted(side.effects(ruled), key=_rank)} for side in sides)
    suggested = suggestions(up.context, down.context, ups, downs)
    for name, suggestion in suggested.items():
        # Even a helper type needs a decision, if it looks like an old one under a new name.
        if suggestion.is_likely:
            downs[name] = replace(downs[name], options=("refuse",))
    found = []
    for name in sorted(ups.keys() | downs.keys()):
        first, second = ups.get(name), downs.get(name)
        lead = next(e for e in (first, second) if e)
        results = (
            sides[0].result(first, second, is_alone=name not in sides[1].live),
            sides[1].result(second, first, is_alone=name not in sides[0].live),
        )
        found.append(
            Change(name, lead.kind, lead.summary, *results, lead.place, suggested.get(name))
        )
    return tuple(found)
