"""All that a target is given. Every decision that languages share is already taken."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..convert.plan import Converter
from ..ir.checks import Check
from ..ir.schema import Schema
from ..ir.types import Definition, Field
from .templates import Templates


@dataclass(frozen=True)
class Binding:
    """The models of one version."""

    version: str
    schema: Schema
    definitions: tuple[Definition, ...]
    """What to print, sorted by id. It includes the unions that `message` and `groups` name."""
    validators: Mapping[str, Check]
    """What `matches` refers to in the definitions' checks and guards."""
    message: str | None
    """The id of the union of all messages. It decodes "any message", and needs the tag."""
    groups: Mapping[str, str]
    """The id of the union of each named group's messages."""
    tables: Mapping[str, tuple[Field, ...]]
    """The rows of each field table, by the record's id."""
    first_version: Callable[[str], int]
    """For `naming.assign`: the index of the first version that had this id."""
    vectors: str | None = None
    """The cases of the generated test suite as JSON Lines, or None for no suite."""
    digest: str = ""
    """That of the snapshot, as `release` would record it."""


@dataclass(frozen=True)
class Bundle:
    """One protocol."""

    name: str
    versions: tuple[str, ...]
    """The known versions, oldest first."""
    bindings: tuple[Binding, ...]
    """The first is the protocol's own package. Each other one gets a package inside it."""
    converter: Converter | None
    """None only in a replay that converts nothing. With one version it has no hops."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The user's own names in code, by the id of a definition or field."""
    history: Callable[[], Any] | None = None
    """Gives the `convert.diff.Report` of each step, oldest first."""
    hooks: Mapping[str, str] = field(default_factory=dict)
    """The text of each file in `hooks/` that a rule names, by the file's name."""

    @property
    def converts(self) -> bool:
        return bool(self.converter and self.converter.ups)


@dataclass(frozen=True)
class SharedRuntime:
    """Where vendored copies keep one runtime between them, laid out as it is inside a copy."""

    folder: str
    """Relative to the copy, such as `../shared`. The paths of the runtime's files start with it."""
    name: str
    """The package name of that folder, as `vendored_name` gives it."""


@dataclass(frozen=True)
class Package:
    bundles: tuple[Bundle, ...]
    templates: Templates
    name: str | None = None
    """The user's package name or import path. None takes the language's default."""
    header: str = ""
    """A licence header as plain text, to be put in a comment in each source file."""
    initialisms: tuple[str, ...] = ()
    vendored: bool = False
    """One protocol, for a folder inside an SDK's own build: it has no build files of its own."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The rest of this target's table in the settings."""
    version: str | None = None
    """The version in the build files."""
    converters: bool = True
    tests: bool = True
    own_outputs: bool = False
    """Whether to render the templates that the project adds."""
    runtime: SharedRuntime | None = None
