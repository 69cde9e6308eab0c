"""The IR and plans as short text: a dataclass as a call, without what is at its default."""

import json
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass

from schemaloom.ir.checks import Check
from schemaloom.ir.values import Value
from schemaloom.targets.layout import bracketed, lay_out


def shown(*things):
    return "\n".join(lay_out(_doc(thing), 96, "  ") for thing in things)


def _doc(thing):
    match thing:
        case Value(text):
            return text
        case Check(op, args):
            return bracketed(f"{op}(", [*map(_doc, args)], ")")
        case tuple() | list():
            return bracketed("[", [*map(_doc, thing)], "]")
        case Mapping():
            return bracketed("{", [[_doc(k), ": ", _doc(v)] for k, v in sorted(thing.items())], "}")
        case _ if is_dataclass(thing):
            return bracketed(f"{type(thing).__name__}(", [*_arguments(thing)], ")")
    return json.dumps(thing) if isinstance(thing, str) else repr(thing)


def _arguments(thing):
    for field in (field for field in fields(thing) if field.compare):
        value = getattr(thing, field.name)
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if default is MISSING and not isinstance(value, bool | None):
            yield _doc(value)
        elif value != default:
            yield [f"{field.name}=", _doc(value)]
