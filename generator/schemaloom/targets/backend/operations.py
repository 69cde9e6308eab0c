"""A plan's steps as operations of the runtime, which has the same ones in every language.

OnField("note", "Order.note", scope="Order.note")
Operation("on_field", "note", Operation("or_drop", "Order.note", Ref("Order.note")))
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import assert_never

from ...convert import plan
from ...ir.checks import ALWAYS, Check, call, has_kind
from ...ir.values import ALL_KINDS, NULL, Value
from ..naming import snake

_NOT_NULL = (has_kind(ALL_KINDS - {"null"}), call("none_of", call("among", NULL)))


@dataclass(frozen=True)
class Ref:
    """A function, by its id. As a statement, a call of it."""

    id: str


@dataclass(frozen=True)
class Values:
    values: tuple[Value, ...]
    spread: bool = False
    stored: bool = False
    """They go into the message."""


@dataclass(frozen=True)
class HookRef:
    name: str


@dataclass(frozen=True)
class Operation:
    name: str
    arguments: tuple["Argument", ...]
    """An operation comes only last, and stands for a function that does just that."""


Listed = tuple[str, ...] | tuple[Ref, ...]
Argument = str | int | None | Check | plan.Refusal | Ref | Listed | Values | HookRef | Operation
Action = Ref | Operation | None


@dataclass(frozen=True)
class Guard:
    """Ends the function if the operation gives true."""

    test: Operation


@dataclass(frozen=True)
class Choice:
    """The first arm whose test passes or, with a `tag`, whose label is the value's tag."""

    arms: tuple[tuple[Operation | str, Action], ...]
    otherwise: Action = None
    tag: str | None = None


Statement = Ref | Operation | Guard | Choice


def operation(name: str, *arguments: Argument) -> Operation:
    return Operation(name, arguments)


def by_tag(step: plan.Choose) -> Choice:
    return Choice(tuple((tag, Ref(function)) for tag, function in step.by_tag), tag=step.tag)


def statements(step: plan.Step, tagged: Ref | None = None) -> Iterator[Statement]:
    """A Choose with both a tag and cases leaves the tag to the function `tagged`."""
    match step:
        case plan.Refuse(refusal):
            yield operation("refuse", refusal)
        case plan.Require(check, refusal) if check in _NOT_NULL:
            yield operation("refuse_null", refusal)
        case plan.Require(check, refusal):
            yield operation("require", check, refusal)
        case plan.Replace(pairs, lossy):
            for old, new in pairs:
                values = Values((old,), spread=True), _stored(new)
                yield Guard(operation("replace" if lossy else "swap", *values))
        case plan.Choose():
            yield from _choice(step, tagged)
        case plan.FirstOf(functions, refusal):
            yield operation("first_of", tuple(map(Ref, functions)), refusal)
        case plan.Merge(parts, otherwise, refusal):
            for part in parts:
                yield operation("part", part.check, _ref(part.function), *part.holds)
            yield operation("merge", _ref(otherwise), refusal)
        case plan.Expect(function, expectations, refusal):
            for each in expectations:
                yield operation("expect_last" if each.last else "expect", each.after, each.before)
            yield operation("verify", _ref(function), refusal)
        case plan.IfFrom(version, function):
            yield operation("if_from", version, Ref(function))
        case plan.SkipNull(key):
            yield operation("skip_null", key)
        case plan.LeaveOut() | plan.Undeclared():
            yield from _removal(step)
        case plan.Fill(key, value, lossy):
            yield operation("fill" if lossy else "spell_out", key, _stored(value))
        case plan.Need(key, refusal):
            yield operation("need", key, refusal)
        case plan.OnField(key):
            yield operation("on_field", key, _scoped(step))
        case plan.OnOthers(known, keys=keys) if keys == ALWAYS:
            yield operation("on_others", known, _scoped(step))
        case plan.OnOthers(known, keys=keys):
            yield operation("on_others_like", known, keys, _scoped(step))
        case plan.OnItem(index, function):
            yield operation("on_item", index, Ref(function))
        case plan.OnItems(start):
            item = _scoped(step)
            yield operation("on_items_from", start, item) if start else operation("on_items", item)
        case plan.Move():
            yield from _move(step)
        case plan.Hook(name, takes, gives, check, refusal):
            yield operation("hook", name, HookRef(name), takes, gives, check, refusal)
        case plan.Wrap() | plan.Unwrap():
            yield operation("wrap" if isinstance(step, plan.Wrap) else "unwrap")
        case plan.Respell(format):
            yield operation(f"respell_{snake(format)}")
        case plan.Cast("string" | "integer" as to, refusal):
            yield operation("to_text" if to == "string" else "to_integer", refusal)
        case plan.Cast(to, refusal, per_second):
            yield operation(f"to_{snake(to)}", per_second, refusal)
        case plan.Scale(times, over, refusal):
            yield operation("scale", times, over, refusal)
        case plan.ToEntries(key, value, refusal) | plan.FromEntries(key, value, refusal):
            name = "to_entries" if isinstance(step, plan.ToEntries) else "from_entries"
            yield operation(name, (key,) if value is None else (key, value), refusal)
        case _:
            assert_never(step)


def _ref(function: str | None) -> Ref | None:
    return None if function is None else Ref(function)


def _stored(*values: Value) -> Values:
    return Values(values, spread=True, stored=True)


def _scoped(step: plan.OnField | plan.OnOthers | plan.OnItems) -> Ref | Operation:
    function = Ref(step.function)
    return function if step.scope is None else operation("or_drop", step.scope, function)


def _choice(step: plan.Choose, tagged: Ref | None) -> Iterator[Statement]:
    if step.tag is not None and not step.cases:
        yield from [by_tag(step)] if step.by_tag else []
        return
    arms: list[tuple[Operation, Action]] = []
    otherwise = None
    if step.tag is not None:
        arms.append((operation("has", step.tag), tagged))
    for case in step.cases:
        if case.check == ALWAYS:
            otherwise = _ref(case.function)
            break
        arms.append((operation("passes", case.check), _ref(case.function)))
    while arms and otherwise is None and arms[-1][1] is None:
        arms.pop()
    if arms:
        yield Choice(tuple(arms), otherwise)
    elif otherwise:
        yield otherwise


def _removal(step: plan.LeaveOut | plan.Undeclared) -> Iterator[Operation]:
    is_declared = isinstance(step, plan.LeaveOut)
    if step.spelling:
        yield operation("compare_as", step.key, Ref(step.spelling))
    if step.refusal:
        name = "leave_out" if is_declared else "refuse_undeclared"
        yield operation(name, step.key, Values(step.quiet), step.refusal)
    else:
        name = "drop" if is_declared else "drop_undeclared"
        yield operation(name, step.key, Values(step.quiet, spread=True))


def _move(step: plan.Move) -> Iterator[Operation]:
    if step.function is None and are_renames(step.routes):
        for route in step.routes:
            yield operation("rename", route.source[0], route.target[0], step.refusal)
        return
    for route in step.routes:
        yield operation("route", route.source, route.target, route.keep, _stored(*route.starts))
    yield operation("move", _ref(step.function), step.refusal)


def are_renames(routes: Sequence[plan.Route]) -> bool:
    """Whether they stay within one object, and one after another does as well as all at once."""
    sources = {route.source for route in routes}
    return all(len(r.source) == len(r.target) == 1 and r.target not in sources for r in routes)
