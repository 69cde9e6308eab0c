"""What the template of the decoders needs beyond the view: readers, locals, and a union's arms."""

from ...ir import types as ir
from ...ir.checks import Check
from ...ir.evaluate import COMPARISONS
from ...ir.values import KINDS
from ..backend.syntax import call
from . import escapes
from .names import reader_name
from .syntax import CHECKS, DECIMAL, READERS, RESERVED
from .types import Types

_MOST_COMPARED = 8
"""Up to this many strings, comparing with each is faster than a look-up."""
_SCALARS = {ir.Json: "json", ir.Null: "nothing", ir.Boolean: "boolean", ir.Number: "number"}
_FORMATS = {"date-time": "dateTime", "date": "date", "uuid": "uuid"}
_CONTAINERS = {ir.ListOf: "listOf", ir.MapOf: "mapOf", ir.Nullable: "nullable"}
_IN_LINE = {
    "string": {"min_length", "max_length", "pattern"},
    "integer": set(COMPARISONS),
    "number": set(COMPARISONS),
}
"""The checks that are tested in line, which is several times as fast as calling one."""
_PROTOTYPE = escapes.INHERITED | {"__proto__"} | {
    f"__{verb}{side}etter__" for verb in ("define", "lookup") for side in "GS"
}  # fmt: skip


def _scalar_name(shape: ir.Shape) -> str | None:
    """The name of the runtime's reader for a type that holds no other."""
    match shape:
        case ir.String(name):
            return _FORMATS.get(name or "", "string")
        case ir.Integer(wide, unsigned):
            return "uint64" if unsigned else "int64" if wide else "integer"
        case ir.Number(decimal=True):
            return None
        case ir.Enum(values, open=True):
            return values[0].kind
    return _SCALARS.get(type(shape))


class Decoders:
    def __init__(self, types: Types) -> None:
        self._types, self._syntax, self._use = types, types.syntax, types.syntax.use
        self._locals: set[tuple[str, str]] = set()
        self.most_compared = _MOST_COMPARED

    def reader(self, shape: ir.Shape) -> str:
        """A function of the runtime, or one that it builds."""
        if name := _scalar_name(shape):
            return self._use(READERS[name])
        match shape:
            case ir.Ref(name):
                return reader_name(self._types.type_name(name))
            case ir.Number():
                return self._use(DECIMAL["decimal"])
            case ir.Const() | ir.Enum():
                values = shape.values if isinstance(shape, ir.Enum) else [shape.value]
                return call(
                    self._use(READERS["literal"]), self._syntax.literal([v.data for v in values])
                )
            case ir.ListOf(inner) | ir.MapOf(inner) | ir.Nullable(inner):
                return call(self._use(READERS[_CONTAINERS[type(shape)]]), self.reader(inner))
            case ir.Checked(inner, checks):
                return self.checked(self.reader(inner), checks)
        raise AssertionError(f"{shape} is always a definition")

    def checked(self, reader: str, checks: tuple[Check, ...]) -> str:
        tests = [*map(self._types.checks.inline, checks)]
        return call(self._use(CHECKS["checked"]), reader, *tests) if tests else reader

    def named(self, hint: str, shape: ir.Type) -> str:
        """A reader, for a place that is evaluated for each value."""
        return self._types.scope.hoist(hint, self.reader(shape))

    def value(self, key: str) -> str:
        """That of a record's field."""
        if key in _PROTOTYPE:
            return call(self._use(READERS["own"]), "input", escapes.string(key))
        return f"input.{key}" if escapes.is_identifier(key) else f"input[{escapes.string(key)}]"

    def checks_in_line(self, shape: ir.Type) -> tuple[Check, ...]:
        if not isinstance(shape, ir.Checked):
            return ()
        known = _IN_LINE.get(_scalar_name(shape.inner) or "", set())
        return shape.checks if all(check.op in known for check in shape.checks) else ()

    def read(self, owner: str, key: str, shape: ir.Type) -> str:
        """The call that reads a field which is set, and not to null."""
        hint, arguments = f"{owner} {key}", (escapes.string(key), self.value(key))
        if isinstance(shape, ir.ListOf):
            return call("r.list", *arguments, self.named(f"{hint} item", shape.item))
        if isinstance(shape, ir.MapOf):
            return call("r.map", *arguments, self.named(f"{hint} entry", shape.value))
        if (method := _scalar_name(shape)) in ("string", "boolean", "integer", "number"):
            return call(f"r.{method}", *arguments)
        method = "member" if self._is_short_enum(shape) else "read"
        return call(f"r.{method}", *arguments, self.named(hint, shape))

    def _is_short_enum(self, shape: ir.Type) -> bool:
        if not isinstance(shape, ir.Ref):
            return False
        definition = self._types.definitions[shape.id]
        body = definition.body
        if not isinstance(body, ir.Enum) or body.open or definition.checks:
            return False
        return body.values[0].kind == "string" and len(body.values) <= _MOST_COMPARED

    def local(self, owner: str, key: str) -> str:
        """A variable that hides no reader, and no constant that is named after the record."""
        name = escapes.value_name(key)
        may_hide = name.startswith(("read", escapes.value_name(owner))) and not name.islower()
        if may_hide or name in RESERVED:
            name += "_"
        while (owner, name) in self._locals:
            name += "_"
        self._locals.add((owner, name))
        return name

    def branches(self, name: str, union: ir.Union) -> dict[ir.Branch, str]:
        """The reader of each, unless earlier ones with no guard take all of its kinds."""
        readers, taken = {}, set[str]()
        for branch in union.branches:
            if branch.tags or branch.fallback or not taken.issuperset(branch.kinds):
                readers[branch] = self.named(f"{name} {branch.label or 'member'}", branch.type)
            if branch.guard is None:
                taken.update(branch.kinds)
        return readers

    def by_kind(self, readers: dict[ir.Branch, str]) -> dict[tuple[ir.Branch, ...], list[str]]:
        """Each list of branches to try in turn, and the kinds of value that it is for."""
        arms: dict[tuple[ir.Branch, ...], list[str]] = {}
        for kind in KINDS:
            tried = [branch for branch in readers if kind in branch.kinds]
            last = next((at for at, each in enumerate(tried) if not each.guard), len(tried))
            if tried:
                arms.setdefault(tuple(tried[: last + 1]), []).append(kind)
        return arms

    def by_tag(self, readers: dict[ir.Branch, str]) -> dict[str, str]:
        return {tag: reader for branch, reader in readers.items() for tag in branch.tags}
