"""Long statements and expressions, broken as Prettier breaks them."""

import re

from ..backend.layout import Brackets, Layout, Line, batches, without_strings
from .escapes import INDENT, PURE, WIDTH
from .type_layout import TypeLayout

_SHORT_CALL = re.compile(
    rf'(?:{re.escape(PURE)} )?[\w.]+\((?:[\w$]{{0,20}}|"[^"]{{0,18}}"|-?[\d.]+)\);'
)
_NUMBERS = re.compile(r"-?\d[\d.e-]*(?:, -?\d[\d.e-]*)+")
_KEY = r"""(?:[^ ]+|["']_*["'])"""


class TypeScriptLayout(Layout):
    width, indent = WIDTH, INDENT

    def fits(self, code: str, depth: int = 0) -> bool:
        return super().fits(code, depth) and not _has_table(code)

    def broken(self, line: Line, depth: int) -> str:
        if found := line.match(r"(if \(_*\)) (.+;)"):
            body = self.wrapped(found[1], depth + 1)
            return "\n".join([self.wrapped(f"{found[0]} {{", depth), body, self.at(depth, "}")])
        if found := line.match(r"((?:if|\} else if|switch) \()(_*)(\) \{)"):
            return self.around(found[0], [self.wrapped(found[1], depth + 1)], found[2], depth)
        if found := line.match(r"(export type \S+) = (.+);"):
            return TypeLayout(self).alias(found[0], found[1])
        if found := line.match(rf"({_KEY}:) (.+);"):
            return self.at(depth, TypeLayout(self).member(found[0], found[1], depth))
        if found := line.match(r"((?:export )?const [^=]+=) (.+;)"):
            if _SHORT_CALL.fullmatch(found[1]):
                return self.hanging(found[0], found[1], depth)
            return self._after(found[0], found[1], depth)
        if found := line.match(rf"({_KEY}:) (.+,)"):
            is_glued = re.fullmatch(r"true,|false,|[-\d].*", found[1])
            has_short_key = self.measure(found[0]) <= len(INDENT) + 3
            if is_glued or has_short_key and _start(found[1]) == found[1]:
                return self.at(depth, line.text)
            return self._after(found[0], found[1], depth)
        if found := line.match(r"(.+ (?:\?\?|!==|[<>]=?)) (\S+)"):
            return self._operation(found[0], found[1], depth)
        if found := line.match(r"(\(\) =>) (.+,)"):
            return self.hanging(found[0], found[1], depth)
        # Prettier never breaks the import of one name.
        is_lone = re.fullmatch(r"(?:import|export)(?: type)? \{ \S+ \} from .*", line.text)
        return self.at(depth, line.text) if is_lone else self._expression(line, depth)

    def _after(self, left: str, value: str, depth: int) -> str:
        """What follows `=` or `:` moves to the next line, unless its start fits on this one."""
        if self.fits(f"{left} {_start(value)}", depth):
            return self._expression(Line(value), depth, f"{left} ")
        return self.hanging(left, value, depth)

    def _operation(self, left: str, right: str, depth: int) -> str:
        """As the test of an `if`, its second line is not indented."""
        lines = self.wrapped(left, depth)
        if self.fits(lines.rpartition("\n")[2] + f" {right}"):
            return f"{lines} {right}"
        return f"{lines}\n{self.at(depth + 1 if left.endswith('??') else depth, right)}"

    def _expression(self, line: Line, depth: int, before: str = "") -> str:
        if not (pair := next(line.brackets(), None)):
            return self.at(depth, before + line.text)
        head, inside, tail = before + pair.head, pair.inside, pair.tail
        if head.endswith("("):
            if function := Line(inside).match(r"((?:.+, )?\(\) =>) (.+)"):
                return self._with_function(head, function[0], function[1], tail, depth)
            if hugged := self._hugged(Brackets(head, inside, tail), depth):
                return self._list(hugged, depth)
        return self._list(Brackets(head, inside, tail), depth)

    def _with_function(self, head: str, arrow: str, body: str, tail: str, depth: int) -> str:
        """A call that ends in a function, or a function that is called at once."""
        if tail.startswith(")()"):
            if body.startswith("["):
                return self._list(Brackets(f"{head}{arrow} [", body[1:-1], f"]{tail}"), depth)
            return self.hanging(head + arrow, body + tail, depth)
        if body.startswith("edit."):
            statement = self.wrapped(f"{body};", depth + 1)
            return self.around(f"{head}{arrow} {{", [statement], f"}}{tail}", depth)
        if body.endswith(")") and self.fits(head + arrow, depth):
            return self.around(head + arrow, [self.wrapped(f"{body},", depth + 1)], tail, depth)
        return self.opened(Brackets(head, f"{arrow} {body}", tail), depth)

    def _hugged(self, call: Brackets, depth: int) -> Brackets | None:
        """A last argument that is an object or an array opens beside the parenthesis."""
        *others, last = call.items
        if not (parts := Line(last).match(r"([\[{])(_+)([\]}])")):
            return None
        opening, inside, closing = parts
        head = call.head + "".join(f"{each}, " for each in others) + opening
        if others and (others[-1][0] == opening or _NUMBERS.fullmatch(inside)):
            return None
        return Brackets(head, inside, closing + call.tail) if self.fits(head, depth) else None

    def _list(self, pair: Brackets, depth: int) -> str:
        """Numbers fill their lines."""
        if not (pair.head.endswith("[") and _NUMBERS.fullmatch(pair.inside)):
            return self.opened(pair, depth)
        room = WIDTH - (depth + 1) * len(INDENT) + 1
        rows = batches(pair.items, lambda item: len(item) + len(", "), room)
        lines = [self.at(depth + 1, f"{', '.join(row)},") for row in rows]
        return self.around(pair.head, lines, pair.tail, depth)


def _start(value: str) -> str:
    """A value up to the first place where it can break."""
    if function := re.match(rf"{re.escape(PURE)} \(\(\) =>(?: \[)?", value):
        return function[0]
    return next((pair.head for pair in Line(value).brackets()), value)


def _has_table(code: str) -> bool:
    """Several objects, or arrays, of several parts get a line each, however short they are."""
    if not (
        ("], [" in code or "}, {" in code) and re.search(r"\], \[|\}, \{", without_strings(code))
    ):
        return False
    for pair in Line(code).brackets():
        rows = [next(Line(item).brackets(), None) for item in pair.items]
        kinds = {row.head if row and len(row.items) > 1 else "" for row in rows}
        if pair.head.endswith("[") and len(rows) > 1 and kinds in ({"["}, {"{"}):
            return True
        if _has_table(pair.inside):
            return True
    return False
