"""The last pass: turns a sketch into a hop, of just the functions that do something."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from ..ir import ids
from ..ir.checks import ALWAYS, NEVER, Check, call, reachable
from ..ir.types import Ref
from ..ir.values import ALL_KINDS, Kind, Value
from . import plan
from .context import Context
from .plan import Case, Choose, Function, Hop, Merge, Step, delegate
from .sketch import Entry, spread
from .steps import callees, checks_of, redirected

_ONLY_CALLS = (
    plan.Choose | plan.Merge | plan.IfFrom
    | plan.OnField | plan.OnOthers | plan.OnItem | plan.OnItems
)  # fmt: skip
_PASSES_NULL = (
    plan.SkipNull | plan.LeaveOut | plan.Undeclared | plan.Fill | plan.Need | plan.Move | plan.Hook
    | plan.OnField | plan.OnOthers | plan.OnItem | plan.OnItems
)  # fmt: skip


def acts(entry: Entry, active: set[str]) -> bool:
    """Whether a step can alter or refuse a value, given the nodes that can."""
    if entry.step is None:
        return False
    called = [name in active for name in callees(entry.step)]
    if isinstance(entry.step, plan.FirstOf):
        # A try that alters nothing cannot fail, and makes the others needless.
        return all(called)
    return any(called) or not isinstance(entry.step, _ONLY_CALLS)


def active_nodes(context: Context) -> set[str]:
    return spread(context.nodes, acts)


def hop_of(context: Context, entries: Mapping[str, str], active: set[str]) -> Hop:
    bodies = _Bodies(context, active)
    starts = {key: bodies.final(name) for key, name in sorted(entries.items()) if name in active}
    order = list(dict.fromkeys(starts.values()))
    seen = set(order)
    for name in order:
        fresh = [c for step in bodies.steps[name] for c in callees(step) if c not in seen]
        seen.update(fresh)
        order += dict.fromkeys(fresh)
    names = _function_ids(context, order)
    functions = [
        Function(own, _words(own), tuple(redirected(s, names.__getitem__) for s in bodies.steps[n]))
        for n, own in sorted(names.items(), key=lambda pair: pair[1])
    ]
    splits = _splits(context)
    checks = [check for f in functions for step in f.steps for check in checks_of(step)]
    checks += [check for choices in splits.values() for check, _ in choices]
    renames = {
        context.source.definitions[a].key or a: context.target.definitions[b].key or b
        for a, b in sorted(context.renames.items(), reverse=True)
    }
    return Hop(
        context.source_version.version,
        context.target_version.version,
        context.upgrade,
        tuple(functions),
        {key: names[name] for key, name in starts.items()},
        dict(sorted(renames.items())),
        reachable(checks, context.validator),
        splits,
        dict(sorted(context.hooks.items())),
    )


def _splits(context: Context) -> dict[str, tuple[tuple[Check, str], ...]]:
    """A converted message tells which of several types it became by its tag, or by its shape."""
    snapshot = context.target_version
    tags = {name: tag for tag, name in snapshot.messages.items()}

    def choice(name: str) -> tuple[Check, str]:
        check = context.in_target(context.target.check_of(Ref(name)))
        if name in tags:
            check = call("prop", snapshot.tag, Check("among", (Value.of(tags[name]),)))
        return check, context.target.definitions[name].key or name

    splits = context.lineage.splits if context.upgrade else {}
    keys = {name: context.source.definitions[name].key or name for name in splits}
    return {keys[name]: tuple(map(choice, heirs)) for name, heirs in sorted(splits.items())}


def _function_ids(context: Context, names: list[str]) -> dict[str, str]:
    """Each is named after its place. Of several for one place, the outer comes first."""
    counts: Counter[str] = Counter()
    found = {}
    for name in names:
        site = context.nodes[name].site
        found[name] = site + {0: "", 1: "@inner"}.get(counts[site], f"@inner {counts[site]}")
        counts[site] += 1
    return found


def _words(site: str) -> str:
    return site.replace(ids.ITEM, " item").replace(ids.ENTRY, " value").replace(ids.ROOT, "root")


def _kinds_of(check: Check) -> frozenset[Kind]:
    parts = check.args if check.op == "all_of" else (check,)
    return ALL_KINDS.intersection(*(part.args for part in parts if part.op == "has_kind"))


class _Bodies:
    """The steps of each active node. One that only hands its value on, or that does just what
    another does at the same place, gives way to that other."""

    def __init__(self, context: Context, active: set[str]) -> None:
        self._active = active
        self._instead: dict[str, str] = {}
        nodes = {name: node for name, node in context.nodes.items() if name in active}
        self.steps = {name: self._body(node.entries) for name, node in nodes.items()}
        count = -1
        while count < (count := len(self._instead)):
            first: dict[tuple[str, tuple[Step, ...]], str] = {}
            for name in (name for name in reversed(nodes) if name not in self._instead):
                steps = tuple(_simpler(redirected(step, self.final)) for step in self.steps[name])
                self.steps[name] = steps
                other = self._handed_to(steps) or first.setdefault((nodes[name].site, steps), name)
                if other != name:
                    self._instead[name] = other

    def final(self, name: str) -> str:
        while name in self._instead:
            name = self._instead[name]
        return name

    def _body(self, entries: list[Entry]) -> tuple[Step, ...]:
        steps = []
        for entry in (entry for entry in entries if acts(entry, self._active)):
            steps.append(self._trimmed(entry))
            if isinstance(entry.step, plan.Refuse):
                break
        return tuple(steps)

    def _own(self, name: str | None) -> str | None:
        return name if name in self._active else None

    def _trimmed(self, entry: Entry) -> Step:
        """The step without its calls to nodes that do nothing."""
        step = entry.step
        assert step
        if isinstance(step, plan.Move | plan.Expect):
            return replace(step, function=self._own(step.function))
        if isinstance(step, Merge):
            otherwise = self._own(step.otherwise)
            parts = (replace(part, function=self._own(part.function)) for part in step.parts)
            kept = (p for p in parts if p.check != NEVER and (p.function or p.holds or otherwise))
            return Merge(tuple(kept), otherwise, step.refusal)
        if not isinstance(step, Choose):
            return step
        cases: list[Case] = []
        later: frozenset[Kind] = frozenset()
        for case in reversed(step.cases):
            if case.function in self._active:
                cases.append(case)
                later |= _kinds_of(case.check)
            elif not entry.exclusive and later & _kinds_of(case.check):
                cases.append(Case(case.check, None))
        by_tag = tuple(pair for pair in step.by_tag if pair[1] in self._active)
        return Choose(step.tag, by_tag, tuple(reversed(cases)))

    def _handed_to(self, steps: tuple[Step, ...]) -> str | None:
        if len(steps) > 1 or not isinstance(step := steps[0], Choose) or step.tag is not None:
            return None
        *earlier, last = step.cases
        if not last.function or last.check != ALWAYS:
            return None
        is_null_case = [(case.check.args, case.function) for case in earlier] == [(("null",), None)]
        if not earlier or is_null_case and self._passes_null(last.function):
            return last.function
        return None

    def _passes_null(self, name: str) -> bool:
        def passes(step: Step) -> bool:
            if isinstance(step, Choose):
                return all("null" not in _kinds_of(case.check) for case in step.cases)
            return isinstance(step, _PASSES_NULL)

        return all(map(passes, self.steps[name]))


def _simpler(step: Step) -> Step:
    """A merge in which at most one function can apply is a plain choice."""
    if not isinstance(step, Merge):
        return step
    functions = {part.function for part in step.parts}
    if len(functions) > 1:
        return step
    function = functions.pop() if functions else step.otherwise
    if function and function == step.otherwise:
        return delegate(function)
    cases = [Case(call("any_of", *(part.check for part in step.parts)), function)]
    if step.otherwise:
        cases.append(Case(ALWAYS, step.otherwise))
    return Choose(None, (), tuple(cases))
