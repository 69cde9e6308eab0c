"""What the rules that give a value another form have in common."""

from dataclasses import dataclass, replace

from ...ir.checks import ALWAYS, Check
from ..context import Context
from ..plan import Refusal, Require
from ..rules import Rule
from ..sites import Site, Use
from ..sketch import Effect, Entry
from .shapes import Resolved


@dataclass(frozen=True)
class Reshaper:
    """One operation of a rule, between two types."""

    context: Context
    rule: Rule
    use: Use
    source: Resolved
    target: Resolved
    site: Site

    def refusal(self, why: str) -> tuple[Refusal, Effect]:
        reason = f"{self.context.destination} cannot hold {self.site.id}: {why}"
        return self.context.refusal_by(self.use, reason, self.site)

    def require(self, check: Check, why: str = "the result is not valid") -> Entry:
        if check == ALWAYS:
            return Entry(None)
        refusal, effect = self.refusal(why)
        return Entry(Require(self.context.in_target(check), refusal), (effect,))

    def holding(self, inner: Site) -> Site:
        """The site of what a list or map holds, to which the rule's other operations apply."""
        return replace(inner.also(*self.site.lookups), applied=self.site.applied)
