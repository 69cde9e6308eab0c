"""Planning for unions whose branches can share a value: it must stay the branch that it was."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...ir.checks import ALWAYS, Check, call, has_kind
from ...ir.overlap import are_disjoint
from ...ir.types import Branch, Type
from ..context import Context
from ..plan import Expect, Expectation, Refusal, Require
from ..sites import Site
from ..sketch import Effect, Entry
from .telling import Alternatives, has_key

_FEW = 64
"""Among more branches than this, none is compared with each other one."""


def _overlap_effect(context: Context, change: Site, *, is_new: bool) -> Effect:
    """With `is_new`, branches overlap as they did not before, which is a change of its own."""
    owner = "".join(change.path[:-1])
    reason = f"{context.destination} could read this {owner} as another branch than it is"
    summary = "can be read as another branch after converting"
    return Effect(
        change.id, "overlap", summary, "refused", reason, change.place, follows=not is_new
    )


def overlap_refusal(context: Context, site: Site, *, is_new: bool) -> tuple[Refusal, Effect]:
    change = site.aspect("overlap")
    return context.decide(_overlap_effect(context, change, is_new=is_new), change)


@dataclass(frozen=True)
class _Reading:
    """A branch of the target that competes with others for objects or arrays."""

    branch: Branch
    fits: Check
    sources: Sequence[tuple[Type, Check]]
    """The source's branches that become it, each with the test that a value was that."""
    is_same: bool
    """A value that is not altered fits it only if it fitted one of those."""


def are_singled_out(source: Alternatives, target: Alternatives) -> bool:
    """Whether `unambiguous` lets a value with no tag through only if it is plainly one branch."""
    is_tagged = source.tag is not None and source.tag == target.tag
    checks = source.exclusivity, target.exclusivity
    only_objects = all(set(b.kinds) <= {"object"} for b in (*source.branches, *target.branches))
    return is_tagged and only_objects and all(c and c.op == "if_else" for c in checks)


def unambiguous(
    context: Context,
    entry: Entry,
    source: Alternatives,
    target: Alternatives,
    becomes: Mapping[Type, set[int]],
    site: Site,
) -> Iterator[Entry]:
    """The entry that converts a union, with those that refuse a result of another branch.

    `becomes` has the indexes of the target's branches that each of the source's may become.
    """
    readings = list(_readings(context, source, target, becomes))
    is_new = target.tag is None and _newly_overlap(context, readings)
    if source.exclusivity and target.exclusivity:
        yield from _still_exclusive(context, entry, source, target, site, is_new=is_new)
    elif readings and not target.exclusivity:
        yield _expecting(context, entry, readings, target.tag, site, is_new=is_new)
    else:
        yield entry


def _still_exclusive(
    context: Context,
    entry: Entry,
    source: Alternatives,
    target: Alternatives,
    site: Site,
    *,
    is_new: bool,
) -> Iterator[Entry]:
    assert source.exclusivity and target.exclusivity
    change, check = site.aspect("oneOf"), target.exclusivity
    is_same = context.equivalence.same(source.exclusivity, check)
    effect = _overlap_effect(context, change, is_new=is_new)
    effect = replace(effect, kind="broken", is_explained=not is_same)
    if are_singled_out(source, target):
        effect = replace(effect, detail=f"with no {source.tag}, this could be more than one branch")
    refusal, effect = context.decide(effect, change)
    if are_singled_out(source, target):
        step = Require(context.in_source(source.singled_out()), refusal)
        yield Entry(step, (effect,), recheck=check if is_same else None)
        check = target.singled_out()
        is_same = context.equivalence.same(source.singled_out(), check)
    yield entry
    step = Require(context.in_target(check), refusal)
    yield Entry(step, (effect,), recheck=check if is_same else None)


def _expecting(
    context: Context,
    entry: Entry,
    readings: Sequence[_Reading],
    tag: str | None,
    site: Site,
    *,
    is_new: bool,
) -> Entry:
    found, at_risk = _expectations(context, readings)
    if tag is not None:
        found.insert(0, Expectation(has_key(tag), ALWAYS, last=True))
        at_risk = {at + 1: check for at, check in at_risk.items()}
    refusal, effect = overlap_refusal(context, site, is_new=is_new)
    effect = replace(effect, is_explained=any(not reading.sources for reading in readings))
    step = Expect(context.node(site, [entry]), tuple(found), refusal)
    return Entry(step, (effect,), at_risk=at_risk)


def _readings(
    context: Context, source: Alternatives, target: Alternatives, becomes: Mapping[Type, set[int]]
) -> Iterator[_Reading]:
    origins: dict[Type, list[Branch]] = {}
    for branch in source.branches:
        for at in becomes.get(branch.type, ()):
            origins.setdefault(target.branches[at].type, []).append(branch)
    for kind, rivals in target.rivals.items():
        if len(rivals) < 2 or target.are_apart(kind):
            continue
        for branch in rivals:
            sources, fits = origins.get(branch.type, []), target.test(branch, kind)
            was = [(own.type, source.was(own, kind)) for own in sources]
            before = [source.test(own, kind) for own in sources if kind in own.kinds]
            is_same = any(context.equivalence.same(own, fits) for own in before)
            yield _Reading(branch, call("all_of", has_kind([kind]), fits), was, is_same)


def _expectations(
    context: Context, readings: Sequence[_Reading]
) -> tuple[list[Expectation], Mapping[int, Check]]:
    """A key that a branch reads must have been read, and the first that fits must have fitted."""
    readers: dict[str, list[int]] = {}
    for at, reading in enumerate(readings):
        for member in context.target.fields(reading.branch.type):
            readers.setdefault(member.key, []).append(at)
    groups: dict[tuple[int, ...], list[str]] = {}
    for key, indexes in readers.items():
        if len(indexes) < len(readings):
            groups.setdefault(tuple(indexes), []).append(key)
    found: list[Expectation] = []
    at_risk: dict[int, Check] = {}

    def add(after: Check, group: Sequence[_Reading], *, last: bool) -> None:
        before = call("any_of", *(test for reading in group for _, test in reading.sources))
        if all(reading.is_same for reading in group):
            at_risk[len(found)] = call("any_of", *(reading.fits for reading in group))
        found.append(Expectation(context.in_target(after), context.in_source(before), last))

    for members, keys in groups.items():
        group = [readings[at] for at in members]
        holds_one = call("any_of", *(call("required", key) for key in sorted(keys)))
        fits_one = call("any_of", *(reading.fits for reading in group))
        add(call("all_of", holds_one, fits_one), group, last=False)
    for reading in readings:
        add(reading.fits, [reading], last=True)
    return found, at_risk


def _newly_overlap(context: Context, readings: Sequence[_Reading]) -> bool:
    """Whether a branch now fits values of another that hold only what that one declares."""
    if len(readings) > _FEW:
        return False
    for reading in (r for r in readings if not r.is_same):
        for other in (o for o in readings if o is not reading and o.sources):
            if _may_take(context, reading.branch.type, other.branch.type, in_target=True):
                pairs = ((one, two) for one, _ in reading.sources for two, _ in other.sources)
                if not any(_may_take(context, *pair, in_target=False) for pair in pairs):
                    return True
    return False


def _may_take(context: Context, taker: Type, other: Type, *, in_target: bool) -> bool:
    schema = context.target if in_target else context.source
    prints = context.target_prints if in_target else context.source_prints
    required = {member.key for member in schema.fields(taker) if member.required}
    is_met = required <= {member.key for member in schema.fields(other)}
    return is_met and not are_disjoint(prints.of(taker), prints.of(other))
