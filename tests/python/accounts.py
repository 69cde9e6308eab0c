"""A small API's schema, with each thing that pydantic's users rely on."""

from tests.shorthand import INTEGER, NUMBER, STRING, defs, list_of, map_of, one_of, record, ref

SCHEMA = defs(
    User=record(
        "id",
        "name",
        "password",
        id=ref("UserId"),
        name=STRING | {"minLength": 1, "pattern": r"^\w+$", "description": "What others see."},
        password=STRING,
        nickName=STRING,
        note={"type": ["string", "null"]},
        level=INTEGER | {"default": 1, "minimum": 0, "maximum": 9},
        role=ref("Role"),
        joined={"type": "string", "format": "date-time"},
        scores=list_of(NUMBER, uniqueItems=True),
        labels=list_of(STRING) | {"default": []},
        settings=map_of({}),
        boss=ref("User"),
        login=ref("Login"),
        old=STRING | {"deprecated": True},
    )
    | {"description": "Someone who can log in."},
    UserId=INTEGER | {"minimum": 1, "description": "Never used twice."},
    Role={"enum": ["admin", "guest"]},
    Rank={"enum": [1, 2]},
    Login=one_of(ref("Token"), ref("Basic")),
    Token=record("kind", "password", kind={"const": "token"}, password=STRING, scope=STRING),
    Basic=record("kind", "password", kind={"const": "basic"}, password=STRING),
    Team=record(
        "owner",
        closed=True,
        owner=ref("User"),
        members=list_of(ref("User")),
        byName=map_of(ref("User")),
        either={"anyOf": [STRING, ref("User")]},
    ),
    Card=record(number=STRING, holder=STRING, currency=STRING | {"default": "EUR"})
    | {"dependentRequired": {"number": ["holder"], "currency": ["number"]}},
    Point=record("x", "y", x=INTEGER | {"minimum": 0}, y=NUMBER, pointName=STRING),
    Bill=record(
        total=NUMBER | {"format": "decimal", "minimum": 0.1, "multipleOf": 0.01},
        parts=list_of(NUMBER | {"format": "decimal"}),
        ratio=NUMBER,
        state=ref("State"),
        size=ref("Size"),
        shapes=list_of(ref("Shape")),
    ),
    State={"type": "string", "x-extensible-enum": ["paid"]},
    Size={"enum": [1, 2]},
    Shape=one_of(ref("Disc"), ref("Square")),
    Disc=record("shapeKind", shapeKind={"const": "disc"}),
    Square=record("shapeKind", "side", shapeKind={"const": "square"}, side=INTEGER),
    Code=STRING | {"pattern": "^(?!x)", "maxLength": 3},
    Nick=ref("Code"),
    Short=ref("Code") | {"maxLength": 1},
    Ids=list_of(INTEGER, minItems=1),
    Mixed={"type": ["integer", "boolean"]},
    When={"type": "string", "format": "date-time"},
    Pair={"type": "array", "prefixItems": [STRING, INTEGER], "items": False, "minItems": 1},
)
FILES = {
    "schema/accounts/1.json": SCHEMA,
    "schema/accounts/protocol.toml": 'open = ["Shape", "Size"]',
}


def user(**more):
    return {"id": 1, "name": "ada", "password": "hunter2", **more}
