"""YAML 1.2 as JSON data. Keys and dates stay text, as a schema's author means them."""

import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from ..base import limits
from ..base.findings import Finding, InputError, Location
from ..ir.values import DataPath
from .text import duplicate_key, syntax_error, too_deep

_TAG = "tag:yaml.org,2002:"
_NUMBER = re.compile(
    r"0o[0-7]+|0x[0-9a-fA-F]+|[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"
    r"|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"
)
"""The numbers of YAML 1.2. The parser also takes those of 1.1, such as `2024_01` and `0b1`."""


def _text(node: Any) -> str:
    """With each escaped surrogate pair as the one character that it is in JSON."""
    text: str = node.value
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def parse_yaml(label: str, text: str) -> tuple[Any, dict[DataPath, Location]]:
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = limits.FILE_DEPTH + 1
    marks: dict[DataPath, Location] = {}
    count = 0

    def at(mark: Any) -> Location:
        return Location(label, mark.line + 1, mark.column + 1) if mark else Location(label)

    def invalid(mark: Any, message: str) -> InputError:
        return syntax_error(text, Finding(at(mark), "invalid-yaml", message))

    def build(node: Any, path: DataPath) -> Any:
        nonlocal count
        count += 1
        if count > min(limits.FILE_VALUES, 10_000 + 10 * len(text)):
            message = "its aliases expand to too many values"
            raise InputError(Finding(at(node.start_mark), "limit-exceeded", message))
        if len(path) > limits.FILE_DEPTH:
            raise InputError(too_deep(at(node.start_mark)))
        marks.setdefault(path, at(node.start_mark))
        if isinstance(node, MappingNode):
            return build_mapping(node, path)
        if not isinstance(node, ScalarNode):
            return [build(item, (*path, index)) for index, item in enumerate(node.value)]
        tag = str(node.tag).removeprefix(_TAG)
        if tag in ("int", "float") and not _NUMBER.fullmatch(node.value):
            return node.value
        if tag in ("null", "bool", "int", "float"):
            return yaml.constructor.construct_object(node)
        if tag not in ("str", "timestamp", "value", "merge"):
            raise invalid(node.start_mark, f"JSON has no value for the tag {tag}")
        return _text(node)

    def build_mapping(node: Any, path: DataPath) -> dict[str, Any]:
        members: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise invalid(key.start_mark, "a key must be text")
            if key.tag == f"{_TAG}merge":
                for source in value.value if isinstance(value, SequenceNode) else [value]:
                    if not isinstance(source, MappingNode):
                        raise invalid(key.start_mark, "`<<` takes mappings")
                    merged = build(source, path) | merged
            elif (name := _text(key)) in members:
                raise InputError(duplicate_key(at(key.start_mark), name))
            else:
                marks[(*path, name)] = at(key.start_mark)
                members[name] = build(value, (*path, name))
        return merged | members

    try:
        root = yaml.compose(text)
        if root is None:
            raise invalid(None, "the file is empty")
        return build(root, ()), marks
    except MaxDepthExceededError as error:
        raise InputError(too_deep(at(error.problem_mark))) from None
    except MarkedYAMLError as error:
        raise invalid(error.problem_mark, str(error.problem)) from None
    except (YAMLError, ValueError, KeyError) as error:
        raise invalid(None, str(error).partition("\n")[0]) from None
    except RecursionError:
        raise InputError(too_deep(Location(label))) from None
