"""Plans made by hand and at random, with messages for them. No schema or planner is behind them."""

import random

from schemaloom.convert import plan as p
from schemaloom.ir.checks import ALWAYS, call, has_kind, matches
from schemaloom.ir.values import ALL_KINDS, Value

KEYS = ["a", "b", "c/~", "__proto__"]
SCALARS = [None, True, 0, 1, 1.5, "", "x", "y"]
NO = p.Refusal("no")

NUMBERS = [
    *(0, -1, 3.0, 7, 19.99, 0.07, -0.5, 1e-7, 0.30000000000000004, 1.7976931348623157e308, 1e-300),
    *(1999, -1500, 1700000000123, 253402300799, 253402300800, -62135596800, -62135596801),
    *(2**53 - 1, 2**53, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1, -(2**63), 1e22, 1e300),
]
TEXTS = [
    *("0", "-0", "007", "+1", "12", "-12", "1.0", "1\n", "١", str(2**53 + 1), str(-(2**63))),
    *(str(2**64 - 1), str(2**64), str(-(2**63) - 1)),
    *("2024-02-29T23:30:00.500-01:00", "2024-01-01t00:00:00.000z", "1969-12-31T23:59:59.25Z"),
    *("2023-02-29T00:00:00Z", "2016-12-31T23:59:60Z", "0000-12-31T23:00:00-02:00"),
    *("0001-01-01T00:00:00+00:01", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59-00:01"),
    *("2024-01-01T00:00:00.0000000000010+23:59", "2024-01-01T00:00:00.0001Z", "2024-01-01"),
    *("6F9619FF-8B86-D011-B42D-00C04FC964FF", "6F9619FF8B86D011B42D00C04FC964FF"),
]
CASTS = [
    *(p.Respell("uuid"), p.Respell("date-time"), p.Cast("string", NO), p.Cast("integer", NO)),
    *(p.Cast(to, NO, count) for to in ("date-time", "epoch") for count in (1, 1000)),
    *(p.Scale(times, over, NO) for times, over in [(100, 1), (1, 100), (1, 3), (1, 1024), (60, 1)]),
]


class Plans:
    """The functions of one hop, and the messages to try on each of its types."""

    def __init__(self):
        self.functions, self.entries, self.messages = [], {}, {}
        self.validators = {"nested": call("prop", "a", matches("nested"))}

    def function(self, *steps, id=None):
        id = id or f"f{len(self.functions)}"
        self.functions.append(p.Function(id, id, steps))
        return id

    def add(self, key, function, messages):
        self.entries[key], self.messages[key] = function, messages

    def hop(self, source, target):
        functions = tuple(self.functions)
        upgrade = source < target
        return p.Hop(source, target, upgrade, functions, self.entries, {}, self.validators)


def add_casts(plans):
    for at, step in enumerate(CASTS):
        plans.add(f"Cast{at}", plans.function(step), [*NUMBERS, *TEXTS, None, True, [1], {}])


def add_rounding(plans):
    numbers = [*NUMBERS, 2**53 + 2, 2**60, 10**18, 10**19, 1152921504606847000, 1.5e21, 2.0**69]
    function = plans.function(p.Require(call("fits_double"), NO))
    plans.add("Rounding", function, [*numbers, "1", None, True, [2**53 + 1]])


def add_nested_unions(plans):
    """Each level converts the next twice, so that forgetting an outcome takes 2^60 steps."""
    deep = {"b": 1}
    for _ in range(60):
        deep = {"a": deep, "b": 1}
    drop = p.LeaveOut("b", (), None)
    left = plans.function(p.OnField("a", "merging"), drop)
    right = plans.function(p.OnField("a", "merging"), p.Fill("c", Value.of(1), False))
    merge = p.Merge((p.Part(ALWAYS, left), p.Part(matches("nested"), right)), None, NO)
    plans.add("Merging", plans.function(merge, id="merging"), [deep])
    fails = plans.function(p.OnField("a", "trying"), p.Refuse(NO))
    works = plans.function(p.OnField("a", "trying"), drop)
    plans.add("Trying", plans.function(p.FirstOf((fails, works), NO), id="trying"), [deep])


def add_wide(plans, count):
    """Steps with so many branches that one function cannot hold them."""
    keys = [f"k{at}" for at in range(count)]
    own = {key: plans.function(p.LeaveOut(key, (), None), id=key) for key in keys}
    has = {key: call("required", key) for key in keys}
    messages = [
        {},
        {keys[0]: 1, keys[-1]: 2},
        {keys[-1]: 1, "t": keys[-1]},
        {keys[-1]: 1},
        keys[-1],
    ]
    steps = {
        "Merge": p.Merge(tuple(p.Part(has[key], own[key]) for key in keys), None, NO),
        "Choose": p.Choose("t", tuple(own.items()), tuple(p.Case(has[k], own[k]) for k in keys)),
        "Expect": p.Expect(None, tuple(p.Expectation(has[key], has[keys[0]]) for key in keys), NO),
        "FirstOf": p.FirstOf(tuple(own.values()), NO),
        "Replace": p.Replace(tuple((Value.of(key), Value.of(1)) for key in keys), True),
    }
    for name, step in steps.items():
        plans.add(f"Wide{name}", plans.function(step, p.Wrap()), messages)


class Random:
    def __init__(self, plans, seed):
        self.plans, self.random = plans, random.Random(seed)

    def add(self, key):
        messages = [self.value(3, dict if at % 4 else None) for at in range(40)]
        self.plans.add(key, self.function(3), messages)

    def some(self, make, most=2, least=0):
        return tuple(make() for _ in range(self.random.randint(least, most)))

    def key(self):
        return self.random.choice(KEYS)

    def keys(self, least=0):
        return self.some(self.key, 2, least)

    def maybe(self, make):
        return make() if self.random.random() < 0.6 else None

    def value(self, depth, kind=None):
        kind = kind or self.random.choice([dict, dict, list, None, None] if depth else [None])
        if kind is dict:
            return dict(self.some(lambda: (self.key(), self.value(depth - 1)), 4))
        if kind is list:
            return list(self.some(lambda: self.value(depth - 1), 3))
        return self.random.choice(SCALARS)

    def literal(self):
        return Value.of(self.value(self.random.choice([0, 0, 1])))

    def refusal(self):
        reason = self.random.choice(["no", "a reason that is too long for any one line " * 3])
        return p.Refusal(reason, self.some(lambda: self.random.choice("st")))

    def check(self):
        return self.random.choice(
            [
                *(ALWAYS, has_kind(ALL_KINDS - {"null"}), has_kind(["object"]), matches("nested")),
                call("required", self.key()),
                call("none_of", call("required", self.key())),
                call("prop", self.key(), has_kind(["string", "object"])),
                call("max_length", 1),
            ]
        )

    def function(self, depth):
        return self.plans.function(*self.some(lambda: self.step(depth), 3 if depth == 3 else 2, 1))

    def step(self, depth):
        flip, key, no = self.random.random() < 0.5, self.key(), self.refusal()
        quiet, scope = self.some(self.literal, 3), self.maybe(lambda: "s")

        def inner():
            return self.function(depth - 1)

        def spelling():
            return self.plans.function(p.Fill(self.key(), self.literal(), False))

        def route():
            return p.Route(
                self.keys(1), self.keys(1), int(flip), self.some(lambda: Value.of({"b": 1}))
            )

        def part():
            return p.Part(self.check(), self.maybe(inner), self.some(self.keys, 1))

        def case():
            return p.Case(self.check(), self.maybe(inner))

        def expectation():
            return p.Expectation(self.check(), self.check(), self.random.random() < 0.5)

        leaves = [
            lambda: p.Require(self.check(), no),
            lambda: p.Replace(
                tuple(dict.fromkeys(quiet or [Value.of(1)], self.literal()).items()), flip
            ),
            lambda: p.SkipNull(key),
            lambda: p.LeaveOut(key, quiet, no if flip else None, self.maybe(spelling)),
            lambda: p.Undeclared(key, quiet, no if flip else None, self.maybe(spelling)),
            lambda: p.Fill(key, self.literal(), flip),
            lambda: p.Need(key, no),
            lambda: p.Move(self.some(route, 2, 1), no),
            lambda: p.Move((p.Route((key,), ("z",)),), no),
            lambda: p.Wrap() if flip else p.Unwrap(),
            lambda: p.ToEntries("a", "b" if flip else None, no),
            lambda: p.FromEntries("a", "b" if flip else None, no),
        ]
        branches = [
            lambda: p.OnField(key, inner(), scope),
            lambda: p.OnOthers(self.keys(), inner(), scope, self.check() if flip else ALWAYS),
            lambda: p.OnItems(int(flip), inner(), scope),
            lambda: p.OnItem(int(flip), inner()),
            lambda: p.Choose(key, (("x", inner()),), self.some(case)),
            lambda: p.Choose(None, (), self.some(case, 3, 1)),
            lambda: p.FirstOf(self.some(inner, 3, 1), no),
            lambda: p.Merge(self.some(part, 3, 2), self.maybe(inner), no),
            lambda: p.Expect(self.maybe(inner), self.some(expectation, 3, 1), no),
            lambda: p.IfFrom("1" if flip else "2", inner()),
            lambda: p.Move(self.some(route, 2, 1), no, inner()),
        ]
        return self.random.choice(leaves + branches * depth)()
