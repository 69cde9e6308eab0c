"""Planning for the fields of a record that hand-written code takes over."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...ir.types import Record
from ..context import Context
from ..plan import Fill, Hook, Refusal, SkipNull
from ..rules import HookRule, Keys
from ..sites import Site, Use
from ..sketch import Effect, Entry


@dataclass(frozen=True)
class Takeover:
    use: Use
    hook: HookRule
    source: Record
    target: Record
    """Just the fields that it takes, and those that it gives."""

    @property
    def takes(self) -> Keys:
        return tuple(member.key for member in self.source.fields)

    @property
    def gives(self) -> Keys:
        return tuple(member.key for member in self.target.fields)


def hooks_of(context: Context, source: Record, target: Record, site: Site) -> list[Takeover]:
    rules = {r.subject: r for r in (*context.rules.at(site), *context.rules.owned_by(site))}
    moves = [rule.relocation for rule in rules.values() if rule.relocation]
    claimed = [{move.old[0] for move in moves}, {move.new[0] for move in moves}]
    found = []
    for rule in rules.values():
        if rule.hook is None:
            continue
        records = context.by_age(source, target)
        if message := _fault(context, rule.hook, records, claimed):
            context.faults.append(context.rules.error(rule.subject, "invalid-rule", message))
            continue
        claimed = [claimed[0] | set(rule.hook.old), claimed[1] | set(rule.hook.new)]
        old, new = _only(records[0], rule.hook.old), _only(records[1], rule.hook.new)
        found.append(Takeover((rule.subject, "hook"), rule.hook, *context.by_age(old, new)))
    return found


def _only(record: Record, keys: Keys) -> Record:
    return Record(tuple(member for member in record.fields if member.key in keys), None)


def _fault(
    context: Context, hook: HookRule, records: tuple[Record, Record], claimed: list[set[str]]
) -> str:
    schemas = context.by_age(context.source, context.target)
    for at, (side, keys) in enumerate((("old", hook.old), ("new", hook.new))):
        declared = {member.key for member in records[at].fields}
        if lacking := sorted(set(keys) - declared):
            return f"`{side}` lists {lacking[0]!r}, which that version's record does not declare"
        if unlisted := sorted(declared.intersection((*hook.old, *hook.new)) - set(keys)):
            return f"both versions have {unlisted[0]!r}, so `{side}` must list it too"
        if twice := sorted(claimed[at].intersection(keys)):
            return f"another rule moves {twice[0]!r} or takes it over"
        for number, example in enumerate(hook.examples, 1):
            value = (example.old, example.new)[at]
            if not schemas[at].accepts(_only(records[at], keys), value.data):
                return (
                    f"`{side}` of example {number} is not valid for the fields that `{side}` lists"
                )
    return ""


def hook_entries(context: Context, takeover: Takeover, site: Site) -> Iterator[Entry]:
    """A hook sees the source's defaults as if they were written."""
    hook = takeover.hook
    for member in takeover.source.fields:
        yield Entry(SkipNull(member.key) if member.null_is_absent else None)
        if member.default and not member.required:
            yield Entry(Fill(member.key, member.default, False))
    way = context.by_direction("up", "down")
    examples = [context.by_age(e.old, e.new) for e in hook.examples if e.only in (None, way)]
    context.hooks[hook.name] = tuple(examples)
    reason = f"the hook {hook.name} is missing, failed, or gave what {context.destination} forbids"
    check = context.in_target(context.target.check_of(takeover.target))
    summary = f"has the hook {hook.name} for {', '.join(dict.fromkeys(hook.old + hook.new))}"
    effect = Effect(
        takeover.use[0], "hooked", summary, "decided", "converted", site.place, (takeover.use,)
    )
    yield Entry(Hook(hook.name, takeover.takes, takeover.gives, check, Refusal(reason)), (effect,))
