"""What pydantic's users rely on in any model."""

import copy
import json
import pickle
from functools import cached_property
from typing import Annotated, Any

import pytest
from jsonschema import Draft202012Validator
from polyfactory.factories.pydantic_factory import ModelFactory
from pydantic import (
    BaseModel,
    Field,
    PrivateAttr,
    TypeAdapter,
    ValidationError,
    computed_field,
    field_serializer,
    field_validator,
    model_serializer,
    model_validator,
)

from tests.python.accounts import SCHEMA, user

SECRET = {"password": True}


def assert_valid(name, tree):
    Draft202012Validator(SCHEMA | {"$ref": f"#/$defs/{name}"}).validate(tree)


def own_dump(model, **options):
    assert json.loads(model.model_dump_json(**options)) == model.model_dump(**options)
    return model.model_dump(**options)


def adapter_dump(model, *, exclude_unset=True, **options):
    text = TypeAdapter(type(model)).dump_json(model, exclude_unset=exclude_unset, **options)
    return json.loads(text)


def nested_dump(model, *, exclude_unset=True, **options):
    class Envelope(BaseModel):
        body: type(model)

    filters = {key: {"body": options.pop(key)} for key in {"include", "exclude"} & {*options}}
    text = Envelope(body=model).model_dump_json(exclude_unset=exclude_unset, **filters, **options)
    return json.loads(text)["body"]


@pytest.fixture(params=[own_dump, adapter_dump, nested_dump])
def dump(request):
    return request.param


def test_exclude_reaches_every_depth(accounts, dump):
    login = {"kind": "token", "password": "hunter2"}
    owner = user(boss=user(boss=user()), login=login, settings={"db": {"password": "hunter2"}})
    tree = {"owner": owner, "members": [user()], "byName": {"a": user()}, "either": user()}
    exclude = {
        "owner": SECRET
        | {"boss": SECRET | {"boss": SECRET}, "login": SECRET, "settings": {"db": SECRET}},
        "members": {"__all__": SECRET},
        "by_name": {"a": SECRET},
        "either": SECRET,
    }
    team = accounts.Team.model_validate(tree)
    assert dump(team) == tree
    for exclude_unset in (True, False):
        written = json.dumps(dump(team, exclude=exclude, exclude_unset=exclude_unset))
        assert "hunter2" not in written
        assert written.count("ada") == 6


def test_exclude_reaches_into_undeclared_fields(accounts, dump):
    model = accounts.User.model_validate(user(other={"password": "hunter2", "a": 1}))
    assert dump(model, include={"other": True}, exclude={"other": SECRET}) == {"other": {"a": 1}}


def test_include_and_exclude_none(accounts, dump):
    team = accounts.Team.model_validate({"owner": user(boss=user(note=None))})
    assert dump(team, include={"owner": {"boss": {"id"}}}) == {"owner": {"boss": {"id": 1}}}
    assert dump(team)["owner"]["boss"] == user(note=None)
    assert dump(team, exclude_none=True)["owner"]["boss"] == user()


def test_without_exclude_unset_defaults_are_written_and_absent_fields_are_not(accounts, dump):
    team = accounts.Team.model_validate({"owner": user(boss=user(note=None))})
    defaults = {"level": 1, "labels": []}
    expected = {"owner": user(boss=user(note=None, **defaults), **defaults)}
    assert dump(team, exclude_unset=False) == expected


def test_a_default_that_would_break_a_check_stays_unwritten(accounts, dump):
    assert dump(accounts.Card(), exclude_unset=False) == {}
    card = accounts.Card(number="1", holder="ada")
    assert dump(card, exclude_unset=False)["currency"] == "EUR"


def test_exclude_defaults_keeps_the_tag(load, dump):
    request = load("supervisor.models").GetVariable(key="k")
    assert dump(request, exclude_defaults=True) == {"type": "GetVariable", "key": "k"}


def test_a_changed_default_is_written(accounts, dump):
    model = accounts.User(**user())
    model.labels.append("new")
    assert dump(model) == user(labels=["new"])


@pytest.mark.parametrize("number", [float("nan"), float("-inf")])
@pytest.mark.parametrize("field", ["scores", "settings", "other"])
def test_a_nan_that_was_put_into_a_list_is_an_error(accounts, load, dump, field, number):
    model = accounts.User(**user(name="NaN", scores=[], settings={"a": []}, other=[]))
    assert dump(model)["name"] == "NaN"
    (model.settings["a"] if field == "settings" else getattr(model, field)).append(number)
    codec = load("accounts.codec")
    for encode in (dump, codec.encode, codec.encode_json, lambda m: codec.encode_json([m])):
        with pytest.raises(Exception, match="no NaN"):
            encode(model)


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_json_schema_has_fields_bounds_and_docs(accounts, mode):
    schema = accounts.Team.model_json_schema(mode=mode)
    types = schema["$defs"]
    fields = types["User"]["properties"]
    assert (schema["additionalProperties"], schema["required"]) == (False, ["owner"])
    assert types["User"]["description"] == "Someone who can log in."
    assert types["User"]["required"] == ["id", "name", "password"]
    assert fields["name"] == {
        "type": "string",
        "title": "Name",
        "minLength": 1,
        "pattern": "^[A-Za-z0-9_]+$",
        "description": "What others see.",
    }
    assert fields["nickName"] == {"type": "string", "title": "Nickname"}
    assert fields["level"].items() >= {"minimum": 0, "maximum": 9, "default": 1}.items()
    assert (fields["labels"]["default"], fields["joined"]["format"]) == ([], "date-time")
    assert fields["scores"].items() >= {"items": {"type": "number"}, "uniqueItems": True}.items()
    assert fields["old"]["deprecated"] is True
    assert types["UserId"] == {"type": "integer", "minimum": 1, "description": "Never used twice."}
    assert types["Role"]["enum"] == ["admin", "guest"]
    assert types["Login"]["discriminator"]["propertyName"] == "kind"
    judge = Draft202012Validator(schema)
    assert judge.is_valid({"owner": user(note=None, login={"kind": "basic", "password": ""})})
    assert not judge.is_valid({"owner": user(nickName=None)})


@pytest.mark.parametrize("read", ["model_validate", "model_validate_json", "constructor"])
def test_an_error_lists_every_fault_and_holds_no_input(accounts, read):
    tree = {"id": 0, "name": ["hunter2"], "login": {"kind": "hunter2"}, "joined": "hunter2"}
    calls = {
        "model_validate": lambda: accounts.User.model_validate(tree),
        "model_validate_json": lambda: accounts.User.model_validate_json(json.dumps(tree)),
        "constructor": lambda: accounts.User(**tree),
    }
    with pytest.raises(ValidationError) as raised:
        calls[read]()
    error = raised.value
    assert {(fault["loc"], fault["type"]) for fault in error.errors()} == {
        (("id",), "greater_than_equal"),
        (("name",), "string_type"),
        (("password",), "missing"),
        (("joined",), "datetime_format"),
        (("login",), "union_branch"),
    }
    assert "basic, token" in str(error)
    assert "hunter2" not in f"{error} {error!r} {error.json()}"
    assert error.__context__ is None


def test_a_subclass_has_its_validators_and_serializers(accounts, dump):
    class Member(accounts.User):
        _seen: int = PrivateAttr(0)

        @field_validator("nick_name")
        @classmethod
        def lower(cls, value):
            return value.lower()

        @model_validator(mode="before")
        @classmethod
        def named(cls, data):
            return {"name": "nobody", **data} if isinstance(data, dict) else data

        @model_validator(mode="after")
        def not_own_boss(self):
            if self.boss and self.boss.id == self.id:
                raise ValueError("nobody is their own boss")
            return self

        @field_serializer("password")
        def hide(self, _value):
            return "***"

        @computed_field
        def initial(self) -> str:
            return self.name[0]

    expected = {"id": 1, "name": "nobody", "password": "***", "nickName": "al", "initial": "n"}
    built = Member(id=1, password="hunter2", nick_name="AL")
    read = Member.model_validate({"id": 1, "password": "hunter2", "nickName": "AL"})
    assert dump(built) == dump(read) == expected
    assert built._seen == 0
    for wrong in (lambda: Member(**user(boss=user())), lambda: setattr(built, "boss", user())):
        with pytest.raises(ValidationError, match="own boss"):
            wrong()
    with pytest.raises(ValidationError, match="integer"):
        Member(**user(id="1"))


def test_a_subclass_has_its_model_serializer(accounts, dump):
    class Stamped(accounts.User):
        @model_serializer(mode="wrap")
        def stamp(self, handler):
            return handler(self) | {"stamp": 1}

    assert dump(Stamped(**user())) == user(stamp=1)
    assert "note" not in dump(Stamped(**user()), exclude_unset=False)


def test_a_subclass_has_its_fields(accounts, dump):
    class Signup(accounts.User, extra="ignore"):
        id: int = Field(default_factory=lambda: 7)
        password: str = Field(min_length=8, exclude=True)
        nick_name: str | None = Field(None, max_length=2)
        visits: list[int] = Field(default_factory=list)

    signup = Signup.model_validate({"name": "ada", "password": "long enough", "other": 1})
    assert dump(signup) == {"id": 7, "name": "ada", "visits": []}
    assert "nickName" not in dump(signup, exclude_unset=False)
    with pytest.raises(ValidationError) as error:
        Signup.model_validate(user(id="7", nickName="long"))
    assert {fault["loc"] for fault in error.value.errors()} == {
        ("id",),
        ("password",),
        ("nickName",),
    }


def test_a_subclass_has_its_configuration(accounts):
    class Tidy(accounts.User, str_min_length=1, validate_default=True, from_attributes=True):
        pass

    assert Tidy.model_validate(accounts.User(**user())).model_dump() == user(level=1, labels=[])
    with pytest.raises(ValidationError, match="nickName"):
        Tidy.model_validate(user(nickName=""))


def test_a_cached_property_is_never_written(accounts, dump):
    class Hashed(accounts.User):
        @cached_property
        def digest(self):
            return self.password[::-1]

    model = Hashed(**user())
    assert model.digest
    model.level = 2
    assert model.model_extra == {}
    assert dump(model) == user(level=2)


def test_serialize_as_any_keeps_what_is_excluded(accounts, dump):
    written = dump(accounts.User(**user()), exclude=SECRET, serialize_as_any=True)
    assert written == {"id": 1, "name": "ada"}


def test_a_subclass_can_be_frozen(accounts):
    class Fixed(accounts.Point, frozen=True):
        pass

    point = Fixed(x=1, y=2)
    for change in (lambda: setattr(point, "x", 2), lambda: delattr(point, "point_name")):
        with pytest.raises(ValidationError, match="frozen"):
            change()
    assert {point, Fixed(x=1, y=2)} == {point}
    assert point.model_copy(update={"x": 2}).x == 2


def test_a_subclass_can_have_a_constructor(accounts):
    class Origin(accounts.Point):
        def __init__(self, **values):
            super().__init__(**{"x": 0, "y": 0, **values})

    assert Origin.model_validate({"pointName": "o"}) == Origin(point_name="o")


@pytest.mark.parametrize(
    ("name", "right", "wrongs"),
    [
        ("UserId", 5, ["5", -5, True, 2**63]),
        ("Code", "abc", ["abcd", "x", b"a", 1]),
        ("Nick", "abc", ["abcd", 1]),
        ("Short", "a", ["ab", "x"]),
        ("Ids", [1], [[], ["1"], [True]]),
        ("Mixed", True, ["1", "true", 1.5]),
        ("When", "2027-01-02T03:04:05.25Z", [0, "2027-01-02", "2027-01-02T03:04:05"]),
        ("Pair", ["a"], [[], ["a", "1"], ["a", 1, 2]]),
        ("Role", "admin", [b"admin", "root"]),
        ("Rank", 1, ["1", True, 3]),
        ("Login", {"kind": "basic", "password": ""}, [{"password": ""}]),
    ],
)
def test_an_alias_keeps_its_checks_in_any_model(accounts, name, right, wrongs):
    class Own(BaseModel):
        value: accounts.TYPES[name]

    assert Own(value=right).model_dump(mode="json") == {"value": right}
    assert Draft202012Validator(Own.model_json_schema()).is_valid({"value": right})
    for wrong in wrongs:
        with pytest.raises(ValidationError):
            Own(value=wrong)


@pytest.mark.parametrize("protocol", ["accounts", "dag", "supervisor", "shapes", "knots", "class_"])
@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_every_type_has_a_json_schema(load, protocol, mode):
    types = tuple(load(f"{protocol}.models").TYPES.values())
    schema = TypeAdapter(tuple[types]).json_schema(mode=mode)
    Draft202012Validator.check_schema(schema, format_checker=None)
    assert len(schema["prefixItems"]) == len(types)


def test_a_whole_number_is_an_integer_in_any_model(accounts):
    point = TypeAdapter(list[accounts.Point]).validate_json('[{"x": 3.0, "y": 3}]')[0]
    assert point.model_dump_json() == '{"x":3,"y":3}'


def test_models_make_a_discriminated_union_of_your_own(accounts):
    adapter = TypeAdapter(Annotated[accounts.Token | accounts.Basic, Field(discriminator="kind")])
    tree = {"kind": "token", "password": ""}
    assert adapter.dump_python(adapter.validate_python(tree)) == tree


def test_a_model_is_written_where_its_type_is_not_declared(accounts):
    owner = accounts.Team.model_validate({"owner": user(login={"kind": "basic", "password": ""})})
    assert TypeAdapter(Any).dump_python(owner.owner.login) == {"kind": "basic", "password": ""}


def test_an_assignment_keeps_the_checks_that_span_fields(accounts):
    card = accounts.Card()
    with pytest.raises(ValidationError, match="holder"):
        card.number = "1"
    assert card == accounts.Card()
    assert card.model_copy(update={"number": "1", "holder": "ada"}).number == "1"


@pytest.mark.parametrize(
    "clone",
    [
        copy.deepcopy,
        lambda model: pickle.loads(pickle.dumps(model)),
        lambda model: model.model_copy(deep=True),
    ],
)
def test_a_copy_is_equal_and_apart(accounts, clone):
    tree = user(note=None, boss=user(), other=[1])
    model = accounts.User.model_validate(tree)
    twin = clone(model)
    assert (twin, twin.model_dump()) == (model, tree)
    twin.boss.note = None
    assert twin != model
    assert model.model_dump() == tree


@pytest.mark.parametrize("name", ["Point", "Token", "Team"])
def test_polyfactory_builds_valid_models(accounts, name):
    factory = ModelFactory.create_factory(accounts.TYPES[name])
    factory.seed_random(1)
    for model in factory.batch(20):
        assert_valid(name, model.model_dump())
