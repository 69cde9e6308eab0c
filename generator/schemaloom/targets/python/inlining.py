"""Takes the functions out of a hop that a person would not have written."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...convert import plan
from ...convert.steps import callees as called_by
from ...convert.steps import checks_of
from ...ir.checks import Check


@dataclass(frozen=True)
class RequireField:
    """As Require, for a field that is there."""

    key: str
    check: Check
    refusal: plan.Refusal


Step = plan.Step | RequireField


def ignores_empty(steps: tuple[plan.Step, ...]) -> bool:
    """Whether null and every other false value comes through untouched."""
    acting = plan.Fill | plan.Need | plan.Refuse | plan.Require | plan.Replace | plan.FirstOf
    return not any(isinstance(step, acting) or checks_of(step) for step in steps)


def callees(step: Step) -> tuple[str, ...]:
    return () if isinstance(step, RequireField) else called_by(step)


def inlined(hop: plan.Hop) -> dict[str, tuple[Step, ...]]:
    """The steps of each function that is still called, by its id."""
    given = {function.id: function.steps for function in hop.functions}
    kept: dict[str, tuple[Step, ...]] = {}
    pending = list(hop.entries.values())
    while pending:
        if (name := pending.pop()) not in kept:
            kept[name] = tuple(_in_place(step, given) for step in given[name])
            pending += [callee for step in kept[name] for callee in callees(step)]
    return {name: kept[name] for name in given if name in kept}


def _in_place(step: plan.Step, functions: Mapping[str, tuple[plan.Step, ...]]) -> Step:
    if isinstance(step, plan.OnField) and step.scope is None:
        match functions[step.function]:
            case (plan.Require(check, refusal),):
                return RequireField(step.key, check, refusal)
    return step
