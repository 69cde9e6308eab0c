"""Layout that gofmt leaves as it is. It has no width, so only data and converters are broken."""

import re
from collections.abc import Sequence

from ..backend.layout import Brackets, Layout, Line, batches
from .escapes import WIDTH

_ONE_LINE_FUNCTIONS = re.compile(r"(?:^func .* \{.*\}\n)+", re.M)
_LONGEST_ONE_LINE_FUNCTION = 100
"""gofmt keeps a function on one line up to about this many bytes."""


class GoLayout(Layout):
    width, indent = WIDTH, "\t"
    may_break = r"var |is\w+ = |\[\]string\{|(?:if |case |switch )?e\."

    def measure(self, text: str) -> int:
        return len(text.encode())

    def aligned(self, text: str) -> str:
        return _ONE_LINE_FUNCTIONS.sub(_aligned, text)

    def broken(self, line: Line, depth: int) -> str:
        if call := line.match(r"(e\.\w+\()(_*)\)"):
            method, arguments = call
            if block := Line(arguments).match(r"(.*func\(_*\) \{)(_*)\}"):
                body = self.wrapped(block[1].strip(), depth + 1)
                return self.around(method + block[0], [body], "})", depth)
        return super().broken(line, depth)

    def may_open(self, pair: Brackets) -> bool:
        """Calls and typed slices. gofmt would align the values of a map or a struct."""
        if pair.head.endswith("("):
            return not pair.head.endswith((".For(", "RE2(", "Backtracking(", "Number("))
        return bool(re.search(r"\[\](?!any)[\w.(*)]+\{$", pair.head[-40:]))


def _aligned(functions: re.Match[str]) -> str:
    """gofmt aligns neighbours that are short, and breaks the others."""
    short, long = [], []
    for line in functions[0].removesuffix("\n").split("\n"):
        head, _, body = line.partition(" {")
        if len(line.encode()) <= _LONGEST_ONE_LINE_FUNCTION:
            short.append((head, body))
        else:
            statement = body.removesuffix("}").strip()
            long.append(f"{head} {{\n\t{statement}\n}}\n" if statement else f"{head} {{\n}}\n")
    width = max((len(head) for head, _ in short), default=0)
    aligned = "".join(f"{head.ljust(width)} {{{body}\n" for head, body in short)
    return "\n".join([aligned, *long] if short else long)


def filled_slice(element: str, items: Sequence[str]) -> str:
    """A short slice on one line, and a long one with as many items on each line as fit."""
    if len(flat := ", ".join(items)) < WIDTH // 2:
        return f"[]{element}{{{flat}}}"
    rows = batches(items, lambda item: len(item) + len(", "), WIDTH + 1)
    return f"[]{element}{{\n" + "".join(f"\t{', '.join(row)},\n" for row in rows) + "}"
