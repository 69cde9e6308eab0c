"""What `codec.go` adds to the view: how each type is read and written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...ir import types as ir
from ...ir.checks import call as check_call
from ..backend.code import Items
from ..backend.view import DefinitionView
from ..layout import Doc
from .escapes import call, string
from .names import ADDITIONAL
from .syntax import WIRE
from .types import Types, constant_type, is_boxed


@dataclass(frozen=True)
class Transcoder:
    """The body of a `Transcode` method. A type with no `visits` has none."""

    visits: Sequence[str] = ()
    opening: str = ""
    check: str = ""
    variable: str = ""
    """A union's codec."""


def transcoder(model: DefinitionView[Types]) -> Transcoder:
    types, definition = model.spelling, model.ir
    if isinstance(definition.body, ir.Union):
        return Transcoder(variable=_union(types, definition, definition.body))
    found = _body(model)
    return replace(found, check=_check(types, definition)) if definition.checks else found


def wrapper(types: Types, name: str, shape: ir.Type) -> Transcoder:
    if isinstance(shape, ir.Const):
        return Transcoder([f"c.Const({types.syntax.literal(shape.value.data)})"])
    return Transcoder([f"{types.codec(shape, name)}(c, &m.Value)"])


def _check(types: Types, definition: ir.Definition) -> str:
    return types.checks.hoisted(check_call("all_of", *definition.checks), definition.name)


def _body(model: DefinitionView[Types]) -> Transcoder:
    types, body, place = model.spelling, model.ir.body, model.ir.name
    use = types.syntax.use
    match body:
        case ir.Record(_, None):
            last = f"{use(WIRE['NoAdditional'])}(c)"
            return Transcoder([*(field.visit for field in model.fields), last], "c.Record(func() {")
        case ir.Record(_, extra) if extra:
            visits = [field.visit for field in model.fields]
            codec = types.codec(extra, f"{place} additional")
            last = f"{use(WIRE['Additional'])}(c, &m.{ADDITIONAL}, {codec})"
            return Transcoder([*visits, last], "c.Record(func() {")
        case ir.Tuple():
            return _tuple(types, place, body)
        case ir.Enum(values):
            members = types.scope.hoist(
                f"all {place}", Items([m.name for m in model.members], model.name)
            )
            function = "StringEnum" if constant_type(values[0]) == "string" else "IntEnum"
            return Transcoder([f"{use(WIRE[function])}(c, m, {members})"])
    assert not isinstance(body, ir.Nominal)
    if is_boxed(model.ir):
        return wrapper(types, place, body)
    if isinstance(body, ir.Json | ir.Null | ir.Ref):
        return Transcoder()
    return Transcoder([f"{types.codec(body, place)}(c, (*{types.type(body)})(m))"])


def _tuple(types: Types, place: str, body: ir.Tuple) -> Transcoder:
    use, size, visits = types.syntax.use, len(body.items), []
    use(WIRE["Tuple"])
    for at, item in enumerate(body.items):
        codec = types.codec(item, f"{place} Item{at}")
        if at < body.required:
            visits.append(f"{use(WIRE['RequiredItem'])}(c, &m.Item{at}, {codec})")
        else:
            visits.append(f"{use(WIRE['OptionalItem'])}(c, {at}, &m.Item{at}, {codec})")
    if body.rest:
        codec = types.codec(body.rest, f"{place} rest")
        visits.append(f"{use(WIRE['RestItems'])}(c, {size}, &m.Rest, {codec})")
    opening = f"c.Tuple({body.required}, {-1 if body.rest else size}, func() {{"
    return Transcoder(visits or ["// It has no items."], opening)


def _union(types: Types, definition: ir.Definition, union: ir.Union) -> str:
    use, name = types.syntax.use, types.type_name(definition.id)
    cases = [_case(types, definition.id, branch) for branch in union.branches]
    if union.tag is None:
        codec = call(f"{use(WIRE['AsUnion'])}[{name}]", cases)
    else:
        codec = call(f"{use(WIRE['AsTaggedUnion'])}[{name}]", [string(union.tag), *cases])
    if definition.checks:
        codec = call(use(WIRE["Checked"]), [codec, _check(types, definition)])
    return types.syntax.text([f"var {types.codec(ir.Ref(definition.id), '')} = ", codec])


def _case(types: Types, union: str, branch: ir.Branch) -> Doc:
    syntax = types.syntax
    function = f"{syntax.use(WIRE['Case'])}[{types.member(union, branch)}]"
    case = [call(function, [string(tag) for tag in branch.tags])]
    if branch.kinds:
        case.append(f".For({', '.join(syntax.line(syntax.kind(kind)) for kind in branch.kinds)})")
    if branch.guard:
        case.append(call(".If", [types.checks.inline(branch.guard)]))
    return case
