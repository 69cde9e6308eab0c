"""The binding contract at its edges, with expectations worked out from the contract."""

import msgpack

from tests.conformance.cases import Ask, Text
from tests.projects import hazards
from tests.shorthand import (
    BOOLEAN,
    INTEGER,
    NULL,
    NUMBER,
    STRING,
    any_of,
    defs,
    list_of,
    map_of,
    one_of,
    record,
    ref,
    tag,
)

SCHEMA = defs(
    Numbers=record(
        count=INTEGER,
        wide={"type": "integer", "format": "int64"},
        unsigned={"type": "integer", "format": "uint64"},
        ratio=NUMBER,
        cents={"type": "number", "multipleOf": 0.01},
        either=any_of(NUMBER, INTEGER),
        free={},
    ),
    Formats=record(
        at={"type": "string", "format": "date-time"},
        on={"type": "string", "format": "date"},
        id={"type": "string", "format": "uuid"},
        wait={"type": "string", "format": "duration"},
        free={},
    ),
    Login=record("user", "password", closed=True, user=STRING, password=STRING | {"maxLength": 4}),
    Shapes=record(
        shapes=list_of(ref("Shape")),
        sizes=map_of(INTEGER),
        pair={"type": "array", "prefixItems": [STRING, INTEGER], "items": False, "minItems": 2},
        labels=map_of(STRING, propertyNames={"maxLength": 3}),
        unique=list_of({}, uniqueItems=True),
    ),
    Shape=one_of(ref("Circle"), ref("Square")),
    Circle=record("kind", "radius", kind={"const": "circle"}, radius=NUMBER),
    Square=record("kind", kind={"const": "square"}, side=NUMBER),
    Ping=record(type=tag("Ping"), loud=BOOLEAN | {"default": False}),
    Pong=record(type=tag("Pong"), note=any_of(STRING, NULL)),
    Styled=record(style={"enum": ["form"], "default": "form"}),
    Nest=list_of(ref("Nest")),
    Chain=record(next=ref("Chain")),
    # Each branch fails only after all that is inside it has been tried.
    Maze=any_of(record("a", x=ref("Maze"), z=INTEGER), record("a", x=ref("Maze"), z=STRING)),
)
FILES = {
    "schema/edges/1.json": SCHEMA,
    "schema/edges/protocol.toml": 'tag = "type"\n',
    "schema/lenient/1.json": record(
        "a", a=STRING, b=INTEGER, c=any_of(STRING, NULL), d={"type": "string", "format": "uuid"}
    ),
    "schema/lenient/protocol.toml": 'null_as_absent = true\nplain_formats = ["uuid"]\n',
    **{f"schema/{name}/1.json": case["schema"] for name, case in hazards().items()},
}


def _packed(value):
    return msgpack.packb(value)


def _nested(depth, wrap, innermost):
    for _ in range(depth - 1):
        innermost = wrap(innermost)
    return innermost


def numbers():
    ask = Ask("edges", type="Numbers")
    yield ask.gives(Text('{"count": 3.0, "ratio": 1e2}'), {"count": 3, "ratio": 100})
    for wrong in ("3", True, 2.5, None, [3]):
        yield ask.fails({"count": wrong}, "/count")
    for value in (2**63 - 1, -(2**63), 2**53 + 1):
        yield ask.gives({"wide": value, "either": value, "free": [value]})
        yield ask.gives(_packed({"wide": value, "free": value}), {"wide": value, "free": value})
    yield ask.gives({"unsigned": 2**64 - 1, "free": {"n": 2**64 - 1}})
    yield ask.gives(_packed({"free": 2**64 - 1}), {"free": 2**64 - 1})
    yield ask.fails({"wide": 2**63}, "/wide", "range")
    yield ask.fails({"unsigned": 2**64}, "/unsigned", "range")
    yield ask.fails({"ratio": 2**53 + 1}, "/ratio", "range")
    yield ask.fails({"free": [2**64 + 1]}, "/free/0", "range")
    yield ask.fails(Text('{"wide": 9007199254740995.0}'), "/wide", "range")
    yield ask.fails(Text('{"ratio": 1e999}'), None, "range")
    yield ask.gives({"ratio": 0.1, "cents": 19.99, "free": 1.5e300})
    yield ask.gives({"free": "9007199254740993"})
    yield ask.fails({"cents": 19.995}, "/cents")
    yield ask.fails(_packed({"ratio": float("nan")}), "/ratio")


def formats():
    ask = Ask("edges", type="Formats")
    for text in (
        "2027-03-01T08:00:00.000000001-03:30",
        "1969-12-31t23:59:59.5z",
        "0001-01-01T00:00:00Z",
    ):
        yield ask.gives({"at": text})
    for text in (
        "2027-03-01T08:00:00",
        "2027-02-30T08:00:00Z",
        "2027-03-01 08:00:00Z",
        "2027-03-01T08:00Z",
        "2027-03-01T24:00:00Z",
        "2027-03-01T08:00:00,5Z",
        "2027-03-01T08:00:00Z\n",
        "２027-03-01T08:00:00Z",
    ):
        yield ask.fails({"at": text}, "/at")
    for text in ("2016-12-31T23:59:60Z", "2027-03-01T08:00:00.0000000001Z", "0000-01-01T00:00:00Z"):
        yield ask.fails({"at": text}, "/at", "range")
    stamp, text = msgpack.Timestamp(-1, 123456789), "1969-12-31T23:59:59.123456789Z"
    yield ask.gives(_packed({"at": stamp, "free": [stamp]}), {"at": text, "free": [text]})
    yield ask.gives({"on": "2028-02-29", "wait": "-PT90S"})
    for text in ("2027-02-29", "20270301", "2027-3-1"):
        yield ask.fails({"on": text}, "/on")
    for text in ("0" * 32, "1-1-1-1-1", "{00000000-0000-0000-0000-000000000000}"):
        yield ask.fails({"id": text}, "/id")


def errors():
    login, shapes = Ask("edges", type="Login"), Ask("edges", type="Shapes")
    yield login.fails({"user": "u", "password": "hunter2"}, "/password", secret="hunter2")
    yield login.fails({"user": ["hunter2"], "password": ""}, "/user", secret="hunter2")
    yield login.fails({"password": 1}, "/user")
    yield login.fails({"user": "u", "password": "", "z": 1, "a/~": 2}, "/a~1~0")
    yield login.fails(None, "")
    yield login.fails(Text('{"password": "hunter2'), "", secret="hunter2")
    yield login.fails(Text('{"user": "u", "password": ""} {}'), "")
    yield login.fails(Text('{"user": NaN, "password": ""}'), None)
    yield login.fails(Text('{"user": "\\ud800", "password": ""}'), None)
    yield login.fails(_packed({"user": b"u", "password": ""}), None)
    yield login.fails(_packed({"user": "u", "password": ""}) + b"\0", "")
    yield login.fails(_packed({"user": "u", "password": ""})[:-1], "")
    yield shapes.fails(_packed({"sizes": {1: 1}}), None)
    yield shapes.fails(
        {"shapes": [{"kind": "hunter2"}]}, "/shapes/0/kind", reason="circle", secret="hunter2"
    )
    yield shapes.fails({"shapes": [{}]}, "/shapes/0/kind", reason="square")
    yield shapes.fails({"shapes": [{"kind": ["circle"]}]}, "/shapes/0/kind")
    yield shapes.fails({"shapes": [{"kind": "square"}, {"kind": "circle"}]}, "/shapes/1/radius")
    yield shapes.fails({"shapes": [7]}, "/shapes/0")
    yield shapes.fails({"sizes": {"b": "", "10": "", "9": ""}}, "/sizes/10")
    yield shapes.fails({"pair": ["a"]}, "/pair")
    yield shapes.fails({"pair": ["a", "b"]}, "/pair/1")
    yield shapes.fails({"labels": {"long": ""}}, "/labels/long")
    yield shapes.fails(Text('{"unique": [{"a": 1, "b": 2}, {"b": 2.0, "a": 1}]}'), "/unique")
    yield shapes.gives(
        {"unique": [1, True, "1", [1], [True], 0, False, None], "sizes": {"__proto__": 1}}
    )


def unusual_input():
    numbers, formats = Ask("edges", type="Numbers"), Ask("edges", type="Formats")
    yield numbers.fails({"unsigned": -1}, "/unsigned", "range")
    yield numbers.fails(Text("\ufeff{}"), "")
    for seconds in (-62135596801, 253402300800):
        yield formats.fails(_packed({"at": msgpack.Timestamp(seconds)}), "/at", "range")


def presence():
    by_tag, lenient = Ask("edges"), Ask("lenient")
    yield Ask("edges", type="Ping").gives({}, {"type": "Ping"})
    yield Ask("edges", type="Styled").gives({})
    yield Ask("edges", type="Styled").gives({"style": "form"})
    yield by_tag.gives({"type": "Ping", "loud": False, "other": [{}]})
    yield by_tag.gives({"type": "Pong", "note": None})
    yield by_tag.fails({"loud": True}, "/type", reason="Pong")
    yield lenient.gives(
        {"a": "", "b": None, "c": None, "d": "any", "e": None},
        {"a": "", "c": None, "d": "any", "e": None},
    )
    yield lenient.fails({"a": None}, "/a")


def nesting():
    nest, chain, free = (Ask("edges", type=name) for name in ("Nest", "Chain", "Numbers"))
    yield nest.gives(_nested(128, lambda inner: [inner], []))
    yield chain.gives(_nested(128, lambda inner: {"next": inner}, {}))
    yield free.gives({"free": _nested(127, lambda inner: [inner], [])})
    yield nest.fails(_nested(129, lambda inner: [inner], []), "", "range")
    yield chain.fails(_nested(129, lambda inner: {"next": inner}, {}), "", "range")
    yield free.fails({"free": _nested(128, lambda inner: [inner], [])}, "", "range")
    yield nest.fails(Text("[" * 200_000 + "]" * 200_000), "", "range")
    yield nest.fails(b"\x91" * 200_000 + b"\x90", "", "range")
    maze = Ask("edges", type="Maze")
    yield maze.gives(_nested(100, lambda inner: {"a": 0, "x": inner, "z": ""}, {"a": 0}))
    yield maze.fails(_nested(100, lambda inner: {"a": 0, "x": inner}, {}), None)


def hazard_cases():
    for name, case in hazards().items():
        ask = Ask(name, type=case["root"])
        for value in case["valid"]:
            added = (
                {"op": "start" if "speed" in value else "stop"}
                if name == "oneof_tag_with_default"
                else {}
            )
            yield ask.gives(value, value | added)
        for value in case["invalid"]:
            yield ask.fails(value, None)


GROUPS = [numbers, formats, errors, unusual_input, presence, nesting, hazard_cases]
