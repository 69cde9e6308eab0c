"""Planning for a field that an earlier step left out, and that this one brings back.

That step left it out only at its default. So that is its value, whatever its default is now.
"""

from collections.abc import Iterator
from dataclasses import replace

from ...ir import ids
from ...ir.schema import Snapshot
from ...ir.types import Field, Ref
from ...ir.values import NULL, Value
from ..context import Context
from ..implication import Equivalence
from ..plan import Fill, IfFrom, LeaveOut, Need, SkipNull
from ..sides import VersionStep
from ..sites import Site
from ..sketch import Effect, Entry
from ..spelling import implied_defaults, spelled
from .fields import as_dropped, differing_fill


def returning_field(context: Context, owner: Site, member: Field, site: Site) -> Iterator[Entry]:
    """`owner` is the site of the record, which lacks the field in the source."""
    names = _source_names(context, owner) if context.earlier else []
    found = next(filter(None, (_last_seen(context, name, member.key) for name in names)), None)
    # A fill that is not the default is reported as a loss.
    if found is None or differing_fill(context, member, site, in_target=True):
        return
    snapshot, former, value = found
    if member.default is None and value == NULL and not member.required:
        return
    meant, _ = spelled(context, snapshot.schema, former.type, value, site)
    keeps_defaults = _keeps_defaults(context, snapshot, former, member, meant)
    if (
        keeps_defaults
        and member.default
        and meant == spelled(context, context.target, member.type, member.default, site)[0]
    ):
        return
    change = site.aspect("default")
    now = member.default.text if member.default else "none"
    summary = f"is {now} in {context.destination}, and {value.text} in version {snapshot.version}"
    effect = Effect(change.id, "default-changed", summary, "carried", place=site.place)
    entries = [Entry(SkipNull(member.key) if member.null_is_absent else None)]
    if keeps_defaults and _fits(context, snapshot, former, member, meant):
        detail = f"{meant.text} is written for a message from version {snapshot.version}"
        entries.append(Entry(Fill(member.key, meant, False), (replace(effect, detail=detail),)))
    else:
        reason = f"{site.id} cannot have its value of version {snapshot.version} again"
        refusal, effect = context.decide(replace(effect, outcome="refused", detail=reason), change)
        if dropped := as_dropped(effect, site):
            # It is put back only so that its loss is reported.
            entries.append(Entry(Fill(member.key, meant, False), (dropped,)))
            entries.append(Entry(LeaveOut(member.key, (), None)))
        else:
            entries.append(Entry(Need(member.key, refusal), (effect,)))
    yield Entry(IfFrom(snapshot.version, context.node(site, entries)))


def _source_names(context: Context, owner: Site) -> list[str]:
    """The ids that the record has in the source, and those of its bases."""
    older = {new: old for old, new in context.lineage.renames.items()} if context.upgrade else {}
    names = ["".join([older.get(head, head), *rest]) for head, *rest in owner.lookups]
    return [*names, *sorted(owner.inside)]


def _keeps_defaults(
    context: Context, snapshot: Snapshot, former: Field, member: Field, value: Value
) -> bool:
    """Not every default inside a value can be written out, so the target must imply the rest."""
    implied = set(implied_defaults(snapshot.schema, former.type, value.data))
    return not implied or (
        context.target.accepts(member.type, value.data)
        and implied <= set(implied_defaults(context.target, member.type, value.data))
    )


def _fits(context: Context, snapshot: Snapshot, former: Field, member: Field, value: Value) -> bool:
    """The fields inside a value mean the same only if its type is the same, defaults aside."""
    if value.kind in ("object", "array") and value.data:
        checks = snapshot.schema.check_of(former.type), context.target.check_of(member.type)
        return Equivalence(snapshot.schema, context.target, frozenset()).same(*checks)
    return context.target.accepts(member.type, value.data)


def _last_seen(context: Context, name: str, key: str) -> tuple[Snapshot, Field, Value] | None:
    """The nearest version on the source's side with this field, and what leaving it out implies."""
    for step in context.earlier:
        further, _ = context.by_age(step.old, step.new)
        nearer_name, name = name, _further_name(context, step, name)
        schema = further.for_converters.schema
        if name not in schema.definitions:
            return None
        if member := next((m for m in schema.fields(Ref(name)) if m.key == key), None):
            owner = Site.of(context.by_direction(nearer_name, name))
            owner = owner.also(*map(ids.parts, schema.definitions[name].bases))
            if _was_taken(context, step, owner, key):
                return None
            fills = (rule.fill for rule in step.rules.at(owner.at_key(key)) if rule.fill)
            value = next(fills, member.default)
            return (further.for_converters, member, value) if value else None
    return None


def _further_name(context: Context, step: VersionStep, name: str) -> str:
    head, *rest = ids.parts(name)
    rules = step.rules.rules.values()
    renames = [(ids.quoted(r.former_type), r.subject) for r in rules if r.former_type]
    further = dict(context.by_age(*pair)[::-1] for pair in renames)
    return "".join([further.get(head, head), *rest])


def _was_taken(context: Context, step: VersionStep, owner: Site, key: str) -> bool:
    """Whether a rule carried the value on under another key."""
    for rule in (*step.rules.at(owner), *step.rules.owned_by(owner)):
        if (
            rule.relocation
            and context.by_age(rule.relocation.old, rule.relocation.new)[0][0] == key
        ):
            return True
        if rule.hook and key in context.by_age(rule.hook.old, rule.hook.new)[0]:
            return True
    return False
