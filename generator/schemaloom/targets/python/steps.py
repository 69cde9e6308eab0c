"""One function of a plan as straight-line statements that copy only what they alter."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from itertools import groupby

from ...convert import plan
from ...ir.checks import ALWAYS, Check, has_kind
from ...ir.formats import CHECKED_FORMATS, has_format
from ...ir.values import ALL_KINDS, NULL, Value
from ..layout import Doc, bracketed, flat_text
from . import code
from .escapes import INDENT, string
from .inlining import RequireField, Step

_EDITS = (plan.SkipNull, plan.LeaveOut, plan.Fill, plan.OnField, plan.OnOthers, plan.Move)
_ON_OBJECTS = (*_EDITS, plan.Need, RequireField)
_IS_NULL = has_kind(["null"])
_NOT_NULL = has_kind(ALL_KINDS - {"null"})
_LONGEST_INLINE = 36


class Body:
    def __init__(
        self,
        name: str,
        functions: Mapping[str, str],
        idle: set[str],
        name_check: Callable[[Check, str], str],
        imports: set[str],
    ) -> None:
        self._functions, self._idle, self._name_check = functions, idle, name_check
        self._name, self._imports = name, imports
        self._lines: list[str] = []
        self._depth = 1
        self._may_own = False

    def write(self, steps: Sequence[Step]) -> list[str]:
        groups = [(k, [*g]) for k, g in groupby(steps, lambda s: isinstance(s, _ON_OBJECTS))]
        for on_objects, group in groups:
            if not on_objects:
                for step in group:
                    self._on_value(step)
            elif group is groups[-1][1]:
                with self._block("if not isinstance(value, dict)"):
                    self._say("return value")
                self._on_object(group)
            else:
                with self._block("if isinstance(value, dict)"):
                    self._on_object(group)
        assignment = f"{INDENT}value = "
        if self._lines and self._lines[-1].startswith(assignment):
            self._lines[-1] = self._lines[-1].replace(assignment, f"{INDENT}return ", 1)
        elif not isinstance(steps[-1], plan.Refuse):
            self._say("return value")
        return self._lines

    def _say(self, *parts: Doc) -> None:
        self._lines.append(INDENT * self._depth + code.printed(parts, self._depth))

    def _bind(self, start: str, value: Doc) -> None:
        self._lines.append(INDENT * self._depth + code.bound(start, value, self._depth))

    @contextmanager
    def _block(self, *heading: Doc) -> Iterator[None]:
        self._say(*heading, ":")
        self._depth += 1
        yield
        self._depth -= 1

    def _runtime(self, name: str, *arguments: Doc) -> Doc:
        self._imports.add(name)
        return code.call(name, *arguments)

    def _gone(self) -> str:
        self._imports.add("GONE")
        return "GONE"

    def _key(self, key: str) -> str:
        """A long key goes in a variable, so that no condition needs splitting."""
        if len(text := string(key)) <= _LONGEST_INLINE and text.isascii():
            return text
        self._bind("key = ", text)
        return "key"

    def _reason(self, refusal: plan.Refusal) -> list[Doc]:
        return [code.prose(refusal.reason), *map(string, refusal.scopes)]

    def _refuse(self, at: str, refusal: plan.Refusal) -> None:
        self._say("raise ", self._runtime("Refusal", at, *self._reason(refusal)))

    def _lose(self, at: str, kind: str) -> None:
        self._say(code.call("lost.append", f'({at}, "{kind}")'))

    def _function(self, step: plan.OnField | plan.OnOthers | plan.OnItems) -> Doc:
        name = self._functions[step.function]
        return self._runtime("or_drop", name, string(step.scope)) if step.scope else name

    def _apply(self, helper: str, *arguments: Doc) -> None:
        self._say("value = ", self._runtime(helper, "value", "at", "lost", *arguments))

    def _delegate(self, function: str | None) -> None:
        if function is None:
            self._say("pass")
        else:
            self._say("value = ", code.call(self._functions[function], "value", "at", "lost"))

    def _holds(self, subject: str, values: Sequence[Value], *, negated: bool = False) -> Doc:
        data = [value.data for value in values]
        if len(data) == 1 and len(text := flat_text(code.literal(data[0]))) <= 16:
            (only,) = data
            if only is None or isinstance(only, bool):
                return f"{subject} {'is not' if negated else 'is'} {text}"
            # Python's own equality would take true for 1, and a timestamp for no text.
            word = isinstance(only, str) and not any(has_format(f, only) for f in CHECKED_FORMATS)
            if word and text.isascii() or only in ([], {}):
                return f"{subject} {'!=' if negated else '=='} {text}"
        return ["not " * negated, self._runtime("is_among", subject, *map(code.literal, data))]

    def _passes(
        self, check: Check, hint: str, subject: str = "value", *, negated: bool = False
    ) -> Doc:
        if check.op == "none_of" and len(check.args) == 1:
            return self._passes(check.args[0], hint, subject, negated=not negated)
        if check in (_IS_NULL, _NOT_NULL):
            return self._holds(subject, [NULL], negated=negated == (check == _IS_NULL))
        if check.op == "among":
            return self._holds(subject, check.args, negated=negated)
        if check.op == "has_kind":
            return ["not " * negated, self._runtime("is_kind", subject, *map(string, check.args))]
        return ["not " * negated, code.call("ck.passes", self._name_check(check, hint), subject)]

    def _on_value(self, step: Step) -> None:
        match step:
            case plan.Refuse(refusal):
                self._refuse("at", refusal)
            case plan.Require(check, refusal):
                with self._block("if ", self._passes(check, f"{self._name} fits", negated=True)):
                    self._refuse("at", refusal)
            case plan.Replace(pairs, lossy):
                for old, new in pairs:
                    with self._block("if ", self._holds("value", [old])):
                        if lossy:
                            self._lose("at", "replaced")
                        self._bind("return ", code.literal(new.data))
            case plan.Choose():
                self._choose(step)
            case plan.FirstOf(functions, refusal):
                self._apply("first_of", *(self._functions[name] for name in functions))
                with self._block(f"if value is {self._gone()}"):
                    self._refuse("at", refusal)
            case plan.OnItem(index, function):
                self._apply("on_item", self._functions[function], str(index))
            case plan.OnItems(start):
                self._apply("on_items", self._function(step), *[f"start={start}"] * bool(start))

    def _choose(self, step: plan.Choose) -> None:
        word = "if "
        if step.tag is not None:
            tag, word = self._key(step.tag), "elif "
            with self._block(f"if isinstance(value, dict) and {tag} in value"):
                if not step.by_tag:
                    self._say("pass")
                else:
                    with self._block(f"match value[{tag}]"):
                        for name, function in step.by_tag:
                            with self._block(f"case {string(name)}"):
                                self._delegate(function)
        for case in step.cases:
            if case.check == ALWAYS:
                with self._block("else") if word == "elif " else nullcontext():
                    self._delegate(case.function)
                return
            hint = f"{self._functions.get(case.function or '', self._name)} applies"
            with self._block(word, self._passes(case.check, hint)):
                self._delegate(case.function)
            word = "elif "

    def _on_object(self, steps: Sequence[Step]) -> None:
        self._may_own = False
        if sum(isinstance(step, _EDITS) for step in steps) > 1:
            self._say("given = value")
        for step in steps:
            match step:
                case plan.OnOthers(known):
                    known_keys = [code.literal(known)] if known else []
                    self._apply("on_others", self._function(step), *known_keys)
                case plan.Move(routes, refusal):
                    moves = code.listed([self._route(route) for route in routes])
                    moved = self._runtime("move", "value", "at", moves, *self._reason(refusal))
                    self._say("value = ", moved)
                case plan.OnField(key, scope=str()):
                    self._apply("on_fields", self._function(step), string(key))
                case RequireField(key, check, refusal):
                    hint, key = f"{self._name} {key} fits", self._key(key)
                    fails = self._passes(check, hint, f"value[{key}]", negated=True)
                    both = flat_text([f"if {key} in value and ", fails])
                    short = code.fits(f"{both}:", self._depth)
                    with (
                        self._block(both if short else f"if {key} in value"),
                        nullcontext() if short else self._block("if ", fails),
                    ):
                        self._refuse(f"(at, {key})", refusal)
                case plan.OnField() | plan.SkipNull() | plan.LeaveOut() | plan.Fill() | plan.Need():
                    self._on_field(step, self._key(step.key))
            self._may_own |= isinstance(step, _EDITS)

    def _route(self, route: plan.Route) -> Doc:
        keep = [f"keep={route.keep}"] if route.keep else []
        return self._runtime("Route", code.literal(route.source), code.literal(route.target), *keep)

    def _copy(self) -> None:
        self._say("value = value.copy()", " if value is given else value" * self._may_own)

    def _on_field(self, step: Step, key: str) -> None:
        at, field = f"(at, {key})", f"value[{key}]"
        match step:
            case plan.Need(_, refusal):
                with self._block(f"if {key} not in value"):
                    self._refuse(at, refusal)
            case plan.Fill(_, value, lossy):
                with self._block(f"if {key} not in value"):
                    if lossy:
                        self._lose(at, "filled")
                    self._copy()
                    self._bind(f"{field} = ", code.literal(value.data))
            case plan.SkipNull():
                with self._block(f"if value.get({key}, ...) is None"):
                    self._copy()
                    self._say(f"del {field}")
            case plan.LeaveOut(_, quiet):
                with self._block(f"if {key} in value"):
                    if quiet:
                        with self._block("if ", self._holds(field, quiet, negated=True)):
                            self._discard(step, at)
                    else:
                        self._discard(step, at)
                    if quiet or not step.refusal:
                        self._copy()
                        self._say(f"del {field}")
            case plan.OnField(_, function):
                idle = function in self._idle
                with self._block(f"if old := value.get({key})" if idle else f"if {key} in value"):
                    if not idle:
                        self._say(f"old = {field}")
                    self._say("new = ", code.call(self._functions[function], "old", at, "lost"))
                    with self._block("if new is not old"):
                        self._copy()
                        self._say(f"{field} = new")

    def _discard(self, step: plan.LeaveOut, at: str) -> None:
        if step.refusal:
            self._refuse(at, step.refusal)
        else:
            self._lose(at, "dropped")


def signature(name: str) -> str:
    return code.printed(
        bracketed(f"def {name}(", ["value: Any", "at: At", "lost: Lost"], ") -> Any:")
    )
