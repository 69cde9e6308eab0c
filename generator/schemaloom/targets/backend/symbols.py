"""Names that a file must import. Spelling one through a `Syntax` is what imports it."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Module:
    """Something to import from. `module["Name"]` is a symbol in it."""

    path: str
    alias: str = ""
    """What its symbols are qualified with. With none, each is imported by its own name."""
    in_runtime: bool = False
    """Whether `path` is within the runtime, whose place depends on the file that imports it."""
    types_only: bool = False

    def __getitem__(self, name: str) -> "Symbol":
        return Symbol(self, name)


@dataclass(frozen=True, order=True)
class Symbol:
    module: Module
    name: str


@dataclass(frozen=True)
class Import:
    """What one file takes from one module."""

    module: Module
    source: str
    """The module's path, as that file spells it."""
    names: list[str]
