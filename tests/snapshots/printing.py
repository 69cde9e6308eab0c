"""The IR and plans as short text: a dataclass as a call, without what is at its default."""

import json
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass

from schemaloom.ir.checks import Check
from schemaloom.ir.values import Value
from schemaloom.targets.backend.layout import Layout


class _Layout(Layout):
    width, indent = 96, "  "


def shown(*things):
    return "\n".join(_Layout().wrapped(_line(thing), 0) for thing in things)


def _line(thing):
    match thing:
        case Value(text):
            return text
        case Check(op, args):
            return f"{op}({', '.join(map(_line, args))})"
        case tuple() | list():
            return f"[{', '.join(map(_line, thing))}]"
        case Mapping():
            return f"{{{', '.join(f'{_line(k)}: {_line(v)}' for k, v in sorted(thing.items()))}}}"
        case _ if is_dataclass(thing):
            return f"{type(thing).__name__}({', '.join(_arguments(thing))})"
    return json.dumps(thing) if isinstance(thing, str) else repr(thing)


def _arguments(thing):
    for field in (field for field in fields(thing) if field.compare):
        value = getattr(thing, field.name)
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if default is MISSING and not isinstance(value, bool | None):
            yield _line(value)
        elif value != default:
            yield f"{field.name}={_line(value)}"
