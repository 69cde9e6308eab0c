"""The TOML files that Schemaloom writes for itself to read later. Each states its format."""

from dataclasses import replace
from typing import Any

from ..base.findings import InputError
from .toml import TomlFile

FORMATS = {"releases": 1, "vendor": 2}
"""The newest of each kind of file, which is the one that is written."""


def read_record(file: TomlFile, schema_name: str, rule: str) -> dict[str, Any]:
    newest = FORMATS[schema_name]
    if type(stated := file.data.get("format")) is int and stated > newest:
        message = f"this is format {stated}, and this Schemaloom reads up to format {newest}"
        raise InputError(file.error(("format",), "unknown-format", message, "Upgrade Schemaloom."))
    try:
        return file.validated(schema_name, rule)
    except InputError as error:
        fix = "Schemaloom writes this file. Restore it from version control."
        raise InputError(*(replace(finding, fix=fix) for finding in error.findings)) from None
