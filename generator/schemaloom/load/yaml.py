"""YAML 1.2 as JSON data. Keys and dates stay text, as a schema's author means them."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from ..base import limits
from ..base.findings import Finding, InputError, Location
from ..ir.values import DataPath
from .documents import duplicate_key, syntax_error, too_deep

_TAG = "tag:yaml.org,2002:"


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
        if tag in ("null", "bool", "int", "float"):
            return yaml.constructor.construct_object(node)
        if tag not in ("str", "timestamp", "value", "merge"):
            raise invalid(node.start_mark, f"JSON has no value for the tag {tag}")
        return node.value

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
            elif key.value in members:
                raise InputError(duplicate_key(at(key.start_mark), key.value))
            else:
                marks[(*path, key.value)] = at(key.start_mark)
                members[key.value] = build(value, (*path, key.value))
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
