"""Plans one direction of a step, pass by pass. docs/planner.md follows a change through them."""

from collections.abc import Iterable, Iterator, Sequence

from .defaults import write_defaults
from .edits import Edits
from .holds import add_holds
from .pairing.types import Pairing
from .plan import FirstOf, Hop
from .prune import active_nodes, acts, hop_of
from .rechecks import keep_needed_rechecks
from .scopes import add_scopes
from .sides import Lineage, VersionStep
from .sites import Use
from .sketch import Entry, reached


class Planned:
    def __init__(self, lineage: Lineage, earlier: Sequence[VersionStep], *, upgrade: bool) -> None:
        self.context = context = Pairing(lineage, earlier, upgrade=upgrade)
        self.starts = context.sketch()
        """The node of each declared type of the source, by its key."""
        write_defaults(context)
        edits = Edits(context.nodes)
        keep_needed_rechecks(context, edits)
        add_holds(context, edits)
        self._drops = add_scopes(context)
        self._active = active_nodes(context)

    def hop(self) -> Hop:
        return hop_of(self.context, self.starts, self._active)

    def entries(self, keys: Iterable[str], *, tries: bool = False) -> Iterator[tuple[str, Entry]]:
        """Those that converting these types reaches, each with its node. The entries under a
        FirstOf, whose refusals only lead to the next try, come only with `tries`."""
        nodes, starts = self.context.nodes, (self.starts[key] for key in keys)
        for name in reached(nodes, starts, lambda entry: tries or not entry.quiet):
            for entry in nodes[name].entries:
                if not isinstance(entry.step, FirstOf) or acts(entry, self._active):
                    yield name, entry

    def uses(self, keys: Iterable[str]) -> set[Use]:
        """The parts of rules that have an effect on these types."""
        effects = [
            effect for _, entry in self.entries(keys, tries=True) for effect in entry.effects
        ]
        drops = {use for effect in effects for _, use in effect.drops}
        return {use for effect in effects for use in effect.uses} | (drops & self._drops)
