"""Seeded random schemas, edits of them, and messages. Nothing here uses the generator."""

import copy
import itertools
import random

from jsonschema import Draft202012Validator

from tests.shorthand import (
    BOOLEAN,
    INTEGER,
    NULL,
    NUMBER,
    STRING,
    any_of,
    enum,
    list_of,
    map_of,
    one_of,
    record,
    ref,
)

SCALARS = [None, True, False, 0, 1, 2, 7, -3, 2.5, "", "a", "b", "c", "abcd", "é🚲"]
_LEAVES = [STRING, INTEGER, NUMBER, BOOLEAN, {}, enum("a", "b"), enum(1, 2, "a"), {"const": "a"}]
_LIMITS = {
    "string": [{"minLength": 1}, {"maxLength": 2}, {"pattern": "^a"}, {"not": {"const": "b"}}],
    "integer": [{"minimum": 1}, {"exclusiveMaximum": 2}, {"multipleOf": 2}],
    "number": [{"exclusiveMinimum": 0}, {"maximum": 2}],
    "array": [{"minItems": 1}, {"maxItems": 1}, {"uniqueItems": True}],
    "object": [{"minProperties": 1}, {"maxProperties": 2}],
}


def parts(value):
    """Every object inside a value, itself included."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts(inner)


class Protocol:
    """Two versions. Each declared field has a key that occurs nowhere else in its version."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self._numbers = itertools.count()
        self.old = self._record(2) | {"$defs": {"A": self._record(1), "B": self._record(1)}}
        self.new = copy.deepcopy(self.old)
        for _ in range(self.rng.randint(1, 3)):
            self._edit(
                self.rng.choice(
                    [p for p in parts(self.new) if p.get("type") == "object" and "properties" in p]
                )
            )

    def _key(self):
        return f"f{next(self._numbers)}"

    def _type(self, depth):
        rng = self.rng
        inner = lambda: self._type(depth - 1)  # noqa: E731
        makers = [
            lambda: list_of(inner()),
            lambda: map_of(inner()),
            lambda: self._record(depth - 1),
            lambda: any_of(inner(), NULL),
            lambda: rng.choice([any_of, one_of])(inner(), inner()),
            lambda: one_of(self._tagged(depth - 1), self._tagged(depth - 1)),
            lambda: any_of(self._record(depth - 1), self._record(depth - 1)),
            lambda: {
                "type": "array",
                "prefixItems": [inner()],
                "items": rng.choice([False, STRING]),
            },
            lambda: list_of(ref(rng.choice("AB"))),
            lambda: any_of(ref(rng.choice("AB")), NULL),
        ]
        made = (
            rng.choice(makers)() if depth > 0 and rng.random() < 0.7 else dict(rng.choice(_LEAVES))
        )
        if "type" in made and made["type"] in _LIMITS and rng.random() < 0.2:
            made |= rng.choice(_LIMITS[made["type"]])
        return copy.deepcopy(made)

    def _field(self, depth):
        made = self._type(depth)
        if self.rng.random() < 0.4 and "$ref" not in str(made):
            self._give_default(made)
        return made

    def _give_default(self, schema):
        schema.pop("default", None)
        valid = [v for v in [*SCALARS, []] if Draft202012Validator(schema).is_valid(v)]
        if valid and "const" not in schema:
            schema["default"] = self.rng.choice(valid)

    def _record(self, depth):
        fields = {self._key(): self._field(depth) for _ in range(self.rng.randint(1, 3))}
        required = [key for key in fields if self.rng.random() < 0.3]
        return record(*required, closed=self.rng.random() < 0.4, **fields)

    def _tagged(self, depth):
        made = self._record(depth)
        made["properties"]["kind"] = {"const": self._key()}
        made["required"] = ["kind", *made.get("required", [])]
        return made

    def _edit(self, owner):
        rng, fields = self.rng, owner["properties"]
        key = rng.choice([k for k in fields if k != "kind"] or [None])
        required = owner.setdefault("required", [])
        edit = (
            rng.choice(
                [
                    "add",
                    "add",
                    "remove",
                    "require",
                    "close",
                    "retype",
                    "null",
                    "limit",
                    "default",
                    "branch",
                    "depend",
                ]
            )
            if key
            else "add"
        )
        if edit == "add":
            fields[key := self._key()] = self._field(1)
            required += [key] if rng.random() < 0.2 else []
        elif edit == "remove":
            del fields[key]
            owner["required"] = [k for k in required if k != key]
            owner.pop("dependentRequired", None)
        elif edit == "require":
            owner["required"] = sorted(set(required) ^ {key})
        elif edit == "close":
            owner["additionalProperties"] = owner.get("additionalProperties") is False
        elif edit == "retype":
            fields[key] = self._field(1)
        elif edit == "depend":
            owner["dependentRequired"] = {key: [rng.choice(sorted(fields))]}
        elif edit == "default":
            if "$ref" not in str(fields[key]):
                self._give_default(fields[key])
        else:
            schema = fields[key]
            schema.pop("default", None)
            if edit == "limit":
                schema |= rng.choice(_LIMITS.get(schema.get("type"), [{}]))
            elif "oneOf" in schema:
                schema["oneOf"].append(self._tagged(0))
            else:
                fields[key] = any_of(schema, dict(NULL) if edit == "null" else self._type(1))

    def _guess(self, root, schema, depth):
        rng = self.rng
        if "$ref" in schema:
            return self._guess(root, root["$defs"][schema["$ref"][-1]], depth)
        if "default" in schema and rng.random() < 0.5:
            return schema["default"]
        if branches := schema.get("anyOf") or schema.get("oneOf"):
            return self._guess(root, rng.choice(branches[::-1][: 1 if depth > 5 else None]), depth)
        size = rng.randint(0, 2) if depth < 5 else 0
        if schema.get("type") == "array":
            rest = [] if schema["items"] is False else [schema["items"]] * size
            items = schema.get("prefixItems", []) + rest
            return [self._guess(root, item, depth + 1) for item in items]
        if schema.get("type") != "object":
            return rng.choice(
                [
                    v
                    for v in [*SCALARS, schema.get("const")]
                    if Draft202012Validator(schema).is_valid(v)
                ]
                or [None]
            )
        wanted = {
            k: s
            for k, s in schema.get("properties", {}).items()
            if k in schema.get("required", ()) or depth < 5 and rng.random() < 0.6
        }
        extra = schema.get("additionalProperties", {})
        if extra is not False and ("properties" not in schema or rng.random() < 0.2):
            wanted |= {f"x{n}": {} if extra is True else extra for n in range(size)}
        return {key: self._guess(root, inner, depth + 1) for key, inner in wanted.items()}

    def messages(self, schema, count):
        guesses = (self._guess(schema, schema, 0) for _ in range(count))
        return list(filter(Draft202012Validator(schema).is_valid, guesses))

    def mutant(self, message):
        """A copy with one place changed, which may or may not be valid."""
        message = copy.deepcopy(message)
        holder = self.rng.choice(list(parts(message)))
        key = self.rng.choice([*holder, "other"])
        if key in holder and self.rng.random() < 0.3:
            del holder[key]
        else:
            holder[key] = self.rng.choice([*SCALARS, [], {}, [None], {"kind": "a"}])
        return message
