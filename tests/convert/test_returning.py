"""A field that leaves in version 2 and returns in version 3, with a default that holds others."""

import pytest
from schemaloom.convert.diff import compare, converter_of
from schemaloom.convert.rule_files import read_rules
from schemaloom.convert.run import RefusedError, convert
from schemaloom.convert.sides import VersionStep
from schemaloom.load.toml import TomlFile

from tests.convert.laws import snapshot


def retries(default):
    return {"type": "object", "properties": {"retries": {"type": "integer", "default": default}}}


def in_a_union(policy):
    return {"anyOf": [{"type": "object", "properties": {"name": {"type": "string"}}}, policy]}


def under_a_check(policy):
    return policy | {"maxProperties": 3}


def upgraded(old_policy, new_policy):
    fields = [{"policy": old_policy | {"default": {}}}, {}, {"policy": new_policy}]
    one, two, three = (
        snapshot({"type": "object", "properties": own}, str(at + 1))
        for at, own in enumerate(fields)
    )
    rules = read_rules(TomlFile("rules.toml", ""))
    reports = [
        compare(one, two, rules, later=[VersionStep(two, three, rules)]),
        compare(two, three, rules, earlier=[VersionStep(one, two, rules)]),
    ]
    return convert(converter_of([one, two, three], reports), "#", {}, "1", "3")[1]


@pytest.mark.parametrize("place", [in_a_union, under_a_check])
def test_it_is_written_if_the_defaults_inside_are_the_same(place):
    assert upgraded(place(retries(1)), place(retries(1))) == {"policy": {}}


@pytest.mark.parametrize("place", [in_a_union, under_a_check])
@pytest.mark.parametrize("own_default", [{}, {"default": {}}])
def test_it_is_refused_if_a_default_that_cannot_be_written_has_changed(place, own_default):
    with pytest.raises(RefusedError, match="cannot have its value of version 1 again"):
        upgraded(place(retries(1)), place(retries(2)) | own_default)
