"""Long lines, broken as ktlint wants."""

import re

from ..backend.layout import Brackets, Layout, Line

_MAY_BE_LONG = re.compile(r' *(?:/?\*.*|"(?:[^"\\]|\\.)*",?)')


class KotlinLayout(Layout):
    width, indent = 140, "    "
    may_break = r"(?!(?:override )?val .*,$|when )"
    """A constructor's property stays whole, and so does the subject of a `when`."""

    def measure(self, text: str) -> int:
        """In the JVM's characters, of which an emoji is two."""
        return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2

    def overflows(self, text: str) -> bool:
        """Whether a name or a text is too long for any layout. A lone string or comment may be."""
        long = (line for line in text.split("\n") if self.measure(line) > self.width)
        return not all(map(_MAY_BE_LONG.fullmatch, long))

    def broken(self, line: Line, depth: int) -> str:
        if " -> " in line.outline:
            return self.at(depth, line.text)
        if found := line.match(r"if \((_+)\) return"):
            test = self._call(Line(found[0]), depth + 1).lstrip()
            lines = [f"if ({test}", ") {", f"{self.indent}return", "}"]
            return "\n".join(self.at(depth, each) for each in lines)
        if found := line.match(r"(constructor\()(_*)(\) : .+)"):
            return self.opened(Brackets(*found), depth)
        # The first of `get() =`, `=`, `?:` and `to` decides. Two of them start the second line.
        if found := line.match(r"(.+?(?: =| to|(?= get\(\) = | \?: ))) (.+)"):
            left, right = found
            if left.startswith(("fun ", "override fun ")):
                return f"{self.wrapped(left, depth)}\n{self.wrapped(right, depth + 1)}"
            return self.hanging(left, right, depth)
        if found := line.match(r"(.+ \{)(_+)(\},?)"):
            head, body, tail = found
            return self.around(head, [self.wrapped(body.strip(), depth + 1)], tail, depth)
        return self._call(line, depth)

    def _call(self, line: Line, depth: int) -> str:
        """Only the arguments of the last call in a chain are broken."""
        calls = [pair for pair in line.brackets("(") if pair.tail in (")", "),", ") {", ") =")]
        return self.opened(calls[0], depth) if calls else self.at(depth, line.text)
