"""Planning for unions whose branches can share a value: it must stay the branch that it was."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...ir.checks import Check, call
from ...ir.overlap import are_disjoint
from ...ir.types import Branch, Type
from ..context import Context
from ..plan import Expectation, Refusal
from ..sites import Site
from ..sketch import Effect

_FEW = 64


def overlap_effect(context: Context, change: Site, *, is_new: bool) -> Effect:
    """With `is_new`, branches overlap as they did not before, which is a change of its own."""
    owner = "".join(change.path[:-1])
    reason = f"{context.destination} could read this {owner} as another branch than it is"
    summary = "can be read as another branch after converting"
    return Effect(
        change.id, "overlap", summary, "refused", reason, change.place, follows=not is_new
    )


def overlap_refusal(context: Context, site: Site, *, is_new: bool) -> tuple[Refusal, Effect]:
    change = site.aspect("overlap")
    return context.decide(overlap_effect(context, change, is_new=is_new), change)


@dataclass(frozen=True)
class Reading:
    """A branch of the target that competes with others for objects or arrays."""

    branch: Branch
    picks: Check
    """Whether a decoder that gets as far as this branch takes it."""
    fits: Check
    sources: Sequence[tuple[Type, Check]]
    """The source's branches that become it, each with the test that a value was that."""
    at_risk: Check | None
    """If a value fits it just when it fitted those: the check that converting might turn true."""


def expectations(
    context: Context, readings: Sequence[Reading]
) -> tuple[list[Expectation], Mapping[int, Check]]:
    """A key that a branch newly reads must have been read, and the branch picked must have fit."""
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

    def add(after: Check, group: Sequence[Reading], *, last: bool) -> None:
        before = call("any_of", *(test for reading in group for _, test in reading.sources))
        if all(reading.at_risk for reading in group):
            at_risk[len(found)] = call("any_of", *(reading.at_risk for reading in group))
        found.append(Expectation(context.in_target(after), context.in_source(before), last))

    for members, keys in groups.items():
        group = [readings[at] for at in members]
        holds_one = call("any_of", *(call("required", key) for key in sorted(keys)))
        fits_one = call("any_of", *(reading.fits for reading in group))
        add(call("all_of", call("has_kind", "object"), holds_one, fits_one), group, last=False)
    for reading in readings:
        add(reading.picks, [reading], last=True)
    return found, at_risk


def newly_overlap(context: Context, readings: Sequence[Reading]) -> bool:
    """Whether a branch now fits values of another that hold only what that one declares."""
    if len(readings) > _FEW:
        return False
    for reading in (r for r in readings if r.at_risk is None):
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
