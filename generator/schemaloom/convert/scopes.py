"""The fifth pass: gives a scope to each step that must drop its value for a refusal inside."""

from collections.abc import Iterator
from dataclasses import replace

from .context import Context
from .plan import FirstOf, OnField, OnItems, OnOthers
from .sites import Use
from .sketch import Entry
from .steps import callees


def add_scopes(context: Context) -> set[Use]:
    """Returns the drops that have an effect."""
    escaping = _escaping(context)
    used = set()
    for entry in (entry for node in context.nodes.values() for entry in node.entries):
        if not isinstance(step := entry.step, OnField | OnOthers | OnItems):
            continue
        inside = escaping[step.function]
        scope = next((name for name in entry.holds if any(name == s for s, _ in inside)), None)
        uses = {use for name, use in inside if name == scope}
        used |= uses
        entry.step = replace(step, scope=scope)
        for subject, _ in uses if entry.cannot_drop else ():
            message = f"dropping {scope} would leave an invalid message: {entry.cannot_drop}"
            fix = "Drop something that encloses it, or refuse."
            context.faults.append(context.rules.error(subject, "invalid-rule", message, fix))
    return used


def _escaping(context: Context) -> dict[str, set[tuple[str, Use]]]:
    """The scope and the rule of each refusal that can leave a node."""
    found: dict[str, set[tuple[str, Use]]] = {}
    callers: dict[str, list[tuple[str, Entry]]] = {}
    for name, node in context.nodes.items():
        found[name] = {drop for e in node.entries for effect in e.effects for drop in effect.drops}
        for entry in node.entries:
            for callee in _unguarded(entry):
                callers.setdefault(callee, []).append((name, entry))
    pending = [name for name in found if found[name]]
    while pending:
        for caller, entry in callers.get(callee := pending.pop(), ()):
            if fresh := {d for d in found[callee] if d[0] not in entry.holds} - found[caller]:
                found[caller] |= fresh
                pending.append(caller)
    return found


def _unguarded(entry: Entry) -> Iterator[str]:
    """A try that is refused just makes way for the next."""
    if entry.step and not isinstance(entry.step, FirstOf):
        yield from callees(entry.step)
