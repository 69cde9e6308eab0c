"""`unevaluatedProperties` and `unevaluatedItems`, resolved when generating.

Keywords under `allOf` and `$ref` always count as evaluated. Those under `anyOf`, `oneOf`, `if`
and `dependentSchemas` count when a condition holds, and that becomes a check.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..base.findings import InputError
from ..ir.checks import ALWAYS, Check, Regex, call
from ..ir.evaluate import search
from ..load.nodes import Node
from .conjunction import Closures, dependent_schemas
from .keywords import Subschemas, has_key, pattern_schemas

_MOST_CONDITIONS = 5
_MOST_SOURCES = 2_000


@dataclass(frozen=True)
class Coverage:
    """The fields or items that some schemas evaluate."""

    everything: bool = False
    keys: frozenset[str] = frozenset()
    regexes: tuple[Regex, ...] = ()
    prefix: int = 0
    contained: tuple[Check, ...] = ()

    def __or__(self, other: "Coverage") -> "Coverage":
        return Coverage(
            self.everything or other.everything,
            self.keys | other.keys,
            tuple(dict.fromkeys(self.regexes + other.regexes)),
            max(self.prefix, other.prefix),
            self.contained + other.contained,
        )


def item_keywords(node: Node) -> tuple[list[Node], Node | None]:
    """The schemas of the first items, and of the rest, in any draft's spelling."""
    first, rest = "prefixItems", "items"
    if isinstance(node.keywords.get("items"), list):
        first, rest = "items", "additionalItems"
    return node.each(first), node.child(rest) if rest in node.keywords else None


class Unevaluated:
    """What one `unevaluatedProperties` or `unevaluatedItems` leaves to its own schema."""

    def __init__(self, owner: Node, keyword: str, closures: Closures, sub: Subschemas) -> None:
        self._owner, self._keyword = owner, keyword
        self._closures, self._check_of = closures, sub.check_of
        self._check_inside = sub.check_inside
        self.schema = owner.child(keyword)
        self.certain = Coverage()
        self._conditional: dict[Check, Coverage] = {}
        for count, (node, conditions) in enumerate(self._sources(owner, ())):
            if count > _MOST_SOURCES:
                raise self._too_dynamic()
            if (coverage := self._coverage(node)) == Coverage():
                continue
            if conditions:
                condition = call("all_of", *(build() for build in conditions))
                self._conditional[condition] = (
                    self._conditional.get(condition, Coverage()) | coverage
                )
            else:
                self.certain |= coverage

    @property
    def is_static(self) -> bool:
        """Whether types alone can say it."""
        return self.certain.everything or not (self._conditional or self.certain.contained)

    def check(self) -> Check:
        by_key = {c: v.keys for c, v in self._conditional.items() if v == Coverage(keys=v.keys)}
        wider = [pair for pair in self._conditional.items() if pair[0] not in by_key]
        if len(wider) > _MOST_CONDITIONS:
            raise self._too_dynamic()
        return self._branch(self.certain, wider, by_key)

    def _branch(
        self,
        covered: Coverage,
        pending: list[tuple[Check, Coverage]],
        by_key: dict[Check, frozenset[str]],
    ) -> Check:
        if covered.everything:
            return ALWAYS
        if pending:
            (condition, more), *rest = pending
            outcomes = (self._branch(c, rest, by_key) for c in (covered | more, covered))
            return call("if_else", condition, *outcomes)
        own = self._check_inside(self.schema, "other")
        if self._keyword == "unevaluatedItems":
            return call("items_from", covered.prefix, call("any_of", *covered.contained, own))
        keys = covered.keys.union(*by_key.values())
        parts = [call("other_props", tuple(sorted(keys)), covered.regexes, own)]
        for key in sorted(keys - covered.keys):
            covering = [condition for condition, named in by_key.items() if key in named]
            if not any(search(regex, key) for regex in covered.regexes):
                parts.append(call("any_of", call("prop", key, own), *covering))
        return call("all_of", *parts)

    def _sources(
        self, start: Node, conditions: tuple[Callable[[], Check], ...]
    ) -> Iterator[tuple[Node, tuple[Callable[[], Check], ...]]]:
        """Each schema applied to the same value, with what must hold for it to count."""

        def holds(node: Node) -> Callable[[], Check]:
            return lambda: self._check_of(node)

        def fails(node: Node) -> Callable[[], Check]:
            return lambda: call("none_of", self._check_of(node))

        def present(key: str) -> Callable[[], Check]:
            return lambda: has_key(key)

        for node in self._closures.of(start):
            yield node, conditions
            inner = [(branch, holds(branch)) for branch in node.each("anyOf") + node.each("oneOf")]
            inner += [(schema, present(key)) for key, schema in dependent_schemas(node)]
            if "if" in node.keywords:
                test = node.child("if")
                outcomes = (("if", holds(test)), ("then", holds(test)), ("else", fails(test)))
                inner += [(node.child(k), when) for k, when in outcomes if k in node.keywords]
            for schema, when in inner:
                yield from self._sources(schema, (*conditions, when))

    def _coverage(self, node: Node) -> Coverage:
        keywords = node.keywords
        if node is not self._owner and self._keyword in keywords:
            return Coverage(everything=True)
        if self._keyword == "unevaluatedProperties":
            regexes = tuple(regex for regex, _ in pattern_schemas(node))
            keys = frozenset(keywords.get("properties", ()))
            return Coverage("additionalProperties" in keywords, keys, regexes)
        first, rest = item_keywords(node)
        counts = "contains" in keywords and "prefixItems" in node.dialect.keywords
        contained = (self._check_of(node.child("contains")),) if counts else ()
        return Coverage(rest is not None, prefix=len(first), contained=contained)

    def _too_dynamic(self) -> InputError:
        message = f"{self._keyword} depends on too many conditions to be resolved when generating"
        fix = "Close each branch of the union on its own."
        return InputError(self._owner.error(self._keyword, "unsupported-keyword", message, fix))
