"""Makes pydantic read ordinary types as the contract says.

pydantic-core takes the usual spelling of each value. A rare one, such as `3.0` for an
integer, falls through to a reader in `scalars`.
"""

from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from math import ceil, floor
from typing import Any
from uuid import UUID

from pydantic_core import SchemaSerializer
from pydantic_core import core_schema as cs

from . import decimals, scalars, trees
from .errors import DecodeError
from .faults import as_validator
from .scalars import INT64, SAFE
from .schemas import Schema, noted, notes_of, origin_of, with_children, without
from .times import format_date_time

_DATE = r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"
_TIME = (
    r"T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,6})?(Z|[+-](0[0-9]|1[0-7]):[0-5][0-9])"
)
_BOUND_ERRORS = {
    "ge": "greater_than_equal",
    "gt": "greater_than",
    "le": "less_than_equal",
    "lt": "less_than",
}
_ANY: Schema = {"type": "any"}
_core_text = SchemaSerializer(cs.datetime_schema()).to_python
_call = cs.no_info_plain_validator_function


def exact(schema: Schema) -> Schema:
    """Models, enums and aliases are references here. Each sees to its own schema."""
    if notes_of(schema).get("exact") or "ref" in schema:
        return schema
    if leaf := _LEAVES.get(schema["type"]):
        return replacing(schema, leaf(schema))
    copy = with_children(schema, exact)
    if schema["type"] == "union":
        copy["choices"] = _labelled(copy["choices"], schema["choices"])
    return copy


def replacing(plain: Schema, reader: Schema) -> Schema:
    """`reader`, with the description of `plain` and any serializer that it has."""
    kept = {key: plain[key] for key in ("metadata", "serialization") if key in plain}
    notes = {"exact": True, "plain": lambda _: plain} | notes_of(reader)
    return noted(reader | kept, **notes)


def _labelled(choices: list[Schema], plain: list[Schema]) -> list[Schema]:
    """Gives each branch a short name of its own, for the `loc` of its errors."""
    labelled: dict[str, Schema] = {}
    for at, (choice, was) in enumerate(zip(choices, plain, strict=True)):
        if isinstance(choice, tuple):
            choice, label = choice
        else:
            label = origin_of(was.get("schema_ref", was["type"]))[1]
        labelled[f"{label}[{at}]" if label in labelled else label] = choice
    return [(choice, label) for label, choice in labelled.items()]


def _either(*choices: Schema, error: str, **options: Any) -> Schema:
    options.setdefault("mode", "left_to_right")
    return cs.union_schema(list(choices), custom_error_type=error, **options)


def _then(*steps: Schema) -> Schema:
    return steps[0] if len(steps) == 1 else cs.chain_schema(list(steps))


def _rare_number(read: Callable[[Any], Any]) -> Schema:
    """Calls Python only for a number, which keeps a union's other kinds quick."""
    number = _either(
        cs.int_schema(strict=True), cs.float_schema(strict=True), error="float_type"
    )
    return _then(number, _call(read))


def integer(plain: Schema, span: range = INT64) -> Schema:
    def read(value: Any) -> int:
        return scalars.read_integer(value, span)

    usual = cs.int_schema(strict=True, ge=span.start, le=INT64.stop - 1)
    steps = [_either(usual, _rare_number(read), error="int_type")]
    if plain.keys() & {*_BOUND_ERRORS, "multiple_of"}:
        steps.append(without(plain, "metadata", "serialization"))
    return noted(_then(*steps) | {"serialization": {"type": "int"}}, read=read)


def _number(plain: Schema) -> Schema:
    """An integer stays one, where pydantic alone would make it a float."""
    steps = [
        _either(
            cs.float_schema(strict=True, allow_inf_nan=False, gt=-SAFE, lt=SAFE),
            cs.int_schema(strict=True, gt=-SAFE, lt=SAFE),
            _rare_number(scalars.read_number),
            error="float_type",
            mode="smart",
        )
    ]
    for name, error in _BOUND_ERRORS.items():
        if (bound := plain.get(name)) is not None:
            whole = ceil(bound) if name in ("ge", "lt") else floor(bound)
            steps.append(
                _either(
                    cs.float_schema(strict=True, **{name: bound}),
                    cs.int_schema(strict=True, **{name: whole}),
                    error=error,
                    custom_error_context={name: bound},
                    mode="smart",
                )
            )
    if "multiple_of" in plain:
        steps.append(cs.float_schema(multiple_of=plain["multiple_of"]))
    reader = _then(*steps) | {"serialization": _ANY}
    return noted(reader, read=scalars.read_number, is_number=True)


def _decimal(plain: Schema) -> Schema:
    def read(value: Any) -> Decimal:
        number, divisor = decimals.read_decimal(value), plain.get("multiple_of")
        if divisor and not decimals.is_multiple(number, float(divisor)):
            raise DecodeError("invalid", f"must be a multiple of {divisor}")
        return number

    limits = without(plain, "metadata", "serialization", "multiple_of")
    limits |= {
        name: Decimal(str(plain[name])) for name in _BOUND_ERRORS if name in plain
    }
    writer = cs.plain_serializer_function_ser_schema(decimals.write, when_used="json")
    reader = _then(_call(as_validator(read)), limits) | {"serialization": writer}
    bounds = {
        k: float(v) for k, v in plain.items() if k in (*_BOUND_ERRORS, "multiple_of")
    }
    return noted(reader, is_decimal=True, plain=lambda _: {"type": "float"} | bounds)


def _by_class(levels: int) -> Schema:
    """pydantic checks so many levels of arrays and objects, and Python the rest."""
    array: Schema = _call(scalars.keep_plain)
    record = array
    if levels:
        item, key = _by_class(levels - 1), _string(cs.str_schema())
        array, record = cs.list_schema(item), cs.dict_schema(key, item)
    by_class: dict[Any, Schema] = {
        str: cs.str_schema(min_length=0),
        int: cs.int_schema(gt=-SAFE, lt=SAFE),
        float: cs.float_schema(allow_inf_nan=False),
        bool: _ANY,
        type(None): _ANY,
        list: array,
        dict: record,
    }
    return cs.tagged_union_schema(by_class, type)


def free_form(levels: int = 0) -> Schema:
    usual = _by_class(levels)
    reader = _either(
        # From JSON, the tag and the branch would each make the value anew.
        cs.json_or_python_schema(_then(_ANY, usual), usual),
        _call(scalars.read_json),
        error="json_value",
        custom_error_message="Input should be JSON that every binding can hold",
        serialization=_ANY,
    )
    return replacing(_ANY, noted(reader, read=scalars.read_json, free_form=True))


def _string(plain: Schema) -> Schema:
    # A constraint makes pydantic look at the text, and so refuse half a surrogate pair.
    return {"min_length": 0} | plain | {"strict": True}


def _constant(plain: Schema) -> Schema:
    if all(isinstance(value, str) for value in plain["expected"]):
        return plain
    return of_one_kind(plain, plain["expected"])


def of_one_kind(plain: Schema, values: list[Any]) -> Schema:
    """Keeps `true` from passing for 1, or 1 for `true`, which Python takes as equal."""
    kinds = {trees.kind_of(trees.plain(value)) for value in values}
    stranger = object()

    def screen(value: Any) -> Any:
        return value if trees.kind_of(trees.plain(value)) in kinds else stranger

    return cs.no_info_before_validator_function(screen, plain)


def _formatted(
    plain: Schema, usual: Schema, native: Schema, read: Callable[[Any], Any], what: str
) -> Schema:
    text = _then(usual, {"type": plain["type"]})
    error: Any = {
        "error": f"{plain['type']}_format",
        "custom_error_message": f"Input should be {what}",
    }
    reader: Schema = cs.json_or_python_schema(
        _either(text, _call(read), **error),
        _either(native, text, _call(read), **error),
    )
    # A subclass may add limits, which pydantic then checks.
    limits = {
        k: v for k, v in plain.items() if k in (*_BOUND_ERRORS, "now_op", "version")
    }
    if limits:
        reader = _then(reader, limits | {"type": plain["type"]})
    return noted(reader | {"serialization": {"type": plain["type"]}}, read=read)


def _write_date_time(moment: datetime) -> datetime | str:
    """pydantic writes it where that gives the shortest spelling."""
    if type(moment) is datetime and moment.tzinfo is not None:
        microsecond = moment.microsecond
        if microsecond == 0 or microsecond % 10:
            return moment
        text: str = _core_text(moment, mode="json")
        return f"{text[:25].rstrip('0')}{text[26:]}"
    return format_date_time(moment)


def _date_time(plain: Schema) -> Schema:
    utc = _then(cs.is_instance_schema(datetime), cs.datetime_schema(tz_constraint=0))
    what = "an RFC 3339 date-time with an offset"
    usual = cs.str_schema(strict=True, pattern=f"^{_DATE}{_TIME}$")
    reader = _formatted(plain, usual, utc, scalars.read_date_time, what)
    writer = cs.plain_serializer_function_ser_schema(_write_date_time, when_used="json")
    return reader | {"serialization": writer}


def _date(plain: Schema) -> Schema:
    native = _then(cs.is_instance_schema(date), cs.date_schema(strict=True))
    usual = cs.str_schema(strict=True, pattern=f"^{_DATE}$")
    return _formatted(plain, usual, native, scalars.read_date, "a date, as YYYY-MM-DD")


def _uuid(plain: Schema) -> Schema:
    native = cs.is_instance_schema(UUID)
    # Of the spellings that pydantic takes, only the one with hyphens has this length.
    usual = cs.str_schema(strict=True, min_length=36, max_length=36)
    return _formatted(plain, usual, native, scalars.read_uuid, "a UUID")


_LEAVES: dict[str, Callable[[Schema], Schema]] = {
    "bool": lambda plain: plain | {"strict": True},
    "int": integer,
    "float": _number,
    "decimal": _decimal,
    "str": _string,
    "literal": _constant,
    "datetime": _date_time,
    "date": _date,
    "uuid": _uuid,
}
