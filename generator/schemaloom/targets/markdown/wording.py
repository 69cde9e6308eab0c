"""Types and checks in words, as Markdown for one table cell."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any
from zlib import crc32

from ...base.characters import is_printable
from ...base.markdown_text import code, text
from ...ir import ids
from ...ir import types as ir
from ...ir.checks import ALWAYS, NEVER, Check
from ...ir.values import Value
from ..backend.names import Names
from ..backend.spelling import Spelling
from ..package import Binding

_BOUNDS = {
    "minimum": "at least {}",
    "exclusive_minimum": "more than {}",
    "maximum": "at most {}",
    "exclusive_maximum": "less than {}",
    "multiple_of": "a multiple of {}",
    "has_format": "a {}",
}
_UNITS = {"length": "character", "items": "item", "properties": "field"}
_LISTS = {"any_of": "at least one of", "one_of": "exactly one of", "none_of": "none of"}


def key_of(key: str) -> str:
    """In quotes if a code span would hide some of it."""
    is_plain = key and is_printable(key) and key == " ".join(key.split())
    return code(key if is_plain else json.dumps(key))


class Wording(Spelling[Names]):
    def __init__(self, binding: Binding) -> None:
        super().__init__(Names(binding, {}))
        self._schema = binding.schema
        names = [*self.definitions, *self._schema.unnamed_validators]
        self.names.types = {name: text(re.sub(f"^{ids.ROOT}", "Root", name)) for name in names}
        slugs = {name: re.sub("[^a-z0-9]+", "-", f"type-{name.lower()}") for name in names}
        slugs[ids.ROOT] = "root"
        uses = Counter(slugs.values())
        self.anchors = {
            name: slug if uses[slug] == 1 else f"{slug}-{crc32(name.encode()):08x}"
            for name, slug in slugs.items()
        }
        self._mentioned: set[str] = set()
        """The unnamed validators that some phrase links to."""

    def member_name(self, owner: str, value: Value) -> str:
        return self.literal(value)

    def literal(self, value: Value) -> str:
        return code(value.text if is_printable(value.text) else json.dumps(value.data))

    def link(self, name: str) -> str:
        if name in self._schema.unnamed_validators:
            self._mentioned.add(name)
        return f"[{self.type_name(name)}](#{self.anchors[name]})"

    def type(self, shape: ir.Shape, *, inside: bool = False) -> str:
        match shape:
            case ir.Ref(name):
                return self.link(name)
            case ir.Nullable(inner):
                words = self.type(inner, inside=True)
                words += ", or null" if isinstance(inner, ir.ListOf | ir.MapOf) else " or null"
                return f"({words})" if inside else words
            case ir.Checked(inner, checks):
                return f"{self.type(inner, inside=True)} ({self.checks(checks)})"
            case ir.ListOf(item):
                return f"list of {self.type(item, inside=True)}"
            case ir.MapOf(value):
                return f"map of {self.type(value, inside=True)}"
            case ir.Const(value):
                return self.literal(value)
            case ir.String(str(name)):
                return f"{name} string"
            case ir.Integer(wide, unsigned) if wide or unsigned:
                return "unsigned 64-bit integer" if unsigned else "64-bit integer"
            case ir.Number(decimal=True):
                return "exact decimal number"
            case ir.Json():
                return "any JSON"
        return type(shape).__name__.lower()

    def shared_constraints(self) -> dict[str, str]:
        """What each validator requires that a phrase so far links to."""
        found: dict[str, str] = {}
        while pending := self._mentioned - found.keys():
            found |= {name: self._check(self._schema.validator(name)) for name in pending}
        return dict(sorted(found.items()))

    def checks(self, checks: Iterable[Check]) -> str:
        return "; ".join(map(self._check, checks))

    def _nested(self, check: Check) -> str:
        words = self._check(check)
        return words if check.op == "matches" else f"({words})"

    def _check(self, check: Check) -> str:
        op, args = check.op, check.args
        if check in (ALWAYS, NEVER):
            return "anything" if check == ALWAYS else "not allowed"
        if op in _BOUNDS:
            return _BOUNDS[op].format(args[0])
        if op.startswith(("min_", "max_")):
            end = "least" if op.startswith("min_") else "most"
            plural = "" if args[0] == 1 else "s"
            return f"at {end} {args[0]} {_UNITS[op[4:]]}{plural}"
        if op == "none_of" and len(args) == 1:
            return f"not {self._nested(args[0])}"
        if op in _LISTS:
            return f"{_LISTS[op]} {', '.join(map(self._nested, args))}"
        match op:
            case "all_of":
                return self.checks(args)
            case "matches":
                return self.link(args[0].name)
            case "has_kind":
                kinds = [kind for kind in args if kind != "integer" or "fraction" not in args]
                return " or ".join(kinds).replace("fraction", "number")
            case "among":
                return " or ".join(map(self.literal, args)) or "not allowed"
            case "pattern":
                return f"matches {key_of(args[0].source)}"
            case "unique_items":
                return "no two items equal"
            case "required":
                return f"has {' and '.join(map(key_of, args))}"
            case "if_else":
                sides = zip(("if", "then", "else"), args, strict=True)
                return " ".join(
                    f"{w} {self._nested(c)}" for w, c in sides if c != ALWAYS or w == "if"
                )
            case "contains":
                most = f" and at most {args[2]}" if args[2] >= 0 else ""
                return f"at least {args[1]}{most} of the items: {self._nested(args[0])}"
            case "other_props" if args[-1] == NEVER:
                return f"no{_subject(op, args).removeprefix('each')}"
        return f"{_subject(op, args)}: {self._nested(args[-1])}"


def _subject(op: str, args: tuple[Any, ...]) -> str:
    """The parts of a value that a check is applied to."""
    if op == "other_props":
        spared = [*map(key_of, args[0]), *(f"those like {key_of(r.source)}" for r in args[1])]
        return f"each field but {', '.join(spared)}" if spared else "each field"
    if op == "pattern_props":
        return f"each field like {key_of(args[0].source)}"
    if op == "items_from":
        return f"each item from {args[0]} on" if args[0] else "each item"
    if op == "prop_names":
        return "each key"
    return f"item {args[0]}" if op == "item" else key_of(args[0])
