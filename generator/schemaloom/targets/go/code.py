"""Layout that gofmt leaves as it is."""

from collections.abc import Sequence

from ..layout import Doc, bracketed
from .escapes import WIDTH

_ONE_LINE_FUNCTION = 100
"""gofmt keeps a function on one line up to about this many bytes."""


def call(function: str, arguments: Sequence[Doc]) -> Doc:
    return bracketed(f"{function}(", arguments, ")")


def short_functions(text: str) -> str:
    """Takes a function a line. gofmt aligns those that are short, and the others are broken."""
    short, long = [], []
    for line in text.removesuffix("\n").split("\n"):
        head, _, body = line.partition(" {")
        if len(line.encode()) <= _ONE_LINE_FUNCTION:
            short.append((head, body))
        else:
            statement = body.removesuffix("}").strip()
            long.append(f"{head} {{\n\t{statement}\n}}" if statement else f"{head} {{\n}}")
    width = max((len(head) for head, _ in short), default=0)
    aligned = "\n".join(f"{head.ljust(width)} {{{body}" for head, body in short)
    return "\n\n".join([aligned, *long] if short else long)


def filled_slice(element: str, items: Sequence[str]) -> str:
    """A short slice on one line, and a long one with as many items on each line as fit."""
    if len(flat := ", ".join(items)) < WIDTH // 2:
        return f"[]{element}{{{flat}}}"
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) >= WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    return f"[]{element}{{\n" + "".join(f"\t{line.rstrip()}\n" for line in lines) + "}"
