"""What `decoders.ts` holds: a reader for each definition, which also serves its encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...ir import types as ir
from ...ir.values import KINDS
from ..layout import Doc
from . import escapes
from .code import (
    array,
    call,
    clause,
    conditional,
    declaration,
    fits,
    literal,
    members,
    pure,
    signature,
    statement,
)
from .fields import FieldReads
from .names import reader_name
from .readers import MOST_COMPARED, Readers
from .syntax import CHECKS, MODELS
from .types import Types

_PARAMETERS = ("value: unknown", "depth: number")

Arms = dict[tuple[str, ...], list[str]]
"""Each list of statements, and the strings that it is the `case` of."""


@dataclass(frozen=True)
class Switch:
    head: str
    arms: Arms


@dataclass(frozen=True)
class Reader:
    signature: str
    result: str
    """Its last statement."""
    start: str = ""
    """A record's first statement."""
    fields: Sequence[str] = ()
    switches: Sequence[Switch] = ()
    """A union's: on the kind of the value, and on its tag."""
    constants: Sequence[str] = ()
    """Declared just above the function, and used only by it."""


class Decoders:
    def __init__(self, types: Types) -> None:
        self._types, self._readers = types, Readers(types)
        self._scope, self._use = types.scope, types.syntax.use
        self.enums: list[str] = []
        self.readers: list[Reader] = []
        for definition in types.binding.definitions:
            self._add(definition)

    def _add(self, definition: ir.Definition) -> None:
        name, body, checks = self._types.names[definition.id], definition.body, definition.checks
        if isinstance(body, ir.Enum) and not checks:
            left = f"export const {reader_name(name)}"
            self.enums.append(declaration(left, pure(self._readers.of(body))))
            return
        # `Fields` gives a record's reader its type, unless the last call could lead back to it.
        is_inferred = isinstance(body, ir.Record) and body.extra in (None, ir.Json()) and not checks
        has_type = not is_inferred and not self._types.in_place(definition.id)
        result = self._use(MODELS[name]) if has_type else ""
        public = signature(f"export function {reader_name(name)}", _PARAMETERS, result)
        read: Doc
        if not isinstance(body, ir.Record | ir.Union | ir.Tuple):
            read = self._readers.of(body)
        elif checks:
            read = self._scope.name(f"read {name} shape")
            self._structured(signature(f"function {read}", _PARAMETERS, result), name, body)
        else:
            self._structured(public, name, body)
            return
        whole = self._scope.hoist(f"{name} reader", self._readers.checked(read, checks))
        self._append(Reader(public, statement(*_returning(whole))))

    def _append(self, reader: Reader) -> None:
        self.readers.append(replace(reader, constants=self._scope.take_constants()))

    def _structured(self, head: str, name: str, body: ir.Record | ir.Union | ir.Tuple) -> None:
        if isinstance(body, ir.Record):
            self._append(self._record(head, name, body))
        elif isinstance(body, ir.Union):
            self._append(self._union(head, name, body))
        else:
            self._append(self._tuple(head, name, body))

    def _tuple(self, head: str, name: str, body: ir.Tuple) -> Reader:
        items = self._scope.hoist(f"{name} items", array([*map(self._readers.of, body.items)]))
        rest = [self._readers.named(f"{name} rest", body.rest)] if body.rest else []
        read = self._readers.runtime("tuple")
        return Reader(head, statement(*_returning(read, items, str(body.required), *rest)))

    def _record(self, head: str, name: str, record: ir.Record) -> Reader:
        declared = array([escapes.string(member.key) for member in record.fields])
        keys = self._scope.hoist(f"{name} keys", declared)
        fields = FieldReads(self._readers, name, record).statements()
        if record.extra is None:
            last = call("r.closed", keys)
        elif record.extra == ir.Json():
            last = call("r.open", keys)
        else:
            last = call("r.open", keys, self._readers.named(f"{name} others", record.extra))
        new = f"new {self._readers.runtime('Fields')}<{self._use(MODELS[name])}>"
        start = declaration("const r", call(new, "value", "depth"), 1)
        return Reader(head, statement("return ", last), start, fields)

    def _union(self, head: str, name: str, union: ir.Union) -> Reader:
        runtime, usable = self._readers.runtime, list(_reachable(union))
        readers = {b: self._readers.named(f"{name} {b.label or 'member'}", b.type) for b in usable}
        if not usable and union.tag is None:
            return Reader(head, statement(*_returning(runtime("unguarded"))))
        switches = []
        if arms := self._arms(name, union, readers):
            tagged = [] if union.tag is None else [escapes.string(union.tag)]
            kind = call(runtime("untaggedKind" if tagged else "kindOf"), "value", *tagged)
            switches.append(Switch(clause("switch", kind, 1), arms))
        if union.tag is None:
            return Reader(head, f"throw {runtime('noBranch')}();", switches=switches)
        tag = escapes.string(union.tag)
        known = {each: readers[branch] for branch in usable for each in branch.tags}
        line = f"switch ((value as {runtime('Entries')})?.[{tag}]) {{"
        if union.fallback or not 0 < len(known) <= MOST_COMPARED or not fits(line, 1):
            table = call(runtime("branches"), members(known.items(), broken=True))
            others = [self._scope.hoist(f"{name} tags", table)]
            others += [readers[union.fallback]] if union.fallback else []
            last = statement(*_returning(runtime("byTag"), tag, *others))
            return Reader(head, last, switches=switches)
        cases: Arms = {}
        for each, reader in known.items():
            cases.setdefault((statement(*_returning(reader), depth=3),), []).append(each)
        fault = call(runtime("unknownTag"), "value", tag, literal(list(known)))
        return Reader(head, statement("throw ", fault), switches=[*switches, Switch(line, cases)])

    def _arms(self, name: str, union: ir.Union, readers: dict[ir.Branch, str]) -> Arms:
        """One for each set of kinds that have the same branches to try."""
        arms: Arms = {}
        for kind in KINDS:
            lines = []
            for branch in (branch for branch in readers if kind in branch.kinds):
                action = _returning(readers[branch])
                if branch.guard is None:
                    lines.append(statement(*action, depth=3))
                    break
                guard = self._types.checks.hoisted(branch.guard, f"{name} is {branch.label}")
                test = call(self._use(CHECKS["passes"]), guard, "value", "depth")
                lines.append(conditional(test, action, depth=3))
            else:
                if lines:
                    unguarded = _returning(self._readers.runtime("unguarded"))
                    lines.append("break;" if union.tag else statement(*unguarded, depth=3))
            if lines:
                arms.setdefault(tuple(lines), []).append(kind)
        return arms


def _reachable(union: ir.Union) -> Iterator[ir.Branch]:
    """A branch is never picked if earlier ones with no guard take all of its kinds."""
    taken: set[str] = set()
    for branch in union.branches:
        if branch.tags or branch.fallback or not taken.issuperset(branch.kinds):
            yield branch
        if branch.guard is None:
            taken.update(branch.kinds)


def _returning(reader: str, *arguments: Doc) -> list[Doc]:
    return ["return ", call(reader, "value", "depth", *arguments)]
