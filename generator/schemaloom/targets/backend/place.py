"""Where a binding goes in a package."""

from dataclasses import dataclass

from ..package import Binding, Bundle

WINDOWS_DEVICES = (
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{p}{n}" for p in ("com", "lpt") for n in range(10)),
)
"""Windows has no files or folders of these names."""


@dataclass(frozen=True)
class Place:
    bundle: Bundle
    binding: Binding
    path: tuple[str, ...]
    """The packages that lead to it, such as `orders` and `v1`. A vendored copy starts with none."""
    home: tuple[str, ...]
    """The path of the protocol's own package, which holds the converter."""
    converts: bool

    @property
    def is_main(self) -> bool:
        return self.path == self.home

    @property
    def folder(self) -> str:
        """Empty, or with a slash at its end."""
        return "".join(f"{name}/" for name in self.path)
