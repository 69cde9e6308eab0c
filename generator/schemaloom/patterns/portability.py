"""Declines the repetitions and lookbehinds that some engine rejects or gets wrong."""

from .tree import Anchor, Choice, Look, Node, PatternError, Reference, Repeat, children, walk, width

# The `regex` package unrolls required repeats in memory, and Java sums lengths in 32 bits.
MAX_LENGTH = 100_000


def check_portable(tree: Node) -> None:
    for node in walk(tree):
        if isinstance(node, Repeat):
            _check_repeat(node)
        elif isinstance(node, Look) and node.behind:
            _check_lookbehind(node)


def _check_repeat(repeat: Repeat) -> None:
    if _required_passes(repeat) > MAX_LENGTH:
        raise PatternError.at(
            repeat.offset, f"more than {MAX_LENGTH} required repeats are not supported"
        )
    # Java leaves a loop at its first empty pass, even when more passes are required. That only
    # shows when the empty pass is possible in some places and not in others.
    shortest, longest = width(repeat.body)
    conditional = any(isinstance(node, Anchor | Look | Reference) for node in walk(repeat.body))
    if (
        repeat.least > 1
        and shortest == 0 < longest
        and conditional
        and not isinstance(repeat.body, Reference)
    ):
        raise PatternError.at(
            repeat.offset,
            "a minimum count on a group that can match just an assertion or an empty "
            "backreference is not portable; write the required copies out",
        )


def _required_passes(node: Node) -> int:
    inner = max((_required_passes(child) for child in children(node)), default=1)
    return inner * max(node.least, 1) if isinstance(node, Repeat) else inner


def _check_lookbehind(look: Look) -> None:
    """Java must be able to work out the longest match."""
    repeats = _consuming_repeats(look.body)
    if width(look.body)[1] > MAX_LENGTH or any(repeat.most is None for repeat in repeats):
        raise PatternError.at(
            look.offset,
            f"a lookbehind needs a maximum length, of at most {MAX_LENGTH}; "
            "write `{0,n}` for `*` and `{1,n}` for `+`",
        )
    for repeat in repeats:
        simple = (repeat.least, repeat.most) in ((0, 1), (1, 1))
        if not simple and any(_branches(node) for node in walk(repeat.body)):
            raise PatternError.at(
                repeat.offset,
                "in a lookbehind, a repeated group cannot hold alternatives or varying counts",
            )


def _consuming_repeats(node: Node) -> list[Repeat]:
    if isinstance(node, Look):
        return []
    inner = [repeat for child in children(node) for repeat in _consuming_repeats(child)]
    return [node, *inner] if isinstance(node, Repeat) else inner


def _branches(node: Node) -> bool:
    return isinstance(node, Choice) or (isinstance(node, Repeat) and node.least != node.most)
