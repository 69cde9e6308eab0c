"""What the parts of the planner share: both versions, the rules, and how rules decide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace

from ..ir.checks import Check, matches
from ..ir.overlap import Footprints
from ..ir.schema import Schema, Snapshot
from ..ir.types import Place, Type
from .implication import Equivalence
from .plan import OnField, OnItems, OnOthers, Refusal
from .rules import Rules, Use
from .sketch import Effect, Entry, Node


class Context(ABC):
    def __init__(
        self,
        old: Snapshot,
        new: Snapshot,
        rules: Rules,
        unchanged: frozenset[str],
        *,
        upgrade: bool,
        containment: bool = False,
    ) -> None:
        """With `containment`, only acceptance counts: not defaults, nor who declares a field."""
        self.upgrade, self.containment = upgrade, containment
        self.rules, self.unchanged = rules, unchanged
        self.source_version, self.target_version = (old, new) if upgrade else (new, old)
        self.destination = ("" if containment else "version ") + self.target_version.version
        """What a refusal's reason calls the target."""
        given = self.source_version.schema
        self.added_definitions = dict(given.definitions)
        """The source's definitions, which moves extend with rearranged records."""
        self.source = Schema(self.added_definitions, given.unnamed_validators)
        self.target = self.target_version.schema
        self.source_prints, self.target_prints = Footprints(self.source), Footprints(self.target)
        self.equivalence = Equivalence(self.source, self.target, unchanged)
        self.nodes: dict[str, Node] = {}
        self.droppable: set[str] = set()
        self._scopes = {place for rule in rules.rules.values() for place in rule.drops}
        pairs = [
            (old.declared[former].id, name)
            for name, former in rules.renamed_types.items()
            if former in old.declared and name in new.schema.definitions
        ]
        self.renames: Mapping[str, str] = dict(pair if upgrade else pair[::-1] for pair in pairs)
        """The target's id of each renamed definition, by the source's."""

    @abstractmethod
    def position(self, source: Type, target: Type, site: str, place: Place | None) -> str:
        """The node that converts the value at one place, null included."""

    @abstractmethod
    def core(self, source: Type, target: Type, site: str, place: Place | None) -> str:
        """The node that converts a value other than null."""

    def node(self, site: str, entries: list[Entry]) -> str:
        name = str(len(self.nodes))
        self.nodes[name] = Node(site, entries)
        return name

    def counterpart(self, definition: str) -> str | None:
        """The id that a definition of the source has in the target, if nothing else took it."""
        if definition in self.renames:
            return self.renames[definition]
        return None if definition in self.renames.values() else definition

    def holder(self, step: OnField | OnOthers | OnItems, site: str, cannot_drop: str) -> Entry:
        """A step on the value at `site`, which drops that value if a rule names the place."""
        if not cannot_drop:
            self.droppable.add(site)
        scoped = replace(step, scope=site) if site in self._scopes else step
        return Entry(scoped, cannot_drop=cannot_drop)

    def by_direction(self, up: str, down: str) -> str:
        return up if self.upgrade else down

    def newer(self, source: Place | None, target: Place | None) -> Place | None:
        return (target or source) if self.upgrade else (source or target)

    def in_source(self, check: Check) -> Check:
        return check.substitute(lambda name: matches(f"{self.by_direction('old', 'new')} {name}"))

    def in_target(self, check: Check) -> Check:
        return check.substitute(lambda name: matches(f"{self.by_direction('new', 'old')} {name}"))

    def validator(self, name: str) -> Check:
        side, _, own = name.partition(" ")
        if side == self.by_direction("new", "old"):
            return self.in_target(self.target.validator(own))
        return self.in_source(self.source.validator(own))

    def only_in_source(self, change: str, what: str, place: Place | None) -> Effect:
        """The effect of something that the target has no room for."""
        kind = self.by_direction(f"{what}-removed", f"{what}-added")
        summary = self.by_direction("was removed", "is new")
        return Effect(
            change,
            kind,
            summary,
            "refused",
            f"{self.destination} has no {change}",
            place,
        )

    def decide(self, effect: Effect, *, absent: str | None = None) -> tuple[Refusal, Effect]:
        """The refusal for an effect whose `detail` is the reason, as the rules would have it.

        `absent` is the id of a field that is refused for being missing, and so cannot be dropped.
        """
        for rule in self.rules.covering(effect.id):
            scopes = tuple(place for place in rule.drops if place != absent)
            if not scopes and rule.reason is None:
                continue
            # A drop of the very place that holds the value always catches the refusal.
            caught = any(rule.subject.startswith(place) for place in scopes)
            uses: tuple[Use, ...] = ((rule.subject, "refuse"),) if not caught else ()
            detail = f"drops {' or '.join(scopes)}" if scopes else f"refused: {rule.reason}"
            decided = replace(effect, outcome="decided", detail=detail, uses=effect.uses + uses)
            return Refusal(rule.reason or effect.detail, scopes), replace(
                decided, subject=rule.subject
            )
        return Refusal(effect.detail), effect
