"""Messages that are too deep, too large or endless get a quick error."""

import json
import sys
import tracemalloc

import msgpack
import pytest
from pydantic import TypeAdapter


@pytest.fixture
def shapes(load):
    return load("shapes.models")


@pytest.fixture
def fault(load):
    """The kind and pointer of the DecodeError that a call raises."""

    def fault(function, *arguments):
        with pytest.raises(load("shapes").DecodeError) as error:
            function(*arguments)
        return error.value.kind, error.value.path

    return fault


def chain(depth, **end):
    tree = end
    for _ in range(depth - 1):
        tree = {"next": tree}
    return tree


def endless():
    tree = {}
    tree.update(next=tree, again=tree)
    return tree


@pytest.mark.parametrize("name", ["Chain", "Tangle", "Layout"])
def test_the_depth_of_a_tree_is_limited_exactly(shapes, load, fault, name):
    codec, tree = load("shapes.codec"), chain(128)
    value = codec.decode(shapes.TYPES[name], tree)
    assert codec.encode(value) == json.loads(codec.encode_json(value)) == tree
    for deeper in (chain(129), chain(100_000), endless()):
        assert fault(codec.decode, shapes.TYPES[name], deeper) == ("range", "")


@pytest.mark.parametrize("name", ["Chain", "Layout"])
def test_so_is_that_of_json_and_messagepack(shapes, load, fault, name):
    codec, packing, model = load("shapes.codec"), load("shapes.msgpack"), shapes.TYPES[name]
    spellings = {
        codec.decode_json: lambda n: '{"next":' * n + "{}" + "}" * n,
        packing.decode_msgpack: lambda n: b"\x81\xa4next" * n + b"\x80",
    }
    for decode, spell in spellings.items():
        value = decode(model, spell(127))
        assert msgpack.unpackb(packing.encode_msgpack(value)) == chain(128)
        for levels in (128, 300, 100_000):
            assert fault(decode, model, spell(levels)) == ("range", "")


def test_so_is_that_of_free_form_json(shapes, load, fault):
    """pydantic checks its outer levels, and Python the rest."""
    decode = load("shapes.codec").decode
    for depth in (1, 2, 49, 50, 127):
        assert decode(shapes.Layout, {"free": chain(depth)}).free == chain(depth)
    assert fault(decode, shapes.Layout, {"free": chain(128)}) == ("range", "")
    with pytest.raises(ValueError, match="JSON"):
        shapes.Layout(free=chain(129))
    for depth in (1, 2, 3):
        tree = {"free": chain(depth, bad="\ud800")}
        assert fault(decode, shapes.Layout, tree) == (
            "invalid",
            f"/free{'/next' * (depth - 1)}/bad",
        )


def test_brackets_inside_strings_do_not_count(shapes, load, fault):
    decode = load("shapes.codec").decode_json
    opening, closing = (json.dumps(text * 3) for text in ('\\"{[', '\\"]}\\'))
    deep = f'{{"a":{opening},"next":' * 127 + "{}" + "}" * 127
    assert decode(shapes.Chain, deep).model_dump() == json.loads(deep)
    deeper = f'{{"a":{closing},"next":' * 128 + "{}" + "}" * 128
    assert fault(decode, shapes.Chain, deeper) == ("range", "")


def test_and_that_of_a_conversion(load, fault):
    convert = load("knots.convert").convert
    assert convert(chain(128, size=0), "2", "1", "Chain").message == chain(128)
    for deeper in (chain(129), chain(100_000), endless()):
        assert fault(convert, deeper, "2", "1", "Chain") == ("range", "")


def test_a_model_that_holds_itself_cannot_be_written(shapes, load):
    link = shapes.Chain()
    link.next = link
    for encode in (load("shapes.codec").encode, load("shapes.codec").encode_json):
        with pytest.raises(ValueError, match="Circular reference"):
            encode(link)


def total(depth):
    tree = {"op": ".", "free": "secret"}
    for _ in range(depth - 1):
        tree = {"op": "+", "next": tree}
    return tree


def test_a_tagged_union_is_written_at_the_limit(shapes, load):
    codec, tree = load("shapes.codec"), total(128)
    value = codec.decode(shapes.Sum, tree)
    assert codec.encode(value) == json.loads(codec.encode_json(value)) == tree


def test_an_error_inside_nested_unions_is_reported_at_once(shapes, load, fault):
    """If each level tried again, it would take 2^60 steps."""
    codec = load("shapes.codec")
    value = term = codec.decode(shapes.Sum, total(60))
    while term.op == "+":
        term = term.next
    term.other = []
    term.other.append(float("nan"))
    for encode in (codec.encode, codec.encode_json):
        assert fault(encode, value) == ("invalid", "")
    adapter = TypeAdapter(shapes.Sum)
    with pytest.raises(ValueError, match="no NaN") as error:
        adapter.dump_json(value)
    assert "secret" not in str(error.value)
    term.other.clear()
    assert adapter.validate_json(adapter.dump_json(value)) == value


@pytest.mark.parametrize("header", [b"\xdd", b"\xdf", b"\xdb", b"\xc6"])
def test_a_claimed_length_allocates_nothing(shapes, load, fault, header):
    decode = load("shapes.msgpack").decode_msgpack
    tracemalloc.start()
    try:
        assert fault(decode, shapes.Box, header + b"\x7f\xff\xff\xff") == ("invalid", "")
        assert tracemalloc.get_traced_memory()[1] < 100_000
    finally:
        tracemalloc.stop()


def test_nested_untagged_unions_are_not_exponential(shapes, load, fault):
    """Each level could be either branch, so trying both would take 2^127 steps."""
    assert fault(load("shapes.codec").decode, shapes.Tangle, chain(128, a=True))[0] == "invalid"


@pytest.mark.parametrize("number", ["9007199254740993.0", "-9007199254740993.0", "9.1e15"])
def test_an_integer_that_a_double_may_have_rounded_is_out_of_range(shapes, load, fault, number):
    decode = load("shapes.codec").decode_json
    assert fault(decode, shapes.Layout, f'{{"size": {number}}}') == ("range", "/size")
    assert decode(shapes.Layout, '{"size": 9007199254740991.0}').size == 2**53 - 1


def test_unique_items_never_compares_numbers_whose_hashes_collide(load):
    """A set of these would take minutes to fill."""
    numbers = [n * sys.hash_info.modulus for n in range(200_000)]
    unique = load("_runtime.checks").unique_items()
    assert unique(numbers) is unique([[n] for n in numbers]) is None
    assert unique([*numbers, 0.0]) is not None


@pytest.mark.parametrize("as_text", [False, True])
def test_nested_checks_read_each_part_once(shapes, load, monkeypatch, as_text):
    codec, checks, seen = load("shapes.codec"), load("_runtime.checks"), []
    kind_of = checks.kind_of
    monkeypatch.setattr(checks, "kind_of", lambda value: seen.append(value) or kind_of(value))
    tree = chain(100)
    if as_text:
        codec.decode_json(shapes.Tangle, json.dumps(tree))
    else:
        codec.decode(shapes.Tangle, tree)
    assert 100 < len(seen) < 1000
