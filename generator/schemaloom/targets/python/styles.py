"""The optional plain styles, which datamodel-code-generator writes."""

import ast
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module, metadata
from types import ModuleType
from typing import Any

from ...base.findings import CommandError, Finding, InputError
from ..backend.names import Names
from .escapes import WIDTH
from .outline import Form, Outline

TOOL, TOOL_VERSION = "datamodel-code-generator", "0.118.0"
"""`check` compares bytes, so every machine must run the very same release."""


@dataclass(frozen=True)
class Style:
    module: str
    form: Form
    options: Mapping[str, Any]


_SHARED = {
    "input_file_type": "jsonschema",
    "target_python_version": "3.11",
    "formatters": ["builtin"],
    "builtin_format_line_length": WIDTH,
    "use_double_quotes": True,
    "custom_file_header": "#",
    "custom_class_name_generator": str,
    "skip_root_model": True,
    "strict_nullable": True,
    "keep_self_referencing_array_items": True,
    "use_type_alias": True,
    "use_schema_description": True,
    "use_field_description": True,
    "use_single_line_docstring": True,
}
_CLASSES = {
    "keyword_only": True,
    "output_datetime_class": "datetime",
    "use_standard_primitive_types": True,
    "use_tuple_for_fixed_items": True,
    "deserialize_default_values": ["enum"],
    "alias_classes_named_like_builtins": True,
    "rename_fields_hiding_types_from_type_checkers": True,
}
STYLES = {
    "typeddict": Style(
        "typeddicts",
        Form(native=False, wire_keys=True, field_docs=True),
        {
            "output_model_type": "typing.TypedDict",
            "enum_field_as_literal": "all",
            "use_closed_typed_dict": False,
        },
    ),
    "dataclass": Style(
        "dataclasses",
        Form(native=True, wire_keys=False, field_docs=True),
        {"output_model_type": "dataclasses.dataclass", **_CLASSES},
    ),
    "msgspec": Style(
        "structs",
        # The tool would repeat each field's description inside its annotation.
        Form(native=True, wire_keys=True, field_docs=False),
        {
            "output_model_type": "msgspec.Struct",
            "use_msgspec_tagged_unions": True,
            "use_msgspec_forbid_unknown_fields": True,
            "merge_msgspec_str_like_union_members": True,
            **_CLASSES,
        },
    ),
}


def source(name: str, names: Names) -> str:
    """The module of one style, without a banner."""
    style, tool = STYLES[name], _tool()
    outline = Outline(names, style.form)
    options = {**_SHARED, **style.options, "aliases": outline.aliases()}
    # Its warnings say what a style cannot express, which the manual lists.
    try:
        with warnings.catch_warnings(action="ignore"):
            text: str = tool.generate(outline.schema(), **options)
    except tool.Error as error:
        raise CommandError(
            f"python.styles: {name} cannot hold {names.binding.version}: {error}"
        ) from None
    _require_names(name, names, text)
    return text.removeprefix("#").strip("\n") + "\n"


def _tool() -> ModuleType:
    try:
        found = metadata.version(TOOL)
    except metadata.PackageNotFoundError:
        found = "none"
    if found != TOOL_VERSION:
        raise CommandError(
            f"python.styles needs {TOOL} {TOOL_VERSION}, and found {found}."
            " Run: pip install 'schemaloom[styles]'"
        )
    return import_module("datamodel_code_generator")


def _require_names(style: str, names: Names, text: str) -> None:
    """The tool renames a type that has the name of one of its imports."""
    defined = set()
    for statement in ast.parse(text).body:
        match statement:
            case ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
                defined.add(name)
    findings = [
        Finding(
            definition.place.locate(),
            "style-name",
            f"the {style} style cannot have a type called {names.types[definition.id]}",
            f'Give it another name under [python.names], as "{definition.id}" = "...".',
        )
        for definition in names.binding.definitions
        if definition.place and names.types[definition.id] not in defined
    ]
    if findings:
        raise InputError(*findings)
