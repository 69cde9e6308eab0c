"""The functions, checks and refusal that a step holds, whatever its kind."""

from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from ..ir.checks import ALWAYS, Check
from . import plan
from .plan import Refusal, Step


def redirected(step: Step, to: Callable[[str], str]) -> Step:
    """The same step, calling `to(name)` in the place of each function."""

    def optional(name: str | None) -> str | None:
        return None if name is None else to(name)

    match step:
        case plan.OnField() | plan.OnOthers() | plan.OnItem() | plan.OnItems() | plan.IfFrom():
            return replace(step, function=to(step.function))
        case plan.Move() | plan.Expect():
            return replace(step, function=optional(step.function))
        case plan.LeaveOut() | plan.Undeclared():
            return replace(step, spelling=optional(step.spelling))
        case plan.FirstOf():
            return replace(step, functions=tuple(map(to, step.functions)))
        case plan.Choose(tag, by_tag, cases):
            tagged = tuple((value, to(name)) for value, name in by_tag)
            others = tuple(plan.Case(case.check, optional(case.function)) for case in cases)
            return plan.Choose(tag, tagged, others)
        case plan.Merge(parts, otherwise, refusal):
            own = tuple(replace(part, function=optional(part.function)) for part in parts)
            return plan.Merge(own, optional(otherwise), refusal)
        case (
            plan.Refuse() | plan.Require() | plan.Replace() | plan.SkipNull() | plan.Fill()
            | plan.Need() | plan.Hook() | plan.Wrap() | plan.Unwrap() | plan.Respell()
            | plan.Cast() | plan.Scale() | plan.ToEntries() | plan.FromEntries()
        ):  # fmt: skip
            return step
        case _:
            assert_never(step)


def callees(step: Step) -> tuple[str, ...]:
    found: list[str] = []

    def note(name: str) -> str:
        found.append(name)
        return name

    redirected(step, note)
    return tuple(found)


def checks_of(step: Step) -> tuple[Check, ...]:
    if isinstance(step, plan.Require | plan.Hook):
        return (step.check,)
    if isinstance(step, plan.OnOthers):
        return () if step.keys == ALWAYS else (step.keys,)
    if isinstance(step, plan.Choose):
        return tuple(case.check for case in step.cases)
    if isinstance(step, plan.Merge):
        return tuple(part.check for part in step.parts)
    if isinstance(step, plan.Expect):
        return tuple(check for each in step.expectations for check in (each.after, each.before))
    return ()


def refusal_of(step: Step) -> Refusal | None:
    return getattr(step, "refusal", None)
