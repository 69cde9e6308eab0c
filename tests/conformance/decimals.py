"""Checks on `format: decimal` numbers, which count the digits that a double would lose."""

from dataclasses import replace

from tests.conformance.cases import Ask, Text
from tests.shorthand import (
    INTEGER,
    NULL,
    NUMBER,
    STRING,
    any_of,
    defs,
    list_of,
    map_of,
    record,
    ref,
)

DECIMAL = NUMBER | {"format": "decimal"}
BELOW, ABOVE = "0.09999999999999999999", "0.10000000000000000001"
"""As doubles, both are 0.1."""
NEARLY_ONE = "1.00000000000000000001"

CHECKS = {
    "Enum": ({"enum": [0.1, 1]}, ["0.10", "1.0"], [ABOVE, NEARLY_ONE]),
    "Const": ({"const": 0.1}, ["0.1000000000000000000"], [BELOW, ABOVE]),
    "NotConst": ({"not": {"const": 0.1}}, [BELOW, ABOVE], ["0.10"]),
    "Large": ({"not": {"const": 2**53 + 1}}, ["9007199254740992.5"], ["9007199254740993.0"]),
    "Fraction": ({"not": {"type": "integer"}}, [NEARLY_ONE], ["1.00000000000000000000"]),
    "Minimum": ({"minimum": 0.1}, ["0.1", ABOVE], [BELOW]),
    "Maximum": ({"maximum": 0.1}, ["0.1", BELOW], [ABOVE]),
    "Above": ({"exclusiveMinimum": 0.1}, [ABOVE], ["0.1", BELOW]),
    "Below": ({"exclusiveMaximum": 0.1}, [BELOW], ["0.1", ABOVE]),
    "Multiple": ({"multipleOf": 0.1}, ["0.0", "12345678901234567890.1"], [ABOVE, NEARLY_ONE]),
}
"""Each check, with the numbers that pass it and those that fail it."""
LISTED = {
    "Whole": DECIMAL | {"enum": [1, 2]},
    "One": DECIMAL | {"const": 1},
    "Untyped": {"format": "decimal", "enum": [1, 0.1]},
    "Mixed": {"type": ["number", "string", "null"], "format": "decimal", "enum": [1, "a", None]},
    "Merged": {"allOf": [DECIMAL, {"enum": [1, 0.1]}], "default": 0.1},
    "Branches": DECIMAL | any_of({"const": 1}, {"const": 2}),
}
"""Ways to list the values of a decimal. Each allows 1."""
EITHER = {
    "bare": any_of(DECIMAL, STRING),
    "items": any_of(list_of(DECIMAL), STRING),
    "record": any_of(record(n=DECIMAL), STRING),
    "double": any_of(DECIMAL | {"minimum": 1}, NUMBER),
}
ROUNDING = {
    "Plain": (DECIMAL, NUMBER, "{}", ""),
    "Bounded": (DECIMAL, NUMBER | {"minimum": -1}, "{}", ""),
    "Named": (ref("Amount"), NUMBER, "{}", ""),
    "Nullable": (any_of(DECIMAL, NULL), any_of(NUMBER, NULL), "{}", ""),
    "Branch": (any_of(DECIMAL, STRING), any_of(NUMBER, STRING), "{}", ""),
    "Branches": (DECIMAL, any_of(INTEGER, NUMBER | {"minimum": -1}), "{}", ""),
    "Items": (list_of(DECIMAL), list_of(NUMBER), "[1, {}]", "/1"),
    "Entries": (map_of(DECIMAL), record(), '{{"a": {}}}', "/a"),
    "Free": (DECIMAL, {}, "{}", ""),
    "FreeTree": (ref("Tree"), {}, '{{"id": 9007199254740993, "more": [{{"sum": {}}}]}}', ""),
    "FreeUnion": (any_of(map_of(DECIMAL), STRING), {}, '{{"a": {}}}', ""),
    "FreeTuple": (list_of(DECIMAL, prefixItems=[STRING, DECIMAL]), {}, '["a", {}, 1]', ""),
}
"""A type with decimals, one that has doubles instead, a value, and where that is refused."""


def _from_outside(number, check):
    return record(n=number) | {"if": {"required": ["n"]}, "then": {"properties": {"n": check}}}


def _unique(item):
    return list_of(item, uniqueItems=True)


FILES = {
    "schema/exact/1.json": defs(
        Lists=record(
            bare=_unique(DECIMAL),
            nullable=_unique(any_of(DECIMAL, NULL)),
            mixed=_unique(any_of(DECIMAL, STRING)),
            records=_unique(record(n=DECIMAL)),
            doubles=_unique(NUMBER),
            free=_unique({}),
            holding=list_of(DECIMAL, contains={"const": 0.1}),
        ),
        **{f"Own{name}": record(n=DECIMAL | check) for name, (check, *_) in CHECKS.items()},
        **{f"Listed{name}": record(n=listed) for name, listed in LISTED.items()},
        **{f"Outer{name}": _from_outside(DECIMAL, check) for name, (check, *_) in CHECKS.items()},
        Guarded=any_of(
            record("a", a=_unique(NUMBER), n={"const": 0.1}), record("b", n=DECIMAL, b=STRING)
        ),
    ),
    "schema/either/1.json": record(**EITHER),
    "schema/either/2.json": record(**EITHER, added=STRING),
    "schema/narrowed/1.json": defs(
        Unique=record(bare=_unique(DECIMAL)),
        Whole=record(n=INTEGER),
        **{name: record(n=DECIMAL | check) for name, (check, *_) in CHECKS.items()},
        Outer=_from_outside(DECIMAL, {"const": 0.1}),
    ),
    "schema/narrowed/2.json": defs(
        Unique=record(bare=list_of(DECIMAL)),
        **dict.fromkeys(["Whole", *CHECKS, "Outer"], record(n=DECIMAL)),
    ),
    "schema/rounded/1.json": defs(
        **{name: record(n=doubles) for name, (_, doubles, *_) in ROUNDING.items()},
        Kept=record(),
        Dropped=record(n=NUMBER),
    ),
    "schema/rounded/2.json": defs(
        **{name: record(n=decimals) for name, (decimals, *_) in ROUNDING.items()},
        Kept=record(n=DECIMAL),
        Dropped=record(n=DECIMAL),
        Amount=DECIMAL,
        Tree=record(id=INTEGER | {"format": "int64"}, sum=DECIMAL, more=list_of(ref("Tree"))),
    ),
    "schema/rounded/rules/2.toml": """
        "Kept.n" = { keep = true }
        "Dropped.n(format)" = { drop = true }
    """,
}


def _long(case):
    """TypeScript has no type that holds a decimal of more digits than a double."""
    return replace(case, out_of_range_in=("typescript",))


def _pair(key, first, second):
    item = '{{"n": {}}}' if key == "records" else "{}"
    return Text(f'{{"{key}": [{item.format(first)}, {item.format(second)}]}}')


def unique_decimals():
    ask = Ask("exact", type="Lists")
    large = "9007199254740993"
    for key in ("bare", "nullable", "mixed", "records"):
        for pair in [("0.1", ABOVE), (BELOW, ABOVE), ("1", NEARLY_ONE), (2**53, f"{2**53}.5")]:
            yield _long(ask.gives(_pair(key, *pair)))
        for pair in [(ABOVE, f"{ABOVE}0"), (large, f"{large}.0")]:
            yield _long(ask.fails(_pair(key, *pair), f"/{key}"))
        for pair in [("0.1", "0.1000000000000000000"), ("1", "1.0"), ("0", "-0.0")]:
            yield ask.fails(_pair(key, *pair), f"/{key}")


def checked_decimals():
    for name, (_, passing, failing) in CHECKS.items():
        for place, path in [("Outer", ""), ("Own", "/n")]:
            ask = Ask("exact", type=place + name)
            yield from (_long(ask.gives(Text(f'{{"n": {n}}}'))) for n in passing)
            yield from (_long(ask.fails(Text(f'{{"n": {n}}}'), path)) for n in failing)
    lists = Ask("exact", type="Lists")
    yield _long(lists.gives(_pair("holding", ABOVE, "0.10")))
    yield _long(lists.fails(_pair("holding", ABOVE, BELOW), "/holding"))


def listed_decimals():
    for name in LISTED:
        ask = Ask("exact", type=f"Listed{name}")
        yield from (ask.gives(Text(f'{{"n": {n}}}')) for n in ("1", "1.00000000000000000000"))
        yield _long(ask.fails(Text(f'{{"n": {NEARLY_ONE}}}'), "/n"))
        yield ask.fails({"n": 3}, "/n")
    yield from (Ask("exact", type="ListedMixed").gives({"n": n}) for n in ("a", None))


def tiny_decimals():
    """Go's decimals end where doubles do."""
    cases = [
        Ask("exact", type="OwnFraction").gives(Text('{"n": 1e-999999999}')),
        Ask("exact", type="OwnMultiple").fails(Text('{"n": 1e-999999999}'), "/n"),
        Ask("exact", type="OuterMultiple").fails(Text('{"n": 1e-999999999}'), ""),
        Ask("exact", type="Lists").gives(_pair("bare", "0", "1e-999999999")),
    ]
    return [replace(case, out_of_range_in=("go", "typescript")) for case in cases]


def doubles_beside_decimals():
    for key in ("doubles", "free"):
        yield Ask("exact", type="Lists").fails(_pair(key, "0.1", ABOVE), f"/{key}")
    guarded = Ask("exact", type="Guarded")
    yield guarded.gives(Text(f'{{"a": [], "n": {ABOVE}}}'), {"a": [], "n": 0.1})
    yield guarded.fails(_pair("a", "0.1", ABOVE), None)


def converted_decimals():
    """Python's encoder and TypeScript's decoder stop a long decimal before it meets a converter."""

    def down(name):
        return Ask("narrowed", "2", name, to="1")

    cases = [
        down("Unique").gives(_pair("bare", "0.1", ABOVE)),
        down("Unique").refuses(_pair("bare", ABOVE, f"{ABOVE}0"), "/bare"),
        down("Whole").gives(Text('{"n": 1.00000000000000000000}'), {"n": 1}),
        down("Whole").refuses(Text(f'{{"n": {NEARLY_ONE}}}'), "/n"),
        down("Outer").refuses(Text(f'{{"n": {ABOVE}}}'), None),
    ]
    for name, (_, passing, failing) in CHECKS.items():
        cases += [down(name).gives(Text(f'{{"n": {n}}}')) for n in passing]
        cases += [down(name).refuses(Text(f'{{"n": {n}}}'), "/n") for n in failing]
    return [replace(case, out_of_range_in=("python", "typescript")) for case in cases]


def decimals_in_unions():
    """A conversion writes the model as a tree, where a decimal must not turn into a string."""
    up = Ask("either", "1", "#", to="2")
    for text in ['{"bare": N}', '{"items": [N]}', '{"record": {"n": N}}']:
        yield up.gives(Text(text.replace("N", "0.1")))
        long = up.gives(Text(text.replace("N", ABOVE)))
        yield replace(long, out_of_range_in=("python", "typescript"))
    yield up.gives({"bare": "0.1", "double": 0.1})


def decimals_to_doubles():
    def down(name):
        return Ask("rounded", "2", name, to="1")

    def holding(number, form="{}"):
        return Text(f'{{"n": {form.format(number)}}}')

    long = [down("Dropped").gives(holding(ABOVE), {}, [("/n", "dropped")])]
    for name, (*_, form, path) in ROUNDING.items():
        yield from (down(name).gives(holding(n, form)) for n in ("0.1", "3"))
        long += [down(name).refuses(holding(n, form), f"/n{path}") for n in (ABOVE, NEARLY_ONE)]
    for name in ("Plain", "Kept"):
        held = ["0.1000000000000000000", "0.30000000000000004", "-0.0", "1e-300", "1e20", "1e300"]
        yield from (down(name).gives(holding(n)) for n in [*held, 2**53, -(2**53) - 2])
        # The double 2^60 is written as either of these, so it keeps neither.
        yield down(name).refuses(holding("1.152921504606847e18"), "/n")
        lost = [2**60, 2**53 + 1, -(2**53) - 1, 2**70, BELOW, "1.1e-323"]
        long += [down(name).refuses(holding(n), "/n") for n in lost]
    yield from (replace(case, out_of_range_in=("python", "typescript")) for case in long)
    yield Ask("rounded", "1", "Plain", to="2").gives(holding(ABOVE), {"n": 0.1})


GROUPS = [
    unique_decimals,
    checked_decimals,
    listed_decimals,
    tiny_decimals,
    doubles_beside_decimals,
    converted_decimals,
    decimals_in_unions,
    decimals_to_doubles,
]
