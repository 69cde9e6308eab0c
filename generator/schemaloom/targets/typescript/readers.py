"""The expression that reads a type: a function of the runtime, or one that it builds."""

from ...ir import types as ir
from ...ir.checks import Check
from ..layout import Doc
from .code import call, literal
from .names import reader_name
from .syntax import CHECKS, DECIMAL, READERS
from .types import Types

MOST_COMPARED = 8
"""Up to this many strings, comparing with each is faster than a look-up."""
_SCALARS = {ir.Json: "json", ir.Null: "nothing", ir.Boolean: "boolean", ir.Number: "number"}
_FORMATS = {"date-time": "dateTime", "date": "date", "uuid": "uuid"}


def scalar_name(shape: ir.Shape) -> str | None:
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


class Readers:
    def __init__(self, types: Types) -> None:
        self.types, self._use = types, types.syntax.use

    def runtime(self, name: str) -> str:
        return self._use(READERS[name])

    def of(self, shape: ir.Shape) -> Doc:
        if name := scalar_name(shape):
            return self.runtime(name)
        match shape:
            case ir.Ref(name):
                return reader_name(self.types.names[name])
            case ir.Number():
                return self._use(DECIMAL["decimal"])
            case ir.Const(value):
                return call(self.runtime("literal"), literal([value.data]))
            case ir.Enum(values):
                return call(self.runtime("literal"), literal([value.data for value in values]))
            case ir.ListOf(item):
                return call(self.runtime("listOf"), self.of(item))
            case ir.MapOf(inner):
                return call(self.runtime("mapOf"), self.of(inner))
            case ir.Nullable(inner):
                return call(self.runtime("nullable"), self.of(inner))
            case ir.Checked(inner, checks):
                return self.checked(self.of(inner), checks)
        raise AssertionError(f"{shape} is always a definition")

    def checked(self, read: Doc, checks: tuple[Check, ...]) -> Doc:
        if not checks:
            return read
        return call(self._use(CHECKS["checked"]), read, *map(self.types.checks.inline, checks))

    def named(self, hint: str, shape: ir.Type) -> str:
        """For a place that is evaluated for each value."""
        return self.types.scope.hoist(hint, self.of(shape))
