"""OpenAPI, open types, decimals and typed payloads, and values that must come back as they were."""

from dataclasses import replace

import msgpack

from tests.conformance.cases import Ask, Text
from tests.lower.reading import api, heir, part, tagged_by
from tests.shorthand import (
    INTEGER,
    NUMBER,
    STRING,
    any_of,
    defs,
    enum,
    list_of,
    one_of,
    record,
    ref,
    tag,
)

UUID = STRING | {"format": "uuid"}
UPPER = "AAAAAAAA-0000-0000-0000-000000000000"
EITHER = any_of(STRING, list_of(STRING))


def _pets(bark, *tags):
    return api(
        Home=record(pets=list_of(part("Pet"))),
        Pet=record("kind", kind=STRING, name=STRING)
        | tagged_by("kind", **dict.fromkeys(tags, "Dog")),
        Cat=heir("Pet", record(lives=INTEGER)),
        Dog=heir("Pet", record(**{bark: STRING})),
        Pug=heir("Dog", record(snores=INTEGER)),
    )


def _opened(*more):
    shapes = {name: record("kind", "n", kind={"const": name}) for name in ("dot", "box", *more)}
    return defs(
        T=record(
            state=ref("State"),
            strict=enum("on", "off", *more),
            level={"type": "integer", "x-extensible-enum": [1], "x-enum-varnames": ["Low"]},
            model=any_of(enum("small", "large"), STRING),
            shape=ref("Shape"),
            sum=NUMBER | {"format": "decimal", "minimum": 0},
            **dict.fromkeys(("to", "cc"), EITHER),
        ),
        State=enum("on", "off", *more),
        Shape=one_of(*map(ref, shapes)),
        **shapes,
    )


def _calls(trace, path):
    return defs(
        Call=record("method", type=tag("call"), method=STRING, params={}, **{trace: STRING}),
        Ping=record(type=tag("ping")),
        Open=record(path, **{path: STRING}),
    )


FILES = {
    "schema/pets/1.json": _pets("bark", "dog", "puppy"),
    "schema/pets/2.json": _pets("woof", "dog", "puppy"),
    "schema/pets/rules/2.toml": '"Dog.woof" = { renamed_from = "bark" }',
    "schema/opened/1.json": _opened(),
    "schema/opened/2.json": _opened("ring"),
    "schema/opened/protocol.toml": 'open = ["State", "Shape"]',
    "schema/calls/1.json": _calls("trace", "path"),
    "schema/calls/2.json": _calls("span", "file"),
    "schema/calls/rules/2.toml": """
"Call.span" = { renamed_from = "trace" }
"Open.file" = { renamed_from = "path" }
""",
    "schema/calls/protocol.toml": """
corrections."Call.params" = { by = "method", cases = { open = "Open" } }
""",
    "schema/verbatim/1.json": defs(
        Terms=record(type=tag("terms"), by=STRING) | {"dependentRequired": {"type": ["by"]}},
        Ids=record(type=tag("ids"), ids=list_of(record(id=UUID), uniqueItems=True)),
        Named=record(id=any_of(UUID, STRING), n={"type": "integer", "format": "int64"}),
    ),
}


def discriminators():
    ask = Ask("pets", type="Home")
    yield ask.gives({"pets": [{"kind": kind} for kind in ("Pet", "Cat", "dog", "puppy", "Pug")]})
    yield ask.gives({"pets": [{"kind": "Cat", "bark": 1}]})
    yield ask.fails({"pets": [{"kind": "puppy", "bark": 1}]}, "/pets/0/bark")
    yield ask.fails({"pets": [{"kind": "Pug", "snores": "x"}]}, "/pets/0/snores")
    yield ask.fails({"pets": [{"kind": "Dog"}]}, "/pets/0/kind", reason="puppy")


def open_types():
    ask = Ask("opened", type="T")
    unknown = {"state": "idle", "level": 7, "model": "huge", "shape": {"kind": "arc", "r": [1]}}
    known = {"state": "on", "level": 1, "model": "small", "shape": {"kind": "dot", "n": 1}}
    for value in (unknown, known, {"state": ""}, {"to": "a", "cc": ["b"]}):
        yield ask.gives(value)
        yield ask.gives(msgpack.packb(value), value)
    for key, wrong in (("state", 1), ("level", "1"), ("level", 1.5), ("strict", "idle")):
        yield ask.fails({key: wrong}, f"/{key}")
    yield ask.fails({"shape": {"kind": "box"}}, "/shape/n")
    yield ask.fails({"shape": {"kind": 1}}, "/shape/kind")
    yield ask.fails({"shape": {}}, "/shape/kind")


def decimals():
    ask = Ask("opened", type="T")
    for text in ("19.99", "0.1", "3", "1e-7", "12345678901234.5"):
        yield ask.gives(Text(f'{{"sum": {text}}}'))
        yield Ask("opened", type="T", to="2").gives(Text(f'{{"sum": {text}}}'))
    yield ask.gives(msgpack.packb({"sum": 19.99}), {"sum": 19.99})
    for wrong in ("1.5", True, -0.01):
        yield ask.fails({"sum": wrong}, "/sum")


def payloads():
    ask, call = Ask("calls"), {"type": "call", "method": "open"}
    yield ask.gives(call | {"params": {"path": "a"}})
    yield ask.gives(call | {"method": "other", "params": 1})
    yield ask.fails(call | {"params": {}}, "/params/path")
    yield ask.fails(call | {"method": 1}, "/method")


def valid_in_valid_out():
    yield Ask("verbatim", type="Terms").gives({})
    yield Ask("verbatim").gives({"type": "terms", "by": "a"})
    yield Ask("verbatim").gives({"type": "ids", "ids": [{"id": UPPER}, {"id": UPPER.lower()}]})
    ask = Ask("verbatim", type="Named")
    yield ask.gives({"id": UPPER})
    yield ask.gives(Text('{"n": 9007199254740991.0}'), {"n": 2**53 - 1})
    for text in ("9007199254740992.0", "9007199254740993.0", "-9007199254740993e0"):
        yield ask.fails(Text(f'{{"n": {text}}}'), "/n", "range")


def dialect_conversions():
    yield Ask("pets", type="Home", to="2").gives(
        {"pets": [{"kind": kind, "bark": "a"} for kind in ("dog", "Pug", "Cat")]},
        {
            "pets": [
                *({"kind": k, "woof": "a"} for k in ("dog", "Pug")),
                {"kind": "Cat", "bark": "a"},
            ]
        },
    )
    down = Ask("opened", "2", "T", to="1")
    yield down.gives({"state": "ring", "model": "huge", "shape": {"kind": "arc", "r": [1]}})
    yield down.refuses({"shape": {"kind": "ring", "n": 1}}, "/shape")
    yield down.refuses({"strict": "ring"}, "/strict")
    yield Ask("opened", type="T", to="2").refuses({"shape": {"kind": "ring"}}, None)
    call = {"type": "call"}
    up = Ask("calls", to="2")
    for method, key in (("open", "file"), ("other", "path")):
        yield up.gives(
            call | {"method": method, "trace": "t", "params": {"path": "a"}},
            call | {"method": method, "span": "t", "params": {key: "a"}},
        )


FILES["schema/priced/1.json"] = record()
FILES["schema/priced/2.json"] = record(fee=NUMBER | {"format": "decimal", "default": 0.1})


def decimal_defaults():
    down = Ask("priced", "2", "#", to="1")
    yield down.gives(Text('{"fee": 0.10}'), {})
    refused = down.refuses(Text('{"fee": 0.10000000000000000001}'), "/fee")
    yield replace(refused, out_of_range_in=("python", "typescript"))


GROUPS = [
    discriminators,
    open_types,
    decimals,
    decimal_defaults,
    payloads,
    valid_in_valid_out,
    dialect_conversions,
]
