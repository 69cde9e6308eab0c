"""Seeded random histories with their rules, and messages. Nothing here uses the generator.

The annotations that start with `x-` are for `tests/convert/meaning.py`.
"""

import copy
import itertools
import json
import random

from tests.convert.meaning import Reader
from tests.shorthand import any_of, enum, list_of, map_of, one_of, record, ref

_UUID = "0123abcd-89ab-4def-8123-456789abcdef"
_FORMATTED = {
    "date-time": ["2020-01-01T00:00:00Z", "2020-01-01T01:00:00+01:00", "2021-05-06T07:08:09.5Z"],
    "uuid": [_UUID, _UUID.upper(), _UUID.replace("0", "f")],
}
_SCALARS = [None, True, False, 0, 1, 2, 7, 3000, 2.5, "", "a", "b", "c", "d", "7", "abcd"]
_LEAVES = [
    *({"type": name} for name in ("string", "integer", "integer", "number", "boolean")),
    *({"type": "string", "format": name} for name in _FORMATTED),
    enum("a", "b"),
    enum("a", "b", "c"),
    {"type": ["string", "null"]},
    map_of({"type": "integer"}),
]
_NAMES = ("A", "B", "C")
_OTHER = record("other", other={"type": "string"})


def _beside(**keywords):
    return record(on={"type": "boolean"}, it={"type": "object"}) | keywords


_IS_ON, _HOLDS_A = {"required": ["on"]}, {"properties": {"it": ref("A")}}
PLACES = {
    "InList": (list_of(ref("A")), lambda a: [a], "/0"),
    "InMap": (map_of(ref("A")), lambda a: {"k": a}, "/k"),
    "InTuple": ({"type": "array", "prefixItems": [{}, ref("A")]}, lambda a: [1, a], "/1"),
    "InPattern": ({"patternProperties": {"^p": ref("A")}}, lambda a: {"p": a, "q": {}}, "/p"),
    "InThen": (_beside(**{"if": _IS_ON, "then": _HOLDS_A}), lambda a: {"on": True, "it": a}, "/it"),
    "InElse": (_beside(**{"if": _IS_ON, "else": _HOLDS_A}), lambda a: {"it": a}, "/it"),
    "InDependent": (
        _beside(dependentSchemas={"on": _HOLDS_A}),
        lambda a: {"on": True, "it": a},
        "/it",
    ),
    "InBranch": (
        any_of(_OTHER, record(it=ref("A"))),
        lambda a: {"other": "o", "it": a},
        "/it",
    ),
    "InSomeList": (any_of({"type": "array"}, list_of(ref("A"))), lambda a: [a], "/0"),
    "AsHeir": ({"allOf": [ref("A"), record(own={"type": "string"})]}, lambda a: a, ""),
    "AsAlias": (ref("A"), lambda a: a, ""),
}
"""Each place that can hold an A: its schema, the message around an A, and the A's pointer."""


def _toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value)


def rules_text(rules):
    return "".join(f"{json.dumps(subject)} = {_toml(rule)}\n" for subject, rule in rules.items())


class History:
    """Two to four versions. `rules[i]` belongs to the step that ends at `schemas[i + 1]`."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self._numbers = itertools.count()
        self._removed = []
        self._root = {"$defs": {}}
        for name in reversed(_NAMES):
            self._root["$defs"][name] = self._definition(list(self._root["$defs"]))
        self._root |= self._record(list(_NAMES), 4)
        self._root["$defs"] |= {name: schema for name, (schema, _, _) in PLACES.items()}
        self.schemas, self.rules = [self._root], []
        while len(self.schemas) < 2 or (len(self.schemas) < 4 and rng.random() < 0.5):
            self._root, rules, self._touched = copy.deepcopy(self._root), {}, set()
            for name in rng.choices(_NAMES, k=rng.randint(1, 3)):
                self._edit(name, rules)
            self._mend_defaults(self._root)
            self.schemas.append(self._root)
            self.rules.append(rules)

    def _fresh(self):
        return f"f{next(self._numbers)}"

    def _definition(self, inner):
        made = self._record(inner, 3)
        made["properties"] |= {"id": {"type": "string", "x-id": self._fresh()}}
        chance = self.rng.random()
        if chance < 0.2:
            made["required"].append("id")
        elif chance < 0.3:
            made["additionalProperties"] = False
        elif chance < 0.4:
            made |= self.rng.choice([{"minProperties": 1}, {"maxProperties": 3}])
        elif chance < 0.5:
            key = min(made["properties"])
            made["dependentRequired"] = {key: ["id"]}
        elif chance < 0.65:
            made["if"] = {"required": ["id"]}
            made[self.rng.choice(["then", "else"])] = self._record(inner, 1)
        return made

    def _record(self, inner, most):
        fields = {self._fresh(): self._field(inner) for _ in range(self.rng.randint(1, most))}
        return record(**fields) | {"required": [key for key in fields if self.rng.random() < 0.25]}

    def _branch(self, name):
        return ref(name) | {"x-branch": name}

    def _type(self, inner):
        rng = self.rng
        if not inner or rng.random() < 0.5:
            return copy.deepcopy(rng.choice(_LEAVES))
        named = ref(rng.choice(inner))
        branches = [self._branch(name) for name in rng.sample(inner, min(2, len(inner)))]
        return rng.choice(
            [
                named,
                dict(named),
                list_of(named),
                list_of(named, uniqueItems=True),
                map_of(named),
                any_of(named, {"type": "null"}),
                any_of(*branches),
                any_of(*branches, {"type": "string"}),
                one_of(*branches),
                {"type": "object", "patternProperties": {"^x": named}},
                {"allOf": [named, self._record([], 1)]},
            ]
        )

    def _field(self, inner):
        made = self._type(inner) | {"x-id": self._fresh()}
        if self.rng.random() < 0.45:
            self._give_default(made)
        return made

    def _give_default(self, schema):
        schema.pop("default", None)
        value = self._guess(Reader(self._root), schema, 4)
        if Reader(self._root).valid(schema, value):
            schema["default"] = value

    def _mend_defaults(self, value):
        """Takes away the defaults that an edit has made invalid."""
        if isinstance(value, dict | list):
            for inner in value.values() if isinstance(value, dict) else value:
                self._mend_defaults(inner)
        has_default = isinstance(value, dict) and "x-id" in value and "default" in value
        if has_default and not Reader(self._root).valid(value, value["default"]):
            del value["default"]

    def _edit(self, name, rules):
        rng, owner = self.rng, self._root["$defs"][name]
        if rng.random() < 0.3:
            owner = owner.get("then") or owner.get("else") or owner
        fields = owner["properties"]
        free = [k for k, s in fields.items() if s.get("x-id") not in self._touched and "x-id" in s]
        key = rng.choice(free) if free else None
        if key is None or rng.random() < 0.25:
            self._add(name, owner, rules)
            return
        self._touched.add(fields[key]["x-id"])
        edits = [self._remove, self._require, self._redefault, self._rename, self._move]
        edits += [self._limit, self._reshape, self._reshape]
        rng.choice(edits)(name, owner, key, rules)

    def _add(self, name, owner, rules):
        returning = [each for each in self._removed if each[0] == name and each[3] is not rules]
        if returning and owner is self._root["$defs"][name]:
            self._removed.remove(returning[0])
            _, key, made, _ = copy.deepcopy(returning[0])
            self._give_default(made)
        else:
            key, made = self._fresh(), self._field(_NAMES[_NAMES.index(name) + 1 :])
        if key in owner["properties"]:
            return
        self._touched.add(made["x-id"])
        owner["properties"][key] = made
        if self.rng.random() < 0.2:
            owner["required"].append(key)
        if made.get("type") == "integer" and self.rng.random() < 0.5:
            rules[f"{name}.{key}"] = {"fill": 2}
            made["x-implied"] = 2

    def _remove(self, name, owner, key, rules):
        self._removed.append((name, key, owner["properties"].pop(key), rules))
        self._rekey(owner, key, None)

    def _rekey(self, owner, old, new):
        def changed(keys):
            return [new if key == old else key for key in keys if key != old or new]

        owner["required"] = changed(owner["required"])
        if "if" in owner and new:
            owner["if"] = {"required": changed(owner["if"]["required"])}
        needs = owner.get("dependentRequired", {})
        for key in list(needs):
            needed = changed(needs.pop(key))
            needs |= dict.fromkeys(changed([key]), needed)

    def _require(self, name, owner, key, rules):
        owner["required"] = sorted(set(owner["required"]) ^ {key})

    def _redefault(self, name, owner, key, rules):
        self._give_default(owner["properties"][key])

    def _limit(self, name, owner, key, rules):
        schema = owner["properties"][key]
        if "enum" in schema:
            schema["enum"] = [*schema["enum"][self.rng.randint(0, 1) :], self._fresh()]
        elif schema.get("type") == "integer":
            schema["maximum"] = self.rng.choice([2, 5000])
        elif schema.get("type") == "string" and "format" not in schema:
            schema["type"] = ["string", "null"]
        elif "anyOf" in schema and "x-branch" in schema["anyOf"][0] and name == "A":
            known = [branch.get("x-branch") for branch in schema["anyOf"]]
            schema["anyOf"] += [self._branch(other) for other in "BC" if other not in known]

    def _rename(self, name, owner, key, rules):
        new = self._fresh()
        owner["properties"][new] = owner["properties"].pop(key)
        self._rekey(owner, key, new)
        rules[f"{name}.{new}"] = {"renamed_from": key}
        if self.rng.random() < 0.4:
            self._reshape(name, owner, new, rules)

    def _move(self, name, owner, key, rules):
        rng, fields = self.rng, owner["properties"]
        schema, was_required = fields.pop(key), key in owner["required"]
        self._rekey(owner, key, None)
        groups = [k for k, s in fields.items() if s.get("x-flat") and k not in self._touched]
        group = rng.choice([*groups, *groups, key, self._fresh()])
        if group not in fields:
            fields[group] = record() | {"x-flat": True, "required": []}
            if was_required:
                owner["required"].append(group)
                fields[group]["required"].append("inner" + key)
            elif rng.random() < 0.5:
                fields[group]["default"] = {}
        self._touched.add(group)
        fields[group]["properties"]["inner" + key] = schema
        rules[f"{name}.{group}.inner{key}"] = {"moved_from": f"{name}.{key}"}

    def _reshape(self, name, owner, key, rules):
        rng, old = self.rng, owner["properties"][key]
        plain = {k: v for k, v in old.items() if k not in ("x-id", "x-implied", "default")}
        if plain == {"type": "integer"}:
            rule, new = rng.choice(
                [
                    ({"scale": 1000}, plain | {"x-unit": 1000}),
                    ({"cast": True}, {"type": "string", "x-form": "digits"}),
                    ({"cast": "seconds"}, {"type": "string", "format": "date-time"}),
                ]
            )
        elif plain == {"type": "number"}:
            rule, new = {"scale": 100}, plain | {"x-unit": 100}
        elif plain.keys() == {"enum"} and "a" in plain["enum"]:
            values = ["d" if value == "a" else value for value in plain["enum"]]
            rule, new = {"map": [{"old": "a", "new": "d"}]}, enum(*values)
            new["x-values"] = {'"d"': "a"}
        elif plain.keys() == {"type", "additionalProperties"}:
            entry = record("name", "value", name={"type": "string"})
            entry["properties"]["value"] = plain["additionalProperties"] | {"x-id": "value"}
            rule = {"entries": {"key": "name", "value": "value"}}
            new = list_of(entry) | {"x-form": "entries"}
        elif "$ref" in plain or plain == {"type": "string"}:
            rule, new = {"wrap": rng.choice([True, "first"])}, list_of(plain) | {"x-form": "list"}
        else:
            return
        owner["properties"][key] = new | {"x-id": old["x-id"]}
        if "default" in old:
            self._give_default(owner["properties"][key])
        rules[f"{name}.{key}"] = rules.get(f"{name}.{key}", {}) | rule

    def _guess(self, reader, schema, depth, extra_keys=()):
        rng = self.rng

        def guess(inner, deeper=1):
            return self._guess(reader, inner, depth + deeper, extra_keys)

        if "default" in schema and rng.random() < 0.4:
            return copy.deepcopy(schema["default"])
        if "$ref" in schema:
            return guess(reader.target(schema), 0)
        if "allOf" in schema:
            return {k: v for part in schema["allOf"] for k, v in guess(part, 0).items()}
        if branches := schema.get("anyOf") or schema.get("oneOf"):
            first, second = (guess(rng.choice(branches), 0) for _ in range(2))
            mix = isinstance(first, dict) and isinstance(second, dict) and rng.random() < 0.4
            return first | second if mix else first
        size = rng.choice([0, 1, 1, 2]) if depth < 4 else 0
        if schema.get("type") == "array":
            return [guess(schema["items"]) for _ in range(size)]
        if schema.get("type") != "object":
            pool = _FORMATTED.get(schema.get("format")) or schema.get("enum") or _SCALARS
            return rng.choice([v for v in pool if reader.valid(schema, v)] or [None])
        if "properties" not in schema:
            inner = schema.get("additionalProperties") or schema["patternProperties"]["^x"]
            return {f"x{n}": guess(inner) for n in range(size)}
        made = {
            key: guess(inner)
            for key, inner in schema["properties"].items()
            if key in schema.get("required", ()) or rng.random() < (0.5 if depth < 4 else 0.15)
        }
        outcome = "then" if reader.valid(schema.get("if", {}), made) else "else"
        if outcome in schema:
            made |= guess(schema[outcome], 0)
        if extra_keys and rng.random() < 0.3:
            made.setdefault(rng.choice(extra_keys), rng.choice(_SCALARS))
        return made

    def messages(self, index, name, count, *, undeclared=False):
        """Valid messages of one version. With `undeclared`, some hold keys of other versions."""
        root = self.schemas[index]
        reader, schema = Reader(root), root if name == "#" else ref(name)
        keys = [k for s in self.schemas for n in _NAMES for k in s["$defs"][n]["properties"]]
        extra_keys = sorted({*keys, "zz"}) if undeclared else ()
        guesses = (self._guess(reader, schema, 0, extra_keys) for _ in range(count))
        return [guess for guess in guesses if reader.valid(schema, guess)]
