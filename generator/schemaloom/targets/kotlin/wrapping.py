"""Templates print each declaration on one line. This breaks the long ones as ktlint would."""

import re
from collections.abc import Iterator

from .code import INDENT, WIDTH, Code, assign, call, fits, hanging, joined, lay, pair

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|`[^`]*`|[(<{\[]|[)>}\]]|, | = | get\(\) = | \?: | to ')
_LEFT_WHOLE = re.compile(r"/?\*|//|(?:override )?val .*,$")
"""A comment, or a constructor's property."""


def wrap_long_lines(text: str) -> str:
    return "\n".join(_wrapped(line) if len(line) > WIDTH else line for line in text.split("\n"))


def _wrapped(line: str) -> str:
    text = line.lstrip()
    if _LEFT_WHOLE.match(text):
        return line
    depth = (len(line) - len(text)) // len(INDENT)
    after = next((end for end in (" {", ",") if text.endswith(end)), "")
    text = text.removesuffix(after)
    laid: Code
    if text.startswith("constructor("):
        head, _, delegate = text.partition(") : ")
        laid = joined(_call(f"{head})", broken=True), " : ", _call(delegate))
    elif text.startswith(("fun ", "override fun ")) and " = " in text:
        head, _, body = text.partition(" = ")
        laid = assign(head if fits(f"{head} =", depth) else _call(head), _expression(body))
    else:
        laid = _expression(text)
    return INDENT * depth + lay(laid, depth, after) + after


def _outermost(text: str) -> Iterator[re.Match[str]]:
    """The separators and the opening brackets that are inside no bracket and no string."""
    depth = 0
    for token in _TOKEN.finditer(text):
        if depth == 0:
            yield token
        if token[0] in "(<{[":
            depth += 1
        elif token[0] in ")>}]":
            depth -= 1


def _expression(text: str) -> Code:
    for token in _outermost(text):
        left, right = text[: token.start()], text[token.end() :]
        match token[0]:
            case " get() = ":
                return hanging(left, assign("get()", _expression(right)))
            case " = ":
                return assign(left, _expression(right))
            case " ?: ":
                return hanging(left, joined("?: ", _expression(right)))
            case " to ":
                return pair(left, _expression(right))
    return _call(text)


def _call(text: str, *, broken: bool = False) -> Code:
    """Only the arguments of the last call in a chain are broken."""
    openings = [token.start() for token in _outermost(text) if token[0] == "("]
    if not openings or not text.endswith(")") or openings[-1] == len(text) - len("()"):
        return text
    inside = text[openings[-1] + 1 : -1]
    commas = [token for token in _outermost(inside) if token[0] == ", "]
    starts = [0, *(comma.end() for comma in commas)]
    ends = [*(comma.start() for comma in commas), len(inside)]
    arguments = (_expression(inside[start:end]) for start, end in zip(starts, ends, strict=True))
    return call(text[: openings[-1]], *arguments, broken=broken)
