"""The string formats that bindings check."""

import calendar
import re

CHECKED_FORMATS = ("date-time", "date", "uuid")

_DATE = r"([0-9]{4})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_SYNTAX = {
    "date": _DATE,
    "date-time": rf"{_DATE}[Tt]{_CLOCK}:(?:[0-5][0-9]|60)(?:\.[0-9]+)?(?:[Zz]|[+-]{_CLOCK})",
    "uuid": r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
}


def has_format(name: str, text: str) -> bool:
    match = re.fullmatch(_SYNTAX[name], text)
    if match is None or not match.groups():
        return match is not None
    year, month, day = map(int, match.groups())
    return day <= calendar.monthrange(year or 2000, month)[1]


def canonical(name: str, text: str) -> str:
    """How a binding writes a valid text back after reading it into its native type."""
    if name != "date-time":
        return text.lower()
    return re.sub(r"[+-]00:00$", "Z", re.sub(r"(\.\d*[1-9])0*|\.0+", r"\1", text.upper()))
