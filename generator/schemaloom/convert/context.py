"""What the passes share while they plan one hop: its nodes, and how rules decide a change."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..base.findings import Finding
from ..ir.evaluate import Evaluator
from ..ir.schema import Schema
from ..ir.types import Field, Type
from ..ir.values import Value
from .plan import Hop, OnField, OnItems, OnOthers, Refusal, delegate
from .rules import Rule
from .run import Loss, Runner
from .sides import Lineage, Sides, VersionStep
from .sites import Site, Use, without_aspects
from .sketch import NOTHING, Effect, Entry, Node


@dataclass
class Default:
    """A default of the source, which `defaults.py` has written if the target needs that."""

    source: Field
    target: Field
    site: Site
    function: str
    skip_null: Entry
    before: Entry
    after: Entry
    """Empty entries: two before the one that converts the field, and one after it."""
    always: bool = False
    """The target's own default cannot stand in for it."""


class Context(Sides, ABC):
    def __init__(self, lineage: Lineage, earlier: Sequence[VersionStep], *, upgrade: bool) -> None:
        super().__init__(lineage, upgrade=upgrade)
        self.earlier = earlier
        """The steps that a message can have taken before this one, the nearest first."""
        self.nodes = {NOTHING: Node("")}
        self.top_level: set[str] = set()
        """The source's types that travel on their own."""
        self.defaults: list[Default] = []
        self.droppable: set[str] = set()
        self.open_tags: dict[Type, str] = {}
        """The tag of each fallback branch, whose values its union sees to."""
        self.hooks: dict[str, tuple[tuple[Value, Value], ...]] = {}
        self.replaced_types: set[tuple[str, str]] = set()
        """Pairs of named types that hold the same place, with no rule to join them."""
        self.faults: list[Finding] = []

    @abstractmethod
    def pair(self, source: Type, target: Type, site: Site) -> str:
        """The node that converts the value at one place. Its entries may be filled in later."""

    @abstractmethod
    def entered(self, source: Type, target: Type, site: Site) -> Site:
        """The site that the fields, items and branches of these types are under."""

    def node(self, site: Site, entries: Sequence[Entry]) -> str:
        if not entries:
            return NOTHING
        name = str(len(self.nodes))
        self.nodes[name] = Node(site.id, list(entries))
        return name

    def run(
        self, function: str | None, value: Value, passed: Sequence[str] = ()
    ) -> tuple[Value, list[Loss]]:
        """What a node makes of a value so far. Raises RefusedError or HookError."""
        versions = self.source_version.version, self.target_version.version
        hop = Hop(*versions, self.upgrade, (), {}, {}, {}, hooks=self.hooks)
        runner = Runner(hop, lambda name: self.nodes[name].steps, Evaluator(self.validator))
        result, losses = runner.apply(function, value.data, passed)
        return Value.of(result), losses

    def applying(self, function: str) -> Entry:
        return Entry(delegate(function))

    def holder(
        self,
        site: Site,
        step: Callable[[], OnField | OnOthers | OnItems],
        cannot_drop: str = "",
    ) -> Entry:
        """A step on the value at `site`, which drops that value if a refusal names the place."""
        names = tuple(dict.fromkeys(["".join(path) for path in (site.path, *site.lookups)]))
        if not cannot_drop:
            self.droppable.update(names)
        return Entry(step(), holds=names, cannot_drop=cannot_drop)

    def only_in_source(self, site: Site, what: str) -> Effect:
        """The effect of something that the target has no room for."""
        kind = self.by_direction(f"{what}-removed", f"{what}-added")
        summary = self.by_direction("was removed", "is new")
        reason = f"{self.destination} has no {site.id}"
        return Effect(site.id, kind, summary, "refused", reason, site.place)

    def deciding_rule(self, site: Site) -> Rule | None:
        return next((rule for rule, _ in self.rules.covering(site) if rule.decides), None)

    def fill_rule(self, site: Site, schema: Schema, shape: Type) -> tuple[Value, Use] | None:
        for rule, _ in self.rules.covering(site):
            if rule.fill and schema.accepts(shape, rule.fill.data):
                return rule.fill, (rule.subject, "fill")
        return None

    def decide(self, effect: Effect, site: Site, *, absent: bool = False) -> tuple[Refusal, Effect]:
        """The refusal for an effect whose `detail` is the reason, as the rules would have it.

        A field that is refused for being `absent` cannot itself be dropped.
        """
        for rule, wider in self.rules.covering(site):
            drops = [(place, (rule.subject, f"drop {place}")) for place in rule.drops]
            own = "".join(without_aspects(site.path[: len(site.path) - wider] or site.path))
            # A wildcard decides only what it can, and leaves the rest to `check`.
            drops_itself = rule.drops_itself and (not rule.is_wildcard or own in self.droppable)
            if drops_itself := drops_itself and not absent:
                spelled = "".join(without_aspects(rule.path))
                drops.insert(0, (own, (rule.subject, f"drop {spelled}")))
            if not drops and rule.reason is None:
                continue
            scopes = tuple(place for place, _ in drops)
            # A drop of a place that this one is under always catches the refusal.
            caught = drops_itself or any(_is_under(site, place) for place in scopes)
            decided = replace(
                effect,
                outcome="decided",
                detail=f"drops {' or '.join(scopes)}" if scopes else f"refused: {rule.reason}",
                uses=effect.uses if caught else (*effect.uses, (rule.subject, "refuse")),
                drops=tuple(drops),
            )
            return Refusal(rule.reason or effect.detail, scopes), decided
        return Refusal(effect.detail), effect

    def refusal_by(self, use: Use, reason: str, site: Site) -> tuple[Refusal, Effect]:
        """For a value that a rule's own operation cannot carry, which needs no other decision."""
        refusal, effect = self.decide(Effect(site.id, "", "", "refused", reason), site)
        if effect.outcome == "refused":
            refusal = Refusal(f"{reason} (see the rule for {use[0]})")
        return refusal, replace(effect, outcome="carried", detail="", uses=(use, *effect.uses))


def _is_under(site: Site, place: str) -> bool:
    return any("".join(p[: at + 1]) == place for p in site.lookups for at in range(len(p)))
