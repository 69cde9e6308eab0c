"""What a message means, worked out from the raw snapshot with `jsonschema` alone.

A schema says what its parts stand for in annotations, which the generator ignores:

    x-id        the identity of a field, which outlasts its key and its place
    x-branch    the identity of a union's branch
    x-implied   the value that the versions without this field stand for
    x-flat      this object only groups fields of the record around it
    x-unit      a number counts in 1/x-unit
    x-values    the value that each value stands for
    x-form      "list" of one, "digits", "epoch" in seconds, or "entries" of name and value
"""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from jsonschema import Draft202012Validator, FormatChecker

NOTHING = "no value"
_DEPTH = 7
_FORMATS = FormatChecker(["uuid"])


@_FORMATS.checks("date-time", raises=ValueError)
def _is_date_time(value):
    return not isinstance(value, str) or datetime.fromisoformat(value).tzinfo


@dataclass
class Seen:
    """One declared field."""

    key: str
    value: object
    default: object


@dataclass
class Object:
    fields: dict = field(default_factory=dict)
    others: dict = field(default_factory=dict)
    branches: dict = field(default_factory=dict)
    """The branches that it matches, each with how many keys that requires."""


class Reader:
    def __init__(self, root):
        self.root = root
        self._validator = Draft202012Validator(root, format_checker=_FORMATS)

    def valid(self, schema, value):
        return self._validator.evolve(schema=schema).is_valid(value)

    def target(self, schema):
        return self.root["$defs"][schema["$ref"].rpartition("/")[2]]

    def applied(self, schema, value):
        """The schema, and each other one that it applies to this same value."""
        if not isinstance(schema, dict):
            return []
        inner = list(schema.get("allOf", []))
        if "$ref" in schema:
            inner.append(self.target(schema))
        inner += [b for k in ("anyOf", "oneOf") for b in schema.get(k, []) if self.valid(b, value)]
        if "if" in schema:
            inner.append(schema.get("then" if self.valid(schema["if"], value) else "else"))
        if isinstance(value, dict):
            inner += [s for key, s in schema.get("dependentSchemas", {}).items() if key in value]
        return [schema, *(found for each in inner for found in self.applied(each, value))]

    def _inside(self, applied, key):
        """The schemas of an item, or of a key that no schema declares."""
        found = []
        for schema in applied:
            if isinstance(key, int):
                first = schema.get("prefixItems", [])
                found.append(first[key] if key < len(first) else schema.get("items"))
            else:
                patterns = schema.get("patternProperties", {})
                matched = [s for pattern, s in patterns.items() if re.search(pattern, key)]
                found += matched or [schema.get("additionalProperties")]
        return {"allOf": [schema for schema in found if isinstance(schema, dict)]}

    def meaning(self, schema, value, depth=0):
        applied = self.applied(schema, value)
        notes = {k: v for each in applied for k, v in each.items() if k.startswith("x-")}
        form = notes.get("x-form")
        if isinstance(value, list):
            items = [self.meaning(self._inside(applied, i), v, depth) for i, v in enumerate(value)]
            if form == "entries":
                pairs = zip(value, items, strict=True)
                return Object(others={v["name"]: item.fields["value"].value for v, item in pairs})
            return items[0] if form == "list" and len(items) == 1 else items
        if isinstance(value, dict):
            return self._object(applied, value, depth)
        if value is None:
            return None
        formats = {each.get("format") for each in applied}
        if "date-time" in formats:
            return Fraction(datetime.fromisoformat(value).timestamp())
        if "uuid" in formats:
            return value.lower()
        if form == "digits":
            return Fraction(value) if re.fullmatch(r"0|-?[1-9]\d*", value) else value
        value = notes.get("x-values", {}).get(json.dumps(value), value)
        if isinstance(value, bool):
            return f"the boolean {value}"
        return value if isinstance(value, str) else Fraction(str(value)) / notes.get("x-unit", 1)

    def _object(self, applied, value, depth):
        result, declared = Object(), set()
        for schema in applied:
            if "x-branch" in schema:
                parts = self.applied(schema, value)
                required = {key for part in parts for key in part.get("required", [])}
                result.branches[schema["x-branch"]] = len(required)
            for key, own in schema.get("properties", {}).items():
                declared.add(key)
                default = NOTHING
                if "default" in own and depth < _DEPTH:
                    default = self.meaning(own, own["default"], depth + 1)
                seen = self.meaning(own, value[key], depth + 1) if key in value else default
                if "x-implied" in own and seen == own["x-implied"]:
                    default = seen
                if not own.get("x-flat"):
                    if "x-id" in own:
                        result.fields[own["x-id"]] = Seen(key, seen, default)
                elif isinstance(seen, Object):
                    result.fields |= seen.fields
                else:
                    absent = self._object([own], {}, depth + 1).fields
                    result.fields |= {i: Seen(f.key, NOTHING, f.default) for i, f in absent.items()}
        for key in value.keys() - declared:
            result.others[key] = self.meaning(self._inside(applied, key), value[key], depth + 1)
        return result

    def spelled_out(self, schema, value, depth=0):
        """The message with its defaults written."""
        applied = self.applied(schema, value)
        if isinstance(value, list):
            return [self.spelled_out(self._inside(applied, i), v) for i, v in enumerate(value)]
        if not isinstance(value, dict) or depth > 2:
            return value
        result = dict(value)
        for key, own in (pair for each in applied for pair in each.get("properties", {}).items()):
            if key in result or own.get("default") is not None:
                result[key] = self.spelled_out(own, result.get(key, own.get("default")), depth + 1)
        return result


def difference(before, after, path=""):
    """Where `after` does not mean what `before` did, or None."""
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        pairs = enumerate(zip(before, after, strict=True))
        return next(filter(None, (difference(a, b, f"{path}/{i}") for i, (a, b) in pairs)), None)
    if isinstance(before, Object) and isinstance(after, Object):
        return next(filter(None, _differences(before, after, path)), None)
    return None if before == after else f"{path} is {after!s:.60}, and was {before!s:.60}"


def _is_idle(seen):
    return seen.value is NOTHING or seen.value == seen.default


def _differences(before, after, path):
    if before.branches and after.branches:
        most = max(after.branches.values())
        if not any(b in before.branches for b, count in after.branches.items() if count == most):
            yield f"{path} is read as another branch"
    shared = before.fields.keys() & after.fields.keys()
    for name in sorted(shared):
        old, new = before.fields[name], after.fields[name]
        # With no value, or just the null that stands for none, the reader's own default is right.
        if old.value is NOTHING or (old.value is None and _is_idle(old) and new.value is NOTHING):
            yield None if _is_idle(new) else f"{path}/{new.key} was made up"
        else:
            yield difference(old.value, new.value, f"{path}/{old.key}")
    for side, words in ((before, "was lost"), (after, "came alive")):
        # A key that one branch of a union reads is not lost because another branch read it too.
        read = {side.fields[name].key for name in shared}
        for name in sorted(side.fields.keys() - shared):
            seen = side.fields[name]
            if not _is_idle(seen) and not (side.branches and seen.key in read):
                yield f"{path}/{seen.key} {words}"
    for key in sorted(before.others.keys() - {seen.key for seen in after.fields.values()}):
        yield difference(before.others[key], after.others.get(key, NOTHING), f"{path}/{key}")
