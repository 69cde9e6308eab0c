"""What the public parts of one binding are called."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from ...ir import ids
from ...ir import types as ir
from .. import naming
from ..naming import Claim
from ..package import Binding


class Names:
    """A language subclasses this in its `names.py`, and fills the tables. They go by id."""

    def __init__(self, binding: Binding, overrides: Mapping[str, str]) -> None:
        self.binding, self.overrides = binding, overrides
        self.types: dict[str, str] = {}
        self.fields: dict[str, str] = {}
        self.members: dict[str, str] = {}

    def assign(
        self,
        claims: Iterable[Claim],
        reserved: Collection[str] = (),
        derive: Callable[[dict[str, str]], Iterable[Claim]] = lambda _: (),
        fold: Callable[[str], str] = str,
    ) -> dict[str, str]:
        """`derive` is given the names, and claims more in their scope, such as `noteOrDefault`."""
        claims, age = list(claims), self.binding.first_version
        names = naming.assign(claims, reserved, age, self.overrides, fold)
        if derived := list(derive(names)):
            return naming.assign(claims + derived, reserved, age, self.overrides, fold)
        return names

    def name_members(self, spell: naming.Spell) -> None:
        """For a language in which each enum is a scope."""
        for each in self.binding.definitions:
            if isinstance(each.body, ir.Enum):
                self.members |= self.assign(naming.member_claims(each.id, each.body, spell))

    def shared_fields(self, members: Sequence[str | None]) -> dict[str, ir.Field]:
        """By name, those that all of a union's records require alike, so callers need no switch.

        None stands for a branch that is no definition.
        """
        owners = [owner for owner in members if owner is not None]
        if len(owners) < max(len(members), 2):
            return {}
        first, *others = (self._required(owner) for owner in owners)
        return {
            name: field
            for (name, key, held), field in first.items()
            if all((name, key, held) in other for other in others)
        }

    def _required(self, owner: str) -> dict[tuple[str, str, ir.Type], ir.Field]:
        fields = self.binding.schema.fields(ir.Ref(owner))
        usable = (f for f in fields if f.required and not (f.fixed or f.deprecated))
        return {(self.fields[ids.field_id(owner, f.key)], f.key, f.type): f for f in usable}
