"""The third pass: of the checks that did not change, keeps only those that a step can break."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ..ir.checks import ALWAYS, Check
from ..ir.codec import governs
from .context import Context
from .edits import Edit, Edits
from .plan import Expect, delegate
from .sketch import NOTHING, Entry


def keep_needed_rechecks(context: Context, edits: Edits) -> None:
    for name, node in context.nodes.items():
        for entry in node.entries:
            if isinstance(entry.step, Expect):
                _trim(context, edits, entry, entry.step)
            elif entry.recheck:
                question = _Question(context, edits, entry.renamed)
                if not question.can_become(False, entry.recheck, edits.of(name)):
                    entry.step, entry.effects = None, ()


def _trim(context: Context, edits: Edits, entry: Entry, step: Expect) -> None:
    kept = []
    for index, expectation in enumerate(step.expectations):
        risk = (entry.at_risk or {}).get(index)
        question = _Question(context, edits, entry.renamed)
        if risk and not question.can_become(True, risk, edits.of(step.function)):
            expectation = replace(expectation, before=ALWAYS)
        if expectation.last or expectation.before != ALWAYS:
            kept.append(expectation)
    while kept and kept[-1].before == ALWAYS:
        kept.pop()
    if kept:
        entry.step = replace(step, expectations=tuple(kept))
    else:
        entry.step, entry.effects = delegate(step.function or NOTHING), ()


class _Question:
    """Whether some edits can turn a check of the target. In doubt, they can."""

    def __init__(self, context: Context, edits: Edits, renamed: Mapping[str, str]) -> None:
        self._context, self._edits = context, edits
        self._renamed = renamed
        self._asked: set[tuple[bool, str, frozenset[Edit]]] = set()

    def can_become(
        self, verdict: bool, check: Check, edits: frozenset[Edit], *, is_inner: bool = False
    ) -> bool:
        op, args = check.op, check.args

        def can(verdict: bool, part: Check) -> bool:
            return self.can_become(verdict, part, edits, is_inner=is_inner)

        if not edits:
            return False
        if op in ("all_of", "any_of", "none_of"):
            return any(can(verdict != (op == "none_of"), part) for part in args)
        if op in ("one_of", "if_else"):
            tests, outcomes = (args, ()) if op == "one_of" else (args[:1], args[1:])
            is_turned = any(can(True, test) or can(False, test) for test in tests)
            return is_turned or any(can(verdict, part) for part in outcomes)
        if op == "matches":
            if (question := (verdict, args[0].name, edits)) in self._asked:
                return False
            self._asked.add(question)
            return can(verdict, self._context.target.validator(args[0].name))
        keys = {} if is_inner else self._renamed
        # A renamed field is converted under its old key, and the check knows it by its new one.
        moved = [replace(e, key=keys[e.key]) for e in edits if e.key is not None and e.key in keys]
        allowed_for = {*keys, *keys.values()}
        return any(self._turns(verdict, check, edit, allowed_for) for edit in (*edits, *moved))

    def _turns(self, verdict: bool, check: Check, edit: Edit, renamed: Collection[str]) -> bool:
        op, args = check.op, check.args
        if edit.kind == "replace" or op == "among":
            return True
        if edit.kind == "change":
            return self._turns_inside(verdict, check, edit)
        if edit.kind == "rename":
            if op in ("prop_names", "pattern_props"):
                return True
            return edit.key not in renamed and _looks_at(check, edit.key)
        adds = edit.kind == "add"
        if op in ("min_properties", "min_items", "max_properties", "max_items"):
            return verdict == (adds == op.startswith("min"))
        if op == "required":
            return verdict == adds and _looks_at(check, edit.key)
        if op in ("item", "contains") or op == "items_from" and args[0]:
            return edit.key is None
        is_universal = op in ("prop_names", "items_from", "unique_items")
        return verdict != adds and (is_universal or _looks_at(check, edit.key))

    def _turns_inside(self, verdict: bool, check: Check, edit: Edit) -> bool:
        op, inner = check.op, self._edits.of(edit.inner)
        if op == "unique_items":
            return edit.key is None and (verdict or edit.inner in self._edits.merging)
        if op == "contains":
            verdicts, part = (True, False), check.args[0]
        elif op in ("item", "items_from") or op != "required" and _looks_at(check, edit.key):
            verdicts, part = (verdict, verdict), check.args[-1]
        else:
            return False
        return any(self.can_become(each, part, inner, is_inner=True) for each in set(verdicts))


def _looks_at(check: Check, key: str | None) -> bool:
    if check.op == "required":
        return key is None or key in check.args
    is_about_keys = check.op in ("prop", "pattern_props", "other_props")
    return is_about_keys and (key is None or governs(check, key))
