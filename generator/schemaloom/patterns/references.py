"""Ties each backreference to its group, and declines those on which engines disagree.

In ECMA-262 a reference to an unset group matches the empty string, and each pass of a loop
unsets the groups inside it. Other engines fail on the first and skip the second.
"""

from dataclasses import replace

from .tree import (
    Choice,
    Group,
    Look,
    Node,
    PatternError,
    Reference,
    Repeat,
    Sequence,
    walk,
    width,
)

Ancestors = tuple[Node, ...]


def resolve_references(tree: Node) -> Node:
    return _Resolver(tree).visit(tree, ())


class _Resolver:
    def __init__(self, tree: Node) -> None:
        self.numbers: dict[int | str, int] = {}
        self.closed: dict[int, Ancestors] = {}
        for node in walk(tree):
            if isinstance(node, Group) and node.number:
                self.numbers[node.number] = self.numbers[node.name or node.number] = node.number

    def visit(self, node: Node, above: Ancestors) -> Node:
        if isinstance(node, Reference):
            return self.resolve(node, above)
        path = (*above, node)
        if isinstance(node, Sequence | Choice):
            return replace(node, parts=tuple(self.visit(part, path) for part in node.parts))
        if isinstance(node, Group | Look | Repeat):
            body = self.visit(node.body, path)
            if isinstance(node, Group) and node.number:
                self.closed[node.number] = above
            return replace(node, body=body)
        return node

    def resolve(self, reference: Reference, above: Ancestors) -> Node:
        def declined(reason: str) -> PatternError:
            return PatternError.at(reference.offset, f"a backreference {reason} is not portable")

        number = self.numbers.get(reference.group)
        if number is None:
            raise PatternError.at(reference.offset, f"there is no group `{reference.group}`")
        if any(isinstance(node, Look) and node.behind for node in above):
            raise declined("inside a lookbehind")
        never_set = Group(Sequence(()))
        if number not in self.closed:
            return never_set
        around_group = self.closed[number]
        shared = [a for a, b in zip(around_group, above, strict=False) if a is b]
        between = around_group[len(shared) :]
        if isinstance(shared[-1], Choice) or any(_discards_captures(node) for node in between):
            return never_set
        if any(_loops(node) for node in between):
            raise declined("to a group in a repetition that has ended")
        if any(isinstance(node, Look) and not _captures_alike(node) for node in between):
            raise declined("into a lookbehind, or into a lookahead that repeats an empty match,")
        optional = any(_may_skip(node) for node in between)
        if optional and any(_loops(node) or isinstance(node, Look) for node in around_group):
            raise declined("to an optional group in a repetition or a lookahead")
        return Reference(number, reference.offset, optional)


def _loops(node: Node) -> bool:
    return isinstance(node, Repeat) and node.loops


def _may_skip(node: Node) -> bool:
    return isinstance(node, Choice) or (isinstance(node, Repeat) and node.least == 0)


def _discards_captures(node: Node) -> bool:
    return (isinstance(node, Look) and node.negated) or (
        isinstance(node, Repeat) and node.most == 0
    )


def _captures_alike(look: Look) -> bool:
    """A lookaround keeps its first match, so every engine must try matches in the same order."""
    return not look.behind and not any(
        isinstance(node, Repeat) and width(node.body)[0] == 0 for node in walk(look)
    )
