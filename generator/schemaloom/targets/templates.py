"""Finds and renders a target's templates. A project's own take the place of the built-in ones."""

from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from ..base.findings import Finding, InputError, Location
from ..load.text import read_text

if TYPE_CHECKING:
    from jinja2 import Environment

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL = _PACKAGE / "templates"
BUILT_IN = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parents[1] / "templates"
OUTPUTS = "outputs"
"""The folder, among a language's templates, of those that a project adds."""


def visible_files(folder: Path) -> set[str]:
    """The files under a folder, less what editors and Python leave there."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path.as_posix()
        for path in paths
        if not path.name.endswith("~")
        and not any(part.startswith((".", "#", "__pycache__")) for part in path.parts)
    }


class Templates:
    def __init__(self, target: str, overrides: Path | None = None, label: str = "") -> None:
        self._target, self._overrides, self._label = target, overrides, label

    def _find(self, name: str) -> tuple[Path, str]:
        relative = f"{self._target}/{name}"
        if self._overrides and (self._overrides / relative).is_file():
            return self._overrides / relative, f"{self._label}/{relative}"
        return BUILT_IN / relative, f"templates/{relative}"

    def source(self, name: str) -> str:
        """A plain file, such as a part of the runtime."""
        return read_text(*self._find(name))

    def built_in_names(self) -> list[str]:
        return sorted(visible_files(BUILT_IN / self._target))

    def own_outputs(self, protocol: str) -> list[str]:
        """The project's templates that add a file to a protocol. A `_name` is only included."""
        if self._overrides is None:
            return []
        paths = map(PurePosixPath, visible_files(self._overrides / self._target / OUTPUTS))
        wanted = (p for p in paths if str(p.parent) in (".", protocol) and p.suffix == ".j2")
        return sorted(f"{OUTPUTS}/{path}" for path in wanted if not path.name.startswith("_"))

    def fault(self, name: str, message: str, fix: str = "") -> InputError:
        return InputError(Finding(Location(self._find(name)[1]), "invalid-template", message, fix))

    def render(self, name: str, /, **view: Any) -> str:
        try:
            return self._environment.get_template(name).render(view)
        except Exception as error:
            if location := self._place_in_override(error):
                raise InputError(Finding(location, "invalid-template", str(error))) from None
            raise

    def _place_in_override(self, error: Exception) -> Location | None:
        from traceback import walk_tb

        frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        own = [
            Location(*f) for f in frames if self._overrides and f[0].startswith(f"{self._label}/")
        ]
        return own[-1] if own else None

    @cached_property
    def _environment(self) -> "Environment":
        from jinja2 import Environment, FunctionLoader, StrictUndefined, pass_context

        from . import naming

        environment = Environment(
            loader=FunctionLoader(lambda name: (self.source(name), self._find(name)[1], None)),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            optimized=False,  # Folding constants takes longer than it saves.
        )
        for case in (naming.snake, naming.screaming, naming.pascal, naming.camel):
            environment.filters[case.__name__] = case
        # As a filter, `literal` can be mapped over a list.
        environment.filters["literal"] = pass_context(lambda view, data: view["literal"](data))
        return environment
