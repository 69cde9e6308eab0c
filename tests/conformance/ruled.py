"""Conversions with no rule, and with each kind of rule, at every depth."""

from tests.conformance.cases import Ask
from tests.shorthand import (
    BOOLEAN,
    INTEGER,
    NULL,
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


def _protocol(name, old, new, rules=""):
    FILES.update({f"schema/{name}/1.json": old, f"schema/{name}/2.json": new})
    if rules:
        FILES[f"schema/{name}/rules/2.toml"] = rules


def _nested(**definitions):
    """An Item in a list, in a map and in a union."""
    holder = record(
        list=list_of(ref("Item")), map=map_of(ref("Item")), union=any_of(STRING, ref("Item"), NULL)
    )
    return holder | defs(**definitions)


def _everywhere(item):
    return {"list": [item], "map": {"k": item}, "union": item}


def _at_every_depth(name, source, before, after, lost=(), kind="replaced"):
    ask = Ask(name, source, "#", to="2" if source == "1" else "1")
    losses = [
        (f"{place}{path}", kind) for place in ("/list/0", "/map/k", "/union") for path in lost
    ]
    yield ask.gives(_everywhere(before), _everywhere(after), losses)
    yield ask.gives({"list": [], "map": {}, "union": "text"})


_protocol(
    "renamed",
    _nested(Item=record("name", name=STRING)),
    _nested(Item=record("title", title=STRING)),
    '"Item.title" = { renamed_from = "name" }',
)
_protocol(
    "swapped",
    _nested(Item=record(a=STRING, b=INTEGER)),
    _nested(Item=record(a=INTEGER, b=STRING)),
    '"Item.a" = { renamed_from = "b" }\n"Item.b" = { renamed_from = "a" }',
)
_protocol(
    "moved",
    _nested(Item=record("city", closed=True, city=STRING, id=INTEGER)),
    _nested(
        Item=record("address", closed=True, address=ref("Address"), id=INTEGER),
        Address=record("city", closed=True, city=STRING),
    ),
    '"Item.address.city" = { moved_from = "Item.city" }',
)
_protocol(
    "mapped",
    _nested(Item=record(state=enum("new", "done"))),
    _nested(Item=record(state=enum("open", "done", "archived"))),
    '"Item.state" = { map = [{ old = "new", new = "open" }, { old = "done", new = "archived" }] }',
)
_protocol(
    "filled",
    _nested(Item=record(id=INTEGER)),
    _nested(Item=record("region", id=INTEGER, region=STRING)),
    '"Item.region" = { fill = "eu", refuse = "only eu" }',
)
_protocol(
    "kept",
    _nested(Item=record(name=STRING)),
    _nested(Item=record("id", "rpc", name=STRING, id=INTEGER, rpc={"const": "2.0"})),
    """
"Item.id" = { keep = true, refuse = "needs an id" }
"Item.rpc" = { keep = true, fill = "2.0" }
""",
)
_protocol(
    "retagged",
    defs(Hello=record(type=tag("Hello"), n=INTEGER), Bye=record(type=tag("Bye"))),
    defs(Greeting=record(type=tag("Greeting"), n=INTEGER), Bye=record(type=tag("Bye"))),
    '"Greeting" = { renamed_from = "Hello" }',
)


def rules():
    for name, old, new in [
        ("renamed", {"name": "n"}, {"title": "n"}),
        ("swapped", {"a": "s", "b": 1}, {"a": 1, "b": "s"}),
        ("swapped", {"a": "s"}, {"b": "s"}),
        ("moved", {"city": "c", "id": 1}, {"address": {"city": "c"}, "id": 1}),
    ]:
        yield from _at_every_depth(name, "1", old, new)
        yield from _at_every_depth(name, "2", new, old)
    yield Ask("renamed", "1", "Item", to="2").refuses({"name": "n", "title": 1}, "/title")
    yield from _at_every_depth("mapped", "1", {"state": "new"}, {"state": "open"}, ["/state"])
    yield from _at_every_depth("mapped", "1", {"state": "done"}, {"state": "done"})
    yield from _at_every_depth("mapped", "2", {"state": "open"}, {"state": "new"}, ["/state"])
    yield from _at_every_depth("mapped", "2", {"state": "archived"}, {"state": "done"}, ["/state"])
    yield from _at_every_depth("filled", "1", {}, {"region": "eu"}, ["/region"], "filled")
    yield from _at_every_depth("filled", "2", {"region": "eu"}, {}, ["/region"], "dropped")
    sent = {"id": 1, "rpc": "2.0"}
    yield from _at_every_depth("kept", "2", sent, sent)
    yield from _at_every_depth("kept", "1", {"id": 1}, sent, ["/rpc"], "filled")
    yield Ask("kept", "1", "Item", to="2").refuses({}, "/id", "needs an id")
    yield Ask("filled", "2", "#", to="1").refuses(
        {"map": {"a/b": {"region": "us"}}}, "/map/a~1b/region", "only eu"
    )
    yield Ask("retagged", "1", to="2").gives(
        {"type": "Hello", "n": 1}, {"type": "Greeting", "n": 1}
    )
    yield Ask("retagged", "2", "Greeting", to="1").gives({}, {"type": "Hello"})


def _bindings(*kinds, **more):
    binding = record("kind", kind={"const": "value"}, note=STRING, **more)
    others = {kind.title(): record("kind", kind={"const": kind}) for kind in kinds}
    union = one_of(ref("Value"), *map(ref, others))
    root = record(
        whole=list_of(ref("Binding")), each=list_of(ref("Value")), named=map_of(ref("Value"))
    )
    return root | defs(Binding=union, Value=binding, **others)


_protocol(
    "enclosed",
    _bindings("xcom"),
    _bindings("xcom", "tuple", index=INTEGER, hint=STRING),
    """
"Binding(tuple)" = { drop = "#.whole" }
"Value.index" = { drop = ["#.whole", "#.each[]", "#.named{}"], refuse = "needs 2" }
"Value.hint" = { drop = true }
""",
)


def enclosing_drops():
    ask = Ask("enclosed", "2", "#", to="1")
    plain = {"kind": "value"}
    hinted, indexed = plain | {"hint": "h"}, plain | {"index": 0}
    yield ask.gives(
        {"whole": [plain, hinted]}, {"whole": [plain, plain]}, [("/whole/1/hint", "dropped")]
    )
    for late in (indexed, {"kind": "tuple"}):
        yield ask.gives({"whole": [hinted, late]}, {}, [("/whole", "dropped")])
    losses = [("/each/0", "dropped"), ("/each/1/hint", "dropped")]
    yield ask.gives({"each": [indexed | hinted, hinted]}, {"each": [plain]}, losses)
    keys = ["10", "9", "\uff5e", "\U0001f600"]
    named = dict.fromkeys(reversed(keys), indexed) | {"__proto__": plain}
    losses = [(f"/named/{key}", "dropped") for key in keys]
    yield ask.gives({"named": named}, {"named": {"__proto__": plain}}, losses)
    yield Ask("enclosed", "2", "Value", to="1").refuses(indexed, "/index", "needs 2")


_protocol(
    "unruled",
    defs(
        Added=record(),
        Limits=record(
            n=INTEGER | {"maximum": 9}, s=STRING, e=enum("a", "b"), u=any_of(STRING, INTEGER)
        ),
        Defaults=record(
            changed=INTEGER | {"default": 1}, own=INTEGER | {"default": 1}, theirs=INTEGER
        ),
        Needed=record(id=INTEGER),
        Shut=record(closed=True, a=INTEGER),
        Tree=record(kids=list_of(ref("Tree"))),
    ),
    defs(
        Added=record(
            flag=BOOLEAN | {"default": False}, tags=list_of(STRING, default=[]), text=STRING
        ),
        Limits=record(
            n=INTEGER,
            s=any_of(STRING, NULL),
            e=enum("a", "b", "c"),
            u=any_of(STRING, INTEGER, BOOLEAN),
        ),
        Defaults=record(
            "own",
            "theirs",
            changed=INTEGER | {"default": 2},
            own=INTEGER,
            theirs=INTEGER | {"default": 3},
        ),
        Needed=record("id", id=INTEGER),
        Shut=record(a=INTEGER),
        Tree=record(kids=list_of(ref("Tree")), mark=BOOLEAN | {"default": False}),
        Fresh=record(),
    ),
)


def no_rules():
    def down(name):
        return Ask("unruled", "2", name, to="1")

    def up(name):
        return Ask("unruled", "1", name, to="2")

    yield down("Added").gives({"flag": False, "tags": [], "other": 1}, {"other": 1})
    for key, value in {"flag": True, "tags": ["t"], "text": ""}.items():
        yield down("Added").refuses({key: value}, f"/{key}")
    yield up("Added").gives({"flag": False})
    for key, value in {"flag": True, "text": "fits"}.items():
        yield up("Added").refuses({key: value}, f"/{key}")
    yield down("Limits").gives({"n": 9, "s": "", "e": "b", "u": 1})
    for key, value in {"n": 10, "s": None, "e": "c", "u": True}.items():
        yield down("Limits").refuses({key: value}, f"/{key}")
    yield up("Defaults").gives({}, {"changed": 1, "own": 1, "theirs": 3})
    yield down("Defaults").gives({"own": 5, "theirs": 6}, {"changed": 2, "own": 5, "theirs": 6})
    yield up("Needed").refuses({}, "/id")
    yield down("Shut").refuses({"a": 1, "z": 1, "b": 1}, "/b")
    yield down("Fresh").refuses({}, "")
    yield down("Tree").gives({"kids": [{"kids": [{"mark": False}]}]}, {"kids": [{"kids": [{}]}]})
    yield down("Tree").refuses({"kids": [{}, {"kids": [{"mark": True}]}]}, "/kids/1/kids/0/mark")


def _link(**more):
    return record("next", next=ref("Maze"), **more)


# Going down, each level is tried as Left, which fails only after all that is inside it is done.
_protocol(
    "maze",
    defs(
        Maze=any_of(BOOLEAN, ref("Left"), ref("Right")),
        Left=_link(size=INTEGER),
        Right=_link(size=STRING),
    ),
    defs(
        Maze=any_of(BOOLEAN, ref("Link")),
        Link=_link(size=any_of(INTEGER, STRING), loud=BOOLEAN | {"default": False}),
    ),
)


def nested_choices():
    def nested(innermost, **more):
        for _ in range(100):
            innermost = {"next": innermost, "size": "s", **more}
        return innermost

    ask = Ask("maze", "2", "Maze", to="1")
    yield ask.gives(nested(True, loud=False), nested(True))
    yield ask.refuses(nested({"next": True, "loud": True}), "")


_RESULT = record("ok", ok=BOOLEAN)
_protocol(
    "extended",
    defs(Reply=any_of(ref("Result"), STRING), Result=_RESULT),
    defs(
        Reply=any_of(ref("Result"), ref("Question"), STRING),
        Result=_RESULT,
        Question=record("ok", ok=BOOLEAN, ask=STRING),
    ),
)


def overlapping_branches():
    ask = Ask("extended", "2", "Reply", to="1")
    yield ask.gives({"ok": True})
    yield ask.refuses({"ok": True, "ask": "why"}, "")
    # This is no Question, so `ask` is a field that neither version declares.
    yield ask.gives({"ok": True, "ask": 1})


GROUPS = [overlapping_branches, nested_choices, rules, enclosing_drops, no_rules]
