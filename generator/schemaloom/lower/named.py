"""Which schemas are definitions with a name, and when some others say no more than one does."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from ..ir.values import ALL_KINDS, Kind
from ..load.nodes import Node
from .conjunction import Closures, Conjunction, declared_kinds, live_keywords

_HOMES = ("$defs", "definitions", "schemas")
_CHOICES = ("anyOf", "oneOf", "enum", "const")


def is_named(node: Node) -> bool:
    path = node.path
    if (
        not path
        or node.is_declared
        or path[-2:-1]
        and path[-2] in _HOMES
        and path[-3:-2] != ("properties",)
    ):
        return isinstance(node.data, dict)
    # Some schemas keep helpers in a plain object inside their definitions.
    return len(path) == 3 and path[0] in _HOMES and path[2] not in node.dialect.keywords


def short_title(node: Node) -> str:
    """Its title, if that is a name and not a sentence."""
    title = node.annotation("title")
    return title if isinstance(title, str) and 0 < len(title.split()) <= 4 else ""


def nearest_named(closures: Closures, parts: Iterable[Node]) -> Iterator[Node]:
    for part in parts:
        yield from [part] if is_named(part) else nearest_named(closures, closures.links(part))


def same_as_named(closures: Closures, parts: Sequence[Node], whole: Conjunction) -> Node | None:
    """The named definition that says all that these parts say, if there is one."""
    for candidate in nearest_named(closures, parts):
        own = closures.conjunction([candidate])
        is_narrowed = any((atom, k) in whole.spent for atom in own.atoms for k in _CHOICES)
        if is_narrowed or not set(own.atoms) <= set(whole.atoms):
            continue
        if all(
            live_keywords(atom, whole.spent) == ["type"]
            and _kinds(closures, own) <= declared_kinds(atom)
            for atom in whole.atoms
            if atom not in own.atoms
        ):
            return candidate
    return None


def _kinds(closures: Closures, whole: Conjunction) -> frozenset[Kind]:
    kinds = whole.kinds()
    for keyword in ("anyOf", "oneOf") if kinds == ALL_KINDS else ():
        for atom, _ in whole.each(keyword):
            options = (closures.conjunction([branch]).kinds() for branch in atom.each(keyword))
            kinds &= frozenset().union(*options)
    return kinds


def own_name(node: Node) -> str:
    """The key of a definition that is nested or in another file, or else that file's name."""
    if node.path:
        return str(node.path[-1])
    return short_title(node) or PurePosixPath(node.document.label).name.partition(".")[0]


def possible_names(node: Node, *, in_snapshot: bool) -> list[list[str]]:
    """For a definition nested in another, or in another file: its words, the fewest first."""
    label = node.document.label
    stem = PurePosixPath(label).name.partition(".")[0]
    steps = [str(step) for step in node.path if step not in (*_HOMES, "properties")]
    short = [steps[-1:] or [stem], steps] if in_snapshot else []
    return [words for words in (*short, [stem, *steps], [label, *map(str, node.path)]) if words]
