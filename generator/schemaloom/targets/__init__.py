"""The registry of outputs. A target is a module here, with a folder under `templates/`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from .package import Package

EXTENSIONS = {"python": ".py", "go": ".go", "typescript": ".ts", "kotlin": ".kt"}
LANGUAGES = tuple(EXTENSIONS)
TARGETS = (*LANGUAGES, "markdown")


class Target(Protocol):
    def render(self, package: "Package") -> dict[str, str]:
        """Each file's text, by its path under the output folder. Pure; raises InputError."""


class Language(Target, Protocol):
    def vendored_name(self, folder: Path, protocol: str) -> str:
        """The package name for a copy in this folder of an SDK, when the user gives none."""


def target(name: str) -> Target:
    return cast(Target, import_module(f"{__name__}.{name}"))


def language(name: str) -> Language:
    return cast(Language, target(name))


def build_replay(name: str, package: "Package", folder: Path) -> list[str]:
    """Builds a program in an empty folder that answers replay requests. Returns its command."""
    return list(import_module(f"{__name__}.{name}.replay").build(package, folder))
