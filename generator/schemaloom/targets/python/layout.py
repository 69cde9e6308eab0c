"""Long lines, broken with a trailing comma, which black takes as final."""

from ..backend.layout import Brackets, Layout, Line
from .escapes import INDENT, WIDTH

_LEAST_ROOM = 8


class PythonLayout(Layout):
    width, indent = WIDTH, INDENT

    def broken(self, line: Line, depth: int) -> str:
        if not line.is_whole:
            return self.at(depth, line.text)
        if found := line.match(r"(from \S+ import )([^(]+)"):
            return self.opened(Brackets(f"{found[0]}(", f"{found[1]},", ")"), depth)
        if found := line.match(r"([^ ]+(?:: .+?)? = )(.+)"):
            return self._assignment(line, found[0], found[1], depth)
        return super().broken(line, depth)

    def item(self, code: str, depth: int) -> str:
        """A union breaks before each bar, and joined strings between them."""
        if self.fits(code, depth):
            return self.at(depth, code)
        line = Line(code)
        first, *others = line.split(" | ")
        if others:
            return "\n".join(self.wrapped(p, depth) for p in (first, *(f"| {o}" for o in others)))
        if line.match(r"""(r?["']_*["'] )+r?["']_*["'],"""):
            return "\n".join(self.at(depth, part) for part in line.split(" "))
        return super().broken(line, depth)

    def _assignment(self, line: Line, start: str, value: str, depth: int) -> str:
        pairs = list(line.brackets())
        if annotation := [p for p in pairs if len(p.head) < len(start) and len(p.items) > 1]:
            return self.opened(annotation[0], depth)
        in_value = next((pair for pair in pairs if len(pair.head) > len(start)), None)
        text = self.opened(in_value, depth) if in_value else self.at(depth, line.text)
        if self.fits(text.partition("\n")[0]):
            return text
        if not self.fits(start + " " * _LEAST_ROOM, depth):
            # No layout helps a name this long, and black would split even its annotation.
            return f"{text}  # fmt: skip"
        inner = self.wrapped(value, depth + 1)
        # black leaves a lone literal where it is, unless moving it helps.
        stays = ":" not in start and inner[-1] in "'\"" or "\n" in inner
        if stays and not self.fits(inner.partition("\n")[0]):
            return text
        return self.around(f"{start}(", [inner], ")", depth)
