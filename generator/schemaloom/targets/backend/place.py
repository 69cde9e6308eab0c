"""Where a binding goes in a package, and what goes with it."""

from dataclasses import dataclass, field

from ...ir.values import Value
from ..package import Binding, Bundle

WINDOWS_DEVICES = "con prn aux nul".split() + [f"{p}{n}" for p in ("com", "lpt") for n in range(10)]
"""Windows has no files or folders of these names."""


@dataclass(frozen=True)
class HookExample:
    title: str
    name: str
    way: str
    """`up` or `down`."""
    given: Value
    expected: Value


@dataclass(frozen=True)
class Place:
    bundle: Bundle
    binding: Binding
    path: tuple[str, ...]
    """The packages that lead to it, such as `orders` and `v1`. A vendored copy starts with none."""
    home: tuple[str, ...]
    """The path of the protocol's own package, which holds the converter."""
    converts: bool = False
    has_tests: bool = False
    hooks: dict[str, str] = field(default_factory=dict)
    """The text of each hook that the language has a file for, by the hook's name."""

    @property
    def is_main(self) -> bool:
        return self.path == self.home

    @property
    def folder(self) -> str:
        """Empty, or with a slash at its end."""
        return "".join(f"{name}/" for name in self.path)

    @property
    def hook_examples(self) -> list[HookExample]:
        """What its suite holds the hooks to."""
        converter = self.bundle.converter
        if not (converter and self.converts and self.is_main):
            return []
        return [
            HookExample(f"hook {name}, {way}, example {number}", name, way, *pair)
            for way, hops in (("up", converter.ups), ("down", converter.downs))
            for hop in hops
            for name in sorted(hop.hooks.keys() & self.hooks)
            for number, pair in enumerate(hop.hooks[name], 1)
        ]
