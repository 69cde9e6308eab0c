"""Seeded schemas that mix keywords as no sane author would, and values to try on them."""

import random

KEYS = ["a", "b", "c", "ab"]
SCALARS = [None, True, False, 0, 1, 2, -1, 3, 1.5, "", "a", "b", "ab", "abc"]
SIZES = [end + of for of in ("Length", "Items", "Properties") for end in ("min", "max")]
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object", "object"]


class Wild:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.schema = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **self._keywords(3, ["A", "B"]),
            "$defs": {"A": self._schema(2, ["B"]), "B": self._schema(2, [])},
        }

    def value(self, depth=3):
        rng, pick = self.rng, self.rng.random()
        if depth == 0 or pick < 0.4:
            return rng.choice(SCALARS)
        if pick < 0.6:
            return [self.value(depth - 1) for _ in range(rng.randint(0, 3))]
        return {key: self.value(depth - 1) for key in rng.sample(KEYS, rng.randint(0, 3))}

    def _schema(self, depth, reachable):
        return (
            self.rng.random() < 0.6
            if self.rng.random() < 0.08
            else self._keywords(depth, reachable)
        )

    def _keywords(self, depth, reachable):
        """`reachable` lists what may be referred to without entering a field or an item."""
        rng = self.rng

        def some(make):
            return [make() for _ in range(rng.randint(1, 3))]

        def keys():
            return rng.sample(KEYS, rng.randint(1, 2))

        def same():
            return self._schema(depth - 1, reachable)

        def inner():
            return self._schema(depth - 1, ["A", "B"])

        def count():
            return rng.randint(0, 2)

        makers = {
            "enum": lambda: some(lambda: self.value(1)),
            "const": lambda: self.value(1),
            "required": keys,
            "pattern": lambda: rng.choice(["^a", "b$"]),
            "multipleOf": lambda: rng.choice([2, 0.5]),
            "uniqueItems": lambda: True,
            "dependentRequired": lambda: {rng.choice(KEYS): keys()},
        }
        makers |= dict.fromkeys(["minimum", "exclusiveMaximum", *SIZES], count)
        if reachable:
            makers["$ref"] = lambda: f"#/$defs/{rng.choice(reachable)}"
        nested = {
            **dict.fromkeys(["allOf", "anyOf", "oneOf"], lambda: some(same)),
            **dict.fromkeys(["not", "if", "then", "else"], same),
            **dict.fromkeys(["items", "contains", "additionalProperties", "propertyNames"], inner),
            **dict.fromkeys(["unevaluatedItems", "unevaluatedProperties"], inner),
            "properties": lambda: {key: inner() for key in keys()},
            "patternProperties": lambda: {rng.choice(["^a", "b$"]): inner()},
            "dependentSchemas": lambda: {rng.choice(KEYS): same()},
            "prefixItems": lambda: some(inner),
        }
        names = [*makers]
        if depth > 0:
            names += ["properties", "anyOf", "oneOf", "$ref"] * 2 + [*nested] * 2
        makers |= nested
        schema = {
            name: makers[name]() for name in rng.sample(names, rng.randint(0, 3)) if name in makers
        }
        if rng.random() < 0.5:
            schema["type"] = sorted(set(some(lambda: rng.choice(TYPES))))
        return schema
