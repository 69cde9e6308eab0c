"""Schemas whose names and text try to break Go, and types that are awkward in it."""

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
    record,
    ref,
    tag,
)

NAMES = [
    *"type func string any nil error init main wire time json c m _ id Id ID".split(),
    *"ReadWire WriteWire MarshalMsgpack MarshalJSON SchemaKey".split(),
    *"AdditionalProperties additional_properties".split(),
    *"Convert Converter Message DecodeMessage SchemaVersion Opt Reader Error TestVectors".split(),
    *"size size_or_default".split(),
    *["", " ", "1", "a b", "a_b", "aB", "名前", "ß", "İ", "\U0001f600", "'\"`\\", "a\nb"],
    "a name that goes on and on " * 4,
]
TEXTS = [
    "*/ /* `raw` \"quoted\" ``typeset'' wire.Missing time.Now \\",
    "go:build ignore\n+build ignore\n//go:generate false\nline x.go:1",
    "\0 \x1b \u202e \u2028 \x0c \ufeff",
    "first\n    indented\n\n\tmore\r\n\nA Heading\n\n# Another\n\n- item\n* item\n1. item\n\nlast",
    "[link]: https://example.com\n\nuses [link]",
    "long " * 40,
    "字" * 120,
]
HEADER = "+build ignore\n*/ go:build ignore\n\n\t© Acme"
DECIMAL = NUMBER | {"format": "decimal"}
WIDE = {f"f{at}": INTEGER for at in range(70)}
MOMENT = STRING | {"format": "date-time"}


def _names():
    texts = {name: {"description": TEXTS[at % len(TEXTS)]} for at, name in enumerate(NAMES)}
    fields = {name: STRING | {"default": name} | texts[name] for name in NAMES}
    types = {name: record(tag=tag(name)) | texts[name] for name in NAMES}
    return defs(**types, Fields=record() | {"properties": fields}, Members=enum(*NAMES))


SHAPES = defs(
    Box=record(top=INTEGER),
    Defaults=record(
        margin=ref("Box") | {"default": {"top": 4}},
        since=MOMENT | {"default": "2020-01-01T00:00:00Z"},
        until=any_of(MOMENT, NULL) | {"default": "2020-01-01T00:00:00Z"},
        most=INTEGER | {"format": "uint64", "default": 2**64 - 1},
        least=INTEGER | {"format": "int64", "default": -(2**63)},
        ratio=NUMBER | {"default": 1e300},
        note=any_of(STRING, NULL) | {"default": "none"},
        free={"default": {"a": [1, None]}},
        either=any_of(INTEGER, STRING) | {"default": "x"},
        sign=ref("Sign") | {"default": -1},
        old=STRING | {"deprecated": True},
    ),
    Sign=enum(-1, 0, 1),
    Login=record("password", closed=True, password=STRING | {"maxLength": 4}, sign=ref("Sign")),
    Row={"type": "array", "prefixItems": [INTEGER, MOMENT], "minItems": 1, "items": STRING},
    Alias=ref("OtherAlias"),
    OtherAlias=ref("Box"),
    Anything=True,
    NotText={"not": STRING | {"minLength": 2}},
    Nothing=False,
    Lookahead=STRING | {"pattern": "^(?!no)"},
    Nest=any_of(INTEGER, list_of(ref("Nest")), map_of(ref("Nest"))),
    Chain=record(next=ref("Chain")),
    Wide=record(*WIDE, **WIDE),
    Bill=record("amount", amount=DECIMAL),
    State=enum("new", "sent") | {"x-enum-descriptions": ["Not sent yet.", ""]},
    Shape={"oneOf": [ref("Circle"), ref("Square"), ref("Frame")]},
    Circle=record("kind", "radius", kind=tag("circle"), radius=NUMBER),
    Square=record("kind", kind=tag("square"), sides=list_of(ref("Side")) | {"minItems": 1}),
    Side=record(top=INTEGER | {"minimum": 1}),
    Frame=record("kind", "inner", kind=tag("frame"), inner=ref("Shape")),
    Contact=record(email=STRING, phone=STRING) | {"minProperties": 1},
    Pattern=record(a=STRING) | {"patternProperties": {"^b": ref("Box")}},
    Parcel=record(
        "id",
        "sent",
        id=STRING | {"format": "uuid"},
        sent=MOMENT,
        weight=NUMBER | {"exclusiveMinimum": 0},
        count=any_of(INTEGER | {"multipleOf": 3}, NULL),
        code=STRING | {"pattern": "^[A-Z]+-[0-9]+$"},
        labels=list_of(STRING | {"minLength": 1, "maxLength": 2}),
        boxes=list_of(ref("Box")) | {"uniqueItems": True},
        row=ref("Row"),
        price=DECIMAL | {"maximum": 100},
        shape=ref("Shape"),
        state=ref("State"),
        contact=ref("Contact"),
        maze=ref("Pattern"),
    ),
)


def _link(**more):
    return record("next", next=ref("Maze"), **more)


# Going down, each level is tried as Left, which fails only after all that is inside it is done.
OLD_MAZE = defs(
    Maze=any_of(BOOLEAN, ref("Left"), ref("Right")),
    Left=_link(size=INTEGER),
    Right=_link(size=STRING),
)
NEW_MAZE = defs(
    Maze=any_of(BOOLEAN, ref("Link")),
    Link=_link(size=any_of(INTEGER, STRING), loud=BOOLEAN | {"default": False}),
)

FILES = {
    "schema/func/1.0-é_test.json": _names(),
    "schema/func/2_linux.json": defs(Fields=record(), Members=enum(*NAMES[:3])),
    "schema/shapes/1.json": SHAPES,
    "schema/shapes/protocol.toml": 'open = ["State", "Shape"]',
    "schema/maze/1.json": OLD_MAZE,
    "schema/maze/2.json": NEW_MAZE,
}
SETTINGS = f"""\
header = {json.dumps(HEADER)}
initialisms = ["TI"]
models = {{ func = "all", maze = "all" }}
go.names = {{ "shapes:Box.top" = "Above" }}
"""
