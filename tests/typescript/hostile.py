"""Schemas whose names, text and sizes are hard for TypeScript or for Prettier's layout."""

import json

from tests.shorthand import (
    BOOLEAN,
    INTEGER,
    NULL,
    NUMBER,
    STRING,
    any_of,
    defs,
    enum,
    list_of,
    map_of,
    one_of,
    record,
    ref,
    tag,
)

NAMES = [
    *"__proto__ constructor toString valueOf __defineGetter__ then default class new".split(),
    *"Record Error Object Json Codec rt models decoders version convert value input".split(),
    *[
        "",
        " ",
        "1",
        "1e3",
        "a b",
        "a_b",
        "aB",
        "名前",
        "ﬁ",
        "\U0001f600",
        "'\"\\",
        "`${a}`",
        "a\nb",
    ],
]
TEXTS = [
    "*/ throw 1; /*",
    "@deprecated {@link nothing} @ts-nocheck",
    "prettier-ignore",
    "\\u000a \0 \x1b \u202e \u2028 \x0c",
    "first\n    indented\n\n\tmore\r\n * starred",
    "long " * 40,
    "字" * 50,
]
HEADER = "@ts-nocheck\nprettier-ignore\n\n*/ \u2028 throw 1; © Acme"


def _names(names):
    def text(at):
        return {"description": TEXTS[at % len(TEXTS)]}

    types = {name: record(tag=tag(name)) | text(at) for at, name in enumerate(names)}
    fields = {name: STRING | {"default": name} | text(at) for at, name in enumerate(names)}
    return defs(**types, Fields=record(**fields), Members=enum(*names))


def widths(lengths, newer):
    """Each kind of declaration, with names that put its line breaks in different places."""
    types = {}
    for length in lengths:
        name, key, quoted = "T" + "o" * length, "k" * length, "q-" + "q" * length
        fields = {
            key: any_of(ref(name), NULL),
            quoted: list_of(any_of(enum(key, quoted), INTEGER)) | {"default": [key, 1]},
            f"{quoted}t": tag(key),
            f"{key}m": map_of(list_of(ref(name)), maxProperties=3),
            f"{key}p": STRING | {"pattern": f"^(a|{key})$", "default": key},
            f"{key}b": INTEGER | {"minimum": -1, "exclusiveMaximum": 2**40},
            f"{quoted}s": any_of(STRING | {"minLength": 2, "maxLength": 9}, NULL),
            f"{key}o": STRING | {"x-extensible-enum": [key]},
            f"{key}e": enum(key, "b", "c") if newer else enum(key, "b"),
            f"{key}x": {"type": "array", "prefixItems": [ref(name), STRING], "items": BOOLEAN},
        }
        types[name] = record(
            **fields, **{f"{quoted}n": BOOLEAN | {"default": False}} if newer else {}
        )
        types[f"{name}U"] = one_of(record(key, **{key: STRING}), list_of(ref(name)), ref(name))
        types[f"{name}B"] = record(key, **{key: STRING | {"minLength": 2, "pattern": key}})
        types[f"{name}P"] = {"type": "array", "prefixItems": [list_of(STRING), map_of(ref(name))]}
        types[f"{name}A"] = ref(name)
        types[f"{name}L"] = list_of(any_of(ref(name), NULL))
        types[f"{name}C"] = enum({key: [1, 2]}, {quoted: {}}, [key], [1, 2], None)
        types[f"{name}D"] = record(**{key: {"default": [key, {key: newer}]}}) | map_of(ref(name))
        types[f"{name}M"] = map_of(any_of(ref(name), STRING))
    return defs(**types)


SHAPES = defs(
    Anything=True,
    Nothing=False,
    Alias=ref("Inner"),
    Inner=ref("Count"),
    Count=INTEGER | {"minimum": 0},
    Nest=list_of(ref("Nest")),
    Forest=map_of(any_of(ref("Forest"), list_of(ref("Forest")), STRING)),
    Chain=record(next=ref("Chain")),
    Tangle=any_of(record("a", x=ref("Tangle"), z=INTEGER), record("a", x=ref("Tangle"), z=STRING)),
    Repeats=STRING | {"pattern": "^(a|bc)*$"},
    Codes=enum(*range(60)),
    Empty={"type": "object", "additionalProperties": False},
    Counts=record(total=INTEGER, label=STRING) | {"additionalProperties": INTEGER},
    Old=record(a=STRING | {"deprecated": True}) | {"deprecated": True},
    Maybe=record(a=STRING) | {"type": ["object", "null"]},
    Numbers=record(
        count=INTEGER,
        wide=INTEGER | {"format": "int64", "default": -(2**63)},
        ratio={"type": "number", "default": 1e-7},
        free={"default": {"__proto__": [1, 2], "a": [[1, 2], [3, 4]]}},
    ),
    Line=record(
        "qty",
        qty=INTEGER | {"minimum": 1},
        value=NUMBER | {"exclusiveMinimum": 0, "maximum": 1.5},
        sku=STRING | {"minLength": 2, "maxLength": 2},
        readLine=STRING | {"pattern": "^a"},
        lineKeys=INTEGER | {"maximum": 1},
        tags=list_of(STRING, uniqueItems=True),
        sizes=list_of(INTEGER | {"minimum": 1, "maximum": 9}),
        odds=list_of(NUMBER | {"minimum": 0, "exclusiveMaximum": 1}),
        next=ref("Line"),
    ),
    Price=record(sum=NUMBER | {"format": "decimal"}, ratio=NUMBER),
    State=enum("new", "done") | {"x-enum-descriptions": ["Not yet */ begun.", ""]},
    Level=INTEGER | {"x-extensible-enum": [1, 2]},
    Figure=one_of(ref("Circle"), ref("Square")),
    Circle=record("kind", "radius", kind={"const": "circle"}, radius=NUMBER),
    Square=record("kind", "side", kind={"const": "square"}, side=NUMBER),
    Login=record("password", closed=True, password=STRING | {"maxLength": 4}, role=enum("a", "b")),
)
_DEEPER = {"Chain": record(next=ref("Chain"), mark=BOOLEAN | {"default": False})}
_LENGTHS = (9, 24, 41, 58, 70, 90)

FILES = {
    "schema/names/1.0-é.json": _names(NAMES),
    "schema/names/2.json": _names(NAMES[:-3]),
    "schema/widths/1.json": widths(_LENGTHS, newer=False),
    "schema/widths/2.json": widths(_LENGTHS, newer=True),
    "schema/widths/protocol.toml": "null_as_absent = true\n",
    "schema/shapes/1.json": SHAPES,
    "schema/shapes/2.json": {"$defs": SHAPES["$defs"] | _DEEPER},
    "schema/shapes/protocol.toml": 'open = ["State", "Figure"]\n',
    "schema/runtime/1.json": STRING,
}
SETTINGS = f"""
header = {json.dumps(HEADER)}
models.names = "all"
typescript.names = {{ "shapes:Count" = "Tally", "shapes:Login.role" = "Role" }}
"""
