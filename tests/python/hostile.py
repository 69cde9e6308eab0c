"""Schemas whose names and text try to break Python, and types that are awkward in it."""

import json

NAMES = [
    *"class None True self type str int list dict rt ck dt date mro model_config".split(),
    *"Annotated Union Literal UUID JsonValue TYPES Any Model _Model __init__ __dict__".split(),
    *["", " ", "1", "a b", "a_b", "aB", "名前", "ﬁ", "fi", "İ", "\U0001f600", "'\"\\", "a\nb"],
    "a name that goes on and on " * 2,
]
TEXTS = [
    '"""; import os #',
    '"quoted"',
    "ends in \\",
    "\\N{oops} \\x \0 \x1b \u202e \u2028 \x0c",
    "first\n    indented\n\n\tmore\r\n",
    "long " * 40,
    "x" * 81,
    "字" * 50,
]
HEADER = "coding: nonsense\ntype: ignore\nfmt: off\n\n\0 © Acme"


def record(properties, **more):
    return {"type": "object", "properties": properties, **more}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def _names():
    fields = {
        name: {"type": "string", "default": name, "description": TEXTS[at % len(TEXTS)]}
        for at, name in enumerate(NAMES)
    }
    after = {"zz": {"type": "array", "items": {"type": "string", "format": "date"}}}
    types = {
        name: record({"tag": {"const": name, "default": name}}, description=TEXTS[at % len(TEXTS)])
        for at, name in enumerate(NAMES)
    }
    return {"$defs": {**types, "Fields": record(fields | after), "Members": {"enum": NAMES}}}


INTEGER, STRING = {"type": "integer"}, {"type": "string"}
MOMENT = {"type": "string", "format": "date-time"}
SHAPES = {
    "$defs": {
        "Box": record({"top-px": INTEGER}),
        "Layout": record(
            {
                "margin": ref("Box") | {"default": {"top-px": 4}},
                "panes": {"type": "array", "items": ref("Box"), "default": []},
                "rowKey": STRING,
                "size": {"type": "integer", "default": 2},
                "note": {"type": ["string", "null"]},
                "at": MOMENT,
                "since": MOMENT | {"default": "2020-01-01T00:00:00Z"},
                "either": {"anyOf": [MOMENT, INTEGER, ref("Box")]},
                "times": {"type": "array", "items": MOMENT, "uniqueItems": True},
                "free": {},
                "old": {"type": "number", "deprecated": True},
            }
        ),
        "Counts": record({"total": INTEGER}, additionalProperties=INTEGER, deprecated=True),
        "Open": {"type": "array", "prefixItems": [INTEGER, MOMENT], "minItems": 1, "items": STRING},
        "Pair": {
            "type": "array",
            "prefixItems": [INTEGER, ref("Box")],
            "minItems": 2,
            "items": False,
        },
        "Nest": {"anyOf": [INTEGER, {"type": "array", "items": ref("Nest")}]},
        "Chain": record({"next": ref("Chain"), "at": MOMENT}),
        "Tangle": {
            "oneOf": [
                record({"next": ref("Tangle"), "a": INTEGER}),
                record({"next": ref("Tangle"), "a": STRING}, required=["a"]),
            ]
        },
        "Sum": {"oneOf": [ref("Plus"), ref("Term")]},
        "Plus": record({"op": {"const": "+"}, "next": ref("Sum")}, required=["op", "next"]),
        "Term": record({"op": {"const": "."}, "free": {}}, required=["op"]),
        "Letters": {"type": "string", "pattern": "^\\p{L}+$"},
    }
}
KNOTS = {
    "Ping": {"type": "object", "additionalProperties": ref("Pong") | {"maxItems": 3}},
    "Pong": {
        "type": "array",
        "prefixItems": [{"const": "'\"\\"}, {"type": "array", "items": ref("Ping")}],
        "items": ref("Pong"),
    },
}


def _chain(**more):
    return record({"next": ref("Chain"), **more})


def _long(word):
    """Every kind of statement, with names and values that end near the end of a line."""
    choice = {"enum": [word, "b"], "default": word}
    fields = {"type": {"const": word, "default": word}, word: INTEGER, "choice": choice}
    return {f"T{word}": record(fields), f"S{word}": STRING | {"maxLength": 3}}


LONG = {key: body for n in (66, 74, 80, 90) for key, body in _long("w" * n).items()}

FILES = {
    "schema/knots/1.json": {"$defs": {"Chain": _chain()}},
    "schema/knots/2.json": {
        "$defs": {"Chain": _chain(size=INTEGER | {"default": 0})} | KNOTS | LONG
    },
    "schema/class/1.0-é.json": _names(),
    "schema/class/2.json": {"$defs": {"Fields": record({}), "Members": {"enum": NAMES[:3]}}},
    "schema/shapes/1.json": SHAPES,
}
SETTINGS = f"""\
header = {json.dumps(HEADER)}
[models]
class = "all"
[python.styles]
class = ["typeddict", "dataclass"]
knots = ["typeddict"]
shapes = ["typeddict", "dataclass", "msgspec"]
supervisor = ["typeddict", "dataclass", "msgspec"]
"""
