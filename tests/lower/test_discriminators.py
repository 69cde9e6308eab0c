"""OpenAPI's discriminator, in each place where authors write it."""

import pytest

from tests.lower.reading import api, heir, lowered, part, read_as, tagged_by
from tests.shorthand import INTEGER, STRING, any_of, defs, enum, one_of, record, ref

PET = record("kind", kind=STRING, name=STRING)
CAT, DOG = record("kind", kind=STRING, lives=INTEGER), record("kind", kind=STRING, bark=STRING)
CHILDREN = {"Cat": heir("Pet", record(lives=INTEGER)), "Dog": heir("Pet", record(bark=STRING))}
BOTH = (part("Cat"), part("Dog"))
MAPPED = tagged_by("kind", cat="Cat", dog="Dog", puppy="Dog")


@pytest.mark.parametrize("release", ["3.0.3", "3.1.0"])
@pytest.mark.parametrize(
    "schemas",
    [
        {"Pet": one_of(*BOTH) | MAPPED, "Cat": CAT, "Dog": DOG},
        {"Pet": any_of(*BOTH) | MAPPED, "Cat": CAT, "Dog": DOG},
        {"Pet": one_of(*BOTH) | MAPPED, "Cat": record(lives=INTEGER), "Dog": record(bark=STRING)},
        {"Pet": PET | MAPPED, **CHILDREN},
        {"Pet": {"allOf": [record(id=STRING), PET | MAPPED]}, **CHILDREN},
        {"Pet": {"allOf": [PET, one_of(*BOTH) | MAPPED]}, **CHILDREN},
        {"Pet": PET | one_of(*BOTH) | MAPPED, **CHILDREN},
        {"Pet": record("kind", kind=enum("cat", "dog", "puppy")) | MAPPED, **CHILDREN},
        {
            "Pet": one_of(*BOTH) | MAPPED,
            "Base": PET | tagged_by("kind"),
            "Cat": heir("Base", record(lives=INTEGER)),
            "Dog": heir("Base", record(bark=STRING)),
        },
    ],
)
def test_the_tag_decides(tmp_path, release, schemas):
    snapshot = lowered(tmp_path, api(release, **schemas))
    values = [
        {"kind": "cat", "bark": 1},
        {"kind": "dog", "lives": "x"},
        {"kind": "puppy"},
        {"kind": "dog", "bark": 1},
        {"kind": "Dog"},
        {},
    ]
    assert [read_as(snapshot, "Pet", value) for value in values] == [
        *("Cat", "Dog", "Dog"),
        *("/bark", "/kind", "/kind"),
    ]
    assert snapshot.warnings == ()


def test_a_name_is_the_tag_at_any_depth(tmp_path):
    pug = heir("Dog", record(snores=INTEGER))
    snapshot = lowered(tmp_path, api(Pet=PET | tagged_by("kind"), Pug=pug, **CHILDREN))
    kinds = ["Pet", "Cat", "Dog", "Pug"]
    assert [read_as(snapshot, "Pet", {"kind": kind}) for kind in kinds] == [
        *("Pet(Pet)", "Cat", "Dog(Dog)", "Pug")
    ]
    assert read_as(snapshot, "Dog", {"kind": "Pug", "snores": "x"}) == "/snores"
    assert read_as(snapshot, "Dog", {"kind": "Cat"}) == "/kind"
    assert snapshot.schema.definitions["Dog(Dog)"].name == "Dog base"
    pug = snapshot.for_converters.declared["Pug"]
    assert {f.key: f.inherited_from for f in pug.body.fields}["name"] == ("Dog", "Pet")


def test_an_heir_may_have_its_keywords_beside_a_ref(tmp_path):
    schemas = api("3.1.0", Pet=PET | tagged_by("kind"), Cat=part("Pet") | record(lives=INTEGER))
    assert read_as(lowered(tmp_path, schemas), "Pet", {"kind": "Cat", "lives": "x"}) == "/lives"


def test_an_heir_may_choose_by_another_key(tmp_path):
    dog = heir("Pet", record("size", size=STRING)) | tagged_by("size", small="Pug")
    schemas = api(Pet=PET | tagged_by("kind"), Dog=dog, Pug=heir("Dog", record(snores=INTEGER)))
    snapshot = lowered(tmp_path, schemas)
    assert read_as(snapshot, "Pet", {"kind": "Dog", "size": "small"}) == "Pug"
    assert read_as(snapshot, "Pet", {"kind": "Pug", "size": "small"}) == "/kind"


def test_a_branch_that_is_also_used_alone_keeps_any_tag(tmp_path):
    schemas = api(Pet=one_of(*BOTH) | MAPPED, Cat=CAT, Dog=DOG, Home=record(cat=part("Cat")))
    snapshot = lowered(tmp_path, schemas)
    assert read_as(snapshot, "Home", {"cat": {"kind": "any"}}) == "Home"
    assert read_as(snapshot, "Pet", {"kind": "cat"}) == "Pet(cat)"


def test_constants_stand_in_for_a_mapping(tmp_path):
    cat, dog = record("kind", kind=enum("c")), record("kind", kind=enum("d"))
    snapshot = lowered(tmp_path, api(Pet=one_of(*BOTH) | tagged_by("kind"), Cat=cat, Dog=dog))
    assert [read_as(snapshot, "Pet", {"kind": k}) for k in ("d", "Dog")] == ["Dog", "/kind"]


def test_a_mapping_that_cannot_hold_is_a_warning(tmp_path):
    pet = one_of(*BOTH) | tagged_by("kind", cat="Cat", bird="Bird")
    snapshot = lowered(tmp_path, api(Pet=pet, Cat=record("kind", kind=enum("c")), Dog=DOG))
    assert [warning.rule for warning in snapshot.warnings] == ["unclear-discriminator"] * 2


def test_an_open_parent_still_checks_its_own_fields(tmp_path):
    snapshot = lowered(tmp_path, api(Pet=PET | MAPPED, **CHILDREN), 'open = ["Pet"]')
    assert read_as(snapshot, "Pet", {"kind": "eel", "volts": 1}) == "Pet(unknown)"
    assert read_as(snapshot, "Pet", {"kind": "eel", "name": 1}) == "/name"


def test_json_schema_gives_a_discriminator_no_meaning(tmp_path):
    pet = one_of(ref("Cat"), ref("Dog")) | {"discriminator": {"propertyName": "kind"}}
    snapshot = lowered(tmp_path, defs(Pet=pet, Cat=CAT, Dog=DOG))
    assert read_as(snapshot, "Pet", {"kind": "Dog"}) == ""
    assert read_as(snapshot, "Pet", {"kind": "Dog", "bark": 1}) == "Cat"


def test_without_its_optional_tag_a_value_goes_by_its_shape(tmp_path):
    cat, dog = record("lives", kind=STRING), record("bark", kind=STRING)
    snapshot = lowered(tmp_path, api(Pet=one_of(*BOTH) | MAPPED, Cat=cat, Dog=dog))
    values = [{"bark": 1}, {"kind": "cat", "bark": 1}]
    assert [read_as(snapshot, "Pet", value) for value in values] == ["Dog", "/lives"]
