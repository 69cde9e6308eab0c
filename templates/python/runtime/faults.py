"""Between pydantic's list of every fault and the contract's one first fault."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic_core import InitErrorDetails, PydanticCustomError, ValidationError

from .errors import DecodeError
from .schemas import Schema, Whole, notes_of, without

_LONGEST_REASON = 400


def validation_error(error: DecodeError, title: str = "message") -> ValidationError:
    """The same fault as pydantic reports one. It may be raised in a validator."""
    context = {"reason": error.reason, "steps": len(error.steps)}
    fault = PydanticCustomError(error.kind, "{reason}", context)
    return ValidationError.from_exception_data(
        title, [{"type": fault, "loc": error.steps, "input": None}], hide_input=True
    )


def as_validator(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def validate(value: Any) -> Any:
        try:
            return read(value)
        except DecodeError as error:
            raise validation_error(error) from None

    return validate


def without_input(error: ValidationError, title: str) -> ValidationError:
    """pydantic can hide the input from an error's text, but not from `errors()`."""
    faults: list[InitErrorDetails] = [
        {
            "type": PydanticCustomError(each["type"], each["msg"], each.get("ctx")),
            "loc": each["loc"],
            "input": None,
        }
        for each in error.errors(include_url=False, include_input=False)
    ]
    return ValidationError.from_exception_data(title, faults, hide_input=True)


@dataclass(slots=True)
class _Fault:
    details: Any
    end: int
    """Where in `loc` the types end. Any further steps are those of a check."""

    def step(self, at: int) -> Any:
        return self.details["loc"][at]


def first_fault(
    whole: Whole, error: ValidationError, part: Schema = None
) -> DecodeError:
    """Follows the errors down the schema, in the order that every binding reads in."""
    faults = [
        _Fault(each, len(each["loc"]) - each.get("ctx", {}).get("steps", 0))
        for each in error.errors(include_url=False)
    ]
    return _first(whole, part or whole.schema, faults, 0)


def _first(whole: Whole, schema: Schema, faults: list[_Fault], at: int) -> DecodeError:
    """All of `faults` share their first `at` steps, which lead to `schema`."""
    schema = whole.resolve(schema)
    while schema["type"] != "model-fields" and not notes_of(schema).get("read"):
        if not (inner := schema.get("schema") or schema.get("json_schema")):
            break
        schema = whole.resolve(inner)
    if here := next((fault for fault in faults if fault.end == at), None):
        return _explained(whole, schema, here)
    groups: dict[Any, list[_Fault]] = {}
    for fault in faults:
        groups.setdefault(fault.step(at), []).append(fault)

    def inside(step: Any, inner: Schema) -> DecodeError:
        return _first(whole, inner, groups[step], at + 1)

    types = {fault.details["type"] for fault in faults if fault.end == at + 1}
    match schema["type"]:
        case "tagged-union":
            return inside(label := next(iter(groups)), schema["choices"][label])
        case "union" if all(isinstance(each, tuple) for each in schema["choices"]):
            # Its branches differ in kind, and only that of the value gets further.
            found = (inside(label, choice) for choice, label in schema["choices"])
            best = max(found, key=lambda each: (len(each.steps), each.kind == "range"))
            if best.steps or best.kind == "range":
                return best
            return DecodeError("invalid", "matches no branch of the union")
        case "list":
            return inside(index := min(groups), schema["items_schema"]).under(index)
        case "tuple" if "missing" in types:
            return DecodeError("invalid", "the array has too few items")
        case "tuple":
            index, items = min(groups), schema["items_schema"]
            return inside(index, items[min(index, len(items) - 1)]).under(index)
        case "dict" | "model-fields":
            fields = schema.get("fields", {}).items()
            declared = {f.get("validation_alias", n): f["schema"] for n, f in fields}
            for key in declared:
                if key in groups:
                    return inside(key, declared[key]).under(key)
            if "invalid_key" in types or any(_is_of_a_key(f, at) for f in faults):
                return DecodeError("invalid", "a key is not a string")
            others = schema.get("values_schema") or schema.get("extras_schema")
            return inside(key := min(groups), others or {"type": "any"}).under(key)
    # A subclass can have fields of any type.
    details = faults[0].details
    return DecodeError("invalid", details["msg"], *details["loc"][at:])


def _is_of_a_key(fault: _Fault, at: int) -> bool:
    at_key = fault.details["loc"][at + 1 :] == ("[key]",)
    return at_key and fault.details["type"] in ("string_type", "string_unicode")


def _explained(whole: Whole, schema: Schema, fault: _Fault) -> DecodeError:
    details, notes = fault.details, notes_of(schema)
    kind, value = details["type"], details["input"]
    if kind in ("invalid", "range"):
        return DecodeError(kind, details["msg"], *details["loc"][fault.end :])
    if kind == "missing":
        return DecodeError("invalid", "a required field is missing")
    if kind == "extra_forbidden":
        return DecodeError("invalid", "the field is not declared")
    if kind == "recursion_loop":
        return DecodeError("range", "the message is too deep for pydantic")
    if kind == "union_branch":
        explained: DecodeError = notes["union"].fault(value)
        return explained
    try:
        if read := notes.get("read"):
            read(value)
        elif kind == "too_long" and schema["type"] == "list":
            # pydantic looks at the length first, and the contract at the items.
            whole.validator(without(schema, "max_length")).validate_python(value)
    except DecodeError as error:
        return error
    except ValidationError as error:
        return first_fault(whole, error, schema)
    reason = details["msg"].removeprefix("Input ")
    cut = len(reason) > _LONGEST_REASON
    return DecodeError("invalid", f"{reason[:_LONGEST_REASON]}..." if cut else reason)
