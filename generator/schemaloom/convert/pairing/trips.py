"""The way that each renamed or moved field takes, from its place in the source to the target's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...ir.schema import Schema
from ...ir.types import Field, Nullable, Record, Type
from ...ir.values import NULL, Value
from .. import trees
from ..context import Context
from ..plan import Route
from ..rule_files import overlap
from ..rules import Keys
from ..sites import Site, Use
from .keys import BY_KEY
from .shapes import applied_type, without_null


@dataclass(frozen=True)
class Trip:
    uses: tuple[Use, ...]
    site: Site
    source: tuple[Field, ...]
    target: tuple[Field, ...]
    """The objects on the way, and last the field that moves."""
    destination: tuple[Field, ...] = ()
    """The objects on the way to the target's place that the source has too, as it has them."""
    lasting: int = 0
    """How many of the objects on the source's way stay, even if the move empties them."""
    carries_null: bool = False
    """A null travels as the value inside an object that stands for it."""
    is_given: bool = False
    """The object in question is there only if this value is."""

    @property
    def use(self) -> Use:
        return self.uses[0]

    @property
    def start(self) -> Keys:
        return _keys(self.source)

    @property
    def end(self) -> Keys:
        return _keys(self.target)

    @property
    def is_required(self) -> bool:
        return all(member.required for member in self.target)

    @property
    def is_certain(self) -> bool:
        """Whether there is always a value to move."""
        *parents, member = self.source
        is_reached = all(m.required and not isinstance(m.type, Nullable) for m in parents)
        return self.is_given or is_reached and (member.required or self.is_required)

    @property
    def hides_default(self) -> bool:
        """Whether an absent object on the way could keep the target from reading its default."""
        for depth, parent in enumerate(self.target[:-1]):
            if self.start[: depth + 1] == self.end[: depth + 1] and depth < len(self.start) - 1:
                continue
            usual = parent.default.data if parent.default else None
            is_there = isinstance(usual, dict) or parent.required
            if not is_there or trees.at(usual, self.end[depth + 1 :]) is not trees.ABSENT:
                return True
        return False

    def needs_default_of(self, depth: int) -> bool:
        """Whether the default of an object on the source's way gives the field a value."""
        parent = self.source[depth]
        usual = parent.default.data if parent.default else None
        is_inside = trees.at(usual, self.start[depth + 1 :]) is not trees.ABSENT
        has_own = any(member.default for member in self.source[depth + 1 :])
        return isinstance(usual, dict) and (is_inside or has_own or bool(usual))

    def starts(self, trips: Sequence["Trip"]) -> list[Value]:
        """What each object on the target's way starts as: its default, less what moves in."""
        found = []
        for depth, parent in enumerate(self.target[:-1], 1):
            usual = parent.default.data if parent.default and parent.default != NULL else {}
            for trip in trips:
                if trip.end[:depth] == self.end[:depth] and trip.end[depth:]:
                    usual, _ = trees.take(usual, trip.end[depth:], len(trip.end))
            found.append(Value.of(usual))
        return found

    def route(self, trips: Sequence["Trip"]) -> Route:
        starts = self.starts(trips)
        any_start = any(start.data for start in starts)
        return Route(self.start, self.end, self.lasting, tuple(starts) if any_start else ())


def _keys(fields: Sequence[Field]) -> Keys:
    return tuple(member.key for member in fields)


def _record_in(schema: Schema, shape: Type) -> Record | None:
    """A move cannot follow the types that an object has under a condition or a pattern."""
    body, checks = schema.resolve(without_null(shape))
    outcomes = (arg for c in checks if c.op in ("if_else", "any_of", "one_of") for arg in c.args)
    is_plain = not any(c.op in BY_KEY for c in checks) and not any(
        applied_type(schema, outcome) for outcome in outcomes
    )
    return body if isinstance(body, Record) and is_plain else None


def _follow(schema: Schema, record: Record | None, keys: Keys) -> tuple[Field, ...]:
    """The fields along a path, as far as it exists."""
    found = []
    for key in keys:
        if not record or not (member := next((m for m in record.fields if m.key == key), None)):
            break
        found.append(member)
        record = _record_in(schema, member.type)
    return tuple(found)


def _has(schema: Schema, record: Record, keys: Keys) -> bool:
    return _keys(_follow(schema, record, keys)) == keys


def trips_of(context: Context, source: Record, target: Record, site: Site) -> list[Trip]:
    """Of two rules for one value, as for a type and its heir, the more exact one counts."""
    trips: list[Trip] = []
    for rule in context.rules.owned_by(site):
        if (move := rule.relocation) is None:
            continue
        start, end = context.by_age(move.old, move.new)
        if not _has(context.source, source, start) or not _has(context.target, target, end):
            continue
        is_same = _has(context.target, target, start) and _has(context.source, source, end)
        rivals = [t for t in trips if overlap(t.start, start) or overlap(t.end, end)]
        if rivals and (rivals[0].start, rivals[0].end) == (start, end):
            trips[trips.index(rivals[0])] = replace(rivals[0], uses=(*rivals[0].uses, move.use))
        if rivals or (rule.is_wildcard and is_same):
            continue
        fields = _follow(context.source, source, start), _follow(context.target, target, end)
        place = site
        for member in context.by_age(*fields)[1]:
            place = place.at_key(member.key, member.place)
        if not rule.is_wildcard:
            place = replace(place, path=rule.path)
        trips.append(Trip((move.use,), place, *fields))
    return [
        replace(
            _carrying_null(trip, trips),
            destination=_destination(context, source, trip, trips),
            lasting=_lasting(context, target, trip),
        )
        for trip in trips
    ]


def _carrying_null(trip: Trip, trips: Sequence[Trip]) -> Trip:
    """Where a nullable value becomes a nullable object that holds it, null stays null."""
    plain, nested = sorted((trip.source, trip.target), key=len)
    is_alone = sum(plain[0].key in (other.start[0], other.end[0]) for other in trips) == 1
    if (len(plain), len(nested)) != (1, 2) or plain[0].key != nested[0].key or not is_alone:
        return trip
    if [isinstance(m.type, Nullable) for m in (*plain, *nested)] != [True, True, False]:
        return trip
    nested = (nested[0], replace(nested[1], type=Nullable(nested[1].type)))
    if plain[0].default == NULL and nested[0].default in (None, NULL) and not nested[0].required:
        plain = (replace(plain[0], default=None),)
    source, target = (plain, nested) if len(trip.source) == 1 else (nested, plain)
    return replace(trip, source=source, target=target, carries_null=True)


def _destination(
    context: Context, source: Record, trip: Trip, trips: Sequence[Trip]
) -> tuple[Field, ...]:
    found = []
    for depth, member in enumerate(_follow(context.source, source, trip.end[:-1]), 1):
        is_taken = any(trip.end[:depth] in (other.start, other.end) for other in trips)
        if is_taken or not _record_in(context.source, member.type):
            break
        found.append(member)
    return tuple(found)


def _lasting(context: Context, target: Record, trip: Trip) -> int:
    """An emptied object goes only where its absence means the same as its being empty."""
    kept, lasting = _follow(context.target, target, trip.start[:-1]), 0
    for depth, own in enumerate(trip.source[:-1]):
        other = kept[depth] if depth < len(kept) else None
        if other is None or not (record := _record_in(context.target, other.type)):
            return len(trip.start) - 1
        fields = (*context.source.fields(without_null(own.type)), *record.fields)
        staying = (member for member in fields if member.key != trip.start[depth + 1])
        if other.required or any(member.default for member in (own, other, *staying)):
            lasting = depth + 1
    return lasting
