"""Turns a sketch into a hop: only the functions that can alter or refuse something remain."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ..base.findings import Finding
from ..ir import ids
from ..ir.checks import ALWAYS, Check, reachable
from ..ir.values import ALL_KINDS, Kind
from . import plan
from .context import Context
from .plan import Case, Choose, FirstOf, Function, Hop, Refusal, Step
from .rules import Use
from .sketch import Effect, Entry
from .steps import callees, checks_of

_SCOPED = (plan.OnField, plan.OnOthers, plan.OnItems)
_ON_ANY_VALUE = (plan.Refuse, plan.Require, plan.Replace, plan.Choose, plan.FirstOf)


def _refusal_of(step: Step | None) -> Refusal | None:
    return getattr(step, "refusal", None)


def _kinds_of(check: Check) -> frozenset[Kind]:
    parts = check.args if check.op == "all_of" else (check,)
    return ALL_KINDS.intersection(*(part.args for part in parts if part.op == "has_kind"))


def _redirected(step: Step, to: Callable[[str], str]) -> Step:
    match step:
        case plan.OnField() | plan.OnOthers() | plan.OnItem() | plan.OnItems():
            return replace(step, function=to(step.function))
        case FirstOf():
            return replace(step, functions=tuple(map(to, step.functions)))
        case Choose(tag, by_tag, cases):
            routed = (Case(case.check, case.function and to(case.function)) for case in cases)
            return Choose(tag, tuple((value, to(name)) for value, name in by_tag), tuple(routed))
    return step


class Pruner:
    def __init__(self, context: Context, entries: Mapping[str, tuple[str, bool]]) -> None:
        self._context, self._nodes, self._entries = context, context.nodes, entries
        self._callers: dict[str, list[str]] = {}
        for name, node in self._nodes.items():
            for callee in (c for e in node.entries if e.step for c in callees(e.step)):
                self._callers.setdefault(callee, []).append(name)
        self._active: set[str] = set()
        self._spread(self._nodes, self._activate)
        self._escaping: dict[str, set[Use]] = {name: set() for name in self._nodes}
        """The rule and the scope of each refusal that can leave a node."""
        self._spread(self._active, self._gather_scopes)
        self._steps: dict[str, tuple[Step, ...]] = {}
        self.uses: set[Use] = set()
        self.findings: list[Finding] = []

    def _spread(self, start: Iterable[str], update: Callable[[str], bool]) -> None:
        pending = list(start)
        while pending:
            if update(name := pending.pop()):
                pending += self._callers.get(name, ())

    def _acts(self, entry: Entry) -> bool:
        if entry.step is None or entry.guard:
            return False
        called = [name in self._active for name in callees(entry.step)]
        # An attempt that alters nothing cannot fail, and makes the other attempts needless.
        return (
            all(called)
            if isinstance(entry.step, FirstOf)
            else any(called) or not called and not isinstance(entry.step, Choose)
        )

    def _activate(self, name: str) -> bool:
        if name in self._active or not any(map(self._acts, self._nodes[name].entries)):
            return False
        self._active.add(name)
        return True

    def _gather_scopes(self, name: str) -> bool:
        found = self._escaping[name]
        count = len(found)
        for entry in filter(self._acts, self._nodes[name].entries):
            assert entry.step
            if refusal := _refusal_of(entry.step):
                found |= {(e.subject, scope) for e in entry.effects for scope in refusal.scopes}
            for callee in callees(entry.step) if not isinstance(entry.step, FirstOf) else ():
                found |= {
                    use
                    for use in self._escaping[callee]
                    if use[1] != getattr(entry.step, "scope", None)
                }
        return len(found) > count

    def effects(self) -> list[Effect]:
        found: list[Effect] = []
        pending = [name for name, reported in self._entries.values() if reported]
        seen = set(pending)
        while pending:
            for entry in self._nodes[pending.pop()].entries:
                if isinstance(entry.step, FirstOf) and not self._acts(entry):
                    continue
                found += entry.effects
                fresh = set(callees(entry.step)) - seen if entry.step and not entry.quiet else set()
                seen |= fresh
                pending += sorted(fresh)
        self.uses.update(use for effect in found for use in effect.uses)
        return list(map(self._with_real_options, found))

    def _with_real_options(self, effect: Effect) -> Effect:
        """`drop = true` is an option only where something can be left out."""
        if (
            "drop" not in effect.options
            or ids.without_aspects(effect.id) in self._context.droppable
        ):
            return effect
        return replace(effect, options=tuple(o for o in effect.options if o != "drop"))

    def hop(self) -> Hop:
        context = self._context
        entries = {
            key: self._forwarded(name)
            for key, (name, _) in self._entries.items()
            if name in self._active
        }
        order = list(dict.fromkeys(entries.values()))
        seen = set(order)
        bodies = {}
        for name in order:
            bodies[name] = [_redirected(step, self._forwarded) for step in self._body(name)]
            for callee in (c for step in bodies[name] for c in callees(step)):
                if callee not in seen:
                    seen.add(callee)
                    order.append(callee)
        final = self._function_ids(order)
        functions = [
            Function(own, _words(own), tuple(_redirected(s, final.__getitem__) for s in bodies[n]))
            for n, own in sorted(final.items(), key=lambda pair: pair[1])
        ]
        checks = (
            check for function in functions for step in function.steps for check in checks_of(step)
        )
        source, target = context.source_version, context.target_version
        renames = {
            source.schema.definitions[a].key or a: target.schema.definitions[b].key or b
            for a, b in sorted(context.renames.items())
        }
        return Hop(
            source.version,
            target.version,
            context.upgrade,
            tuple(functions),
            {key: final[name] for key, name in sorted(entries.items())},
            renames,
            reachable(checks, context.validator),
        )

    def _function_ids(self, names: Iterable[str]) -> dict[str, str]:
        """Each is named after its place. Of several for one place, the outer comes first."""
        owners: dict[str, str] = {}
        for name in names:
            own = self._nodes[name].site
            while owners.setdefault(own, name) != name:
                own += "@inner"
        return {name: own for own, name in owners.items()}

    def _body(self, name: str) -> tuple[Step, ...]:
        if name not in self._steps:
            entries = (e for e in self._nodes[name].entries if e.guard or self._acts(e))
            steps = list(map(self._trimmed, entries))
            ends = (at + 1 for at, step in enumerate(steps) if isinstance(step, plan.Refuse))
            self._steps[name] = tuple(steps[: next(ends, None)])
        return self._steps[name]

    def _trimmed(self, entry: Entry) -> Step:
        step = entry.step
        assert step
        if isinstance(step, _SCOPED) and step.scope:
            caught = {use for use in self._escaping[step.function] if use[1] == step.scope}
            self.uses.update((subject, f"drop {scope}") for subject, scope in caught)
            for subject, scope in caught if entry.cannot_drop else ():
                message = f"dropping {scope} would leave an invalid message: {entry.cannot_drop}"
                fix = "Drop something that encloses it, or refuse."
                self.findings.append(
                    self._context.rules.error(subject, "invalid-rule", message, fix)
                )
            return step if caught else replace(step, scope=None)
        if not isinstance(step, Choose):
            return step
        cases: list[Case] = []
        for case in reversed(step.cases):
            if case.function in self._active:
                cases.append(case)
            elif any(_kinds_of(case.check) & _kinds_of(later.check) for later in cases):
                cases.append(Case(case.check, None))
        by_tag = tuple(pair for pair in step.by_tag if pair[1] in self._active)
        return Choose(step.tag, by_tag, tuple(reversed(cases)))

    def _forwarded(self, name: str) -> str:
        """Skips functions that only hand their value on."""
        while (
            len(body := self._body(name)) == 1
            and isinstance(step := body[0], Choose)
            and step.tag is None
        ):
            *earlier, last = step.cases
            if not last.function or last.check != ALWAYS:
                break
            if earlier and not self._passes_null(last.function):
                break
            name = last.function
        return name

    def _passes_null(self, name: str) -> bool:
        def passes(step: Step) -> bool:
            if isinstance(step, Choose):
                return all("null" not in _kinds_of(case.check) for case in step.cases)
            return not isinstance(step, _ON_ANY_VALUE)

        return all(map(passes, self._body(self._forwarded(name))))


def _words(site: str) -> str:
    return site.replace(ids.ITEM, " item").replace(ids.ENTRY, " value").replace(ids.ROOT, "root")
