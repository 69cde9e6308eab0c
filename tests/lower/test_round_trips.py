"""What was valid is written back valid: tags that are not added, and texts that are kept."""

import random

import pytest
from jsonschema import Draft202012Validator
from schemaloom.base.findings import InputError
from schemaloom.ir.codec import Codec

from tests.convert.laws import snapshot
from tests.random_schemas import Wild
from tests.shorthand import INTEGER, STRING, any_of, defs, list_of, map_of, one_of, record, ref, tag

UUID, TIME = STRING | {"format": "uuid"}, STRING | {"format": "date-time"}
UPPER = "AAAAAAAA-0000-0000-0000-000000000000"
LOWER = UPPER.lower()
TAGGED = record(k=tag("a"), n=INTEGER)


def written(schema, value):
    assert Draft202012Validator(schema).is_valid(value)
    lowered = snapshot(schema)
    result = Codec(lowered.schema).read(lowered.declared["#"].type, value)
    assert Draft202012Validator(schema).is_valid(result)
    return result


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (TAGGED | {"dependentRequired": {"k": ["n"]}}, {}),
        (TAGGED | {"maxProperties": 1}, {"n": 1}),
        (TAGGED | {"propertyNames": {"const": "n"}}, {}),
        (TAGGED | {"not": {"required": ["k", "n"]}}, {"n": 1}),
        (TAGGED | one_of({"required": ["k"]}, {"required": ["n"]}), {"n": 1}),
        (one_of(TAGGED, record("k", k=STRING)), {}),
        (list_of(record(x=TAGGED), uniqueItems=True), [{"x": {}}, {"x": {"k": "a"}}]),
        (record(x=TAGGED) | {"not": record("x", x={"required": ["k"]})}, {"x": {}}),
        (list_of(UUID, uniqueItems=True), [UPPER, LOWER]),
        (list_of(map_of(record(x=UUID)), uniqueItems=True), [{"a": {"x": UPPER}}]),
        (list_of(ref("Id"), uniqueItems=True) | defs(Id=UUID), [UPPER, LOWER]),
        (list_of(TIME, uniqueItems=True), ["2024-01-02T03:04:05.0Z", "2024-01-02T03:04:05Z"]),
        (list_of(UUID, contains={"pattern": "A"}), [UPPER]),
        (UUID | {"not": {"const": LOWER}}, UPPER),
        (record(x=UUID) | {"if": True, "then": record(x={"pattern": "^A"})}, {"x": UPPER}),
        (any_of(UUID, STRING), UPPER),
        (any_of(list_of(UUID), list_of(STRING)), [UPPER]),
        (any_of(record(x=UUID), record(x=STRING)), {"x": UPPER}),
    ],
)
def test_nothing_changes_where_it_could_matter(schema, value):
    assert written(schema, value) == value


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        (TAGGED | {"dependentRequired": {"n": ["k"]}, "minProperties": 1}, {"x": 1}, {"k": "a"}),
        (one_of(TAGGED, record("m", k=tag("b"))), {}, {"k": "a"}),
        (record(x=UUID, y=list_of(STRING, uniqueItems=True)), {"x": UPPER}, {"x": LOWER}),
        (record(x=any_of(UUID, TIME, {"const": "none"})), {"x": UPPER}, {"x": LOWER}),
        (
            record(x=ref("Id"), y=list_of(ref("Id"), uniqueItems=True)) | defs(Id=UUID),
            {"x": UPPER},
            {"x": LOWER},
        ),
    ],
)
def test_the_usual_changes_stay_elsewhere(schema, value, expected):
    assert written(schema, value) == value | expected


def test_a_tag_that_is_not_added_still_identifies_its_message():
    lowered = snapshot(defs(A=TAGGED | {"maxProperties": 1}, B=record(k=tag("b"))))
    assert lowered.messages == {"a": "A", "b": "B"}


def test_random_checks_never_make_the_output_invalid(seeds=range(300)):
    """Any keywords at all, around records that have tags and a UUID."""
    inner = record(a=tag("a"), b=UUID)
    pieces = [{}, {"a": "a"}, {"b": UPPER}, {"b": LOWER}, {"c": 1}]
    changed = 0
    for seed in seeds:
        rng, wild = random.Random(seed), Wild(seed).schema
        schema = wild | {"allOf": [record(a=tag("a"), b=UUID, c=inner, ab=list_of(inner))]}
        try:
            lowered = snapshot(schema)
        except InputError:
            continue
        oracle, codec = Draft202012Validator(schema), Codec(lowered.schema)
        for _ in range(20):
            parts = {"a": "a", "b": UPPER, "c": rng.choice(pieces), "ab": rng.sample(pieces, 2)}
            value = {key: parts[key] for key in rng.sample(sorted(parts), rng.randint(0, 3))}
            if oracle.is_valid(value):
                result = codec.read(lowered.declared["#"].type, value)
                assert oracle.is_valid(result), (seed, value)
                changed += result != value
    assert changed > len(seeds)
