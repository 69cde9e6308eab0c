"""Conversions of types that apply through checks, of defaults, and of rules in combination."""

from tests.conformance.cases import Ask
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

FILES = {}


def _protocol(name, *versions, rules=""):
    """The rules are those of the last step."""
    FILES.update({f"schema/{name}/{at}.json": own for at, own in enumerate(versions, 1)})
    FILES[f"schema/{name}/rules/{len(versions)}.toml"] = rules


def _both_ways(name, key, old, new):
    yield Ask(name, "1", key, to="2").gives(old, new)
    yield Ask(name, "2", key, to="1").gives(new, old)


def _places(part):
    holds = {"properties": {"it": ref("Part")}}
    return defs(
        Part=part,
        Contained=list_of({}, contains=ref("Part")),
        Twice={"type": "object", "patternProperties": {"^a": ref("Part"), "z$": ref("Part")}},
        Closed={"type": "object", "patternProperties": {"^a": ref("Part")}}
        | {"additionalProperties": False},
        Rest={
            "type": "object",
            "patternProperties": {"^x": {}},
            "additionalProperties": ref("Part"),
        },
        Chain=record(on=INTEGER, it={})
        | {"if": record(on={"const": 1}), "else": {"if": record(on={"const": 2}), "then": holds}},
        Refined=record(on=INTEGER, it={})
        | one_of({"required": ["on"]}, holds | {"required": ["it"]}),
        Listed=any_of({"type": "array"}, list_of(ref("Part"))),
        Both=any_of(record("a", it=ref("Part")), record("b", it=ref("Part"))),
        Rivals=any_of(ref("Part"), record("other", size=INTEGER)),
        Heir={"allOf": [ref("Part"), record(size={"minimum": 0})]},
    )


_protocol(
    "applied",
    _places(record("id", id=STRING, size=INTEGER)),
    _places(record("id", id=STRING, size=INTEGER)),
    rules='"Part.size" = { scale = 10 }',
)


def applied_types():
    old, new = {"id": "a", "size": 1}, {"id": "a", "size": 10}
    for key, around in [
        ("Contained", lambda part: [{"size": 1}, part]),
        ("Twice", lambda part: {"az": part, "a": part, "other": {"size": 1}}),
        ("Closed", lambda part: {"a": part}),
        ("Rest", lambda part: {"x": {"id": "a", "size": 1}, "y": part}),
        ("Chain", lambda part: {"on": 2, "it": part}),
        ("Refined", lambda part: {"it": part}),
        ("Both", lambda part: {"a": 1, "b": 2, "it": part}),
        ("Listed", lambda part: [part]),
        ("Heir", lambda part: part),
    ]:
        yield from _both_ways("applied", key, around(old), around(new))
    yield Ask("applied", "1", "Chain", to="2").gives({"on": 3, "it": old})
    # As the other branch, its size would have changed.
    yield Ask("applied", "1", "Rivals", to="2").refuses(old | {"other": 1}, "", "branch")
    yield Ask("applied", "1", "Rivals", to="2").gives({"id": "a", "other": 1})


def _payment(key, card):
    condition = {"if": record(key, **{key: {"const": card}}), "then": record(cvv=STRING)}
    either = {"dependentRequired": {"cvv": [key]}}
    return record(**{key: enum(card, "cash")}) | condition | either


_protocol(
    "conditioned",
    _payment("kind", "card"),
    _payment("method", "credit"),
    rules='"#.method" = { renamed_from = "kind", map = [{ old = "card", new = "credit" }] }',
)
_OPTIONS = record(tls=BOOLEAN | {"default": True}, key=STRING | {"format": "uuid"})
_UUID = "0123abcd-89ab-4def-8123-456789abcdef"
_protocol(
    "quiet",
    record(),
    record(options=_OPTIONS | {"default": {"key": _UUID}}),
    rules='"#.options" = { refuse = "no" }',
)
_protocol(
    "returning",
    record(id=STRING, notify=BOOLEAN | {"default": True}),
    record(id=STRING),
    record(id=STRING, notify=BOOLEAN | {"default": False}),
    rules='"#.notify" = { refuse = "no" }',
)
FILES["schema/returning/rules/2.toml"] = FILES["schema/returning/rules/3.toml"]


def meanings():
    up = Ask("conditioned", "1", "#", to="2")
    card = {"kind": "card", "cvv": "1"}
    yield up.gives(card, {"method": "credit", "cvv": "1"}, [("/kind", "replaced")])
    down = Ask("quiet", "2", "#", to="1")
    yield down.gives({"options": {"key": _UUID.upper(), "tls": True}}, {})
    yield down.refuses({"options": {"key": _UUID, "tls": False}}, "/options")
    yield Ask("returning", "1", "#", to="3").gives({}, {"notify": True})
    yield Ask("returning", "3", "#", to="1").gives({}, {"notify": False})
    yield Ask("returning", "2", "#", to="3").gives({})


_protocol(
    "combined",
    record(
        id=INTEGER,
        price=NUMBER,
        waits=map_of(INTEGER),
        files=map_of(record("href", href=STRING)),
        code=STRING,
        minutes=INTEGER,
        mass=NUMBER,
    ),
    record(
        ids=list_of(STRING),
        cost=record(cents=STRING),
        waits=list_of(record("of", "ms", of=STRING | {"maxLength": 2}, ms=INTEGER)),
        files=list_of(record("name", "url", name=STRING, url=STRING, size=INTEGER)),
        code=STRING,
        hours=NUMBER,
        mass=NUMBER,
    ),
    rules="""
"#.ids" = { renamed_from = "id", wrap = true, cast = true }
"#.cost.cents" = { moved_from = "#.price", scale = 100, cast = true }
"#.waits" = { entries = { key = "of", value = "ms" } }
"#.waits[].ms" = { scale = 1000 }
"#.files" = { entries = { key = "name" } }
"#.files[].url" = { renamed_from = "href" }
"#.files[].size" = { drop = true }
"#.code" = { map = [{ old = "a", new = "b" }] }
"#.mass" = { scale = 1000 }
"#.hours" = { renamed_from = "minutes", scale = "1/60" }
""",
)


def combined_rules():
    for old, new in [
        ({"id": 7}, {"ids": ["7"]}),
        ({"price": 19.99}, {"cost": {"cents": "1999"}}),
        (
            {"waits": {"b": 2, "a": 1}},
            {"waits": [{"of": "a", "ms": 1000}, {"of": "b", "ms": 2000}]},
        ),
        ({"files": {"f": {"href": "h"}}}, {"files": [{"name": "f", "url": "h"}]}),
        ({"mass": 1e30}, {"mass": 1e33}),
        ({"minutes": 90}, {"hours": 1.5}),
    ]:
        yield from _both_ways("combined", "#", old, new)
    up, down = Ask("combined", "1", "#", to="2"), Ask("combined", "2", "#", to="1")
    yield up.refuses({"price": 0.001}, "/price")
    yield up.refuses({"minutes": 1}, "/minutes")
    yield up.refuses({"waits": {"long": 1}}, None)
    yield up.refuses({"files": {"f": {"href": "h", "name": "g"}}}, "/files/f/name")
    yield up.refuses({"code": "b"}, "/code", "stands for another")
    yield down.refuses({"ids": ["x"]}, "/ids/0")
    yield down.refuses({"cost": {"cents": "1", "tax": 2}}, "/cost")
    sized = {"files": [{"name": "f", "url": "h", "size": 1}]}
    yield down.gives(sized, {"files": {"f": {"href": "h"}}}, [("/files/0/size", "dropped")])


_protocol(
    "owned",
    record(by=any_of(STRING, NULL) | {"default": None}),
    record(by=any_of(record("id", id=STRING), NULL) | {"default": None}),
    rules='"#.by.id" = { moved_from = "#.by" }',
)
_LEFT_OVER = {"type": "array", "contains": STRING, "unevaluatedItems": ref("Part")}
_protocol(
    "unevaluated",
    _LEFT_OVER | defs(Part=record(a=STRING)),
    _LEFT_OVER | defs(Part=record(b=STRING)),
    rules='"Part.b" = { renamed_from = "a" }\n"#" = { refuse = "out of reach" }',
)


def corners():
    for old, new in [({}, {}), ({"by": None}, {"by": None}), ({"by": "a"}, {"by": {"id": "a"}})]:
        yield from _both_ways("owned", "#", old, new)
    yield Ask("unevaluated", "1", "#", to="2").gives(["s"])
    yield Ask("unevaluated", "1", "#", to="2").refuses(["s", {"a": "x"}], "", "out of reach")


def _log(**kinds):
    events = one_of(*map(ref, kinds), ref("Ping"))
    return defs(
        Log=record(events=list_of(events)), Ping=record("type", type={"const": "ping"}), **kinds
    )


_protocol(
    "split",
    _log(Move=record("type", type=tag("move"), way=STRING | {"default": "up"}, by=INTEGER)),
    _log(
        Rise=record("type", type=tag("rise"), by=INTEGER),
        Fall=record("type", type=tag("fall"), depth=INTEGER),
    ),
    rules="""
"Rise" = { renamed_from = "Move", when = { way = "up" } }
"Fall" = { renamed_from = "Move", when = { way = "down" } }
"Fall.depth" = { renamed_from = "by" }
"Move(other)" = { refuse = "up or down" }
""",
)
FILES["schema/split/protocol.toml"] = 'tag = "type"'


def split_types():
    rise, fall = {"type": "move", "by": 1}, {"type": "move", "way": "down", "by": 2}
    new = [{"type": "rise", "by": 1}, {"type": "fall", "depth": 2}]
    yield from _both_ways("split", "Log", {"events": [rise, fall]}, {"events": new})
    yield from _both_ways("split", None, fall, new[1])
    sideways = {"type": "move", "way": "left"}
    yield Ask("split", "1", to="2").refuses(sideways, "", "up or down")
    yield Ask("split", "1", "Log", to="2").refuses(
        {"events": [sideways]}, "/events/0", "up or down"
    )


GROUPS = [applied_types, meanings, combined_rules, corners, split_types]
