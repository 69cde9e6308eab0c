"""How a target spells the types of one binding. A language has its own in its `types.py`."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from ...ir import ids
from ...ir import types as ir
from ...ir.values import Value
from .names import Names
from .scope import Checks, Scope
from .symbols import Module

N = TypeVar("N", bound=Names)


class Spelling(ABC, Generic[N]):
    def __init__(self, names: N) -> None:
        self.names, self.binding = names, names.binding
        self.definitions = names.binding.schema.definitions

    def type_name(self, definition: str) -> str:
        return self.names.types[definition]

    def member_name(self, owner: str, value: Value) -> str:
        return self.names.members[ids.aspect_id(owner, str(value.data))]

    @abstractmethod
    def type(self, shape: ir.Type) -> str: ...

    @abstractmethod
    def literal(self, value: Value) -> str: ...


class CodeSpelling(Spelling[N]):
    def __init__(self, names: N, scope: Scope) -> None:
        super().__init__(names)
        self.scope, self.syntax = scope, scope.syntax
        self.checks = Checks(scope, names.binding.validators)
        self.imported_from: Module | None = None
        """Set for a file that must import the models which it names."""

    def reference(self, definition: str) -> str:
        """Its name within a type."""
        name = self.type_name(definition)
        return self.syntax.use(self.imported_from[name]) if self.imported_from else name

    def literal(self, value: Value) -> str:
        return self.syntax.literal(value.data)

    def quoted(self, shape: ir.Type) -> str:
        """A type for a string or a comment, which imports nothing."""
        with self.syntax.apart():
            return self.type(shape)
